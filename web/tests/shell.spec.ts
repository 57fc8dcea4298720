import { expect } from '@playwright/test';
import { Farm } from './support/farm';
import { button, goTo, PHONE, test } from './support/test';

test.use({ viewport: PHONE });

test('Back and Forward show the farm that the address names', async ({ page, system }) => {
  await new Farm(system.url, 'north').call('PUT', 'zones/north-house', {});
  await new Farm(system.url, 'south').call('PUT', 'zones/south-house', {});
  const expectFarm = async (farm: string): Promise<void> => {
    await expect(page).toHaveURL(new RegExp(`farm=${farm}`));
    await expect(page.getByRole('heading', { name: `${farm}-house` })).toBeVisible();
  };
  await page.goto(new Farm(system.url, 'north').page('library'));
  await page.evaluate(() => (location.hash = '#/greenhouse'));
  await expectFarm('north');
  await page.evaluate(() => (location.hash = '#/greenhouse?zone=north-house'));
  await button(page, /^Settings/).click();
  await button(page, 'south').click();
  await expectFarm('south');
  await page.goBack();
  await expectFarm('north');
  await page.goForward();
  await expectFarm('south');
});

test('a link shows its own zone with its tab in sight, or none', async ({ page, system }) => {
  const farm = new Farm(system.url, 'tabs');
  for (let count = 1; count <= 9; count++) await farm.call('PUT', `zones/house-${count}`, {});
  await page.goto(farm.page('greenhouse?zone=house-9'));
  await expect(page.getByRole('link', { name: /^house-9/ })).toBeInViewport({ ratio: 0.95 });
  await page.goto(farm.page('greenhouse?zone=shed'));
  await expect(page.getByText('This farm has no zone “shed”')).toBeVisible();
  await expect(button(page, 'Edit zone')).toHaveCount(0);
});

test('a server that hangs is given up on, and said to be silent', async ({ page, system }) => {
  const outage = page.getByText('No answer from the server since');
  await page.clock.install();
  await page.goto(new Farm(system.url, 'hung').page('ask'));
  await expect(page.getByText('What would you like to know?')).toBeVisible();
  await page.route('**/v1/**', () => undefined);
  await expect(async () => {
    await page.clock.fastForward(31_000);
    await expect(outage).toBeVisible({ timeout: 1000 });
  }).toPass({ timeout: 30_000 });
  await page.unrouteAll();
  await expect(async () => {
    await page.clock.fastForward(6000);
    await expect(outage).toHaveCount(0, { timeout: 1000 });
  }).toPass({ timeout: 90_000 });
});

test('what failed to load in an outage recovers by itself', async ({ page, system }) => {
  const farm = new Farm(system.url, 'outage');
  await farm.call('PUT', 'products/Sumilex', { reentry_hours: 12 });
  await page.route('**/v1/**', (route) => route.abort());
  await page.goto(farm.page('ask'));
  await expect(page.getByRole('alert')).toContainText('cannot be reached');
  await page.unrouteAll();
  await goTo(page, 'Journal');
  await page.route('**/v1/**', (route) => route.abort());
  await button(page, 'Products').click();
  await expect(page.getByRole('alert').first()).toContainText('cannot be reached');
  await page.unrouteAll();
  await expect(page.getByRole('list', { name: 'Products' })).toContainText('Sumilex');
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('the rule form offers only what can be saved', async ({ page, system }) => {
  const farm = new Farm(system.url, 'sound-rules');
  const dialog = page.getByRole('dialog');
  const refuses = async (cause: string): Promise<void> => {
    await expect(dialog.getByRole('status')).toContainText(cause);
    await expect(button(dialog, 'Save')).toBeDisabled();
  };
  await farm.call('PUT', 'zones/bench', {});
  await page.goto(farm.page('greenhouse'));
  await button(page, 'Add rule').click();
  await expect(dialog.getByLabel('Metric')).not.toContainText(/Daily light|Growing degree/);
  await dialog.getByLabel('Warn below').fill('20');
  await dialog.getByLabel('Warn above').fill('10');
  await refuses('must be higher');
  await dialog.getByLabel('Warn above').fill('24');
  await dialog.getByText('More settings').click();
  await dialog.getByLabel('Margin').fill('2');
  await refuses('never clear');
  await dialog.getByLabel('Margin').fill('1');
  await dialog.getByLabel('Lasting').fill('60');
  await dialog.getByLabel('Add the time up').fill('1');
  await refuses('less than the hours');
  await dialog.getByLabel('Add the time up').fill('2');
  await button(dialog, 'Add a condition').click();
  await dialog.getByLabel('At least').fill('90');
  await dialog.getByLabel('At most').fill('80');
  await refuses('cannot be higher');
  await dialog.getByLabel('At most').fill('95');
  await button(dialog, 'Save').click();
  await expect(page.getByText('Temperature below 20 °C or above 24 °C with')).toBeVisible();
});
