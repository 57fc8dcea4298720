import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { expect } from '@playwright/test';
import { NIGHT_QUESTION } from './support/farm';
import { connectMcp } from './support/mcp';
import { test } from './support/test';

let client: Client;

test.beforeAll(async ({ stocked }) => {
  client = await connectMcp(stocked.url);
});
test.afterAll(() => client.close());

test('the tools are all read-only', async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual([
    'advisories',
    'ask',
    'journal',
    'query',
    'readings',
    'search',
    'zones',
  ]);
  for (const tool of tools) expect(tool.annotations?.readOnlyHint, tool.name).toBe(true);
});

test('each tool answers as its route does', async ({ stocked }) => {
  // Once it has the list, the client checks each reply against the tool's output schema.
  await client.listTools();
  const call = async (name: string, input: object = {}): Promise<unknown> =>
    (await client.callTool({ name, arguments: { farm: stocked.id, ...input } })).structuredContent;
  expect(await call('search', { query: 'leaf mould', k: 1 })).toMatchObject({
    hits: [{ document: 'tomato-climate.md' }],
  });
  expect(await call('ask', { question: NIGHT_QUESTION })).toMatchObject({
    answered: true,
    answer: expect.stringContaining('between 16 and 18 °C'),
  });
  expect(await call('zones')).toMatchObject({ zones: [{ id: 'house-1', crop: 'tomato' }] });
  expect(await call('readings', { zone: 'house-1', metric: 'relative_humidity' })).toMatchObject({
    unit: '%',
    min: 70,
    max: 93,
  });
  expect(await call('query', { metrics: ['relative_humidity'], aggregate: 'max' })).toMatchObject({
    results: [{ zone: 'house-1', unit: '%', value: 93 }],
  });
  expect(await call('journal')).toEqual({ entries: [] });
  expect(await call('advisories')).toMatchObject({
    advisories: [{ zone: 'house-1', state: 'open' }],
  });
});

test('a bad argument is a tool error', async ({ stocked }) => {
  const reply = await client.callTool({
    name: 'search',
    arguments: { farm: stocked.id, query: ' ' },
  });
  expect(reply.isError).toBe(true);
});
