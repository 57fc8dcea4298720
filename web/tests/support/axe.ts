import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

/** Checks the page as it stands, in both themes in Chromium, and that it fits the screen. */
export async function expectAccessible(page: Page, what: string): Promise<void> {
  await expect(page.locator('.loading')).toHaveCount(0);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect.soft(width, `the width of ${what}`).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
  const isChromium = page.context().browser()?.browserType().name() === 'chromium';
  for (const colorScheme of isChromium ? (['light', 'dark'] as const) : (['light'] as const)) {
    if (isChromium) await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    const { violations } = await page.evaluate(() =>
      (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ['violations'] }),
    );
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(serious, `${what}, ${colorScheme}`).toEqual([]);
  }
}
