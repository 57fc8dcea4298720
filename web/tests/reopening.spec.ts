import { expect } from '@playwright/test';
import { Farm } from './support/farm';
import { button, closeDialog, test } from './support/test';

const EDITORS = [
  ['greenhouse', 'zones', 'Edit zone', 'Variety', 'Dafnis', 'Zone saved'],
  ['greenhouse', 'rules', 'Edit or try', 'Lasting', '45', 'The rule is active'],
  ['greenhouse', 'rules', 'Edit', 'Lasting', '25', 'The rule is active'],
  ['journal', 'journal', /^Correct:/, 'Note', 'aphids', 'Entry saved'],
  ['journal?part=products', 'products', /^Edit:/, 'Other names', 'Sumi', 'Product saved'],
  ['alarms', 'recipients', /^Edit:/, 'Time of the brief', '08:30', 'Saved. Press Test'],
  ['greenhouse?part=devices', 'devices', /^(Review|Edit):/, '', '', 'Device saved'],
] as const;

test('an editor closes only once the page holds what it saved', async ({
  page,
  system,
  receiver,
}) => {
  const farm = new Farm(system.url, 'reopened');
  const dialog = page.getByRole('dialog');
  await farm.send('bench', 'probe', { air_temperature: 18 });
  await farm.call('PUT', 'zones/bench/rules/warm', { metric: 'air_temperature', above: 30 });
  await farm.call('POST', 'journal', { zone: 'bench', kind: 'harvest', amount: 4, unit: 'kg' });
  await farm.call('PUT', 'products/Sumilex', {});
  const relay = { channel: 'webhook', url: receiver.url, brief_at: '07:00' };
  await farm.call('PUT', 'recipients/relay', relay);

  for (const [view, list, opener, label, value, saved] of EDITORS) {
    await page.goto('about:blank');
    await page.goto(farm.page(view));
    await button(page, opener).first().click();
    if (label) await dialog.getByLabel(label).fill(value);
    let release = (): void => undefined;
    const released = new Promise<void>((resolve) => (release = resolve));
    await page.route(
      ({ pathname }) => pathname.endsWith(`/${list}`),
      (route) => released.then(() => route.continue()),
    );
    await button(dialog, /^(Save|Confirm)$/).click();
    await expect(page.getByText(saved)).toBeVisible();
    expect.soft(await dialog.count(), `${view}: ${opener}`).toBe(1);
    release();
    await expect(dialog).toHaveCount(0);
    if (!label) continue;
    await button(page, opener).first().click();
    expect.soft(await dialog.getByLabel(label).inputValue()).toBe(value);
    await closeDialog(page);
  }
});
