import { expect, type Locator, type Page } from '@playwright/test';
import type { EntryList, ProductList, Zone } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm, fixture, minutesAgo } from './support/farm';
import {
  ask,
  button,
  choose,
  closeDialog,
  downloaded,
  goTo,
  PHONE,
  test,
  textFile,
  watchForFaults,
} from './support/test';

const MARKUP = '<img src=x onerror=alert(1)>';
const INJECTED = 'body script, img[src=x], [onerror]';
const LABEL = `# Sumilex

Do not apply to tomatoes within 3 days of harvest. The re-entry interval is 12 hours.`;

async function farmWithZones(url: string, id: string, timezone = 'Asia/Seoul'): Promise<Farm> {
  const farm = new Farm(url, id);
  for (const at of [1, 2])
    await farm.call('PUT', `zones/house-${at}`, {
      crop: 'tomato',
      timezone,
      names: [`house ${at}`, `${at}동`],
    });
  return farm;
}

const entriesOf = async (farm: Farm): Promise<EntryList['entries']> =>
  (await farm.call<EntryList>('GET', 'journal')).entries;
const rowsOf = (page: Page, list: string): Locator =>
  page.getByRole('list', { name: list }).getByRole('listitem');

async function save(page: Page): Promise<void> {
  await button(page.getByRole('dialog'), 'Save').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

test('an entry is added, corrected and struck out on a phone', async ({ page, system }) => {
  const farm = await farmWithZones(system.url, 'journal');
  const faults = watchForFaults(page, system.url);
  const [dialog, rows] = [page.getByRole('dialog'), rowsOf(page, 'Entries')];
  await farm.call('POST', 'journal', {
    zone: 'house-1',
    kind: 'harvest',
    amount: 40.5,
    unit: 'kg',
  });
  await page.setViewportSize(PHONE);
  await page.goto(farm.page('journal'));
  for (const tab of await page.getByRole('navigation', { name: 'Main' }).getByRole('link').all())
    await expect(tab).toBeInViewport({ ratio: 0.99 });

  await button(page, 'Add entry').click();
  await expect(dialog.getByLabel('Zone')).toHaveValue('');
  await dialog.getByLabel('Zone').selectOption('house 2');
  await dialog.getByLabel('Finished at').fill('2025-05-01T09:30');
  await dialog.getByLabel('Product').fill(MARKUP);
  await expect(dialog).toContainText('not on the product list');
  await dialog.getByLabel('Dilution').fill('1000');
  await dialog.getByLabel('Note').fill(MARKUP);
  await choose(button(dialog, 'Add a photo'), fixture('leaf.jpg'));
  await expect(dialog.getByAltText('Your photo')).toBeVisible();
  await expectAccessible(page, 'the form of an entry');
  await save(page);
  await expect(rows).toContainText(['40.5 kg', `Spray · ${MARKUP}`]);
  await expect(rows.last()).toContainText('09:30 · house 2');
  const [, spray] = await entriesOf(farm);
  expect(Date.parse(spray?.time ?? '')).toBe(Date.parse('2025-05-01T00:30Z'));
  expect(spray).toMatchObject({ dilution: 1000, harvest_interval_days: null, reentry_hours: null });

  await button(page, /^Correct: Spray/).click();
  await dialog.getByLabel('Dilution').fill('2000');
  await save(page);
  await button(page, 'History').click();
  await expect(dialog.getByRole('listitem')).toContainText(['1 in 2,000', '1 in 1,000']);
  await expect(page.locator(INJECTED)).toHaveCount(0);
  await closeDialog(page);
  await button(page, 'Photo').click();
  await expect(dialog.getByRole('img')).not.toHaveJSProperty('naturalWidth', 0);
  await closeDialog(page);
  expect((await entriesOf(farm))[1]?.time).toBe(spray?.time);
  await expectAccessible(page, 'the journal');

  await page.getByLabel('Kind of work').selectOption('Harvest');
  await expect(rows).toHaveText([/Harvest/]);
  await page.getByLabel('Zone').selectOption('house 2');
  await expect(page.getByText('No entries')).toBeVisible();
  await page.getByLabel('Kind of work').selectOption('All work');
  await button(page, /^Strike out: Spray/).click();
  await button(dialog, 'Strike out').click();
  await expect(page.getByText('No entries')).toBeVisible();
  expect(await entriesOf(farm)).toMatchObject([{ kind: 'harvest' }]);
  expect(faults).toEqual([]);
});

test('a time near a change of the clocks is the zone’s', async ({ page, system }) => {
  const farm = await farmWithZones(system.url, 'journal-clocks', 'America/New_York');
  await page.goto(farm.page('journal?zone=house-1&kind=scouting'));
  for (const [wall, instant] of [
    ['2025-03-09T03:30', '2025-03-09T07:30Z'],
    ['2025-11-02T01:30', '2025-11-02T06:30Z'],
  ] as const) {
    await button(page, 'Add entry').click();
    await expect(page.getByLabel('Dilution')).toHaveCount(0);
    await page.getByLabel('Finished at').fill(wall);
    await save(page);
    expect(Date.parse((await entriesOf(farm))[0]?.time ?? '')).toBe(Date.parse(instant));
  }
});

test('a sheet is imported once, or not at all, and downloaded', async ({ page, system }) => {
  const farm = await farmWithZones(system.url, 'journal-sheets');
  const sheet =
    'time,zone,kind,product\n2025-05-01 09:00,1동,spray,=Sumilex\n2025-05-02,2동,harvest,\n';
  const send = (text: string): Promise<void> =>
    choose(button(page, 'Import CSV'), textFile('work.csv', text));
  await page.goto(farm.page('journal'));
  await send(sheet.replace('2동', '9동'));
  await expect(page.getByRole('alert')).toContainText('9동');
  expect(await entriesOf(farm)).toEqual([]);
  await send(sheet);
  await expect(page.getByText('2 new entries imported.')).toBeVisible();
  await expect(rowsOf(page, 'Entries')).toHaveCount(2);
  await send(sheet);
  await expect(page.getByText('Nothing new')).toBeVisible();
  const record = await downloaded(button(page, 'Spray record'));
  expect(record).toContain("'=Sumilex");
  expect(record).not.toContain('2025-05-02');
  expect(await downloaded(button(page, 'Whole journal'))).toContain('2025-05-02');
});

test('a hold is not known until a label’s intervals are saved', async ({ page, system }) => {
  const farm = await farmWithZones(system.url, 'journal-holds');
  const faults = watchForFaults(page, system.url);
  const [dialog, holds] = [page.getByRole('dialog'), rowsOf(page, 'Holds')];
  const products = async (): Promise<unknown> =>
    (await farm.call<ProductList>('GET', 'products')).products;
  const product = `Sumilex 50/WP ${MARKUP}`;
  await farm.call('PUT', 'documents/label.md', Buffer.from(LABEL));
  await farm.sendDampDay('house-1');
  await farm.call('POST', 'journal', {
    zone: 'house-1',
    kind: 'spray',
    product,
    time: minutesAgo(180),
  });
  await expect
    .poll(() => farm.call('GET', 'documents/label.md'))
    .toMatchObject({ state: 'searchable' });
  await page.setViewportSize(PHONE);
  await page.goto(farm.page('greenhouse'));
  await expect(holds).toContainText(['When to pick is not known', 'When to enter is not known']);
  await expect(rowsOf(page, 'Work in this period')).toContainText([product]);
  await expectAccessible(page, 'a zone in doubt');

  await page.getByRole('link', { name: 'Open the product list' }).first().click();
  await button(page, product).click();
  await button(dialog, 'Read from a label').click();
  await dialog.getByLabel('Label').selectOption('label.md');
  const stated = rowsOf(page, 'Intervals that it states');
  await expect(stated).toContainText(['within 3 days of harvest', 'interval is 12 hours']);
  await button(stated.first(), 'Use this').click();
  await expect(dialog.getByLabel('Days', { exact: true })).toHaveValue('3');
  await expectAccessible(page, 'the form of a product');
  expect(await products()).toEqual([]);
  await save(page);
  expect(await products()).toMatchObject([
    {
      name: product,
      by_crop: { tomato: 3 },
      harvest_interval_days: null,
      reentry_hours: null,
      label: 'label.md',
    },
  ]);
  await expect(rowsOf(page, 'Products')).toContainText(['Re-entry: not known']);
  await expectAccessible(page, 'the product list');
  await expect(page.locator(INJECTED)).toHaveCount(0);

  await button(page, 'Add product').click();
  await dialog.getByLabel('Name', { exact: true }).fill(product.toUpperCase());
  await expect(button(dialog, 'Save')).toBeDisabled();
  await closeDialog(page);
  await button(page, /^Edit: /).click();
  await dialog.getByLabel('Re-entry (hours)').fill('12');
  await save(page);
  await goTo(page, 'Greenhouse');
  await expect(holds).toContainText(['Do not pick until', 'Do not enter until']);
  await expectAccessible(page, 'a zone on hold');
  await expect(page.locator(INJECTED)).toHaveCount(0);

  await page.goto(farm.page('journal?part=products'));
  await button(page, /^Delete: /).click();
  await button(dialog, 'Delete').click();
  await expect(page.getByText('No products yet')).toBeVisible();
  expect(faults).toEqual([]);
});

test('work that is told is entered only when it is confirmed', async ({ page, system }) => {
  const farm = await farmWithZones(system.url, 'journal-told');
  await page.goto(farm.page('ask'));
  const first = await ask(page, 'I sprayed Sumilex in house 2 today');
  await expect(first).not.toContainText('No answer found');
  await expectAccessible(page, 'work that is read back');
  await button(first, 'Cancel').click();
  await expect(button(page.getByRole('article').nth(1), 'Helpful')).toBeVisible();
  await expect(button(page, 'Confirm')).toHaveCount(0);
  expect(await entriesOf(farm)).toEqual([]);

  await page.getByLabel('Zone that you are in').selectOption('house 1');
  const second = await ask(page, 'I sprayed 25 litres of Sumilex today');
  await page.getByLabel('Zone that you are in').selectOption('house 2');
  await button(second, 'Confirm').click();
  await expect.poll(() => entriesOf(farm)).toMatchObject([{ zone: 'house-1', volume_l: 25 }]);
});

test.describe('in Korean', () => {
  test.use({ locale: 'ko-KR', viewport: PHONE });

  test('a zone on hold takes a variety, a date and an area', async ({ page, system }) => {
    const farm = await farmWithZones(system.url, 'journal-zone');
    await page.goto(farm.page('ask'));
    await page.getByLabel('질문 내용').fill('오늘 1동에 스미렉스 1000배 500리터 쳤어');
    await page.keyboard.press('Enter');
    await button(page, '기록하기').click();
    await expect.poll(() => entriesOf(farm)).toMatchObject([{ product: '스미렉스' }]);
    await page.goto(farm.page('greenhouse'));
    await expect(rowsOf(page, '수확·출입 제한')).toHaveCount(2);
    await button(page, '구역 설정').click();
    await page.getByLabel('품종').fill('대프니스');
    await page.getByLabel('정식일').fill('2025-03-01');
    await page.getByLabel('면적').fill('661.2');
    await expect(page.getByText('약 200평')).toBeVisible();
    await button(page, '저장').click();
    await expect
      .poll(() => farm.call<Zone>('GET', 'zones/house-1'))
      .toMatchObject({ variety: '대프니스', planted: '2025-03-01', area_m2: 661.2 });
  });
});
