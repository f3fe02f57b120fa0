import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, beforeEach, it } from 'node:test';
import {
  complete,
  describeInBrowser,
  openConsole,
  press,
  region,
  row,
  screenshot,
  sees,
  submit,
} from './support/browser.js';
import { Server, home, until } from './support/server.js';

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>';

describeInBrowser('the Keys page', () => {
  let server;
  before(async () => (server = await Server.start(['enable-debug-command yes', 'appendonly no', 'save ""'])));
  beforeEach(() => server.call('FLUSHALL'));
  after(() => server?.stop());

  async function search(page, pattern) {
    await page.getByLabel('Pattern').fill(pattern);
    await page.keyboard.press('Enter');
  }

  function listed(page) {
    return page.getByRole('listbox').getByRole('option');
  }

  /** Clicks the key, and returns the part of the page that shows it. */
  async function openKey(page, name) {
    await listed(page)
      .filter({ has: page.getByText(name, { exact: true }) })
      .click();
    await region(page, 'Key').getByRole('heading', { name, exact: true }).waitFor();
    return region(page, 'Key');
  }

  async function create(page, values) {
    await press(page, 'New key');
    await complete(page, 'Create', values);
    await region(page, 'Key').getByRole('heading', { name: values.Name, exact: true }).waitFor();
    return region(page, 'Key');
  }

  it('finds keys by pattern, type and size among many, a page at a time', async (test) => {
    await server.run('DEBUG POPULATE 100000 item', 'HSET item:rare a 1', 'SETRANGE item:big 50000 x');
    const page = await openConsole(test, server, 'keys');
    await sees(page, '100 keys, 0% of 100,002 scanned');
    await press(page, 'Load more');
    await sees(page, /^200 keys/);

    await search(page, 'item:9999?');
    await sees(page, /^10 keys$/);
    assert.deepEqual(
      await listed(page).locator('.name').allInnerTexts(),
      Array.from({ length: 10 }, (_, digit) => `item:9999${digit}`),
    );

    await page.getByLabel('Pattern').fill('');
    await page.getByLabel('Type').selectOption('hash');
    await sees(page, /^1 key$/, 'item:rare');

    await page.getByLabel('Type').selectOption('');
    await page.getByLabel('Pattern').fill('item:[b1]??');
    await press(page, 'Largest keys');
    await sees(page, /^50 keys$/);
    assert.match(await listed(page).first().innerText(), /^item:big\s+[\d.]+ KB/);
  });

  it('opens at once on two million keys, and stops and continues a long search', async (test) => {
    await server.run('DEBUG POPULATE 2000000 item');
    const page = await openConsole(test, server, 'keys');
    await sees(page, '100 keys, 0% of 2,000,000 scanned');

    await press(page, 'Largest keys');
    await sees(page, /^50 keys, /);
    await press(page, 'Stop');
    await press(page, 'Continue');

    await search(page, 'item:1999999');
    await sees(page, /^1 key$/);
    const key = await openKey(page, 'item:1999999');
    assert.equal(await key.getByLabel('Value', { exact: true }).inputValue(), 'value:1999999');
  });

  it("edits a string, keeps its expiry, and refuses to overwrite another client's change", async (test) => {
    const page = await openConsole(test, server, 'keys');
    const key = await create(page, { Name: 'greeting', Value: 'hello' });
    await press(key, 'Expiry');
    await complete(page, 'Save', { 'Seconds from now': '9000' });
    await sees(key, /In 2 h/);
    await key.getByLabel('Value', { exact: true }).fill('grüß\ndich');
    await press(key, 'Save');
    await sees(key, '11 bytes');
    assert.equal(await server.call('GET', 'greeting'), 'grüß\\ndich');
    assert.ok((await server.call('TTL', 'greeting')) > 8000);

    await server.run('SET greeting theirs KEEPTTL');
    await press(key, 'Save');
    await sees(page, 'The value has changed meanwhile');
    assert.equal(await server.call('GET', 'greeting'), 'theirs');

    await press(key, 'Expiry');
    await complete(page, 'Save', { 'Seconds from now': '' });
    await sees(key, 'Never');
  });

  it('shows a long string in parts, and changes one part', async (test) => {
    await server.call('SET', 'long', 'a'.repeat(256 << 10) + 'tail');
    const page = await openConsole(test, server, 'keys');
    const key = await openKey(page, 'long');
    await press(key, 'Next');
    await sees(key, 'bytes 262,144 to 262,147');
    await key.getByLabel('Value', { exact: true }).fill('TAIL');
    await press(key, 'Save this part');
    await sees(page, 'The part was saved');
    assert.equal(await server.call('GETRANGE', 'long', -6, -1), 'aaTAIL');
  });

  it('reads huge elements only on request, and does not edit one that it holds only a part of', async (test) => {
    await server.call('HSET', 'videos', 'intro', 'v'.repeat(5 << 20));
    const page = await openConsole(test, server, 'keys');
    const key = await openKey(page, 'videos');
    await press(key, 'Show anyway');
    await press(row(key, 'intro'), 'Edit');
    await sees(page, 'too large to edit here');
  });

  const COLLECTIONS = [
    {
      type: 'hash',
      noun: 'field',
      first: { Field: 'one', Value: 'x' },
      second: { Field: 'two', Value: 'y' },
      edit: { Value: 'z' },
      read: 'HGETALL c',
      left: ['two', 'z'],
    },
    {
      type: 'list',
      noun: 'element',
      first: { Element: 'one' },
      second: { Element: 'two' },
      edit: { Element: 'z' },
      read: 'LRANGE c 0 -1',
      left: ['z'],
    },
    {
      type: 'set',
      noun: 'member',
      first: { Member: 'one' },
      second: { Member: 'two' },
      read: 'SMEMBERS c',
      left: ['two'],
    },
    {
      type: 'sorted set',
      noun: 'member',
      first: { Member: 'one' },
      second: { Member: 'two' },
      edit: { Score: '2.5' },
      read: 'ZRANGE c 0 -1 WITHSCORES',
      left: ['two', '2.5'],
    },
    {
      type: 'stream',
      noun: 'entry',
      first: { ID: '1-1', Field: 'one', Value: 'x' },
      second: { ID: '2-1', Field: 'two', Value: 'y' },
      read: 'XRANGE c - +',
      left: [['2-1', ['two', 'y']]],
    },
    {
      type: 'array',
      noun: 'element',
      first: { Element: 'one' },
      second: { Index: '70', Element: 'two' },
      edit: { Element: 'z' },
      read: 'ARSCAN c 0 99',
      left: [[70, 'z']],
    },
    {
      type: 'vector set',
      noun: 'element',
      first: { Element: 'one', Vector: '1 0' },
      second: { Element: 'two', Vector: '0, 1' },
      edit: { Attributes: '{"a":1}' },
      read: 'VGETATTR c two',
      left: '{"a":1}',
    },
  ];
  for (const { type, noun, first, second, edit, read, left } of COLLECTIONS) {
    it(`creates a key of the type ${type}, and adds, edits and removes its elements`, async (test) => {
      const page = await openConsole(test, server, 'keys');
      const key = await create(page, { Name: 'c', Type: type, ...first });
      await press(key, `Add ${noun}`);
      await complete(page, 'Add', second);
      if (edit) {
        await press(row(key, 'two'), 'Edit');
        await complete(page, 'Save', edit);
        await sees(key.getByRole('table'), Object.values(edit)[0]);
      } else {
        await sees(key, 'two');
      }
      await press(row(key, 'one'), 'Remove');
      await complete(page, 'Remove');
      await sees(key, `1 ${noun}`);
      assert.deepEqual(await server.call(...read.split(' ')), left);
    });
  }

  it("pages through a list, and removes no element that has taken another's index", async (test) => {
    await server.call('RPUSH', 'jobs', ...Array.from({ length: 150 }, (_, index) => `job-${index}`));
    const page = await openConsole(test, server, 'keys');
    const key = await openKey(page, 'jobs');
    const next = await key.getByRole('button', { name: 'Next' }).boundingBox();
    assert.ok(next.y + next.height <= page.viewportSize().height, 'Next is in view without scrolling');
    await press(key, 'Next');
    await press(row(key, 'job-120'), 'Remove');
    await server.run('LPOP jobs');
    await submit(page, 'Remove');
    await sees(page, 'The key has changed meanwhile');
    assert.equal(await server.call('LLEN', 'jobs'), 149);
  });

  it('edits JSON whole and by path, and keeps large integers exact', async (test) => {
    const page = await openConsole(test, server, 'keys');
    const key = await create(page, {
      Name: 'order:1042',
      Type: 'JSON',
      Document: '{"id":9007199254740993,"items":[{"sku":"A-7","count":2}],"paid":false}',
    });
    await screenshot(page, 'keys-json');
    await press(key, 'Save');
    await sees(page, 'The value was saved');
    await key.getByLabel('JSONPath').fill('$.items[0].count');
    await press(key, 'Show');
    await sees(key, 'Delete this value');
    await key.getByLabel('Document').fill('{bad');
    await press(key, 'Save');
    await page.locator('.toast.bad').waitFor();
    await key.getByLabel('Document').fill('3');
    await press(key, 'Save');
    await sees(page, 'The value was saved');
    assert.equal(
      await server.call('JSON.GET', 'order:1042'),
      '{"id":9007199254740993,"items":[{"sku":"A-7","count":3}],"paid":false}',
    );

    await press(key, 'Delete this value');
    await complete(page, 'Delete');
    assert.equal(await server.call('JSON.GET', 'order:1042', '$.items'), '[[{"sku":"A-7"}]]');
  });

  it('creates, fills and queries each probabilistic type', async (test) => {
    const page = await openConsole(test, server, 'keys');
    const item = { Item: 'x' };
    for (const [type, creation, addition, question, answer] of [
      ['Bloom filter', { Item: 'a' }, item, item, 'probably been added'],
      ['cuckoo filter', { Item: 'a' }, item, { Item: 'y' }, 'has not been added'],
      ['count-min sketch', {}, { ...item, Increment: '7' }, item, 'at most 7'],
      ['Top-K', {}, item, item, 'is among the most frequent'],
      ['t-digest', {}, { Observation: '42' }, {}, 'about 42'],
    ]) {
      const key = await create(page, { Name: `my ${type}`, Type: type, ...creation });
      await press(key, 'Add item');
      await complete(page, 'Add', addition);
      await press(key, 'Look up');
      await complete(page, 'Look up', question);
      await sees(page, answer);
    }
  });

  it("names a plug-in's type", async (test) => {
    copyFileSync(join(home(), 'extras/mortise-delayed-queue.jar'), join(server.plugins, 'queue.jar'));
    await until('the plug-in has a key', () => server.call('DQ.ADD', 'later', 3_600_000, 'job').catch(() => false));
    await sees(
      await openKey(await openConsole(test, server, 'keys'), 'later'),
      'delayed-queue',
      'A plug-in defines this type',
    );
  });

  it('shows hostile and binary names and values as text, and acts on exactly their bytes', async (test) => {
    const binary = Uint8Array.of(0xff, 0x00, 0x0d, 0x0a, 0x22);
    await server.call('HSET', MARKUP, MARKUP, MARKUP, '__proto__', binary);
    for (const name of [binary, String.raw`\xff\x00\r\n"`, 'a\u202egnp.exe', '', '__proto__', 'n'.repeat(100_000)]) {
      await server.call('SET', name, binary);
    }
    const page = await openConsole(test, server, 'keys');
    await sees(page, /^7 keys$/, String.raw`a\xe2\x80\xaegnp.exe`, 'empty name', `${'n'.repeat(200)}…`);
    await sees(row(await openKey(page, MARKUP), '__proto__'), String.raw`\xff\x00\r\n"`);
    await screenshot(page, 'keys-hostile');
    assert.equal(await page.locator('main img, main script').count(), 0);

    const key = await openKey(page, String.raw`\xff\x00\r\n"`);
    await key.getByLabel('Format of Value').selectOption('Hex');
    assert.equal(await key.getByLabel('Value', { exact: true }).inputValue(), 'ff 00 0d 0a 22');
    await key.getByLabel('Value', { exact: true }).fill('00 fe');
    await press(key, 'Save');
    await sees(key, '2 bytes');
    assert.equal(await server.call('GET', binary), String.raw`\x00\xfe`);

    await press(key, 'Rename');
    await complete(page, 'Rename', { 'New name': String.raw`new\x80` });
    await sees(key, String.raw`new\x80`);
    assert.deepEqual(await server.call('KEYS', 'new*'), [String.raw`new\x80`]);
    assert.equal(await server.call('EXISTS', binary, String.raw`\xff\x00\r\n"`), 1);
  });

  it('deletes a key by keyboard alone, and only once that is confirmed', async (test) => {
    await server.run('SELECT 3', 'SET a 1', 'HSET b name Ada email ada@example.com plan team');
    test.after(() => server.run('SELECT 0'));
    const page = await openConsole(test, server, 'keys');
    const tabTo = (locator) =>
      until('Tab reaches the control', async () => {
        await page.keyboard.press('Tab');
        return locator.evaluate((element) => element === document.activeElement);
      });
    await page.getByRole('option', { name: 'Database 3' }).waitFor({ state: 'attached' });
    for (const key of ['Shift+Tab', 'ArrowDown', 'ArrowDown', 'ArrowDown']) {
      await page.keyboard.press(key);
    }
    await sees(page, /^2 keys$/);
    await tabTo(listed(page).first());
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await sees(page, 'ada@example.com');
    await tabTo(page.getByRole('button', { name: 'Delete' }));

    await page.keyboard.press('Enter');
    await screenshot(page, 'keys-confirm');
    await page.keyboard.press('Enter');
    await page.locator('dialog').waitFor({ state: 'detached' });
    assert.equal(await server.call('EXISTS', 'b'), 1);

    for (const key of ['Enter', 'Tab', 'Enter']) {
      await page.keyboard.press(key);
    }
    await sees(page, /^1 key$/);
    assert.deepEqual(await server.call('KEYS', '*'), ['a']);
  });
});
