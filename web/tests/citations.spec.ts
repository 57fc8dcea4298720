import { writeFile } from 'node:fs/promises';
import { expect, type Locator, type Page } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { Farm, fixture, NIGHT_QUESTION } from './support/farm';
import { tablePdf } from './support/pdf';
import { ask, button, closeDialog, goTo, PHONE, test, watchForFaults } from './support/test';

const CLEANING = `# Basil

## Between crops

Basil is cut for about ten weeks. To clean the benches between crops[3]:

- Sweep off all leaves.
- Scrub with hot water.
- Let them dry for two days.
`;
const HERBS = ['Basil', 'Chives', 'Coriander', 'Dill', 'Mint', 'Oregano', 'Parsley', 'Rosemary'];
const COLUMNS = [
  ['Herb', ...HERBS],
  ['Days to germinate', '6', '12', '9', '12', '14', '9', '21', '21'],
  ['Seeds per pot', '12', '21', '14', '9', '6', '12', '9', '6'],
];

async function farmWith(url: string, name: string, content: string | Buffer): Promise<Farm> {
  const farm = new Farm(url, name.replace('.', '-'));
  const file = test.info().outputPath(name);
  await writeFile(file, content);
  await farm.add(file);
  return farm;
}

async function openCited(page: Page, farm: Farm, question: string): Promise<Locator> {
  await page.goto(farm.page('ask'));
  await button(await ask(page, question), /^Source 1/)
    .first()
    .click();
  return page.getByRole('dialog');
}

test('a list is marked from its lead to its last item', async ({ page, system }) => {
  const farm = await farmWith(system.url, 'cleaning.md', CLEANING);
  const dialog = await openCited(page, farm, 'How do I clean the benches between crops?');
  await expect(dialog.locator('mark.quote')).toContainText([
    'To clean the benches between crops[3]:',
    'Sweep off all leaves.',
    'Scrub with hot water.',
    'Let them dry for two days.',
  ]);
});

test('quoted rows are marked with their figures', async ({ page, system }) => {
  const farm = await farmWith(system.url, 'herbs.pdf', tablePdf(COLUMNS));
  const dialog = await openCited(page, farm, 'How many days does parsley take to germinate?');
  const marks = dialog.locator('mark.quote');
  await expect(marks).toHaveText(COLUMNS.flat());
  await dialog.getByText('Text', { exact: true }).click();
  await expect(marks).toHaveCount(COLUMNS.flat().length);
});

test('a sentence that runs over two pages leads on to the second', async ({ page, system }) => {
  const farm = new Farm(system.url, 'two-pages');
  await farm.add(fixture('greenhouse-guide.pdf'));
  await page.setViewportSize(PHONE);
  const dialog = await openCited(page, farm, 'What should I do with the insects on sticky traps?');
  const marksOn = (number: number): Locator =>
    dialog.getByRole('group', { name: `Page ${number} of 3` }).locator('mark.quote');
  await expect(marksOn(2).last()).toHaveText('on each sticky trap and write the weekly pest');
  await expectAccessible(page, 'a passage that runs on');
  await button(dialog, 'Continues on page 3').press('Enter');
  await expect(marksOn(3)).toHaveText(['totals in a notebook so that trends are easy to', 'see.']);
  await expect(marksOn(3).first()).toBeInViewport();
  await button(dialog, 'Begins on page 2').click();
  await expect(marksOn(2).last()).toBeInViewport();
});

test('Back closes a citation, and Forward and a reload open it', async ({ page, stocked }) => {
  const faults = watchForFaults(page, stocked.url);
  await page.goto(stocked.page('library'));
  await goTo(page, 'Ask');
  const opener = button(await ask(page, NIGHT_QUESTION), /^Source 1/).first();
  const quote = page.getByRole('dialog').locator('mark.quote').first();
  await opener.press('Enter');
  await expect(quote).toContainText('between 16 and 18 °C');
  await page.goBack();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(opener).toBeFocused();
  await page.goForward();
  await expect(quote).toContainText('between 16 and 18 °C');
  await page.reload();
  await expect(quote).toContainText('between 16 and 18 °C');

  // However it is closed, it leaves no step behind for Back.
  await closeDialog(page);
  await opener.click();
  await button(page, 'Close').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await page.goBack();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Library');
  expect(faults).toEqual([]);
});
