import { expect, type Locator, type Page } from '@playwright/test';
import type { Zone } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm } from './support/farm';
import { publish } from './support/mqtt';
import { button, goTo, PHONE, test, tile, watchForFaults } from './support/test';

test.use({ viewport: PHONE });

function row(page: Page, list: 'New' | 'Confirmed', id: string): Locator {
  return page
    .getByRole('region', { name: `${list} devices` })
    .getByRole('listitem')
    .filter({ hasText: id });
}

async function submit(page: Page, verb: 'Confirm' | 'Save'): Promise<void> {
  await button(page.getByRole('dialog'), verb).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

async function storedDevices(farm: Farm, zone: string): Promise<Zone['devices']> {
  return (await farm.call<Zone>('GET', `zones/${zone}`)).devices;
}

test('a new device is noticed, and its unknown key becomes a metric', async ({ page, system }) => {
  const farm = new Farm(system.url, 'devices');
  const faults = watchForFaults(page, system.url);
  const dialog = page.getByRole('dialog');
  await page.goto(farm.page('greenhouse?part=devices'));
  await expect(page.getByText('No devices yet')).toBeVisible();
  await goTo(page, 'Library');
  await farm.send('bench', 'stake', { air_temperature: 21.5, zq7: 59 });
  await page.getByRole('link', { name: /^Greenhouse.*new devices: 1/ }).click();
  await page.getByRole('link', { name: '1 new device to confirm' }).click();
  await expect(row(page, 'New', 'stake')).toContainText('Temperature 21.5 °C · zq7 59');
  await expectAccessible(page, 'the devices');

  await button(page, /^Review: stake/).click();
  await expect(dialog.getByRole('group', { name: 'Last message' })).toContainText('"zq7":59');
  await expect(dialog.getByLabel('Metric of air_temperature')).toHaveValue('air_temperature');
  await expect(dialog.getByLabel('Metric of zq7')).toHaveValue('');
  await dialog.getByLabel('Metric of zq7').selectOption('Water temperature');
  await dialog.getByLabel('Unit of zq7').selectOption('°F');
  await dialog.getByLabel('Metric of zq7').selectOption('Soil temperature');
  await expectAccessible(page, 'a device');
  await submit(page, 'Confirm');
  await expect(row(page, 'Confirmed', 'stake')).toContainText('Soil temperature 15 °C');
  await expect(page.getByRole('link', { name: /new devices/ })).toHaveCount(0);
  expect((await storedDevices(farm, 'bench'))?.stake?.columns).toEqual({
    zq7: { metric: 'soil_temperature', unit: '°F' },
  });

  await button(page, 'Zones').click();
  await expect(tile(page, /^Soil temperature 15\s/)).toBeVisible();
  await button(page, 'Edit zone').click();
  await submit(page, 'Save');
  expect(await storedDevices(farm, 'bench')).toHaveProperty('stake');
  expect(faults).toEqual([]);
});

test('a column is ignored for one device, until that is taken back', async ({ page, system }) => {
  const farm = new Farm(system.url, 'devices-ignored');
  await farm.send('bench', 'pump', { air_temperature: 35, co2: 640, ph: 6.1 });
  await farm.send('bench', 'middle', { air_temperature: 22 });
  await page.goto(farm.page('greenhouse'));
  await expect(tile(page, /^Temperature/)).toContainText('2 probes');
  await button(page, 'Devices').click();
  await button(page, /^Review: pump/).click();
  await page.getByLabel('Metric of air_temperature').selectOption('Ignore');
  await submit(page, 'Confirm');
  await button(page, /^Edit: pump/).click();
  await expect(page.getByLabel('Metric of air_temperature')).toHaveValue('ignore');
  await page.getByLabel('Metric of co2').selectOption('Ignore');
  await submit(page, 'Save');
  await button(page, 'Zones').click();
  await expect(tile(page, /^CO₂/)).toHaveCount(0);
  await expect(tile(page, /^Temperature 22\s/)).not.toContainText('probes');

  await button(page, 'Devices').click();
  await button(page, /^Edit: pump/).click();
  await page.getByLabel('Metric of co2').selectOption('Detect it again');
  await submit(page, 'Save');
  await expect(row(page, 'Confirmed', 'pump')).toContainText('CO₂ 640 ppm');
  await expect(row(page, 'Confirmed', 'pump')).not.toContainText('Temperature');
  await button(page, /^Forget: pump/).click();
  await button(page.getByRole('dialog'), 'Forget').click();
  await expect(row(page, 'New', 'pump')).toContainText('Temperature 35 °C');
});

test('a doubt about a column is settled while confirming', async ({ page, system }) => {
  const farm = new Farm(system.url, 'devices-doubted');
  await farm.send('bench', 'probe', { temp: 68, 'soil temp': 55 });
  await page.goto(farm.page('greenhouse?part=devices'));
  await expect(row(page, 'New', 'probe')).toContainText('Has a question');
  await button(page, /^Review: probe/).click();
  await button(page.getByRole('group', { name: '“temp”' }), '°F').click();
  await button(page.getByRole('group', { name: '“soil temp”' }), '°C').click();
  await expectAccessible(page, 'a doubted column');
  await submit(page, 'Confirm');
  await button(page, 'Zones').click();
  await expect(tile(page, /^Temperature 20\s/)).toBeVisible();
  await expect(tile(page, /^Soil temperature 55\s/)).toBeVisible();
});

test('a device heard only on MQTT is placed in a zone, and moved', async ({ page, system }) => {
  // Topics of no zone belong to this farm.
  const farm = new Farm(system.url, 'default');
  const topic = 'zigbee2mqtt/north wall';
  const report = (temperature: number): Promise<void> =>
    publish(system, topic, { temperature, humidity: 64, device_temperature: 2, linkquality: 90 });
  // The server takes a moment to follow a topic, and a real device reports again too.
  const reportUntilShown = (temperature: number): Promise<void> =>
    expect(async () => {
      await report(temperature);
      const shown = tile(page, new RegExp(`^Temperature ${temperature}\\s`));
      await expect(shown).toBeVisible({ timeout: 6000 });
    }).toPass({ timeout: 90_000 });
  const dialog = page.getByRole('dialog');
  await page.goto(farm.page('greenhouse'));
  await expect(page.getByText('No zones yet')).toBeVisible();
  await report(19.5);
  await expect(page.getByText('Nothing is stored from 1 device with no zone.')).toBeVisible();
  await page.getByRole('link', { name: '1 new device to confirm' }).click();
  await expect(row(page, 'New', topic)).toContainText('No zone');
  await button(page, /^Review/).click();
  await expect(dialog.getByLabel('Metric of temperature')).toHaveValue('air_temperature');
  await expect(dialog.getByLabel('Metric of device_temperature')).toHaveValue('ignore');
  await button(dialog, 'Confirm').click();
  await expect(dialog.getByLabel('Zone', { exact: true })).toBeFocused();

  await dialog.getByLabel('Metric of humidity').selectOption('Soil moisture');
  await button(dialog, 'Add zone').click();
  await dialog.getByLabel('ID', { exact: true }).fill('house-1');
  await button(dialog, 'Save').click();
  await expect(dialog.getByLabel('Zone', { exact: true })).toHaveValue('house-1');
  await expectAccessible(page, 'a device with a topic');
  await submit(page, 'Confirm');
  await expect(row(page, 'Confirmed', topic)).toContainText('house-1');
  await button(page, 'Zones').click();
  await reportUntilShown(23.5);
  await expect(tile(page, /^Soil moisture 64/)).toBeVisible();

  await farm.call('PUT', 'zones/house-2', {});
  await button(page, 'Devices').click();
  await button(page, /^Edit/).click();
  await dialog.getByLabel('Zone', { exact: true }).selectOption('house-2');
  await submit(page, 'Save');
  await page.goto(farm.page('greenhouse?zone=house-2'));
  await reportUntilShown(25.5);
  await expect(tile(page, /^Soil moisture 64/)).toBeVisible();
  await button(page, 'Devices').click();
  await expect(row(page, 'Confirmed', topic)).toContainText('house-2');
  await expect(page.getByRole('link', { name: /new device/ })).toHaveCount(0);
});

test('markup in a payload stays text, and a problem is told', async ({ page, system }) => {
  const farm = new Farm(system.url, 'devices-markup');
  const faults = watchForFaults(page, system.url);
  const markup = '<img src=x onerror=alert(1)>';
  const injected = page.locator('body script, img[src=x], [onerror]');
  const payload = page.getByRole('group', { name: 'Last message' });
  await farm.send('bench', 'odd', { co2: 500, [markup]: 3, note: markup + 'w'.repeat(3000) });
  await page.goto(farm.page('greenhouse?part=devices'));
  await button(page, /^Review: odd/).click();
  await expect(payload).toContainText(markup);
  await expect(page.getByLabel(`Metric of ${markup}`)).toBeVisible();
  await expect(injected).toHaveCount(0);
  await expectAccessible(page, 'a long payload');

  await publish(system, `greenhouse/${farm.id}/bench/readings/odd`, { error: `<b>${markup}</b>` });
  await expect(payload).toContainText(`<b>${markup}</b>`);
  await expect(page.getByRole('dialog')).toContainText('Its last message could not be read.');
  await expect(injected).toHaveCount(0);
  expect(faults).toEqual([]);
});
