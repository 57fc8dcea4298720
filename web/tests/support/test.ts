import { readFile } from 'node:fs/promises';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { Farm } from './farm';
import { emptyFieldsBeforeFilling, fieldOf, hasPickerOpen } from './firefox';
import { Receiver } from './receiver';
import { startSystem, type System } from './system';

const SETUP = { scope: 'worker', timeout: 900_000 } as const;

export const PHONE = { width: 360, height: 740 };

/** One system serves all tests that leave it open. Those that change a farm use their own. */
export const test = base.extend<{ receiver: Receiver }, { system: System; stocked: Farm }>({
  page: async ({ page, browserName }, use) => {
    if (browserName === 'firefox') emptyFieldsBeforeFilling(page);
    await use(page);
  },
  // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern
  receiver: async ({}, use) => {
    const receiver = new Receiver();
    await receiver.start();
    await use(receiver);
    receiver.stop();
  },
  system: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern
    async ({}, use) => {
      const system = await startSystem();
      await use(system);
      await system.stop();
    },
    SETUP,
  ],
  stocked: [
    async ({ system }, use) => {
      const farm = new Farm(system.url, 'stocked');
      await farm.stock();
      await use(farm);
    },
    SETUP,
  ],
});

/** Collects console errors, which include CSP refusals, and requests to any other origin. */
export function watchForFaults(page: Page, url: string): string[] {
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(`uncaught: ${error.message}`));
  page.on('console', (message) => {
    if (message.type() === 'error') faults.push(`${message.text()} ${message.location().url}`);
  });
  page.on('dialog', (dialog) => {
    faults.push(`a script opened a dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.context().on('request', (request) => {
    const { origin, protocol } = new URL(request.url());
    if (protocol !== 'data:' && origin !== new URL(url).origin)
      faults.push(`requested ${request.url()}`);
  });
  return faults;
}

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole('button', { name, exact: true });
}

export function tile(page: Page, name: RegExp): Locator {
  return page.getByRole('navigation', { name: 'Latest values' }).getByRole('link', { name });
}

export async function goTo(page: Page, view: string): Promise<void> {
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: view }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(view);
}

export async function closeDialog(page: Page): Promise<void> {
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

/** Returns the exchange once its answer is final. */
export async function ask(page: Page, question: string): Promise<Locator> {
  await page.getByLabel('Your question').fill(question);
  await page.keyboard.press('Enter');
  const exchange = page
    .getByRole('article')
    .filter({ has: page.getByRole('heading', { name: question }) });
  await expect(button(exchange, 'Helpful')).toBeVisible();
  return exchange;
}

type Files = Parameters<Page['setInputFiles']>[1];

export async function choose(opener: Locator, files: Files): Promise<void> {
  if (await hasPickerOpen(opener)) return fieldOf(opener).setInputFiles(files);
  const [chooser] = await Promise.all([opener.page().waitForEvent('filechooser'), opener.click()]);
  await chooser.setFiles(files);
}

export async function downloaded(opener: Locator): Promise<string> {
  const [download] = await Promise.all([opener.page().waitForEvent('download'), opener.click()]);
  return readFile(await download.path(), 'utf8');
}

export function textFile(
  name: string,
  text: string,
): { name: string; mimeType: string; buffer: Buffer } {
  return { name, mimeType: 'application/octet-stream', buffer: Buffer.from(text) };
}

export function documentRow(page: Page, name: string): Locator {
  return page
    .getByRole('list', { name: 'Documents' })
    .getByRole('listitem')
    .filter({ hasText: name });
}
