import { expect } from '@playwright/test';
import type { Zone } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm, minutesAgo, TOMATO_GUIDE } from './support/farm';
import { button, choose, PHONE, test, textFile, tile } from './support/test';

test.use({ viewport: PHONE });

test('the worst probe counts, and a faulty one hides nothing', async ({ page, system }) => {
  const farm = new Farm(system.url, 'probes');
  await farm.add(TOMATO_GUIDE);
  await farm.call('PUT', 'zones/house-1', { crop: 'tomato' });
  await farm.send('house-1', 'door', { air_temperature: 1, relative_humidity: 70 });
  await farm.send('house-1', 'middle', { air_temperature: 23.1, relative_humidity: 70 });
  await farm.send('house-1', 'broken', { air_temperature: -127 });
  await page.goto(farm.page('greenhouse'));
  const temperature = tile(page, /^Temperature/);
  await expect(temperature).toContainText(/^Temperature1\s°CToo cold/);
  await expect(temperature).toContainText('2 probes: 1–23.1 °C');
  await expect(temperature).toContainText('1 other probe to check');
  await expect(tile(page, /^Dew point/)).toContainText('2 probes');
  await page.getByText('Temperature by probe (3)').click();
  await expect(page.getByRole('listitem').filter({ hasText: /^broken.*-127/ })).toContainText(
    'Implausible',
  );
  await expectAccessible(page, 'several probes');
});

test('with no manual the guards judge, also what a slow probe last said', async ({
  page,
  system,
}) => {
  const farm = new Farm(system.url, 'slow');
  await farm.send('bench', 'middle', { air_temperature: 23.1 });
  await farm.send('bench', 'corner', { air_temperature: 9 });
  await page.goto(farm.page('greenhouse'));
  const temperature = tile(page, /^Temperature/);
  await expect(temperature).toContainText(/^Temperature9\s°C/);
  const log = `time,air_temperature\n${minutesAgo(100)},-3\n`;
  await farm.call('POST', 'readings/bench?device=slow&history=true', Buffer.from(log));
  await expect(temperature).toContainText(/^Temperature-3\s°CToo coldStale/);
});

test('a value is judged by the zone’s day or night, not the clock', async ({ page, system }) => {
  const farm = new Farm(system.url, 'daylight');
  await farm.add(TOMATO_GUIDE);
  await farm.call('PUT', 'zones/house-1', {
    crop: 'tomato',
    stage: 'fruit set',
    timezone: 'Asia/Seoul',
  });
  await farm.send('house-1', 'probe', { air_temperature: 17 });
  await page.goto(farm.page('greenhouse'));
  const now = new Date();
  const noon = (12 - now.getUTCHours() - now.getUTCMinutes() / 60) * 15;
  const midnight = noon > 0 ? noon - 180 : noon + 180;
  for (const [longitude, verdict] of [
    [noon, 'Low'],
    [midnight, 'In range'],
  ] as const) {
    await button(page, 'Edit zone').click();
    await page.getByLabel('Time zone').fill('');
    await page.getByLabel('Latitude').fill('0');
    await page.getByLabel('Longitude').fill(longitude.toFixed(1));
    await button(page, 'Save').click();
    await expect(page.getByRole('dialog')).toHaveCount(0);
    await expect(tile(page, /^Temperature/)).toContainText(verdict);
  }
  expect(await farm.call('GET', 'zones/house-1')).toMatchObject({
    timezone: 'Asia/Seoul',
    latitude: 0,
    silent_after_minutes: null,
  });
});

test('a held column is asked about, and one tap settles it', async ({ page, system }) => {
  const farm = new Farm(system.url, 'held');
  await farm.send('bench', 'probe', { temp: 68, humidity: 0.65, EC: 1800 });
  await farm.send('bench', 'mast', { 'air temp': 4, 'wind speed': 3 });
  await page.goto(farm.page('greenhouse'));
  const questions = page.getByRole('region', { name: 'What are these readings?' });
  await expect(questions.getByRole('listitem')).toHaveCount(4);
  await expect(tile(page, /^Temperature/)).toHaveCount(0);
  await expectAccessible(page, 'held columns');
  for (const [column, answer, shown] of [
    ['temp', '°F', /^Temperature 20\s/],
    ['humidity', /^Fraction/, /^Humidity 65/],
    ['EC', 'µS/cm', /^EC 1.8\s/],
    ['air temp', 'Outside', /^Temperature outside 4\s/],
  ] as const) {
    await button(
      questions.getByRole('listitem').filter({ hasText: `“${column}”` }),
      answer,
    ).click();
    await expect(tile(page, shown)).toBeVisible();
  }
  await expect(questions).toHaveCount(0);
});

test('a held column may be just what it says', async ({ page, system }) => {
  const farm = new Farm(system.url, 'held-rightly');
  await farm.send('bench', 'probe', { 'soil temp': 55 });
  await farm.send('bench', 'vents', { 'air temp': 21, 'wind speed': 3 });
  await page.goto(farm.page('greenhouse'));
  await button(page, '°C').click();
  await expect(tile(page, /^Soil temperature 55\s/)).toBeVisible();
  await button(page, 'Inside').click();
  await expect(tile(page, /^Temperature 21\s/)).toBeVisible();
  expect((await farm.call<Zone>('GET', 'zones/bench')).held).toEqual([]);
});

test('a second logger’s file is stored beside the first, and says so', async ({ page, system }) => {
  const farm = new Farm(system.url, 'loggers');
  const dialog = page.getByRole('dialog');
  await farm.call('PUT', 'zones/bench', {});
  await page.goto(farm.page('greenhouse'));
  for (const [index, typed] of ['', '', 'north'].entries()) {
    const log = `time,Temperature (°C)\n2024-05-01 10:00,2${index}\n2024-05-01 10:10,2${index}.5\n`;
    await button(page, 'Import log').click();
    await choose(button(dialog, 'Choose a file'), textFile('may.csv', log));
    if (index > 0) await dialog.getByLabel('This log is from').selectOption('A new logger');
    if (typed) await dialog.getByLabel('Logger’s name').fill(typed);
    await button(dialog, 'Import 2 rows').click();
    await expect(dialog).toContainText(`Stored as the device “${typed || 'may-'}`);
    await button(dialog, 'Done').click();
    await expect(page.getByText(index ? `by probe (${index + 1})` : 'Export CSV')).toBeVisible();
  }
});
