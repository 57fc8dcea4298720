import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig, type PlaywrightTestConfig } from '@playwright/test';

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

const BROWSERS: Record<'chromium' | 'firefox', PlaywrightTestConfig['use']> = {
  chromium: {
    contextOptions: { reducedMotion: 'reduce' },
    launchOptions: {
      executablePath:
        process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome'),
      args: ['--disable-gpu', '--disable-quic'],
    },
  },
  // Firefox as it is released, driven through WebDriver BiDi. From 1.65 on, Playwright sends a
  // command that Firefox 157 does not know.
  firefox: {
    browserName: 'firefox',
    channel: 'moz-firefox',
    launchOptions: {
      executablePath: onPath('firefox'),
      firefoxUserPrefs: { 'ui.prefersReducedMotion': 1 },
    },
  },
};

const browser = process.env.SMARTFARM_BROWSER === 'firefox' ? 'firefox' : 'chromium';

export default defineConfig({
  testDir: 'tests',
  workers: 1,
  // These need Chromium's own protocol, or its microphone that plays a file.
  grepInvert: browser === 'firefox' ? /@chromium/ : [],
  // These only end a run that hangs. No test is about speed.
  timeout: 600_000,
  expect: { timeout: 90_000 },
  reporter: 'list',
  use: {
    locale: 'en-GB',
    timezoneId: 'UTC',
    actionTimeout: 90_000,
    screenshot: 'only-on-failure',
    ...BROWSERS[browser],
  },
});
