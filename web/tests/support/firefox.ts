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

export const fieldOf = (opener: Locator): Locator =>
  opener.locator('xpath=following-sibling::input[1]');

/** Nothing closes the file picker that a test has opened, and Firefox shows no second one. */
export async function hasPickerOpen(opener: Locator): Promise<boolean> {
  if (opener.page().context().browser()?.browserType().name() !== 'firefox') return false;
  return fieldOf(opener).evaluate((field) => {
    const wasOpened = field.hasAttribute('data-opened');
    field.setAttribute('data-opened', '');
    return wasOpened;
  });
}
