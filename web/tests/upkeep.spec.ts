import { mkdir, writeFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { Farm, fixture } from './support/farm';
import { button, choose, documentRow, goTo, test } from './support/test';

test(
  'a folder can be chosen or dropped, and its hidden files stay behind',
  { tag: '@chromium' },
  async ({ page, system }, info) => {
    const [chosen, dropped] = [info.outputPath('chosen'), info.outputPath('dropped')];
    for (const folder of [chosen, dropped]) {
      await mkdir(`${folder}/herbs`, { recursive: true });
      await writeFile(`${folder}/herbs/mint.txt`, 'Mint likes moist soil and some shade.');
      await writeFile(`${folder}/.hidden.txt`, 'This is not a manual.');
    }
    await page.goto(new Farm(system.url, 'folders').page('library'));
    await choose(button(page, 'Choose a folder'), chosen);
    await expect(documentRow(page, 'chosen/herbs/mint.txt')).toContainText('Searchable');

    // A drop that a script makes up cannot hold a folder.
    const browser = await page.context().newCDPSession(page);
    const data = { items: [], files: [dropped], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await browser.send('Input.dispatchDragEvent', { type, x: 600, y: 150, data });
    }
    await expect(documentRow(page, 'dropped/herbs/mint.txt')).toContainText('Searchable');
    await expect(documentRow(page, 'hidden')).toHaveCount(0);
    await page.getByRole('searchbox').fill('DROPPED');
    await expect(documentRow(page, 'mint.txt')).toHaveCount(1);
  },
);

test('a dead letter is shown with its cause, and can be discarded', async ({ page, system }) => {
  await page.goto(new Farm(system.url, 'letters').page('library'));
  await choose(button(page, 'Choose files'), fixture('encrypted.pdf'));
  await expect(documentRow(page, 'encrypted.pdf')).toContainText('Failed');
  await goTo(page, 'System');
  const letters = page.getByRole('region', { name: 'Dead letters' });
  await expect(letters).toContainText('password');
  await button(letters, 'Discard').click();
  await button(page.getByRole('dialog'), 'Discard').click();
  await expect(letters).toContainText('Nothing has failed');
});

test('a rule can be written, and it and its zone deleted', async ({ page, system }) => {
  const farm = new Farm(system.url, 'zones');
  const dialog = page.getByRole('dialog');
  await farm.call('PUT', 'zones/bench', {});
  await page.goto(farm.page('greenhouse'));
  await button(page, 'Add rule').click();
  await dialog.getByLabel('Warn below').fill('-1.5');
  await button(dialog, 'Save').click();
  await expect(page.getByText('Temperature below -1.5 °C')).toBeVisible();
  await button(page, 'Delete rule').click();
  await button(dialog, 'Delete').click();
  await expect(page.getByText('No rules yet')).toBeVisible();
  await button(page, 'Edit zone').click();
  await button(dialog, 'Delete zone').click();
  await expect(dialog).toContainText('with its readings and rules');
  await button(dialog, 'Delete').click();
  await expect(page.getByText('No zones yet')).toBeVisible();
});
