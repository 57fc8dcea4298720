import { expect, type JSHandle, type Worker } from '@playwright/test';
import type { AlertingStatus } from '../src/api/types';
import { Farm } from './support/farm';
import { Subscriber } from './support/push';
import { button, test } from './support/test';

/** What the DOM's types lack of a service worker. */
interface Scope {
  registration: ServiceWorkerRegistration;
  clients: { openWindow: (url: string) => void };
  NotificationEvent: new (type: string, init: object) => Event;
}

function shown(worker: Worker): Promise<object[]> {
  return worker.evaluate(async () =>
    (await (self as unknown as Scope).registration.getNotifications()).map((one) => ({
      title: one.title,
      requireInteraction: one.requireInteraction,
      actions: (one as unknown as { actions: { title: string }[] }).actions.map((own) => own.title),
    })),
  );
}

/** Chromium can forget a notification if it is asked for its list while that one is being shown. */
function watchNextShowing(worker: Worker): Promise<JSHandle<{ done: Promise<void> }>> {
  return worker.evaluateHandle(() => {
    const { registration } = self as unknown as Scope;
    const done = new Promise<void>((resolve) => {
      registration.showNotification = (title, options) => {
        Reflect.deleteProperty(registration, 'showNotification');
        const showing = registration.showNotification(title, options);
        resolve(showing);
        return showing;
      };
    });
    return { done };
  });
}

/** No protocol presses a notification, so its event is made. Returns the page that it opens. */
function press(worker: Worker, action: string): Promise<string> {
  return worker.evaluate(async (action) => {
    const scope = self as unknown as Scope;
    const [notification] = await scope.registration.getNotifications();
    const event = new scope.NotificationEvent('notificationclick', { notification, action });
    let opened = '';
    scope.clients.openWindow = (url) => (opened = url);
    await new Promise((waitUntil) => dispatchEvent(Object.assign(event, { waitUntil })));
    return opened;
  }, action);
}

test(
  'a device subscribes, and answers a frost',
  { tag: '@chromium' },
  async ({ page, context, system, receiver }) => {
    const farm = new Farm(system.url, 'push');
    const subscriber = new Subscriber();
    await subscriber.standIn(page, `${receiver.url}/push`);
    await context.grantPermissions(['notifications']);
    await page.goto(farm.page('alarms'));
    const devTools = await context.newCDPSession(page);
    const registered = new Promise<string>((resolve) =>
      devTools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [first] }) => {
        if (first) resolve(first.registrationId);
      }),
    );
    await devTools.send('ServiceWorker.enable');
    const started = context.waitForEvent('serviceworker');
    await button(page, 'Notify this device').click();
    const rows = page.getByRole('region', { name: 'Recipients' }).getByRole('listitem');
    await expect(rows).toContainText(/This device.*Brief at 07:00/);
    const { push_public_key: key } = await farm.call<AlertingStatus>('GET', 'alerting');
    expect(await page.evaluate(() => sessionStorage.getItem('serverKey'))).toBe(key);

    await farm.send('bench', 'probe', { air_temperature: -3 });
    const data = subscriber.decrypt((await receiver.next('/push')).body);
    const [worker, registrationId] = [await started, await registered];
    const deliver = async (): Promise<void> => {
      await expect.poll(() => shown(worker)).toEqual([]);
      const [origin, showing] = [system.url, await watchNextShowing(worker)];
      await devTools.send('ServiceWorker.deliverPushMessage', { origin, registrationId, data });
      await showing.evaluate(({ done }) => done);
      await expect.poll(() => shown(worker)).toHaveLength(1);
    };
    await deliver();
    expect(await shown(worker)).toEqual([
      {
        title: expect.stringContaining('Emergency'),
        requireInteraction: true,
        actions: [expect.stringContaining('Acknowledge'), expect.stringContaining('Snooze')],
      },
    ]);
    expect(await press(worker, '')).toBe('/?farm=push#/greenhouse');
    for (const [action, field] of [
      ['snooze', 'snoozed_until'],
      ['acknowledge', 'acknowledged'],
    ] as const) {
      await deliver();
      await press(worker, action);
      expect(await farm.call('GET', 'advisories')).toHaveProperty(`advisories.0.${field}`);
    }

    // An answer that does not get through leaves the alarm on the screen.
    await deliver();
    await worker.evaluate(() => {
      self.fetch = () => Promise.reject(new TypeError('offline'));
    });
    await press(worker, 'acknowledge');
    await expect.poll(() => shown(worker)).toHaveLength(1);
  },
);

const OBSTACLES: Record<string, () => void> = {
  'only over HTTPS': () => void Object.defineProperty(window, 'isSecureContext', { value: false }),
  'not allowed for this site': () => {
    Notification.requestPermission = () => Promise.resolve('denied');
  },
  'Add to Home Screen': () => {
    Object.defineProperties(navigator, {
      userAgent: { value: 'iPhone' },
      maxTouchPoints: { value: 5 },
    });
    Reflect.deleteProperty(window, 'PushManager');
  },
};

for (const [reason, arrange] of Object.entries(OBSTACLES)) {
  test(`a device that cannot be notified is told: ${reason}`, async ({ page, system }) => {
    await page.addInitScript(arrange);
    await page.goto(new Farm(system.url, 'no-push').page('alarms'));
    await button(page, 'Notify this device').click();
    await expect(page.getByText(reason)).toBeVisible();
    await expect(page.getByText('Nobody is told yet')).toBeVisible();
  });
}

test('the app can be installed', { tag: '@chromium' }, async ({ page, context, system }) => {
  await page.goto(system.url);
  const devTools = await context.newCDPSession(page);
  const { errors, data } = await devTools.send('Page.getAppManifest');
  expect(errors).toEqual([]);
  const { display, icons } = JSON.parse(data ?? '') as {
    display: string;
    icons: { src: string }[];
  };
  expect(display).toBe('standalone');
  for (const { src } of icons) {
    const icon = await page.request.get(system.url + src);
    expect(icon.headers()['content-type']).toBe('image/png');
  }
});
