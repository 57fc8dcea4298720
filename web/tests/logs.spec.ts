import { expect, type Locator, type Page } from '@playwright/test';
import type { Zone } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm, fixture, minutesAgo } from './support/farm';
import { button, choose, PHONE, test, textFile, tile } from './support/test';

test.use({ viewport: PHONE });

const UNITLESS = `time,temperature\n${minutesAgo(20)},50\n${minutesAgo(10)},61\n`;

async function preview(page: Page, name: string, log: string): Promise<Locator> {
  const dialog = page.getByRole('dialog');
  await button(page, 'Import log').click();
  await choose(button(dialog, 'Choose a file'), textFile(name, log));
  await expect(dialog.getByRole('heading', { name })).toBeVisible();
  return dialog;
}

async function store(dialog: Locator): Promise<void> {
  await button(dialog, /^Import \d/).click();
  await button(dialog, 'Done').click();
}

/** As `device metric value`. */
async function probes(farm: Farm): Promise<string[]> {
  const { series } = await farm.call<Zone>('GET', 'zones/bench');
  return series
    .map(({ device, metric, value }) => `${device} ${metric} ${value.toFixed(1)}`)
    .sort();
}

test('the same log again as °F replaces it, in every view', async ({ page, system }) => {
  const farm = new Farm(system.url, 'logs-again');
  await farm.call('PUT', 'zones/bench', {
    columns: { temperature: { metric: 'air_temperature', unit: '°C' } },
  });
  await page.goto(farm.page('greenhouse'));
  await store(await preview(page, 'may.csv', UNITLESS));
  await expect(page.getByRole('img', { name: /^Chart of Temperature: 50–61/ })).toBeVisible();
  const dialog = await preview(page, 'may (1).csv', UNITLESS);
  await dialog.getByLabel('Unit of temperature').selectOption('°F');
  await expect(dialog.getByLabel('This log is from')).toHaveValue(/^may-/);
  await expectAccessible(page, 'a log that was imported before');
  await store(dialog);
  await expect(tile(page, /^Temperature 16.1\s/)).toBeVisible();
  await expect(page.getByRole('img', { name: /^Chart of Temperature: 10–16.1/ })).toBeVisible();
  expect(await probes(farm)).toHaveLength(1);
});

test('a mapping reaches no live device and no other logger', async ({ page, system }) => {
  const farm = new Farm(system.url, 'logs-apart');
  const earlier = `time,temperature\n${minutesAgo(60)},18\n`;
  await farm.call('POST', 'readings/bench?history=true', Buffer.from(earlier));
  await farm.send('bench', 'probe', { temperature: 21 });
  const before = ['import air_temperature 18.0', 'probe air_temperature 21.0'];
  const writes: string[] = [];
  page.on('request', (request) => {
    if (request.method() !== 'GET' && !request.url().includes('/preview'))
      writes.push(request.url());
  });
  await page.goto(farm.page('greenhouse'));
  const dialog = await preview(page, 'soil.csv', UNITLESS);
  await dialog.getByLabel('Unit of temperature').selectOption('°F');
  await dialog.getByLabel('Metric of temperature').selectOption('soil_temperature');
  await expect(dialog.getByLabel('Unit of temperature')).toHaveValue('°F');
  await button(dialog, 'Import 2 rows').click();
  expect(writes).toEqual([]);
  await expect(dialog.getByLabel('This log is from')).toBeFocused();

  await dialog.getByLabel('This log is from').selectOption('probe');
  await expect(dialog.getByRole('status')).toContainText('is a live device');
  await expect(button(dialog, 'Import 2 rows')).toBeDisabled();
  await dialog.getByLabel('This log is from').selectOption('A new logger');
  await dialog.getByLabel('Logger’s name').fill('probe');
  await expect(button(dialog, 'Import 2 rows')).toBeDisabled();
  await dialog.getByLabel('Logger’s name').fill('soil');
  await store(dialog);
  await expect.poll(() => probes(farm)).toEqual([...before, 'soil soil_temperature 16.1']);
});

test('a preview gives a file’s UTC times in the zone’s time', async ({ page, system }) => {
  const farm = new Farm(system.url, 'logs-times');
  await farm.call('PUT', 'zones/bench', { timezone: 'Asia/Seoul' });
  await page.goto(farm.page('greenhouse'));
  const log = 'time,CO2\n2024-05-01T10:00:00Z,600\n2024-05-01T11:00:00Z,610\n';
  await expect(await preview(page, 'utc.csv', log)).toContainText(/19:00 – .*20:00 · Asia\/Seoul/);
});

test('one column of a log is ignored, and another is a radiation sum', async ({ page, system }) => {
  const farm = new Farm(system.url, 'logs-ignored');
  const dialog = page.getByRole('dialog');
  const log = `time,CO2,Sun\n${minutesAgo(20)},600,400\n${minutesAgo(10)},610,450\n`;
  await farm.call('PUT', 'zones/bench', {});
  await page.goto(farm.page('greenhouse'));
  await button(page, 'Import log').click();
  await choose(button(dialog, 'Choose a file'), textFile('sun.csv', log));
  const map = async (label: string, option: string): Promise<void> => {
    const previewed = page.waitForResponse(/\/preview/);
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

  await choose(button(dialog, 'Another file'), fixture('log.xlsx'));
  await dialog.getByLabel('Metric of Litres').selectOption('co2');
  await expect(button(dialog, 'Import 2 rows')).toBeEnabled();
});
