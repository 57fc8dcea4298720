import { expect } from '@playwright/test';
import type { RuleList } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm, minutesAgo, TOMATO_GUIDE } from './support/farm';
import { button, PHONE, test } from './support/test';

test.use({ viewport: PHONE });

test('a guard can be edited, turned off and on, and reset', async ({ page, system }) => {
  const farm = new Farm(system.url, 'guards');
  const dialog = page.getByRole('dialog');
  await farm.send('bench', 'probe', { air_temperature: 13 });
  await page.goto(farm.page('greenhouse'));
  const guards = page.getByRole('region', { name: 'Guards' }).getByRole('listitem');
  await expect(guards).toHaveCount(10);
  const frost = guards.filter({ hasText: 'Frost guard' });
  const before = await frost.textContent();

  await button(frost, 'Edit').click();
  await expect(dialog.getByLabel('Warn above')).toHaveCount(0);
  await dialog.getByLabel('Warn below').fill('14.5');
  await button(dialog, 'Save').click();
  await expect(frost).toContainText(/Temperature below 14.5\s°C.*Edited/);
  await expect(page.getByRole('link', { name: /^Temperature 13/ })).toContainText('Too cold');

  for (const guard of [
    frost,
    guards.filter({ hasText: 'Sensor guard' }),
    guards.filter({ hasText: 'Trend guard' }),
  ]) {
    await button(guard, 'Turn off').click();
    await button(dialog, 'Turn off').click();
    await expect(guard.getByText('Off', { exact: true })).toBeVisible();
    await expectAccessible(page, 'a guard that is off');
    await button(guard, 'Turn on').click();
    await expect(button(guard, 'Turn off')).toBeVisible();
  }
  await expect(frost).toContainText('14.5');
  await button(frost, 'Reset').click();
  await expect(frost).toHaveText(before ?? '');
});

test('an edited limit is not credited to the manual', async ({ page, system }) => {
  const farm = new Farm(system.url, 'credit');
  const dialog = page.getByRole('dialog');
  await farm.add(TOMATO_GUIDE);
  await farm.call('PUT', 'zones/house-1', { crop: 'tomato' });
  await farm.send('house-1', 'probe', { relative_humidity: 70 });
  await page.goto(farm.page('greenhouse'));
  const proposals = page.getByRole('region', { name: 'Proposed rules' }).getByRole('listitem');
  await button(proposals.filter({ hasText: 'Humidity above 85%' }), 'Accept').click();
  const rules = page.getByRole('region', { name: 'Rules', exact: true });
  await expect(rules).toContainText('tomato-climate.md');

  await button(rules, 'Edit or try').click();
  await expect(dialog).toContainText('tomato-climate.md');
  await dialog.getByLabel('Warn above').fill('97');
  await expect(dialog).not.toContainText('tomato-climate.md');
  await button(dialog, 'Save').click();
  await expect(rules).toContainText('Humidity above 97%');
  await expect(rules).not.toContainText('tomato-climate.md');
  expect((await farm.call<RuleList>('GET', 'zones/house-1/rules')).rules).toMatchObject([
    { note: null, sources: [] },
  ]);
});

test('a past advisory tells what happened as well as the all-clear', async ({ page, system }) => {
  const farm = new Farm(system.url, 'past');
  const report = (celsius: number, minutes: number[]): Promise<void> =>
    farm.send(
      'bench',
      'probe',
      minutes.map((back) => ({ time: minutesAgo(back), air_temperature: celsius })),
    );
  await report(-3, [80, 70, 60, 50, 40, 30]);
  await page.goto(farm.page('greenhouse'));
  const open = page.getByRole('region', { name: 'Open advisories' });
  await expect(open).toContainText(/[-−]3/);
  await report(15, [25, 20, 15, 10, 5, 0]);
  await expect(open).toContainText('No open advisories');

  await page.getByText('Past advisories').click();
  const { advisories } = await farm.call<{ advisories: { message: string }[] }>(
    'GET',
    'advisories',
  );
  const past = page.getByRole('listitem').filter({ hasText: 'Cleared' });
  await expect(past).toContainText(/[-−]3/);
  await expect(past).toContainText(advisories.map(({ message }) => message));
});
