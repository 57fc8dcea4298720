import { createDecipheriv, createECDH, hkdfSync, randomBytes } from 'node:crypto';
import type { Page } from '@playwright/test';

/** Stands in for a browser's side of its maker's push service, which a test must not reach. */
export class Subscriber {
  private readonly pair = createECDH('prime256v1');
  private readonly publicKey = this.pair.generateKeys();
  private readonly auth = randomBytes(16);

  /** The key that the app subscribed with is left in `sessionStorage.serverKey`. */
  async standIn(page: Page, endpoint: string): Promise<void> {
    const [p256dh, auth] = [this.publicKey, this.auth].map((key) => key.toString('base64url'));
    await page.addInitScript(
      (subscription) => {
        PushManager.prototype.subscribe = (options) => {
          sessionStorage.serverKey = options?.applicationServerKey;
          return Promise.resolve({ toJSON: () => subscription } as unknown as PushSubscription);
        };
      },
      { endpoint, keys: { p256dh, auth } },
    );
  }

  /** As RFC 8291 describes. */
  decrypt(body: Buffer): string {
    const [salt, theirs] = [body.subarray(0, 16), body.subarray(21, 86)];
    const derive = (from: Buffer, salt: Buffer, info: Buffer | string, bytes: number): Buffer =>
      Buffer.from(hkdfSync('sha256', from, salt, info, bytes));
    const info = Buffer.concat([Buffer.from('WebPush: info\0'), this.publicKey, theirs]);
    const secret = derive(this.pair.computeSecret(theirs), this.auth, info, 32);
    const cipher = createDecipheriv(
      'aes-128-gcm',
      derive(secret, salt, 'Content-Encoding: aes128gcm\0', 16),
      derive(secret, salt, 'Content-Encoding: nonce\0', 12),
    ).setAuthTag(body.subarray(-16));
    const record = Buffer.concat([cipher.update(body.subarray(86, -16)), cipher.final()]);
    return record.subarray(0, -1).toString();
  }
}
