import { expect } from '@playwright/test';
import { Farm, fixture, NIGHT_QUESTION, TOMATO_GUIDE } from './support/farm';
import {
  ask,
  button,
  choose,
  closeDialog,
  documentRow,
  downloaded,
  goTo,
  test,
  textFile,
  watchForFaults,
} from './support/test';

const LOG = [
  'time,Temperature (°C),Probe B',
  '2024-05-01 10:00,21.5,640',
  '2024-05-01 10:10,21.9,655',
  'not a time,22.0,660',
  '2024-05-01 10:20,22.4,671',
].join('\n');

test("a grower's day", async ({ page, system }) => {
  const farm = new Farm(system.url, 'day');
  const faults = watchForFaults(page, system.url);
  const dialog = page.getByRole('dialog');
  await page.goto(farm.page('library'));

  await test.step('upload manuals, one of which fails and is replaced', async () => {
    await expect(page.getByText('No documents yet')).toBeVisible();
    await choose(button(page, 'Choose files'), [
      TOMATO_GUIDE,
      fixture('greenhouse-guide.pdf'),
      fixture('encrypted.pdf'),
    ]);
    await expect(documentRow(page, 'tomato-climate.md')).toContainText('Searchable');
    await expect(documentRow(page, 'greenhouse-guide.pdf')).toContainText('Searchable');
    const locked = documentRow(page, 'encrypted.pdf');
    await expect(locked).toContainText('could not be processed');
    await choose(button(locked, /^Replace/), fixture('korean-guide.pdf'));
    await expect(locked).toContainText('Searchable');
  });

  await test.step('ask, read the cited text and rate the answer', async () => {
    await goTo(page, 'Ask');
    const exchange = await ask(page, NIGHT_QUESTION);
    await expect(exchange).toContainText('between 16 and 18 °C');
    await button(exchange, /^Source \d: tomato-climate.md/)
      .first()
      .click();
    await expect(dialog.locator('mark.quote').first()).toContainText('between 16 and 18 °C');
    await closeDialog(page);
    await button(exchange, 'Why this answer').click();
    await expect(exchange).toContainText('Keyword search');
    await expect(exchange).toContainText(/Total[\d,.]+ ms/);
    await button(exchange, 'Helpful').click();
    await expect(button(exchange, 'Helpful')).toHaveAttribute('aria-pressed', 'true');
  });

  await test.step('open a cited PDF at its page, with the passage marked', async () => {
    await button(page, 'New conversation').click();
    const exchange = await ask(page, 'How often should I flush the drip lines?');
    await button(exchange, /^Source \d: greenhouse-guide.pdf · p. 2/)
      .first()
      .click();
    const marked = dialog.getByRole('group', { name: 'Page 2 of 3' }).locator('mark.quote');
    await expect(marked.filter({ hasText: 'Flush the drip lines' })).toBeInViewport();
    await button(dialog, 'Previous page').click();
    await expect(dialog).toContainText('Greenhouse Growing Guide');
    await expect(dialog.locator('mark')).toHaveCount(0);
    await button(dialog, 'Text').click();
    await expect(dialog.locator('mark.quote').first()).toContainText('Flush the drip lines');
    await closeDialog(page);
  });

  await test.step('add a zone and accept a rule from the guide', async () => {
    await goTo(page, 'Greenhouse');
    await button(page, 'Add zone').click();
    await dialog.getByLabel('ID', { exact: true }).fill('house-1');
    await dialog.getByLabel('Names').fill('house 1, 1동');
    await dialog.getByLabel('Crop').fill('Tomato');
    await button(dialog, 'Save').click();
    const proposals = page.getByRole('region', { name: 'Proposed rules' });
    await expect(proposals.getByRole('listitem').first()).toBeVisible();
    for (const more of await button(proposals, /^Show more/).all()) await more.click();
    await button(
      proposals.getByRole('listitem').filter({ hasText: 'Humidity above 85%' }),
      'Accept',
    ).click();
    await expect(page.getByRole('region', { name: 'Rules', exact: true })).toContainText(
      'Humidity above 85%',
    );
  });

  await test.step('get an advisory and see the chart with its bands', async () => {
    await farm.sendDampDay('house-1');
    const advisories = page.getByRole('region', { name: 'Open advisories' });
    await expect(advisories).toContainText('85%');
    await advisories.getByRole('link', { name: 'house 1 · Humidity' }).click();
    await expect(
      page.getByRole('img', { name: 'Chart of Humidity: 70–93%' }).locator('canvas'),
    ).toBeVisible();
    const legend = page.getByRole('list', { name: 'Ranges from the manuals' });
    await expect(legend).toContainText('Recommended · Day 65–75%');
    await expect(legend).toContainText('tomato-climate.md');
    expect(await downloaded(button(page, 'Export CSV'))).toContain(
      ',house-1,relative_humidity,91,%,probe,',
    );
  });

  await test.step('try the rule on history', async () => {
    await button(page.getByRole('region', { name: 'Rules', exact: true }), 'Edit or try').click();
    await button(dialog, 'Try on history').click();
    await expect(dialog).toContainText('raised 1 advisory over 144 readings');
    await dialog.getByLabel('Warn above').fill('97');
    await button(dialog, 'Try on history').click();
    await expect(dialog).toContainText('raised 0 advisories');
    await closeDialog(page);
  });

  await test.step('ask about the zone and open the readings', async () => {
    await goTo(page, 'Ask');
    const exchange = await ask(
      page,
      'What was the highest humidity in house 1 in the last 6 hours?',
    );
    await button(exchange, /^house 1 · Humidity/).click();
    await expect(
      dialog.getByRole('img', { name: /Chart of Humidity/ }).locator('canvas'),
    ).toBeVisible();
    await closeDialog(page);
  });

  await test.step('import a log after mapping a column', async () => {
    await goTo(page, 'Greenhouse');
    await button(page, 'Import log').click();
    await choose(button(dialog, 'Choose a file'), textFile('may.csv', LOG));
    await expect(dialog.getByLabel('Metric of Temperature')).toHaveValue('air_temperature');
    await expect(dialog).toContainText('1 row cannot be read');
    await dialog.getByLabel('Metric of Probe B').selectOption('co2');
    await expect(dialog.getByLabel('Unit of Probe B')).toHaveValue('ppm');
    await button(dialog, 'Import 3 rows').click();
    await expect(dialog).toContainText('Imported 3 rows');
    await button(dialog, 'Done').click();
    await page.getByRole('link', { name: /CO₂ 671/ }).click();
    await expect(page.getByRole('img', { name: /Chart of CO₂: 640–671/ })).toBeVisible();
    expect(await farm.call('GET', 'zones/house-1')).toMatchObject({
      crop: 'tomato',
      names: ['house 1', '1동'],
    });
  });

  await test.step('search the graph, read an edge’s evidence and merge', async () => {
    await goTo(page, 'Graph');
    await page.getByRole('searchbox').fill('잎곰팡이');
    await button(page.getByRole('group', { name: 'Search results' }), /leaf mould/i).click();
    await expect(
      page
        .getByRole('img', { name: /^Map of/ })
        .locator('canvas')
        .first(),
    ).toBeVisible();
    await button(page, /^Evidence: is treated by ventilation/i).click();
    await expect(dialog).toContainText('Ventilation prevents leaf mould');
    await closeDialog(page);
    await button(page, 'Merge').click();
    await dialog.getByRole('searchbox').fill('grey mould');
    await button(dialog, /gr[ae]y mould/i).click();
    await button(dialog, 'Merge').click();
    await expect(page.getByRole('region', { name: /gr[ae]y mould/i })).toContainText(
      /ventilation/i,
    );
  });

  await test.step('delete a manual, which is then no longer cited', async () => {
    await goTo(page, 'Library');
    await button(page, 'Delete: tomato-climate.md').click();
    await button(dialog, 'Delete').click();
    await expect(documentRow(page, 'tomato-climate.md')).toHaveCount(0);
    await goTo(page, 'Ask');
    await button(page, 'New conversation').click();
    await expect(await ask(page, NIGHT_QUESTION)).not.toContainText('tomato-climate.md');
  });

  expect(faults).toEqual([]);
});

test('a question survives a lost connection, and takes a photo', async ({ page, stocked }) => {
  await page.goto(stocked.page('ask'));
  await page.getByLabel('Your question').fill(NIGHT_QUESTION);
  await page.context().setOffline(true);
  await button(page, 'Send').click();
  await expect(page.getByRole('alert')).toContainText('cannot be reached');
  await page.context().setOffline(false);
  await button(page, 'Try again').click();
  await expect(page.getByRole('article')).toContainText('between 16 and 18 °C');

  await choose(button(page, 'Add a photo'), fixture('leaf.jpg'));
  await expect(page.getByRole('img', { name: 'Your photo' })).toBeVisible();
  await button(page, 'Send').click();
  await expect(button(page.getByRole('article').nth(1), 'Why this answer')).toBeVisible();
});

test.describe('in a Korean browser', () => {
  test.use({ locale: 'ko-KR' });

  test('the app is Korean until English is chosen, and remembers the farm', async ({
    page,
    stocked,
  }) => {
    await page.goto(stocked.page('greenhouse'));
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('온실');
    await button(page, /^설정/).click();
    await button(page, 'English').click();
    await expect(page.getByRole('dialog')).toContainText('Appearance');
    await page.goto(stocked.url);
    await expect(page).toHaveTitle('Today · stocked · smartfarm');
  });
});
