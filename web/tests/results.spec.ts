import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { Farm, minutesAgo } from './support/farm';
import { ask, button, closeDialog, PHONE, test, watchForFaults } from './support/test';

test('an answer with many figures has a chart, and a setpoint its name', async ({
  page,
  system,
}) => {
  const farm = new Farm(system.url, 'results');
  const faults = watchForFaults(page, system.url);
  for (const at of [1, 2, 3]) {
    await farm.call('PUT', `zones/house-${at}`, { timezone: 'UTC', names: [`house ${at}`] });
    const readings = Array.from({ length: 24 * 8 }, (_, back) => ({
      time: minutesAgo(back * 60),
      air_temperature: 14 + 2 * at + (back % 2 ? 1 : -1),
      난방온도: 17.5,
      환기온도: 26,
      냉방온도: 29,
    }));
    await farm.call('POST', `readings/house-${at}?history=true`, readings);
    await expect
      .poll(() => farm.call('GET', `readings/house-${at}/air_temperature`).catch(() => null))
      .toMatchObject({ max: 15 + 2 * at });
  }
  await page.setViewportSize(PHONE);
  await page.goto(farm.page('ask'));
  const single = await ask(page, 'What was the mean temperature in house 1 yesterday?');
  await expect(single.getByRole('figure')).toHaveCount(0);
  const houses = await ask(page, 'Compare the mean temperature of all houses yesterday');
  await expect(houses.getByRole('figure')).toContainText(
    /house 116\s°C.*house 218\s°C.*house 320\s°C/,
  );
  const days = await ask(
    page,
    'Show the lowest temperature in house 2 for each day of the last 7 days',
  );
  await expect(days.getByRole('figure').getByRole('img', { name: /house 2.*17/ })).toBeVisible();
  await expectAccessible(page, 'charts of answers');

  for (const [name, value] of [
    ['Heating setpoint', '17.5'],
    ['Vent setpoint', '26'],
    ['Cooling setpoint', '29'],
  ] as const) {
    const exchange = await ask(page, `What is the ${name.toLowerCase()} in house 2?`);
    await button(exchange, new RegExp(`^house 2 · ${name}`)).click();
    await expect(page.getByRole('img', { name: `Chart of ${name}: ${value}` })).toBeVisible();
    await closeDialog(page);
  }
  expect(faults).toEqual([]);
});
