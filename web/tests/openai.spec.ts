import { expect } from '@playwright/test';
import OpenAI, { type APIError } from 'openai';
import { type Farm, NIGHT_QUESTION } from './support/farm';
import { test } from './support/test';

const messages = [{ role: 'user' as const, content: NIGHT_QUESTION }];
const CITED_ANSWER = /between 16 and 18 °C[^]*\[1\][^]*tomato-climate\.md/;
const WITH_SOURCES = {
  sources: expect.arrayContaining([expect.objectContaining({ document: 'tomato-climate.md' })]),
};

// The client insists on a key. An open system ignores one that does not look like a token.
const clientOf = (farm: Farm, apiKey = 'unused'): OpenAI =>
  new OpenAI({ baseURL: `${farm.url}/v1`, apiKey });

async function expectRefusal(
  call: Promise<unknown>,
  kind: new (...args: never[]) => APIError,
  cause: string,
): Promise<void> {
  await expect(call).rejects.toBeInstanceOf(kind);
  await expect(call).rejects.toMatchObject({
    message: expect.stringMatching(`^4\\d\\d ${cause}`),
    type: expect.stringMatching(/\w/),
    code: expect.stringMatching(/\w/),
  });
}

test('farms are listed as models', async ({ stocked }) => {
  const { data } = await clientOf(stocked).models.list();
  expect(data.map(({ id }) => id)).toContain(stocked.id);
});

test('a completion cites its sources', async ({ stocked }) => {
  const completion = await clientOf(stocked).chat.completions.create({
    model: stocked.id,
    messages,
  });
  expect(completion.choices[0]?.message.content).toMatch(CITED_ANSWER);
  expect(completion).toMatchObject({ choices: [{ finish_reason: 'stop' }], ...WITH_SOURCES });
});

test('a streamed completion cites its sources in its text', async ({ stocked }) => {
  const stream = clientOf(stocked).chat.completions.stream({ model: stocked.id, messages });
  const chunks: OpenAI.ChatCompletionChunk[] = [];
  for await (const chunk of stream) chunks.push(chunk);
  expect(await stream.finalContent()).toMatch(CITED_ANSWER);
  // Open WebUI takes a field of this name for its own citations, and throws on ours.
  expect(chunks.filter((chunk) => 'sources' in chunk)).toEqual([]);
});

test('earlier messages make a follow-up', async ({ stocked }) => {
  const completion = await clientOf(stocked).chat.completions.create({
    model: stocked.id,
    messages: [
      { role: 'user', content: 'What does leaf mould look like?' },
      { role: 'assistant', content: 'Pale yellow patches.' },
      { role: 'user', content: 'How do I prevent it?' },
    ],
  });
  expect(completion.choices[0]?.message.content).toContain('Ventilation prevents leaf mould');
});

test('an unknown model is not found', async ({ stocked }) => {
  const completion = clientOf(stocked).chat.completions.create({ model: 'no-such-farm', messages });
  await expectRefusal(completion, OpenAI.NotFoundError, 'there is no such model');
});

test('a bad request names its cause', async ({ stocked }) => {
  const completion = clientOf(stocked).chat.completions.create({ model: stocked.id, messages: [] });
  await expectRefusal(completion, OpenAI.BadRequestError, "no message is the user's");
});

test('a wrong key is refused', async ({ stocked }) => {
  const [stranger, cause] = [clientOf(stocked, 'sf_wrong'), 'this token is not known here'];
  const completion = stranger.chat.completions.create({ model: stocked.id, messages });
  await expectRefusal(completion, OpenAI.AuthenticationError, cause);
  await expectRefusal(stranger.models.list(), OpenAI.AuthenticationError, cause);
});
