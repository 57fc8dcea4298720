import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { ask, button, closeDialog, PHONE, test, watchForFaults } from './support/test';

/** The guide says how many hives to bring in, but not how long one lasts. */
const NEAR_MISS = 'How often should I replace a bumblebee hive?';

test.use({ viewport: PHONE });

test('a near miss gives pages to check, and no answer', async ({ page, stocked }) => {
  const faults = watchForFaults(page, stocked.url);
  await page.goto(stocked.page('ask'));
  const exchange = await ask(page, NEAR_MISS);
  await expect(exchange.getByRole('heading', { level: 3 })).toHaveText(['Not sure']);
  await expect(exchange.getByRole('list', { name: 'Sources' })).toHaveCount(0);
  await expect(exchange.locator('.citation')).toHaveCount(0);
  await expect(exchange).not.toContainText('one hive for every');
  await expectAccessible(page, 'not sure');

  const closest = exchange.getByRole('list', { name: 'Pages to check' }).getByRole('listitem');
  await button(closest.filter({ hasText: 'Pollination' }), 'tomato-climate.md')
    .first()
    .click();
  await expect(page.getByRole('dialog')).toContainText('one hive for every');
  await closeDialog(page);
  expect(faults).toEqual([]);
});
