import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { Farm, minutesAgo } from './support/farm';
import { button, downloaded, PHONE, test, tile } from './support/test';

test.use({ viewport: PHONE });

test('a chart, its export and the dew point follow another’s change', async ({ page, system }) => {
  const farm = new Farm(system.url, 'following');
  const rows = [30, 20, 10].map((ago, at) => `${minutesAgo(ago)},${[41, 43, 44][at]},100`);
  const log = Buffer.from(`time,temperature,humidity\n${rows.join('\n')}\n`);
  await farm.call('POST', 'readings/bench?history=true', log);
  await page.goto(farm.page('greenhouse'));
  await expect(page.getByRole('img', { name: /^Chart of Temperature: 41–44/ })).toBeVisible();
  await expect(tile(page, /^Dew point 44\s/)).toBeVisible();

  const columns = { temperature: { metric: 'air_temperature', unit: '°F' } };
  await farm.call('PUT', 'zones/bench', { columns });
  await expect(tile(page, /^Temperature 6.7\s/)).toBeVisible();
  await expect(page.getByRole('img', { name: /^Chart of Temperature: 5–6.7/ })).toBeVisible();
  await expect(tile(page, /^Dew point 6.7\s/)).toBeVisible();
  expect(await downloaded(button(page, 'Export CSV'))).toContain(',air_temperature,6.7,°C,');
});

test('an export holds every reading, in local time and as shown', async ({ page, system }) => {
  const farm = new Farm(system.url, 'exports');
  const start = Date.parse('2024-05-01T00:00:00Z');
  const rows = Array.from({ length: 21_000 }, (_, at) => {
    const value = at === 100 ? -2 : 20.606 + (at % 5);
    return `${new Date(start + at * 60_000).toISOString()},${value}`;
  });
  await farm.call('PUT', 'zones/bench', { timezone: 'Asia/Seoul' });
  const log = Buffer.from(`time,Temperature (°C)\n${rows.join('\n')}\n`);
  await farm.call('POST', 'readings/bench?history=true', log);
  await expect
    .poll(() => farm.call('GET', 'readings/bench/air_temperature?from=2024-04-30T00:00:00Z'))
    .toMatchObject({ count: 21_000 });
  await page.goto(farm.page('greenhouse'));
  await button(page, 'Month').click();
  await expect(page.getByText('Each point is the mean of 1 h')).toBeVisible();
  const lines = (await downloaded(button(page, 'Export CSV'))).trim().split('\r\n');
  expect(lines).toHaveLength(21_001);
  expect(lines[1]).toMatch(/^2024-05-01T09:00:00\+09:00,bench,air_temperature,20.6,°C,/);
  expect(lines[101]).toContain(',-2,');

  // A million points are too many for a test to send.
  await page.route(/raw=true/, (route) => route.fulfill({ status: 400, json: {} }));
  expect(await downloaded(button(page, 'Export CSV'))).toContain('metric,mean_of_60_min,unit');
  await expect(page.getByText('Saved as means of 1 h')).toBeVisible();
});

test('two editors of a zone lose nothing', async ({ page, system }) => {
  const farm = new Farm(system.url, 'editors');
  const dialog = page.getByRole('dialog');
  const columns = { probe: { metric: 'co2' } };
  await farm.call('PUT', 'zones/bench', { crop: 'tomato', variety: 'Roma' });
  await page.goto(farm.page('greenhouse'));
  await button(page, 'Edit zone').click();
  await dialog.getByLabel('Names').fill('front');
  await dialog.getByLabel('Variety').fill('Dafnis');
  await farm.call('PUT', 'zones/bench', { crop: 'strawberry', variety: 'Seolhyang', columns });
  await button(dialog, 'Save').click();
  await expect(dialog.getByRole('alert')).toContainText(/Crop: tomato → strawberry/i);
  await expect(dialog.getByRole('alert')).toContainText('Roma → Seolhyang (yours will replace it)');
  await expect(dialog.getByLabel('Names')).toHaveValue('front');
  expect(await farm.call('GET', 'zones/bench')).toMatchObject({ names: [] });
  await expectAccessible(page, 'a zone that somebody else changed');
  await button(dialog, 'Save').click();
  await expect(page.getByRole('heading', { name: 'front' })).toBeVisible();
  const saved = { names: ['front'], crop: 'strawberry', variety: 'Dafnis', columns };
  expect(await farm.call('GET', 'zones/bench')).toMatchObject(saved);

  await button(page, 'Edit zone').click();
  await farm.call('DELETE', 'zones/bench');
  await expect(page.getByText('No zones yet')).toBeAttached();
  await button(dialog, 'Save').click();
  await expect(dialog.getByRole('alert')).toContainText('deleted this zone');
  expect(await farm.call('GET', 'zones')).toEqual({ zones: [] });
});
