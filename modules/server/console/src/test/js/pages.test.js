import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { after, before, it } from 'node:test';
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

describeInBrowser('the pages of one server', () => {
  let server;
  before(async () => (server = await Server.start(['enable-debug-command yes', 'enable-module-command local'])));
  after(() => server?.stop());

  async function type(page, line) {
    await page.getByRole('combobox', { name: 'Command' }).fill(line);
    await page.keyboard.press('Enter');
  }

  it('Overview shows the role and persistence, and charts the traffic', async (test) => {
    await server.run('FLUSHALL', 'SET a 1', 'SAVE');
    const page = await openConsole(test, server, 'overview');
    await sees(region(page, 'Server'), 'Primary');
    await sees(region(page, 'Persistence'), /^On, /, 'Saved');
    const shows = async (chart, pattern) => pattern.test(await region(page, chart).innerText());
    await until('the hit rate and the latency are those of the traffic', async () => {
      await server.run('MGET a a a missing');
      return (await shows('Hit rate', /75%/)) && shows('Latency', /\d [µm]s/);
    });
    await sees(region(page, 'Memory'), /\d MB/);
    await sees(region(page, 'Clients'), /^[1-9]$/);
    await sees(region(page, 'Requests'), /^\d/);
    assert.equal(await page.locator('canvas').count(), 6);
    await screenshot(page, 'overview');
  });

  it('the theme follows the system until one is chosen', async (test) => {
    const page = await openConsole(test, server, 'overview');
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    assert.notEqual(await background(), light);
    await press(page, 'Switch theme');
    await page.reload();
    await sees(page, 'Connected');
    assert.equal(await background(), light);
  });

  it('Commands completes, explains, runs and recalls', async (test) => {
    const page = await openConsole(test, server, 'commands');
    const input = page.getByRole('combobox', { name: 'Command' });
    const output = page.getByRole('log');
    await sees(page, 'ACL CAT');
    await page.keyboard.type('getran');
    await page.keyboard.press('Tab');
    assert.equal(await input.inputValue(), 'GETRANGE ');
    await sees(page, 'GETRANGE key start end');
    await input.fill('set a b keep');
    await page.keyboard.press('Tab');
    assert.equal(await input.inputValue(), 'set a b KEEPTTL ');

    await type(page, 'select 2');
    await type(page, String.raw`rpush list "<b>bold</b>" "\xff"`);
    await type(page, 'lrange list 0 -1');
    await type(page, 'nonsense');
    await type(page, 'auth a-secret');
    await sees(output, String.raw`2) "\xff"`, '1) "<b>bold</b>"', 'unknown command', 'auth (arguments hidden)');
    await sees(page, 'db2');
    await page.keyboard.press('ArrowUp');
    assert.equal(await input.inputValue(), 'nonsense');
    assert.ok(!(await output.innerText()).includes('a-secret'));
    await input.fill('zran');
    await page.keyboard.press('ArrowDown');
    await screenshot(page, 'commands');

    await type(page, 'flushdb');
    await complete(page, 'Cancel');
    await type(page, 'llen list');
    await sees(output, /llen list/);
    assert.match(await server.call('INFO', 'keyspace'), /db2:keys=1/);
    await type(page, 'flushdb');
    await complete(page, 'Run');
    await until('the database is empty', async () => !(await server.call('INFO', 'keyspace')).includes('db2'));
  });

  it('Commands matches each reply with its line, although later lines were sent before it came', async (test) => {
    const page = await openConsole(test, server, 'commands');
    for (const line of ['client reply skip', 'ping', 'blpop typed-ahead 0', 'select 5', 'echo last']) {
      await type(page, line);
    }
    await sees(page.getByRole('log'), 'echo last');
    await server.run('RPUSH typed-ahead go');
    await sees(page, '"last"', 'db5');
  });

  it('Commands shows messages, and Ctrl+C ends a subscription', async (test) => {
    const page = await openConsole(test, server, 'commands');
    await type(page, 'subscribe news');
    await until('the prompt has subscribed', () => server.call('PUBLISH', 'news', 'extra'));
    await sees(page, '3) "extra"');
    await page.keyboard.press('Control+c');
    await sees(page, 'The connection has closed');
    await type(page, 'echo again');
    await sees(page, '"again"');
  });

  it("Bundles lists, refuses, uploads and removes, and the prompt knows a plug-in's commands", async (test) => {
    writeFileSync(join(server.plugins, '<b>broken.jar'), 'no zip');
    await until('the jar is refused', async () => (await server.call('MODULE', 'REFUSALS')).length);
    const page = await openConsole(test, server, 'bundles');
    await sees(row(region(page, 'Refused jars'), '<b>broken.jar'), 'the jar is damaged');
    await row(page, 'mortise-geo')
      .getByText(/\d+ commands/)
      .click();
    await sees(row(page, 'mortise-geo'), 'active', /^0\.\d/, 'GEOADD');

    await press(page, 'Upload a jar');
    await page.getByLabel('Jar file').setInputFiles({ name: 'empty.jar', mimeType: '', buffer: Buffer.alloc(300_000) });
    await submit(page, 'Upload');
    await sees(page.getByRole('dialog'), 'the jar is damaged');
    await page.getByLabel('Jar file').setInputFiles(join(home(), 'extras/mortise-throttle.jar'));
    await complete(page, 'Upload');
    await sees(row(region(page, 'Plug-ins'), 'throttle'), 'active', '1 command');
    await page.mouse.wheel(0, -10_000);
    await screenshot(page, 'bundles');

    await page.getByRole('link', { name: 'Commands' }).click();
    await page.getByRole('combobox', { name: 'Command' }).fill('cl.t');
    await page.getByRole('option', { name: 'CL.THROTTLE' }).waitFor();

    await page.getByRole('link', { name: 'Bundles' }).click();
    await press(row(page, 'throttle'), 'Remove');
    await complete(page, 'Remove');
    await sees(page, 'No plug-in is loaded');
    await assert.rejects(server.call('CL.THROTTLE'), /unknown command/);
  });

  it('Engines moves a database, and shows the progress', async (test) => {
    await server.run('FLUSHALL', 'SET a 1', 'SELECT 1', 'DEBUG POPULATE 150000', 'SELECT 0');
    const page = await openConsole(test, server, 'engines');
    const progress = page.getByText('of 150,000 keys copied');
    // A move can end between two readings of the page. Then the data goes back, and the move is made again.
    await until('the page has shown a move in progress', async () => {
      await server.call('CONFIG', 'SET', 'storage-engine-db', '');
      await sees(row(page, '150,000'), 'heap', /\d MB/);
      await press(page, 'Move data');
      await complete(page, 'Start the move', { Data: 'Database 1', Engine: 'mapdb' });
      await progress.or(row(page, '150,000').getByText('mapdb')).first().waitFor();
      return progress.isVisible();
    });
    await screenshot(page, 'engines');
    await sees(row(page, '150,000'), 'mapdb');
    assert.match(await server.call('INFO', 'storage'), /storage_db0:engine=heap.*storage_db1:engine=mapdb/);
  });

  it('Activity shows the slow log and the clients, and disconnects one', async (test) => {
    const other = connect(server.port, '127.0.0.1').on('error', () => {});
    other.write('CLIENT SETNAME <i>worker</i>\r\n');
    await once(other, 'data');
    await server.run('CONFIG SET slowlog-log-slower-than 0');
    await server.call('SET', '<img src=x>', Uint8Array.of(0xff));
    await server.run('CONFIG SET slowlog-log-slower-than 10000000');
    const page = await openConsole(test, server, 'activity');
    await sees(region(page, 'Slow log'), String.raw`SET "<img src=x>" "\xff"`);
    await sees(region(page, 'Clients'), 'mortise-console');
    await screenshot(page, 'activity');

    await page.getByLabel('Filter the clients').fill('worker');
    await press(row(page, '<i>worker</i>'), 'Disconnect');
    await complete(page, 'Disconnect');
    await sees(page, 'No client matches');
    await until('the client is gone', () => other.closed);

    await press(page, 'Clear');
    await complete(page, 'Clear');
    await sees(page, 'No command has been slow');
  });
});
