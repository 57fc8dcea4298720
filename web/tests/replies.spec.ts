import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { Farm, minutesAgo } from './support/farm';
import { button, PHONE, test } from './support/test';

test.use({ viewport: PHONE });

test('an advisory says what to do, and is snoozed and acknowledged', async ({ page, system }) => {
  const farm = new Farm(system.url, 'answers');
  await farm.call('PUT', 'zones/bench', { language: 'ko' });
  await farm.send('bench', 'probe', { air_temperature: -3 });
  await page.goto(farm.page('greenhouse'));
  const open = page.getByRole('region', { name: 'Open advisories' });
  await expect(open).toContainText(/Emergency.*What to do: .*heater/);
  await expectAccessible(page, 'an emergency');
  await button(open, 'Snooze 1 hour').click();
  await expect(open).toContainText('Snoozed until');
  await button(open, 'Acknowledge').click();
  await expect(open).toContainText('Acknowledged');
  await expect(open.getByRole('button')).toHaveCount(0);

  await button(page, /^Settings/).click();
  await button(page, '한국어').click();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('region', { name: '주의 알림' })).toContainText(
    /긴급.*할 일: 난방기/,
  );
});

test('a message’s link answers only when pressed', async ({ page, system, receiver }) => {
  const farm = new Farm(system.url, 'links');
  const advisories = (): Promise<unknown> => farm.call('GET', 'advisories');
  const report = (celsius: number, minutes: number[]): Promise<void> =>
    farm.send(
      'bench',
      'probe',
      minutes.map((back) => ({ time: minutesAgo(back), air_temperature: celsius })),
    );
  await farm.call('PUT', 'recipients/relay', { channel: 'webhook', url: receiver.url });
  await report(-3, [50, 40, 30]);
  const ticket = (await receiver.nextJson<{ reply: string }>('/')).reply.split('/').pop();
  const calls: string[] = [];
  page.on('request', (request) => request.url().includes('/v1/') && calls.push(request.url()));

  await page.goto(`${system.url}/#/reply/links/${ticket}`);
  await expect(button(page, 'Acknowledge')).toBeVisible();
  await expectAccessible(page, 'the reply page');
  expect(calls).toEqual([]);
  await button(page, 'Snooze 1 hour').click();
  await expect(page.getByRole('status')).toContainText('Snoozed');
  const time = expect.any(String);
  expect(await advisories()).toMatchObject({ advisories: [{ snoozed_until: time }] });
  await button(page, 'Acknowledge').click();
  await expect(page.getByRole('status')).toContainText('Acknowledged');
  expect(await advisories()).toMatchObject({ advisories: [{ acknowledged: time }] });

  await report(15, [25, 20, 15, 10, 5, 0]);
  expect(await receiver.nextJson('/')).toMatchObject({ event: 'all_clear' });
  await page.reload();
  await button(page, 'Acknowledge').click();
  await expect(page.getByRole('status')).toContainText('already over');

  await page.goto(`${system.url}/#/reply/links/${ticket?.slice(0, -4)}`);
  await button(page, 'Acknowledge').click();
  await expect(page.getByRole('status')).toContainText('not known');
  await page.getByRole('link', { name: 'Open the greenhouse' }).click();
  await expect(page.getByRole('heading', { name: 'bench' })).toBeVisible();
});
