import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { Farm, fixture, minutesAgo } from './support/farm';
import { button, choose, PHONE, test, textFile, tile } from './support/test';

test.use({ viewport: PHONE });

test('one column of a log is ignored, and another is a radiation sum', async ({ page, system }) => {
  const farm = new Farm(system.url, 'logs-ignored');
  const dialog = page.getByRole('dialog');
  const log = `time,CO2,Sun\n${minutesAgo(20)},600,400\n${minutesAgo(10)},610,450\n`;
  await farm.call('PUT', 'zones/bench', {});
  await page.goto(farm.page('greenhouse'));
  await button(page, 'Import log').click();
  await choose(button(dialog, 'Choose a file'), textFile('sun.csv', log));
  const map = async (label: string, option: string): Promise<void> => {
    const previewed = page.waitForResponse('**/preview');
    await dialog.getByLabel(label).selectOption(option);
    await previewed;
    await expect(dialog.locator('[aria-busy=true]')).toHaveCount(0);
  };
  await map('Metric of CO2', 'Ignore');
  await expect(dialog.getByLabel('Metric of CO2')).toHaveValue('ignore');
  await map('Metric of Sun', 'Radiation sum');
  await map('Unit of Sun', 'J/cm²');
  await button(dialog, 'Import 2 rows').click();
  await button(dialog, 'Done').click();
  await expect(tile(page, /^Radiation sum 4.5\sMJ\/m²/)).toBeVisible();
  await expect(tile(page, /^CO₂/)).toHaveCount(0);
});

test('a file with no measurement is refused, and the next is read', async ({ page, system }) => {
  const farm = new Farm(system.url, 'logs-refused');
  const dialog = page.getByRole('dialog');
  await farm.call('PUT', 'zones/bench', { columns: { litres: { metric: 'ignore' } } });
  await page.goto(farm.page('greenhouse'));
  await button(page, 'Import log').click();
  await choose(button(dialog, 'Choose a file'), fixture('log.xlsx'));
  await expect(dialog.getByLabel('Metric of Litres')).toHaveValue('ignore');

  await choose(button(dialog, 'Another file'), textFile('empty.csv', 'time,CO2\n'));
  await expect(dialog.getByRole('alert')).toContainText(/That was not accepted.+\w/);
  await expect(button(dialog, /^Import/)).toHaveCount(0);
  await expectAccessible(page, 'a log with no measurement');
  await button(dialog, 'Stop ignoring: litres').click();
  await expect(button(dialog, /^Stop ignoring/)).toHaveCount(0);
  await expect(dialog.getByRole('alert')).toBeVisible();

  await choose(button(dialog, 'Another file'), fixture('log.xlsx'));
  await expect(dialog.getByLabel('Metric of Litres')).toHaveValue('');
  await expect(button(dialog, 'Import 2 rows')).toBeEnabled();
});
