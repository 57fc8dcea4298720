import { expect, test } from '@playwright/test';
import type { NewToken } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm } from './support/farm';
import { startSystem, type System } from './support/system';
import { button, closeDialog, PHONE } from './support/test';

// The first token closes a system for good, so this test has one of its own.
let system: System;

test.beforeAll(async () => {
  system = await startSystem();
});
test.afterAll(() => system.stop());
test.use({ viewport: PHONE });

test('an admin is warned before revoking their own token, and more so the last', async ({
  page,
}) => {
  const farm = new Farm(system.url, 'owned');
  const dialog = page.getByRole('dialog');
  const admin = (name: string): Promise<NewToken> =>
    farm.call('POST', 'tokens', { role: 'admin', name });
  farm.token = (await admin('owner')).token;
  const deputy = await admin('deputy');
  await page.goto(farm.page('system'));
  await page.getByLabel('Access token').fill(farm.token);
  await button(page, 'Sign in').click();

  await button(page, 'Revoke: deputy').click();
  await expect(dialog).toContainText('“deputy” loses access');
  await expect(dialog.getByRole('alert')).toHaveCount(0);
  await closeDialog(page);
  await button(page, 'Revoke: owner').click();
  await expect(dialog.getByRole('alert')).toContainText('You will be signed out');

  await test.step('the other admin goes while the question is open', async () => {
    await farm.call('DELETE', `tokens/${deputy.id}`);
    await button(dialog, 'Revoke').click();
    await expect(dialog.getByRole('alert')).toContainText('last admin token');
    await farm.call('GET', 'status');
    await button(dialog, 'New token').click();
    await expect(dialog.getByLabel('Role')).toHaveValue('admin');
  });

  await page.reload();
  await button(page, 'Revoke: owner').click();
  await expect(button(dialog, 'Revoke')).toBeDisabled();
  await expectAccessible(page, 'the last admin’s warning');
  await dialog.getByLabel('Leave this farm with no admin').press('Space');
  await button(dialog, 'Revoke').press('Enter');
  await expect(page.getByLabel('Access token', { exact: true })).toBeVisible();
});
