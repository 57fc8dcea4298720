import { expect, type Locator, type Page } from '@playwright/test';
import type { EntityList, Neighbourhood } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm, TOMATO_GUIDE } from './support/farm';
import { button, PHONE, test } from './support/test';

const BERRIES = `# Strawberry

Strawberry is susceptible to powdery mildew. Spider mites are controlled by Phytoseiulus persimilis.
Aphids are controlled by ladybirds.`;

async function stock(url: string, id: string): Promise<Farm> {
  const farm = new Farm(url, id);
  await farm.add(TOMATO_GUIDE);
  await farm.call('PUT', 'documents/berries.md', Buffer.from(BERRIES));
  await expect
    .poll(() => farm.call('GET', 'documents/berries.md'))
    .toMatchObject({ state: 'searchable' });
  return farm;
}

async function relations(farm: Farm, entity: string): Promise<string[]> {
  const { edges } = await farm.call<Neighbourhood>('GET', `graph/neighbourhood?entity=${entity}`);
  return edges.map(({ subject, predicate, object }) => `${subject} ${predicate} ${object}`).sort();
}

const edits = (page: Page, name = 'Edits'): Locator => page.getByRole('region', { name });

test('a merge is listed, and undone after a reload', async ({ page, system }) => {
  const farm = await stock(system.url, 'merged');
  const both = (): Promise<string[][]> =>
    Promise.all([relations(farm, 'tomato'), relations(farm, 'strawberry')]);
  const before = await both();
  const dialog = page.getByRole('dialog');
  const strawberry = page.getByRole('region', { name: /^strawberry$/i });
  await page.goto(farm.page('graph?entity=strawberry'));
  const shownBefore = (await strawberry.textContent()) ?? '';
  await page.goto(farm.page('graph?entity=tomato'));
  await expect(page.getByRole('region', { name: /^tomato$/i })).toBeVisible();
  await button(page, 'Merge').click();
  await dialog.getByRole('searchbox').fill('strawberry');
  await button(dialog, /^strawberry$/i).click();
  await button(dialog, 'Merge').click();
  await expect(strawberry).not.toHaveText(shownBefore);
  await expect.poll(() => relations(farm, 'tomato')).toEqual([]);

  await page.reload();
  await button(edits(page), /^Undo: Merged “tomato” into “strawberry”/i).press('Enter');
  await expect(edits(page)).toHaveCount(0);
  await expect.poll(both).toEqual(before);
  await expect(strawberry).toHaveText(shownBefore);
});

test('a wrong relation is removed, and comes back by Undo', async ({ page, system }) => {
  const farm = await stock(system.url, 'unlinked');
  const evidence = button(page, /^Evidence: is treated by ventilation/i);
  await page.goto(farm.page('graph?entity=leaf mould'));
  await evidence.press('Enter');
  await button(page, 'Remove this relation').press('Enter');
  await expect(edits(page)).toContainText('Removed “leaf mould is treated by ventilation”');
  await expect(evidence).toHaveCount(0);
  await button(page, 'Undo').click();
  await expect(evidence).toBeVisible();

  await page.goto(farm.page('graph?entity=ventilation'));
  await button(page, /^Evidence: is mentioned with/)
    .first()
    .click();
  await expect(page.getByRole('dialog').getByRole('blockquote').first()).toBeVisible();
  await expect(button(page, 'Remove this relation')).toHaveCount(0);
});

test('a list says how long it is, and shows the rest', async ({ page, system }) => {
  const farm = await stock(system.url, 'listed');
  const { entities } = await farm.call<EntityList>('GET', 'graph/entities?limit=1000');
  const chips = page.getByRole('group', { name: 'Search results' }).getByRole('button');
  await page.goto(farm.page('graph?entity=tomato'));
  await expect(page.getByText(`20 of ${entities.length}`)).toBeVisible();
  await button(page, 'Show all').click();
  await expect(chips).toHaveCount(entities.length);
  await page.getByLabel('Type', { exact: true }).selectOption('Natural enemy');
  await expect(chips).toContainText([/ladyb|phytoseiulus|predatory/i]);
});

for (const [locale, notice] of [
  ['en-GB', 'may have more relations'],
  ['ko-KR', '관계가 더 있을 수 있습니다'],
] as const) {
  test.describe(`in ${locale}`, () => {
    test.use({ locale });

    test('an entity with too many statements says so', async ({ page, system }) => {
      const farm = new Farm(system.url, 'truncated');
      const sections = Array.from(
        { length: 450 },
        (_, at) => `## Note ${at}\n\nHigh humidity causes leaf mould on tomato.`,
      );
      const guide = Buffer.from([BERRIES, '# Tomato', ...sections].join('\n\n'));
      await farm.call('PUT', 'documents/long.md', guide);
      await expect
        .poll(() => farm.call('GET', 'documents/long.md'))
        .toMatchObject({ state: 'searchable' });
      await page.goto(farm.page('graph?entity=leaf mould'));
      await expect(page.getByText(notice)).toBeVisible();
      await page.goto(farm.page('graph?entity=strawberry'));
      await expect(page.getByRole('region', { name: /^(strawberry|딸기)$/i })).toBeVisible();
      await expect(page.getByText(notice)).toHaveCount(0);
    });
  });
}

test.describe('on a Korean phone', () => {
  test.use({ locale: 'ko-KR', viewport: PHONE });

  test('every kind of edit is told in Korean', async ({ page, system }) => {
    const farm = await stock(system.url, 'edited');
    for (let count = 0; count < 8; count++) {
      await farm.call('POST', 'edits', { action: 'add', type: 'Crop', names: [`herb${count}`] });
    }
    for (const edit of [
      { action: 'split', name: 'aubergine' },
      { action: 'unlink', subject: 'leaf mould', predicate: 'TREATED_BY', object: 'ventilation' },
      { action: 'merge', name: 'strawberry', into: 'tomato' },
    ]) {
      await farm.call('POST', 'edits', edit);
    }
    await page.goto(farm.page('graph'));
    const rows = edits(page, '수정 내역').getByRole('listitem');
    await expect(rows).toContainText([
      /딸기.*토마토.*합침/,
      /잎곰팡이병 → 환기.*삭제함/,
      /aubergine.*나눔/,
      /herb7.*추가함/,
    ]);
    await button(page, /11개 중 10개/).click();
    await expect(rows).toHaveCount(11);
    await button(page, '모두 보기').click();
    await expectAccessible(page, 'the edits');
  });
});
