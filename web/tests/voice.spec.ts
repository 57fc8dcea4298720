import { execFileSync } from 'node:child_process';
import { expect, type Page } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { NIGHT_QUESTION } from './support/farm';
import { ask, button, goTo, PHONE, test as base, watchForFaults } from './support/test';

const SPOKEN_QUESTION = 'What is the humidity in house one right now?';
const VOICES = [
  { name: 'remote English', lang: 'en-GB', localService: false, default: true },
  { name: 'local German', lang: 'de-DE', localService: true },
  { name: 'local English', lang: 'en_US', localService: true },
  { name: 'remote Korean', lang: 'ko-KR', localService: false },
];

interface Noted {
  said: { voice: string; text: string }[];
  microphones: MediaStream[];
}

/** Chromium's microphone plays a synthesised question once, and is silent after that. */
const test = base.extend({
  page: async ({ playwright, launchOptions }, use, testInfo) => {
    const clip = testInfo.outputPath('question.wav');
    execFileSync('espeak-ng', ['-v', 'en-us', '-s', '140', '-w', clip, SPOKEN_QUESTION]);
    const args = [
      ...(launchOptions.args ?? []),
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-audio-capture=${clip}%noloop`,
    ];
    const browser = await playwright.chromium.launch({ ...launchOptions, args });
    const page = await browser.newPage({ viewport: PHONE, permissions: ['microphone'] });
    await page.addInitScript(takeNotes, VOICES);
    await use(page);
    await browser.close();
  },
});

/** A test machine has no voices, so these stand in. They go on speaking until they are stopped. */
function takeNotes(voices: object[]): void {
  const noted: Noted = { said: [], microphones: [] };
  Object.assign(window, {
    noted,
    SpeechSynthesisUtterance: class {
      constructor(readonly text: string) {}
    },
  });
  Object.assign(speechSynthesis, {
    getVoices: () => voices,
    speak: ({ text, voice }: SpeechSynthesisUtterance) =>
      text && noted.said.push({ text, voice: voice?.name ?? 'any' }),
  });
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wishes) => {
    const stream = await open(wishes);
    noted.microphones.push(stream);
    return stream;
  };
}

const said = (page: Page): Promise<Noted['said']> =>
  page.evaluate(() => (window as unknown as { noted: Noted }).noted.said);
const isMicrophoneOn = (page: Page): Promise<boolean> =>
  page.evaluate(() =>
    (window as unknown as { noted: Noted }).noted.microphones.some(({ active }) => active),
  );

async function speakFor(page: Page, seconds: number): Promise<void> {
  await button(page, 'Ask aloud').press('Enter');
  await expect
    .poll(async () => parseInt(await page.getByRole('timer').innerText()))
    .toBeLessThanOrEqual(30 - seconds);
  await page.keyboard.press('Enter');
}

test(
  'a spoken question is shown, asked and answered aloud',
  { tag: '@chromium' },
  async ({ page, stocked }) => {
    const faults = watchForFaults(page, stocked.url);
    await page.goto(stocked.page('ask'));
    await page.getByLabel('Your question').fill('half typed');
    await speakFor(page, 5);
    const exchange = page.getByRole('article');
    await expect(exchange.getByRole('heading', { level: 2 })).toContainText(/humidity in house/i);
    await expect(exchange).toContainText('From your sensors');
    await expect
      .poll(() => said(page))
      .toEqual([{ voice: 'local English', text: expect.stringContaining('91 percent') }]);
    expect(await isMicrophoneOn(page)).toBe(false);
    await expect(page.getByLabel('Your question')).toHaveValue('half typed');
    await button(exchange, 'Stop reading').click();
    await expect(button(exchange, 'Read aloud')).toBeVisible();
    expect(faults).toEqual([]);
  },
);

test(
  'a recording ends by itself, with a clip that the server takes',
  { tag: '@chromium' },
  async ({ page, stocked }) => {
    await page.goto(stocked.page('ask'));
    const transcribed = page.waitForResponse('**/transcribe', { timeout: 180_000 });
    await button(page, 'Ask aloud').click();
    await expect(button(page, 'Finish and ask')).toBeVisible();
    await expectAccessible(page, 'listening');
    expect((await transcribed).status()).toBe(200);
    expect(await isMicrophoneOn(page)).toBe(false);
  },
);

test(
  'cancelling or leaving the view sends nothing',
  { tag: '@chromium' },
  async ({ page, stocked }) => {
    const sent: string[] = [];
    page.on('request', (request) => request.method() === 'POST' && sent.push(request.url()));
    await page.goto(stocked.page('ask'));
    for (const end of [() => button(page, 'Cancel').click(), () => goTo(page, 'Library')]) {
      await button(page, 'Ask aloud').click();
      await expect(page.getByRole('timer')).not.toHaveText('30 s');
      await end();
      await expect.poll(() => isMicrophoneOn(page)).toBe(false);
    }
    await goTo(page, 'Ask');
    expect(sent).toEqual([]);
  },
);

test(
  'a question that cannot be heard says what to do',
  { tag: '@chromium' },
  async ({ page, stocked }) => {
    const alert = page.getByRole('alert');
    await page.goto(stocked.page('ask'));
    await page.route('**/transcribe', (route) => route.fulfill({ json: { text: '' } }));
    await speakFor(page, 1);
    await expect(alert).toContainText('Nothing was heard');
    await page.context().clearPermissions();
    await page.context().grantPermissions([]);
    await button(page, 'Ask aloud').click();
    await expect(alert).toContainText('The microphone is blocked');
    // As over plain HTTP.
    await page.evaluate(() => Reflect.deleteProperty(Navigator.prototype, 'mediaDevices'));
    await button(page, 'Ask aloud').click();
    await expect(alert).toContainText('https://');
    await expect(page.getByRole('article')).toHaveCount(0);
  },
);

test(
  'a server that cannot take speech says why',
  { tag: '@chromium' },
  async ({ page, stocked }) => {
    await page.goto(stocked.page('ask'));
    for (const [detail, shown] of [
      ['the model is unavailable: too many clips at once', /busy with other spoken questions/],
      ['the model failed: the server answered 500', /A model failed.*Try again.*answered 500/],
      ['there is no speech model: set --speech-model', /has no speech model/],
      [undefined, /cannot take speech now. Try again/],
    ] as const) {
      await page.route('**/transcribe', (route) =>
        route.fulfill({ status: 503, json: { detail } }),
      );
      await speakFor(page, 1);
      await expect(page.getByRole('alert')).toContainText(shown);
    }
  },
);

test(
  'a typed question is read on request, by a local voice only',
  { tag: '@chromium' },
  async ({ page, stocked }) => {
    await page.goto(stocked.page('ask'));
    const sure = await ask(page, NIGHT_QUESTION);
    const unsure = await ask(page, 'How often should I replace a bumblebee hive?');
    const korean = await ask(page, 'house 1 지금 습도는 얼마야?');
    expect(await said(page)).toEqual([]);
    for (const exchange of [sure, unsure, korean]) await button(exchange, 'Read aloud').click();
    await expect(korean).toContainText('no offline Korean voice');
    expect(await said(page)).toEqual([
      { voice: 'local English', text: expect.stringContaining('between 16 and 18 degrees') },
      { voice: 'local English', text: expect.stringMatching(/^I am not sure(?!.*hive)/) },
    ]);
  },
);
