const LONGEST_SIDE = 1280;
const THUMBNAIL_SIDE = 240;

/** Returns a JPEG data URL. A phone's whole photo would be slow to send over a weak signal. */
export function shrinkPhoto(file: Blob): Promise<string> {
  return shrink(file, LONGEST_SIDE);
}

/** Small enough for the browser's storage to hold many. */
export async function thumbnailOf(photo: string): Promise<string> {
  const image = Object.assign(new Image(), { src: photo });
  await image.decode();
  return shrink(image, THUMBNAIL_SIDE);
}

async function shrink(source: ImageBitmapSource, longestSide: number): Promise<string> {
  const image = await createImageBitmap(source);
  const scale = Math.min(1, longestSide / Math.max(image.width, image.height));
  const canvas = document.createElement('canvas');
  canvas.width = Math.ceil(image.width * scale);
  canvas.height = Math.ceil(image.height * scale);
  const context = canvas.getContext('2d');
  if (!context) throw new Error('no canvas is available');
  // JPEG would turn transparency black.
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  image.close();
  return canvas.toDataURL('image/jpeg', 0.88);
}
