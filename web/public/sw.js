// Shows pushed messages. It caches nothing, since an old reading would pass for a present one.
/* global self, fetch */

const ANSWERS = ['acknowledge', 'snooze'];

// Each farm has a registration of its own, with the scope /push/{farm}/.
const farm = self.registration.scope.split('/').at(-2);

function show(message) {
  const { title, text, id, urgent, reply, buttons } = message;
  return self.registration.showNotification(title, {
    body: text,
    // A message that is sent twice is shown once.
    tag: id,
    icon: '/icon-192.png',
    requireInteraction: Boolean(urgent),
    actions: reply ? ANSWERS.map((action, at) => ({ action, title: buttons[at] })) : [],
    data: message,
  });
}

function read(data) {
  try {
    const message = data.json();
    if (message.title) return message;
  } catch {
    // A browser ends the subscription of a worker that shows nothing.
  }
  return { title: 'smartfarm', text: data?.text() };
}

async function answer(message, action) {
  const response = await fetch(`${message.reply}/${action}`, { method: 'POST' }).catch(() => null);
  // An alarm that could not be answered must not look answered. A 404 is one that is long over.
  if (!response?.ok && response?.status !== 404) await show(message);
}

self.addEventListener('install', () => self.skipWaiting());

self.addEventListener('push', (event) => event.waitUntil(show(read(event.data))));

self.addEventListener('notificationclick', (event) => {
  const { action, notification } = event;
  const view = notification.data.reply ? 'greenhouse' : 'alarms';
  notification.close();
  event.waitUntil(
    ANSWERS.includes(action)
      ? answer(notification.data, action)
      : self.clients.openWindow(`/?farm=${farm}#/${view}`),
  );
});
