import type { Locator } from '@playwright/test';
import jsQR from 'jsqr';

/** Reads a QR code from its pixels on the screen, as a camera would. */
export async function scan(code: Locator): Promise<string> {
  const picture = `data:image/png;base64,${(await code.screenshot()).toString('base64')}`;
  const { width, height, pixels } = await code.page().evaluate(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const { width, height } = image;
    const canvas = new OffscreenCanvas(width, height).getContext('2d');
    canvas?.drawImage(image, 0, 0);
    return { width, height, pixels: canvas?.getImageData(0, 0, width, height).data.join() ?? '' };
  }, picture);
  return jsQR(Uint8ClampedArray.from(pixels.split(','), Number), width, height)?.data ?? '';
}
