import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe';
import { Farm, TOMATO_GUIDE } from './support/farm';
import { button, closeDialog, downloaded, goTo, test, watchForFaults } from './support/test';

const MARKUP = '<img src=x onerror=alert(1)>';

test('the brief cites, the report prints, and names stay text', async ({ page, system }) => {
  const farm = new Farm(system.url, 'brief');
  const faults = watchForFaults(page, system.url);
  const injected = 'body script, img[src=x], [onerror]';
  const dialog = page.getByRole('dialog');
  await farm.add(TOMATO_GUIDE);
  await farm.call('PUT', 'zones/house-1', { crop: 'tomato', timezone: 'UTC', names: [MARKUP] });
  await farm.sendDampDay('house-1');
  await page.goto(farm.page('greenhouse'));
  await expect(button(page, 'Accept all')).toBeVisible();
  await goTo(page, 'Alarms');
  const brief = page.getByRole('region', { name: 'Brief' });
  await expect(brief).toContainText(MARKUP);
  await expect(page.locator(injected)).toHaveCount(0);
  await button(brief, /^Source 1/)
    .first()
    .click();
  await expect(dialog).toContainText('tomato-climate.md');
  await closeDialog(page);

  await button(page, 'Open report').click();
  const frame = dialog.locator('iframe');
  await expect(frame).toHaveAttribute('sandbox', 'allow-same-origin allow-modals');
  await expect(frame.contentFrame().getByRole('rowheader', { name: MARKUP }).first()).toBeVisible();
  await expect(frame.contentFrame().getByRole('img').first()).toBeVisible();
  await expect(frame.contentFrame().locator(injected)).toHaveCount(0);
  await frame.evaluate((element: HTMLIFrameElement) =>
    Object.assign(element.contentWindow ?? {}, { print: () => (element.dataset.printed = '') }),
  );
  await button(dialog, 'Print').click();
  await expect(frame).toHaveAttribute('data-printed');
  expect(await downloaded(button(dialog, 'Download'))).toMatch(/^<!DOCTYPE html>.*<svg/s);
  expect(faults).toEqual([]);
  await expectAccessible(page, 'the weekly report');
});
