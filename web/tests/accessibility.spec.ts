import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { NIGHT_QUESTION } from './support/farm';
import { ask, button, closeDialog, goTo, PHONE, test } from './support/test';

const SCREENS = { desk: { width: 1280, height: 800 }, phone: PHONE };

for (const [screen, viewport] of Object.entries(SCREENS)) {
  test(`every view is accessible on a ${screen}`, async ({ page, stocked }) => {
    const check = (what: string): Promise<void> => expectAccessible(page, what);
    const checkDialog = async (opener: string | RegExp): Promise<void> => {
      const control = button(page, opener).first();
      await control.press('Enter');
      await expect(page.getByRole('dialog')).toBeVisible();
      await check(`the dialog behind ${String(opener)}`);
      await closeDialog(page);
      await expect(control).toBeFocused();
    };
    await page.setViewportSize(viewport);
    await page.goto(stocked.page('ask'));
    await expect(page.getByText('What would you like to know?')).toBeVisible();
    await check('the welcome');
    await button(await ask(page, NIGHT_QUESTION), 'Why this answer').click();
    await check('an answer');
    await checkDialog(/^Source 1/);

    for (const [view, opener] of [
      ['Today', 'Sign in a worker'],
      ['Greenhouse', 'Edit or try'],
      ['Journal', 'Add entry'],
      ['Alarms', 'Add recipient'],
      ['Library', /^Delete/],
      ['Graph', /^Evidence/],
      ['System', 'New token'],
    ] as const) {
      await goTo(page, view);
      await expect(button(page, opener).first()).toBeVisible();
      await check(view);
      await checkDialog(opener);
    }
    await checkDialog(/^Settings/);
  });
}
