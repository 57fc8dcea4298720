import type { Locator, Page } from '@playwright/test';

let isDone = false;

/** Through WebDriver BiDi, `fill` adds to what a number field holds instead of replacing it. */
export function emptyFieldsBeforeFilling(page: Page): void {
  if (isDone) return;
  isDone = true;
  const locators = Object.getPrototypeOf(page.locator('body')) as { fill: Locator['fill'] };
  const { fill } = locators;
  locators.fill = async function (this: Locator, value, options) {
    if ((await this.getAttribute('type')) === 'number') await fill.call(this, '');
    await fill.call(this, value, options);
  };
}
