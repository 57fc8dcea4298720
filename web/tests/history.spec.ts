import { expect, type Locator, type Page } from '@playwright/test';
import type { NewToken } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm, fixture, NIGHT_QUESTION, TOMATO_GUIDE } from './support/farm';
import { startSystem } from './support/system';
import {
  ask,
  button,
  choose,
  closeDialog,
  goTo,
  PHONE,
  test,
  watchForFaults,
} from './support/test';

const HOUR = 3_600_000;
const BEES = 'When should I bring in bumblebees?';

const questions = (page: Page): Locator => page.getByRole('log').getByRole('heading', { level: 2 });
const stored = (page: Page): Promise<string> => page.evaluate(() => JSON.stringify(localStorage));

async function earlier(page: Page): Promise<Locator> {
  await button(page, 'Earlier conversations').press('Enter');
  return page.getByRole('list', { name: 'Earlier conversations' }).getByRole('listitem');
}

test('a conversation and a typed question outlast a reload', async ({ page, stocked }) => {
  const faults = watchForFaults(page, stocked.url);
  await page.goto(stocked.page('ask'));
  await choose(button(page, 'Add a photo'), fixture('leaf.jpg'));
  await expect(button(page, 'Remove the photo')).toBeVisible();
  await ask(page, 'What is this?');
  await ask(page, NIGHT_QUESTION);
  await ask(page, 'What is the humidity in house 1 now?');
  await page.getByLabel('Your question').fill('And the temp');
  await goTo(page, 'Library');
  await goTo(page, 'Ask');
  await expect(page.getByLabel('Your question')).toHaveValue('And the temp');
  await page.reload();
  await expect(page.getByLabel('Your question')).toHaveValue('And the temp');
  await expect(page.getByRole('article').nth(1)).toContainText('between 16 and 18 °C');
  await expect(page.getByRole('img', { name: 'Your photo' })).toBeVisible();
  await expect(await ask(page, 'And yesterday?')).toContainText(/humidity/i);

  await page.goto(new Farm(stocked.url, 'another').page('ask'));
  await expect(await earlier(page)).toHaveCount(0);
  await expect(page.getByText('No conversations yet')).toBeVisible();
  await expect(questions(page)).toHaveCount(0);
  expect(faults).toEqual([]);
});

test('an earlier conversation can be taken up again, or deleted', async ({
  page,
  stocked,
  browserName,
}) => {
  await page.setViewportSize(PHONE);
  await page.goto(stocked.page('ask'));
  await ask(page, 'What is the humidity in house 1 now?');
  // By the next day the app starts afresh, and the server has forgotten the conversation.
  await page.clock.setSystemTime(Date.now() + 24 * HOUR);
  await page.reload();
  await ask(page, BEES);
  await expect(questions(page)).toHaveText([BEES]);
  await expectAccessible(page, 'a conversation');
  const rows = await earlier(page);
  await expect(rows).toContainText([BEES, 'humidity in house 1']);
  await expectAccessible(page, 'earlier conversations');
  await button(rows, /^What is the humidity/).press('Enter');
  const [request, followUp] = await Promise.all([
    page.waitForRequest('**/ask'),
    ask(page, 'And yesterday?'),
  ]);
  // Firefox does not show a request's body.
  if (browserName === 'chromium') expect(request.postDataJSON()).not.toHaveProperty('conversation');
  await expect(followUp).toContainText(/humidity/i);

  await button(await earlier(page), /^Delete: What is the humidity/).click();
  await button(page, 'Delete').click();
  await expect(rows).toContainText([BEES]);
  await expect(rows).toHaveCount(1);
  await closeDialog(page);
  await expect(questions(page)).toHaveCount(0);
  expect(await stored(page)).not.toContain('And yesterday?');
});

test('work that was read back cannot be confirmed hours later', async ({ page, system }) => {
  const farm = new Farm(system.url, 'late');
  await farm.call('PUT', 'zones/house-2', { timezone: 'UTC', names: ['house 2'] });
  await page.goto(farm.page('ask'));
  await ask(page, 'I sprayed Sumilex in house 2 today');
  await page.reload();
  await expect(button(page, 'Confirm')).toBeVisible();
  await page.clock.setSystemTime(Date.now() + 2 * HOUR);
  await page.reload();
  await expect(page.getByText('not confirmed in time')).toBeVisible();
  await expect(button(page, 'Confirm')).toHaveCount(0);
});

test('two tabs keep each other’s questions', async ({ page, context, stocked }) => {
  await page.goto(stocked.page('ask'));
  await ask(page, NIGHT_QUESTION);
  const other = await context.newPage();
  await other.goto(stocked.page('ask'));
  await ask(other, BEES);
  await ask(page, 'What prevents leaf mould?');
  await page.reload();
  await expect(questions(page)).toHaveText([NIGHT_QUESTION, BEES, 'What prevents leaf mould?']);
});

test('the oldest conversations make room for a new one', async ({ page, stocked }) => {
  await page.goto(stocked.page('ask'));
  await ask(page, BEES);
  await page.evaluate(() => {
    const key = Object.keys(localStorage).find((one) => one.includes('.conversation.')) ?? '';
    const [turn] = JSON.parse(localStorage.getItem(key) ?? '') as object[];
    for (let time = 1; time <= 60; time++) {
      const question = `Old ${time} ${'.'.repeat(40_000)}`;
      localStorage.setItem(key + time, JSON.stringify([{ ...turn, question, time }]));
    }
    localStorage.setItem(`${key}-broken`, '[null');
  });
  await button(page, 'New conversation').click();
  await ask(page, NIGHT_QUESTION);
  const kept = await stored(page);
  expect(kept.length).toBeLessThan(1_600_000);
  expect([BEES, 'Old 60 ', 'Old 1 '].map((one) => kept.includes(one))).toEqual([true, true, false]);
});

test('the next user of a phone finds nothing of the last one', async ({ page }) => {
  // The first token closes a system for good, so this test has one of its own.
  const system = await startSystem();
  try {
    const farm = new Farm(system.url, 'shared');
    await farm.add(TOMATO_GUIDE);
    const signIn = async (): Promise<NewToken> => {
      const made = await farm.call<NewToken>('POST', 'tokens', { role: 'read' });
      await page.getByLabel('Access token').fill(made.token);
      await button(page, 'Sign in').click();
      await expect(page.getByText('What would you like to know?')).toBeVisible();
      await expect(page.getByLabel('Your question')).toHaveValue('');
      expect(await stored(page)).not.toMatch(/bumblebees|half typed/);
      return made;
    };
    await page.goto(farm.page('ask'));
    await ask(page, BEES);
    await goTo(page, 'System');
    await button(page, 'New token').click();
    await page.getByLabel('Name').fill('owner');
    await button(page, 'Create token').click();
    farm.token = await page.getByLabel('Your new token').inputValue();
    await button(page, 'Done').click();
    await goTo(page, 'Ask');
    await page.getByLabel('Your question').fill('half typed');
    await page.reload();
    await expect(questions(page)).toHaveText([BEES]);
    await expect(page.getByLabel('Your question')).toHaveValue('half typed');

    await button(page, /^Source 1/).click();
    await closeDialog(page);
    await button(page, /^Settings/).click();
    await button(page, 'Sign out').click();
    await expect(page.getByLabel('Access token')).toBeVisible();
    expect(await stored(page)).not.toMatch(/bumblebees|half typed/);
    const worker = await signIn();
    await page.goForward();
    await expect(page.getByRole('dialog')).toHaveCount(0);

    // This one never signs out.
    await ask(page, BEES);
    await farm.call('DELETE', `tokens/${worker.id}`);
    await signIn();
  } finally {
    await system.stop();
  }
});
