import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { Farm, fixture } from './support/farm';
import { button, choose, documentRow, downloaded, test } from './support/test';

test('after a failed replacement, Download gives the file that answers', async ({
  page,
  system,
}) => {
  const farm = new Farm(system.url, 'replaced-badly');
  const [good, locked] = [fixture('greenhouse-guide.pdf'), fixture('encrypted.pdf')];
  await farm.add(good);
  await page.goto(farm.page('library'));
  const row = documentRow(page, 'greenhouse-guide.pdf');
  await choose(button(row, /^Replace:/), locked);
  await expect(row).toContainText('Failed');
  const gives = async (name: string | RegExp, file: string): Promise<boolean> =>
    (await downloaded(button(row, name))) === (await readFile(file, 'utf8'));
  expect(await gives(/^Download:/, good)).toBe(true);
  expect(await gives('Download the file that failed', locked)).toBe(true);
});
