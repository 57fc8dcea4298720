import { expect } from '@playwright/test';
import type { Reply } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm } from './support/farm';
import { button, PHONE, test, watchForFaults } from './support/test';

const QUESTION = 'I got pesticide in my eyes';

test.use({ viewport: PHONE });

test('first aid is an alert with the farm’s number and its source', async ({ page, system }) => {
  const faults = watchForFaults(page, system.url);
  await page.goto(new Farm(system.url, 'emergency').page('ask'));
  await button(page, /^Settings/).click();
  await page.getByLabel('Emergency number').fill('112');
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);

  await page.getByLabel('Your question').fill(QUESTION);
  await button(page, 'Send').click();
  const alert = page.getByRole('alert');
  await expect(alert.getByRole('heading', { name: /Emergency/ })).toBeInViewport();
  await expect(alert).toContainText('rinse');
  await expect(alert.getByRole('link', { name: 'Call 112' })).toHaveAttribute('href', 'tel:112');
  const source = alert.getByRole('list', { name: 'Sources' }).getByRole('link').first();
  await expect(source).toHaveAttribute('href', /^https?:/);
  await expect(source).toHaveText(/. · ./);
  await expect(page.getByRole('article').getByRole('button')).toHaveAccessibleName('Read aloud');
  await expectAccessible(page, 'first aid');
  expect(faults).toEqual([]);
});

test('a source that is no web address is not a link', async ({ page, system }) => {
  const farm = new Farm(system.url, 'emergency');
  const reply = await farm.call<Reply>('POST', 'ask', { question: QUESTION });
  const sources = reply.sources.map((source) => ({ ...source, url: 'javascript:alert(1)' }));
  await page.route('**/ask', (route) =>
    route.fulfill({ body: `event: done\ndata: ${JSON.stringify({ ...reply, sources })}\n\n` }),
  );
  await page.goto(farm.page('ask'));
  await page.getByLabel('Your question').fill(QUESTION);
  await button(page, 'Send').click();
  const list = page.getByRole('list', { name: 'Sources' });
  await expect(list.getByRole('listitem')).toHaveCount(1);
  await expect(list.getByRole('link')).toHaveCount(0);
});

test.describe('in a Korean browser', () => {
  test.use({ locale: 'ko-KR' });

  test('first aid offers 119 by default', async ({ page, system }) => {
    await page.goto(new Farm(system.url, 'emergency-ko').page('ask'));
    await page.getByLabel('질문 내용').fill('농약이 눈에 들어갔어요 어떡해요');
    await button(page, '보내기').click();
    const alert = page.getByRole('alert');
    await expect(alert).toContainText('응급 상황');
    await expect(alert.getByRole('link', { name: '119 전화 걸기' })).toHaveAttribute(
      'href',
      'tel:119',
    );
  });
});
