import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { Farm } from './support/farm';
import { button, goTo, PHONE, test, watchForFaults } from './support/test';

test.use({ viewport: PHONE });

test('a webhook is added, tested, edited and deleted', async ({ page, system, receiver }) => {
  const farm = new Farm(system.url, 'hooks');
  const faults = watchForFaults(page, system.url);
  const dialog = page.getByRole('dialog');
  const row = page.getByRole('region', { name: 'Recipients' }).getByRole('listitem');
  const isSigned = async (path: string): Promise<boolean> => {
    await button(row, 'Test: relay').click();
    await expect(row).toContainText('The test message was sent');
    return 'webhook-signature' in (await receiver.next(path)).headers;
  };
  const edit = async (change: () => Promise<void>): Promise<void> => {
    await button(row, 'Edit: relay').click();
    await change();
    await button(dialog, 'Save').click();
    await expect(dialog).toHaveCount(0);
  };
  await page.goto(farm.page('alarms'));
  await expect(page.getByText('Nobody is told yet')).toBeVisible();
  await button(page, 'Add recipient').click();
  await expect(dialog.getByLabel('Time of the brief')).toHaveValue('07:00');
  await dialog.getByLabel('Send by').selectOption('Webhook');
  await expect(dialog.getByLabel('Send a morning brief')).not.toBeChecked();
  await dialog.getByLabel('Name', { exact: true }).fill('relay');
  await dialog.getByLabel('Webhook address').fill(`${receiver.url}/first`);
  await dialog.getByLabel('Signing secret').fill('hush');
  await button(dialog, 'Save').click();
  await expect(row).toContainText('Nothing delivered yet');
  expect(await isSigned('/first')).toBe(true);
  await expect(row).toContainText('Last delivered');

  await edit(() => expect(dialog.getByLabel('Signing secret')).toHaveValue(''));
  expect(await isSigned('/first')).toBe(true);
  await edit(() => dialog.getByLabel('Remove the stored one').check());
  expect(await isSigned('/first')).toBe(false);
  await edit(() => dialog.getByLabel('Signing secret').fill('hush'));
  await edit(() => dialog.getByLabel('Webhook address').fill(`${receiver.url}/second`));
  expect(await isSigned('/second')).toBe(false);

  await button(row, 'Delete: relay').click();
  await button(dialog, 'Delete').click();
  await expect(page.getByText('Nobody is told yet')).toBeVisible();
  expect(faults).toEqual([]);
});

test('every wish is saved, and outlasts an edit', async ({ page, system, receiver }) => {
  const farm = new Farm(system.url, 'wishes');
  const dialog = page.getByRole('dialog');
  for (const zone of ['east', 'west']) await farm.call('PUT', `zones/${zone}`, {});
  await farm.call('PUT', 'recipients/backup', { channel: 'webhook', url: receiver.url });
  await page.goto(farm.page('alarms'));
  await button(page, 'Add recipient').click();
  await dialog.getByLabel('Name', { exact: true }).fill('backup');
  await expect(button(dialog, 'Save')).toBeDisabled();
  await dialog.getByLabel('Name', { exact: true }).fill('kim');
  await dialog.getByLabel('Topic address').fill(`${receiver.url}/topic`);
  await dialog.getByLabel('What to send').selectOption('Everything');
  await dialog.getByLabel('west').check();
  await dialog.getByLabel('Time of the brief').fill('06:30');
  await dialog.getByLabel('Weekly report').selectOption('Friday');
  await dialog.getByText('More settings').click();
  await dialog.getByLabel('Language').selectOption('한국어');
  await dialog.getByLabel('Quiet from').fill('22:00');
  await dialog.getByLabel('Quiet until').fill('05:00');
  await dialog.getByLabel('Time zone').fill('Asia/Seoul');
  await dialog.getByLabel('Repeat an emergency').fill('5');
  await dialog.getByLabel('If nobody answers').selectOption('backup');
  await dialog.getByLabel('After (minutes)').fill('20');
  await dialog.getByLabel('Only what others left unanswered').check();
  await expectAccessible(page, 'a recipient’s form');
  await button(dialog, 'Save').click();
  await button(page, 'Edit: kim').click();
  await button(dialog, 'Save').click();
  await expect(dialog).toHaveCount(0);
  expect(await farm.call('GET', 'recipients/kim')).toMatchObject({
    channel: 'ntfy',
    address: receiver.url,
    language: 'ko',
    zones: ['west'],
    least_severity: 'notice',
    quiet_hours: { from: '22:00', to: '05:00' },
    timezone: 'Asia/Seoul',
    repeat_minutes: 5,
    escalate_to: 'backup',
    escalate_after_minutes: 20,
    escalations_only: true,
    brief_at: '06:30',
    report_on: 'friday',
  });

  await button(page, 'Delete: backup').click();
  await button(dialog, 'Delete').click();
  await expect(dialog.getByRole('alert')).toContainText('kim escalates to backup');
  await farm.call('DELETE', 'recipients/kim');
});

test('a recipient moves from Telegram to e-mail', async ({ page, system, receiver }) => {
  const farm = new Farm(system.url, 'channels');
  const dialog = page.getByRole('dialog');
  receiver.reply = { ok: true, result: [] };
  await page.goto(farm.page('alarms'));
  await button(page, 'Add recipient').click();
  await dialog.getByLabel('Send by').selectOption('Telegram');
  await dialog.getByLabel('Name', { exact: true }).fill('lee');
  await dialog.getByLabel('Bot API server').fill(receiver.url);
  await dialog.getByLabel('Bot token').fill('12:abc ');
  await dialog.getByLabel('Chat ID').fill('-42');
  await button(dialog, 'Save').click();
  await button(page, 'Test: lee').click();
  expect(await receiver.nextJson('/bot12:abc/sendMessage')).toMatchObject({ chat_id: '-42' });

  await button(page, 'Edit: lee').click();
  await dialog.getByLabel('Send by').selectOption('E-mail');
  await dialog.getByLabel('To', { exact: true }).fill('lee@example.org');
  await dialog.getByLabel('Mail server').fill(receiver.url.replace('http', 'smtp'));
  await dialog.getByLabel('User name').fill('lee');
  await dialog.getByLabel('Password').fill('hush');
  await button(dialog, 'Save').click();
  await expect(page.getByText('lee@example.org')).toBeVisible();
  await button(page, 'Edit: lee').click();
  await dialog.getByLabel('User name').fill('');
  await button(dialog, 'Save').click();
  await expect(dialog).toHaveCount(0);
  expect(await farm.call('GET', 'recipients/lee')).toMatchObject({ username: null, chat_id: null });
  await farm.call('DELETE', 'recipients/lee');
});

test('a failing channel is an advisory of the whole farm', async ({ page, system, receiver }) => {
  const farm = new Farm(system.url, 'failing');
  await farm.call('PUT', 'recipients/relay', { channel: 'webhook', url: receiver.url });
  receiver.status = 404;
  await page.goto(farm.page('alarms'));
  await button(page, 'Test: relay').click();
  await expect(page.getByText('could not be sent')).toBeVisible();
  await expect(page.getByText('Failing since')).toBeVisible();
  await expectAccessible(page, 'a failing recipient');

  await goTo(page, 'Greenhouse');
  await expect(page.getByText('No zones yet')).toBeVisible();
  await page.getByRole('link', { name: 'Whole farm · Message delivery' }).click();
  receiver.status = 200;
  await button(page, 'Test: relay').click();
  await expect(page.getByText('Past advisories (1)')).toBeVisible();
  await expect(page.getByText('Failing since')).toHaveCount(0);
});

test('the farm’s addresses are set and unset', async ({ page, system, receiver }) => {
  const farm = new Farm(system.url, 'alerting');
  const settings = page.getByRole('region', { name: 'Alarm settings' });
  await page.goto(farm.page('alarms'));
  await settings.getByLabel('Public address').fill(system.url);
  await settings.getByLabel('Heartbeat address').fill(`${receiver.url}/beat`);
  await settings.getByLabel('Forecast server').fill(`${receiver.url}/forecast`);
  await button(settings, 'Save').click();
  await receiver.next('/beat');
  await expect(settings).toContainText('Last heartbeat');
  await expect(settings.getByLabel('Heartbeat address')).toHaveValue('');
  await expect(button(settings, 'Use this page’s address')).toHaveCount(0);

  await settings.getByLabel('Stop the heartbeat').check();
  await button(settings, 'Save').click();
  await expect(settings).not.toContainText('Last heartbeat');
  expect(await farm.call('GET', 'alerting')).toMatchObject({
    public_url: system.url,
    heartbeat_address: null,
    forecast_address: receiver.url,
  });
});
