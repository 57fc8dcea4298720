import { readFile } from 'node:fs/promises';
import { expect, type Locator, type Page } from '@playwright/test';
import type { Problem, Receipt } from '../src/api/types';
import { recognise } from '../src/i18n/messages/recognise';
import { expectAccessible } from './support/axe';
import { Farm, fixture } from './support/farm';
import { button, choose, PHONE, test, textFile } from './support/test';

/** Three English words in a row. */
const ENGLISH = /[a-z']+ [a-z']+ [a-z']+/;

async function expectKorean(part: Locator): Promise<void> {
  expect(await part.innerText()).not.toMatch(ENGLISH);
}

function row(page: Page, name: string): Locator {
  return page.locator('.document').filter({ hasText: name });
}

function codes(text: string): string[] {
  const found = recognise(text);
  const cause = found?.values.get('cause');
  return [found?.code ?? `unknown: ${text}`, ...(cause ? codes(cause) : [])];
}

test('what the server says of bad logs and requests has a code', async ({ system }) => {
  const farm = new Farm(system.url, 'coded');
  const said = async (method: string, path: string, body: object): Promise<string[]> => {
    try {
      const { warnings, rejected_rows: rows } = await farm.call<Receipt>(method, path, body);
      return [...warnings, ...rows.map(({ cause }) => cause)].flatMap(codes);
    } catch (error) {
      const { detail } = JSON.parse(String(error).replace(/^[^{]*/, '')) as Problem;
      return codes(detail);
    }
  };
  const at = (minute: number): string => `2026-05-20T10:0${minute}:00Z`;
  await farm.call('PUT', 'zones/bench', { timezone: 'UTC' });
  const logs: [string, string[]][] = [
    [`time,temperature\n${at(0)},75\n${at(1)},76\n${at(2)},77`, ['held-for-unit']],
    [`time,humidity\n${at(0)},0.71\n${at(1)},0.72\n${at(2)},0.73`, ['held-as-fraction']],
    ['time,co2\n03/04/2026 10:00,400\n03/04/2026 10:10,410', ['day-or-month', 'times-in-zone']],
    [
      `time,co2\n${at(0)},400\n${at(1)},410\nsoon,420\n${at(3)},lots`,
      ['not-a-time', 'not-a-number'],
    ],
    [`time,co2\n${at(0)},400\n${at(1)},410\n${at(2)},4,2,0`, ['uneven-row']],
    [`time,widgets\n${at(0)},4\n${at(1)},5`, ['nothing-known']],
    ['time,co2\n1999-01-01T00:00:00Z,400\n1999-01-01T00:10:00Z,410', ['time-out-of-range']],
    ['co2,ph\n400,6\n410,6', ['no-time-column']],
  ];
  for (const [index, [log, wanted]] of logs.entries()) {
    const paths = ['zones/bench/preview', `readings/bench?history=true&device=log-${index}`];
    const found: string[] = [];
    for (const path of paths) found.push(...(await said('POST', path, Buffer.from(log))));
    expect.soft(found, log).toEqual(expect.arrayContaining(wanted));
    expect.soft(found.filter((code) => code.startsWith('unknown'))).toEqual([]);
  }
  const requests: [string, string, object, string[]][] = [
    ['PUT', 'zones/bench', { timezone: 'Mars/Olympus' }, ['bad-time-zone']],
    ['PUT', 'zones/bench', { latitude: 91, longitude: 0 }, ['bad-position']],
    ['PUT', 'zones/bench/rules/odd', { metric: 'co2' }, ['rule-without-limit']],
    ['PUT', 'zones/bench/rules/odd', { metric: 'luck', above: 1 }, ['unknown-metric']],
    ['PUT', 'recipients/me', { channel: 'ntfy', url: 'ftp://localhost/topic' }, ['bad-address']],
    ['POST', 'journal', { zone: 'bench', kind: 'spray' }, ['spray-without-product']],
    [
      'POST',
      'journal-sheet',
      Buffer.from('time,zone,kind\n2026-05-20,attic,spray'),
      ['journal-line', 'no-zone'],
    ],
    [
      'POST',
      'edits',
      { action: 'undo', edit: { action: 'split', name: 'kale' } },
      ['already-done'],
    ],
  ];
  for (const [method, path, body, wanted] of requests) {
    expect.soft((await said(method, path, body)).slice(-wanted.length), path).toEqual(wanted);
  }
});

test('a document that may be read next time can be tried again', async ({ page, system }) => {
  const farm = new Farm(system.url, 'retried');
  await farm.call('PUT', 'documents/guide.pdf', await readFile(fixture('encrypted.pdf')));
  // No file fails for a passing cause on demand, and no server says this.
  await page.route('**/documents?*', async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace(/encrypted: [^"]*/, 'the moon is in the way');
    await route.fulfill({ response, body });
  });
  await page.goto(farm.page('library'));
  const failed = row(page, 'guide.pdf');
  await expect(failed).toContainText('The server reported a problem');
  await expect(failed.getByText('the moon is in the way')).toBeHidden();
  await failed.getByText(/^Details/).press('Enter');
  await expect(failed.getByText('the moon is in the way')).toBeVisible();
  const retried = page.waitForResponse('**/retries/guide.pdf');
  await button(failed, 'Try again').click();
  expect((await retried).status()).toBe(202);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});

test.describe('on a Korean phone', () => {
  test.use({ locale: 'ko-KR', viewport: PHONE });

  test('a failed document says what to do, and offers no vain retry', async ({ page, system }) => {
    const farm = new Farm(system.url, 'failed-ko');
    const files: [string, Buffer, string][] = [
      ['locked.pdf', await readFile(fixture('encrypted.pdf')), 'file-encrypted'],
      ['blank.txt', Buffer.from(' \n'), 'file-empty'],
      ['fake.pdf', Buffer.from('This is no PDF.'), 'file-misnamed'],
      ['cut.docx', (await readFile(fixture('guide.docx'))).subarray(0, 300), 'file-corrupt'],
      ['packed.gz', Buffer.from([0x1f, 0x8b, 8, 0]), 'file-unsupported'],
      ['sign.png', await readFile(fixture('sign.png')), 'read-by-ocr'],
      ['rows.jsonl', Buffer.from('{"text": "Mint likes shade."}\nnot json\n'), 'lines-left-out'],
    ];
    for (const [name, bytes] of files) await farm.call('PUT', `documents/${name}`, bytes);
    await page.goto(farm.page('library'));
    for (const [name, , code] of files) {
      await expect(row(page, name).locator('.explained')).toHaveAttribute('data-code', code);
    }
    await row(page, 'sign.png').getByText('참고 사항').click();
    await expect(row(page, 'locked.pdf')).toContainText('암호를 푼 사본');
    await expectKorean(page.getByRole('main'));
    await expect(button(page, '다시 시도')).toHaveCount(0);
    await expectAccessible(page, 'failed documents');

    await page.goto(farm.page('system'));
    const letters = page.getByRole('region', { name: '실패한 작업' });
    await expect(letters).toContainText('암호를 푼 사본');
    await expectKorean(letters);
    await expect(button(letters, '다시 시도')).toHaveCount(0);

    await page.goto(farm.page('library'));
    await choose(button(row(page, 'locked.pdf'), '다른 파일 선택'), fixture('korean-guide.pdf'));
    await expect(row(page, 'locked.pdf')).toContainText('검색 가능');
  });

  test('a log’s warnings, rows and refusal keep their names and figures', async ({
    page,
    system,
  }) => {
    const farm = new Farm(system.url, 'logs-ko');
    const dialog = page.getByRole('dialog');
    await farm.call('PUT', 'zones/bench', { timezone: 'UTC' });
    await page.goto(farm.page('greenhouse'));
    await button(page, /가져오기/).click();
    const pickLog = (text: string): Promise<void> =>
      dialog.locator('input[type=file]').first().setInputFiles(textFile('log.csv', text));
    await pickLog('co2,ph\n400,6\n410,6');
    await expect(dialog.getByRole('alert')).toContainText('날짜와 시각이 든 열이 없습니다');
    await expectKorean(dialog);
    await pickLog('time,co2\n03/04/2026 10:00,400\n03/04/2026 10:10,410\n03/04/2026 10:20,lots');
    await expect(dialog).toContainText('월과 일을 구별할 수 없어');
    await expect(dialog).toContainText('‘co2’ 열의 ‘lots’ 값은 숫자가 아닙니다');
    await expectKorean(dialog);
  });

  test('every rejected message can be reached', async ({ page, system }) => {
    const farm = new Farm(system.url, 'rejected-ko');
    for (let count = 1; count <= 21; count++) {
      const body = [{ co2: 400 }, { time: `day ${count}`, co2: 400 }];
      await farm.call('POST', `readings/bench?device=probe-${count}`, body);
    }
    await page.goto(farm.page('system'));
    const rejected = page.getByRole('region', { name: '읽지 못한 측정값 (21)' });
    await button(rejected, '다음').click();
    await expect(rejected).toContainText('‘day 21’ 값은 날짜와 시각이 아닙니다');
  });

  test('advisories of an English zone, and their causes, are in Korean', async ({
    page,
    system,
    receiver,
  }) => {
    const farm = new Farm(system.url, 'advised-ko');
    const url = `${receiver.url}/hook`;
    await farm.call('PUT', 'zones/bench', { crop: 'tomato', language: 'en' });
    await farm.call('PUT', 'recipients/hook', { channel: 'webhook', url });
    receiver.status = 404;
    await farm.send('bench', 'probe', { air_temperature: -2 });
    await page.goto(farm.page('greenhouse'));
    const advisories = page.locator('.advisory');
    await expect(advisories.filter({ hasText: 'hook' })).toContainText('404 오류로 답했습니다');
    await expect(advisories).toHaveCount(2);
    for (const advisory of await advisories.all()) await expectKorean(advisory);
    await page.goto(farm.page('alarms'));
    await expect(page.locator('.recipient')).toContainText('404 오류로 답했습니다');
    await expectKorean(page.getByRole('main'));
  });
});
