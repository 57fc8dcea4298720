import { expect } from '@playwright/test';
import type { RuleList } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm, minutesAgo, TOMATO_GUIDE } from './support/farm';
import { button, PHONE, test } from './support/test';

test.use({ viewport: PHONE });

test('a rule joins conditions, adds up hours and keeps its notes', async ({ page, system }) => {
  const farm = new Farm(system.url, 'compound');
  const dialog = page.getByRole('dialog');
  const rules = page.getByRole('region', { name: 'Rules', exact: true });
  const notes = { en: 'Vent a little.', ko: '조금 환기하세요.' };
  await farm.send('bench', 'probe', { air_temperature: 18, relative_humidity: 70 });
  const damp = { metric: 'relative_humidity', above: 90, note: notes.ko, notes };
  await farm.call('PUT', 'zones/bench/rules/damp', damp);
  await page.goto(farm.page('greenhouse'));
  await expect(rules).toContainText(notes.en);
  await button(rules, 'Edit or try').click();
  await button(dialog, 'Add a condition').click();
  await dialog.getByLabel('At least').fill('15');
  await dialog.getByLabel('At most').fill('25');
  await dialog.getByLabel('Lasting').fill('360');
  await dialog.getByLabel('Severity').selectOption('Emergency');
  await dialog.getByText('More settings').click();
  await dialog.getByLabel('Add the time up').fill('24');
  await expectAccessible(page, 'a compound rule');
  await button(dialog, 'Save').click();
  await expect(rules).toContainText(/Humidity above 90% with Temperature 15–25\s°C/);
  await expect(rules).toContainText(/For 6\sh in all within 24\sh.*Emergency/);

  await button(rules, 'Edit or try').click();
  await button(dialog, 'Save').click();
  await expect(dialog).toHaveCount(0);
  const also = [{ metric: 'air_temperature', min: 15, max: 25 }];
  expect((await farm.call<RuleList>('GET', 'zones/bench/rules')).rules).toMatchObject([
    { ...damp, also, within_hours: 24, severity: 'emergency' },
  ]);
});

test('all proposed rules are accepted at once', async ({ page, system }) => {
  const farm = new Farm(system.url, 'accept-all');
  await farm.add(TOMATO_GUIDE);
  await farm.call('PUT', 'zones/house-1', { crop: 'tomato' });
  await page.goto(farm.page('greenhouse'));
  await button(page, 'Accept all').click();
  await expect(page.getByText('Nothing to propose')).toBeVisible();
  const { rules } = await farm.call<RuleList>('GET', 'zones/house-1/proposed-rules');
  const accepted = page.getByRole('region', { name: 'Rules', exact: true }).getByRole('listitem');
  await expect(accepted).toHaveCount(rules.length);
});

test('the forecast guard says what it sends', async ({ page, system, receiver }) => {
  const farm = new Farm(system.url, 'forecast');
  const dialog = page.getByRole('dialog');
  const guard = page.getByRole('listitem').filter({ hasText: 'Forecast guard' });
  const time = [2, 6, 14].map((hours) => Math.round(Date.parse(minutesAgo(-60 * hours)) / 1000));
  receiver.reply = { hourly: { time, temperature_2m: [6, 2.5, 9] } };
  await farm.call('PUT', 'alerting', { forecast_url: `${receiver.url}/forecast` });
  await farm.send('bench', 'probe', { air_temperature: 18 });
  await page.goto(farm.page('greenhouse'));
  await expect(guard).toContainText('No position');
  await farm.call('PUT', 'zones/bench', { latitude: 36.5, longitude: 127.5 });
  await expect(guard).not.toContainText('No position');

  await button(guard, 'Turn on').click();
  await expect(dialog).toContainText('position is sent to the forecast server');
  await dialog.getByLabel('Warn of a forecast below').fill('3');
  await button(dialog, 'Turn on').click();
  expect((await receiver.next('/forecast')).path).toContain('latitude=36.5');
  await expect(guard).toContainText(/below 3\s°C.*Forecast received.*Lowest 2.5\s°C/);
  await expect(page.getByRole('link', { name: 'bench · Forecast guard' })).toBeVisible();
  await expectAccessible(page, 'a forecast');
  await button(guard, 'Turn off').click();
  await button(dialog, 'Turn off').click();
  await expect(guard).not.toContainText('Forecast received');
});
