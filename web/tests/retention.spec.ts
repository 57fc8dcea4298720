import { expect } from '@playwright/test';
import type { Zone } from '../src/api/types';
import { expectAccessible } from './support/axe';
import { Farm } from './support/farm';
import { button, PHONE, test } from './support/test';

const ENGLISH = {
  locale: 'en-GB',
  edit: 'Edit zone',
  more: 'More settings',
  field: 'Keep readings for (days)',
  save: 'Save',
  cancel: 'Cancel',
  question: 'Delete old readings',
  confirm: 'Save and delete',
  refusal: 'Keep readings for 30 days or more',
};
const KOREAN: typeof ENGLISH = {
  locale: 'ko-KR',
  edit: '구역 설정',
  more: '세부 설정',
  field: '측정값 보관 기간(일)',
  save: '저장',
  cancel: '취소',
  question: '오래된 측정값 삭제',
  confirm: '저장하고 삭제',
  refusal: '30일 이상으로 넣어 주세요',
};

for (const words of [ENGLISH, KOREAN]) {
  test.describe(`in ${words.locale}`, () => {
    test.use({ locale: words.locale, viewport: PHONE });

    test('a zone keeps fewer readings only once that is confirmed', async ({ page, system }) => {
      const farm = new Farm(system.url, `kept-${words.locale.toLowerCase()}`);
      const form = page.getByRole('dialog', { name: words.edit });
      const question = page.getByRole('dialog', { name: words.question });
      const kept = async (): Promise<number | null> =>
        (await farm.call<Zone>('GET', 'zones/bench')).keep_days ?? null;
      const open = async (): Promise<void> => {
        await button(page, words.edit).click();
        await form.getByText(words.more).click();
      };
      const save = async (days: string): Promise<void> => {
        await form.getByLabel(words.field).fill(days);
        await button(form, words.save).click();
      };
      const expectSaved = async (days: number | null): Promise<void> => {
        await expect(form).toHaveCount(0);
        expect(await kept()).toBe(days);
      };
      await farm.call('PUT', 'zones/bench', {});
      await page.goto(farm.page('greenhouse'));

      await open();
      await save('29');
      await button(question, words.confirm).click();
      await expect(form.getByRole('alert')).toContainText(words.refusal);
      await save('90');
      await expect(question).toContainText('90');
      await expectAccessible(page, 'the question about old readings');
      await button(question, words.cancel).click();
      expect(await kept()).toBeNull();
      await button(form, words.save).click();
      await button(question, words.confirm).click();
      await expectSaved(90);

      // 120 is more than the form opened with, but less than somebody else has set since.
      await open();
      await farm.call('PUT', 'zones/bench', { keep_days: 365 });
      await save('120');
      await expect(form.getByRole('alert')).toContainText(`${words.field}: 90 → 365`);
      await button(form, words.save).click();
      await button(question, words.confirm).click();
      await expectSaved(120);

      for (const days of [180, null]) {
        await open();
        await save(String(days ?? ''));
        await expectSaved(days);
      }
    });
  });
}
