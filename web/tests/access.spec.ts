import { expect, type Page, test } from '@playwright/test';
import type { NewToken, Role } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm, fixture } from './support/farm';
import { connectMcp } from './support/mcp';
import { startSystem, type System } from './support/system';
import { ask, button, closeDialog, documentRow, goTo } from './support/test';

// The first token closes a system for good, so these tests share one of their own, in order.
test.describe.configure({ mode: 'serial' });

let system: System;
let farm: Farm;

test.beforeAll(async () => {
  system = await startSystem();
  farm = new Farm(system.url, 'locked');
  await farm.add(fixture('greenhouse-guide.pdf'));
});
test.afterAll(() => system.stop());

const newToken = (role: Role): Promise<NewToken> => farm.call('POST', 'tokens', { role });

async function signIn(page: Page, token: string): Promise<void> {
  await page.getByLabel('Access token').fill(token);
  await button(page, 'Sign in').click();
}

test('the first token closes the system and signs its maker in', async ({ page }) => {
  await page.goto(farm.page('system'));
  await button(page, 'New token').click();
  await expect(page.getByRole('dialog')).toContainText('closes the system');
  await page.getByLabel('Name').fill('owner');
  await button(page, 'Create token').click();
  const secret = await page.getByLabel('Your new token').inputValue();
  await expect(farm.call('GET', 'status')).rejects.toThrow('401');
  farm.token = secret;
  await button(page, 'Done').click();
  await page.reload();
  await expect(page.getByRole('region', { name: 'Access tokens' })).toContainText('owner');

  await button(page, /^Settings/).click();
  await button(page, 'Sign out').click();
  await expect(page.getByLabel('Access token')).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(secret);
});

test('a reader signs in, can change nothing, and is out once revoked', async ({ page }) => {
  const reader = await newToken('read');
  await farm.call('POST', 'journal', { zone: 'bench', kind: 'spray', product: 'Sumilex' });
  await farm.call('PUT', 'products/Sumilex', { reentry_hours: 12 });
  await farm.send('bench', 'probe', { co2: 640 });
  await page.goto(system.url);
  await signIn(page, 'sf_wrong');
  await expect(page.getByRole('alert')).toContainText('not valid');
  await expectAccessible(page, 'signing in');
  await signIn(page, reader.token);

  await goTo(page, 'Ask');
  const exchange = await ask(page, 'How often should I flush the drip lines?');
  await button(exchange, /^Source 1/)
    .first()
    .click();
  await expect(page.locator('.pdf-sheet mark').first()).toBeVisible();
  await expectAccessible(page, 'a cited page');
  await closeDialog(page);
  await goTo(page, 'Library');
  await expect(documentRow(page, 'greenhouse-guide.pdf')).toBeVisible();
  await expect(button(page, /^(Choose files|Delete|Replace)/)).toHaveCount(0);
  await goTo(page, 'Greenhouse');
  await button(page, 'Devices').click();
  await button(page, /^Details: probe/).click();
  await expect(page.getByRole('dialog')).toContainText('CO₂ · 640 ppm');
  await expect(page.getByRole('dialog').getByRole('combobox')).toHaveCount(0);
  await closeDialog(page);
  await goTo(page, 'Journal');
  await expect(page.getByRole('list', { name: 'Entries' })).toContainText('Sumilex');
  await expect(button(page, /^(Add entry|Correct|Strike out|Import CSV)/)).toHaveCount(0);
  await button(page, 'Products').click();
  await expect(page.getByRole('list', { name: 'Products' })).toContainText('Sumilex');
  await expect(button(page, /^(Add product|Edit|Delete)/)).toHaveCount(0);
  await goTo(page, 'Alarms');
  await button(page, 'Open report').click();
  await expect(page.frameLocator('iframe').getByRole('heading', { level: 1 })).toBeVisible();
  await closeDialog(page);
  await expect(page.getByRole('region', { name: /Recipients|Alarm settings/ })).toHaveCount(0);
  await goTo(page, 'System');
  await expect(page.getByRole('region', { name: 'Stages' })).toBeVisible();
  await expect(button(page, 'New token')).toHaveCount(0);

  await farm.call('DELETE', `tokens/${reader.id}`);
  await expect(page.getByLabel('Access token')).toBeVisible();
});

test('signing out signs out every tab, and clears what they show', async ({ page, context }) => {
  await page.goto(farm.page('library'));
  await signIn(page, farm.token);
  await expect(documentRow(page, 'greenhouse-guide.pdf')).toBeVisible();
  const other = await context.newPage();
  await other.goto(farm.page('ask'));
  await ask(other, 'How often should I flush the drip lines?');

  await button(page, /^Settings/).click();
  await button(page, 'Sign out').click();
  await expect(other.getByLabel('Access token')).toBeVisible();
  await expect(other).toHaveTitle('smartfarm');
  await signIn(page, farm.token);
  await expect(other.getByText('What would you like to know?')).toBeVisible();
  await expect(other.getByRole('article')).toHaveCount(0);
});

test('a message’s link needs no token', async ({ page }) => {
  await page.goto(`${system.url}/#/reply/locked/unknown`);
  await button(page, 'Acknowledge').click();
  await expect(page.getByRole('status')).toContainText('not known');
});

test('a sensor’s token is told that it cannot read', async ({ page }) => {
  await page.goto(system.url);
  await signIn(page, (await newToken('sensor')).token);
  await expect(page.getByText('can only send readings')).toBeVisible();
});

test('MCP needs a token, and keeps it to its own farm', async () => {
  await expect(connectMcp(system.url)).rejects.toMatchObject({ code: 401 });
  const client = await connectMcp(system.url, (await newToken('read')).token);
  const search = (more: object): Promise<unknown> =>
    client.callTool({ name: 'search', arguments: { query: 'drip lines', k: 1, ...more } });
  expect(await search({})).toMatchObject({
    structuredContent: { hits: [{ document: 'greenhouse-guide.pdf' }] },
  });
  expect(await search({ farm: 'neighbour' })).toMatchObject({ isError: true });
  await client.close();
});
