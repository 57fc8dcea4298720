import { ApiError, chunksOf } from './http';
import type { AnswerEvent, Problem, Reply } from './types';

/** Reads server-sent events by hand, since EventSource can neither POST nor send a token. */
export async function* answerEvents(response: Response): AsyncGenerator<AnswerEvent> {
  const decoder = new TextDecoder();
  let pending = '';
  for await (const chunk of chunksOf(response)) {
    const blocks = (pending + decoder.decode(chunk, { stream: true })).split(/\r?\n\r?\n/);
    pending = blocks.pop() ?? '';
    for (const block of blocks) {
      const event = parse(block);
      if (event) yield event;
      if (event?.name === 'done') return;
    }
  }
  throw new ApiError(0);
}

function parse(block: string): AnswerEvent | null {
  const field = (name: string): string =>
    block
      .split(/\r?\n/)
      .filter((line) => line.startsWith(`${name}:`))
      .map((line) => line.slice(name.length + 1).trim())
      .join('\n');
  const name = field('event');
  const data = (): unknown => JSON.parse(field('data'));
  if (name === 'quoted' || name === 'done') return { name, reply: data() as Reply };
  if (name === 'delta') return { name, text: (data() as { text: string }).text };
  if (name !== 'error') return null;
  const { status, detail } = data() as Problem;
  throw new ApiError(status, detail);
}
