import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect } from '@playwright/test';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Stands in for whatever the system sends to: a webhook, a push service or a forecast server. */
export class Receiver {
  url = '';
  status = 200;
  reply: object = {};
  private readonly unread: Received[] = [];
  private readonly server = createServer((request, response) => {
    void buffer(request).then((body) => {
      this.unread.push({ path: request.url ?? '', headers: request.headers, body });
      response.writeHead(this.status, { 'content-type': 'application/json' });
      response.end(JSON.stringify(this.reply));
    });
  });

  async start(): Promise<void> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** Waits for the oldest request under a path that has not been taken yet. */
  async next(path: string): Promise<Received> {
    const find = (): number => this.unread.findIndex((one) => one.path.startsWith(path));
    await expect.poll(find).not.toBe(-1);
    return this.unread.splice(find(), 1)[0] as Received;
  }

  async nextJson<T>(path: string): Promise<T> {
    return JSON.parse((await this.next(path)).body.toString()) as T;
  }
}
