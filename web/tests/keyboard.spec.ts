import { expect, type Locator, type Page } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { button, closeDialog, test } from './support/test';

test.use({ locale: 'ko-KR', viewport: { width: 390, height: 844 } });

const MOST_STOPS = 200;
const CONTROLS = 'a[href], button, input, select, textarea, summary';

/** With Tab or Shift+Tab, since past a page's last control the browser takes the focus. */
async function tabTo(target: Locator): Promise<void> {
  const { keyboard } = target.page();
  await expect(target).toBeVisible();
  for (let stop = 0; stop < MOST_STOPS; stop++) {
    const key = await target.evaluate((own) => {
      const focused = document.activeElement ?? document.body;
      if (own === focused) return null;
      const isAhead = focused.compareDocumentPosition(own) & Node.DOCUMENT_POSITION_FOLLOWING;
      return isAhead ? 'Tab' : 'Shift+Tab';
    });
    if (!key) return;
    await keyboard.press(key);
  }
  throw new Error(`Tab does not reach ${String(target)}`);
}

async function enter(target: Locator): Promise<void> {
  await tabTo(target);
  await target.page().keyboard.press('Enter');
}

async function tabToEach(part: Locator): Promise<void> {
  await expect(part.locator('.loading')).toHaveCount(0);
  const controls = part.locator(`:is(${CONTROLS}):not(:disabled)`).filter({ visible: true });
  expect(await controls.count()).toBeGreaterThan(0);
  for (const control of await controls.all()) {
    // Of a group of radio buttons, Tab stops at the chosen one, and the arrows reach the others.
    if (!(await control.evaluate((own) => own.matches('[type=radio]:not(:checked)'))))
      await tabTo(control);
  }
}

const views = (page: Page): Locator => page.getByRole('banner').getByRole('navigation');

test('every view and its form is worked in Korean on a phone, by keyboard alone', async ({
  page,
  stocked,
}) => {
  await page.goto(stocked.page('ask'));
  for (const [view, opener] of [
    ['오늘', '작업자 로그인 QR'],
    ['온실', '구역 설정'],
    ['일지', '기록 추가'],
    ['알림', '수신자 추가'],
    ['자료실', /^삭제/],
    ['관계도', /^근거/],
    ['시스템', '토큰 만들기'],
  ] as const) {
    await enter(views(page).getByRole('link', { name: new RegExp(`^${view}`) }));
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(view);
    const control = button(page, opener).first();
    await expect(control).toBeVisible();
    await expectAccessible(page, view);
    await tabToEach(page.getByRole('main'));
    await enter(control);
    await expect(page.getByRole('dialog')).toContainText(/[가-힣]/);
    await expectAccessible(page, `the dialog of ${view}`);
    await tabToEach(page.getByRole('dialog'));
    await closeDialog(page);
    await expect(control).toBeFocused();
  }
});

test('a question is asked and its source read in Korean, by keyboard alone', async ({
  page,
  stocked,
}) => {
  await page.goto(stocked.page('today'));
  await enter(views(page).getByRole('link', { name: '질문' }));
  await tabTo(page.getByLabel('질문 내용'));
  await page.keyboard.insertText('토마토 착과에 알맞은 야간 온도는?');
  await page.keyboard.press('Enter');
  const exchange = page.getByRole('article');
  await expect(exchange).toContainText('16');
  await tabToEach(exchange);
  await enter(button(exchange, /^근거 1/).first());
  await expect(page.getByRole('dialog').locator('mark').first()).toContainText('16');
  await expectAccessible(page, 'a source in Korean');
  await closeDialog(page);
});
