import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, type Locator, type Page } from '@playwright/test';
import type { NewToken, TokenList } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm, TOMATO_GUIDE } from './support/farm';
import { scan } from './support/qr';
import { startSystem, type System } from './support/system';
import { button, choose, closeDialog, downloaded, PHONE, test } from './support/test';

// The first token closes a system for good, so these tests share one of their own, in order.
test.describe.configure({ mode: 'serial', timeout: 600_000 });
test.use({ viewport: PHONE });

let system: System;
let farm: Farm;

test.beforeAll(async () => {
  system = await startSystem();
  farm = new Farm(system.url, 'default');
});
test.afterAll(() => system.stop());

const nextStep = (page: Page): Locator => page.locator('[aria-current=step]');
const field = (page: Page, name: string): Locator => page.getByRole('textbox', { name });

async function signIn(page: Page, token: string): Promise<void> {
  await page.goto(system.url);
  await page.getByLabel('Access token').fill(token);
  await button(page, 'Sign in').click();
}

test.describe('in Korean', () => {
  test.use({ locale: 'ko-KR', viewport: { width: 390, height: 844 } });

  test('a sensor can be tried with no token, by keyboard alone', async ({ page }) => {
    const practice = new Farm(system.url, 'practice');
    await page.goto(`${system.url}/?farm=practice`);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('오늘');
    await button(page, '구역 추가').press('Enter');
    await field(page, '구역 ID').pressSequentially('bench');
    await page.keyboard.press('Enter');
    await expect(nextStep(page)).toContainText('재배 자료 올리기');
    await expectAccessible(page, 'the first steps in Korean');
    await button(page, '센서 연결').press('Enter');
    await button(page, /^토큰 없이/).press('Enter');
    await expect(field(page, '센서 이름')).toBeVisible();
    await expect(page.locator('dialog :focus')).toHaveCount(1);
    await button(page, '센서에 넣을 값 보기').press('Enter');
    await practice.send('bench', 'sensor-1', { air_temperature: 19 });
    await expect(page.getByRole('dialog')).toContainText('온도 19');
    await closeDialog(page);
    await button(page, '안내 숨기기').press('Enter');
    await page.reload();
    await expect(page.getByRole('region', { name: '브리핑' })).toContainText('bench');
    await expect(nextStep(page)).toHaveCount(0);
  });
});

test('an empty farm leads to a house, manuals, a sensor and a phone', async ({
  page,
  receiver,
}) => {
  const dialog = page.getByRole('dialog');
  await page.goto(`${system.url}/?farm=default`);
  await expect(nextStep(page)).toContainText('Add a house');
  await expectAccessible(page, 'an empty farm');
  await button(page, 'Add zone').click();
  await dialog.getByLabel('ID', { exact: true }).fill('house-1');
  await dialog.getByLabel('Crop').fill('Tomato');
  await button(dialog, 'Save').click();
  await expect(nextStep(page)).toContainText('Add its manuals');
  await choose(button(page, 'Choose files'), TOMATO_GUIDE);
  await expect(nextStep(page)).toContainText('Hear from a sensor');

  await button(page, 'Connect a sensor').click();
  await expect(dialog).toContainText('closes the system');
  await button(dialog, 'Make my admin token').click();
  farm.token = await field(page, 'Your admin token').inputValue();
  await expect(button(dialog, 'Continue')).toBeDisabled();
  await page.reload();
  await button(page, 'Connect a sensor').click();
  expect(await downloaded(button(dialog, 'Save as a file'))).toBe(`${farm.token}\n`);
  await expectAccessible(page, 'the grower’s own token');
  await dialog.getByLabel('I have kept a copy').check();
  await button(dialog, 'Continue').click();
  await expect(dialog).toContainText('Only this computer can reach that address');
  await button(dialog, 'Show what to enter').click();
  await expect(dialog).toContainText('Waiting for its first reading');
  await button(dialog, /^Copy: Sensor’s token/).click();
  await expect(button(dialog, /^Copied: Sensor’s token/)).toBeVisible();
  await dialog.getByText('Try it from a terminal').click();
  await promisify(execFile)('sh', ['-c', await field(page, 'Command').inputValue()]);
  await expect(dialog).toContainText(/Its reading has arrivedTemperature 21.5\s°C/);
  await expectAccessible(page, 'a first reading');
  await button(dialog, 'Done').click();

  await expect(nextStep(page)).toContainText('Add a phone to warn');
  await button(page, 'Add recipient').click();
  await dialog.getByLabel('Name', { exact: true }).fill('kim-phone');
  await dialog.getByLabel('Topic address').fill(`${receiver.url}/alarms`);
  await button(dialog, 'Save').click();
  await expect(page.getByText('All four are done')).toBeVisible();
  const { tokens } = await farm.call<TokenList>('GET', 'tokens');
  expect(tokens.map(({ role }) => role)).toEqual(['admin', 'sensor']);

  await page.goto(system.url);
  await expect(page.getByRole('region', { name: 'Brief' })).toContainText('house-1');
  await expect(page.getByRole('region', { name: 'First steps' })).toHaveCount(0);
  await expectAccessible(page, 'today');
});

test('a QR code signs a worker in with a role', async ({ page, browser }) => {
  await signIn(page, farm.token);
  await button(page, 'Sign in a worker').click();
  await page.getByLabel('Worker’s name').fill('lee');
  await page.getByLabel('Role').selectOption('write');
  await button(page, 'Show QR code').click();
  const code = page.getByRole('img', { name: 'QR code that signs in' });
  await expect(code).toBeVisible();
  await expectAccessible(page, 'a QR code');
  const link = await scan(code);
  expect(link).toBe(await field(page, 'Its link').inputValue());

  const phone = await browser.newPage();
  const requested: string[] = [];
  phone.on('request', (request) => requested.push(request.url().split('#')[0] ?? ''));
  await phone.goto(link);
  await expect(phone.getByRole('region', { name: 'Brief' })).toBeVisible();
  await expect(phone).toHaveURL(`${system.url}/?farm=default#/today`);
  await expect(button(phone, 'Sign in a worker')).toHaveCount(0);
  await button(phone, /^Settings/).click();
  await expect(phone.getByRole('dialog')).toContainText(/Signed in: (write|edit)/i);
  expect(requested.join()).not.toContain('sf_');
  await button(phone, 'Sign out').click();
  await signIn(phone, link);
  await expect(phone.getByRole('region', { name: 'Brief' })).toBeVisible();
  await phone.close();

  await page.goto(link);
  await expect(page.getByText('signed in already')).toBeVisible();
  expect(page.url()).not.toContain('sf_');
  await button(page, 'Cancel').click();
  await expect(button(page, 'Sign in a worker')).toBeVisible();
});

test('a revoked code says so, and leaves the address', async ({ page }) => {
  const { id, token } = await farm.call<NewToken>('POST', 'tokens', { role: 'read' });
  await farm.call('DELETE', `tokens/${id}`);
  await page.goto(`${system.url}/#/join/${token}`);
  await expect(page.getByRole('alert')).toContainText('revoked');
  expect(page.url()).not.toContain(token);
  await button(page, 'Cancel').click();
  await expect(page.getByLabel('Access token')).toBeVisible();
});
