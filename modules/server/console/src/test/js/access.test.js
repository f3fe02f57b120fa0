import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { after, before, it } from 'node:test';
import {
  OTHER_HOST,
  describeInBrowser,
  newTab,
  openConsole,
  press,
  region,
  screenshot,
  sees,
  submit,
} from './support/browser.js';
import { Server, freePort } from './support/server.js';

/** Has the page open a session and write a key. Returns `used` or `refused`. */
function tryToUse(page, url) {
  return page.evaluate(
    (address) =>
      new Promise((resolve) => {
        const socket = new WebSocket(address);
        socket.onopen = () => socket.send(new TextEncoder().encode('SET intruder 1\r\n'));
        socket.onmessage = () => resolve('used');
        socket.onclose = () => resolve('refused');
      }),
    `${url.replace('http', 'ws')}resp`,
  );
}

describeInBrowser('access to the console', () => {
  let server;
  before(async () => (server = await Server.start()));
  after(() => server?.stop());

  async function requirePassword(test) {
    await server.run('CONFIG SET requirepass operator');
    test.after(() => server.call('CONFIG', 'SET', 'requirepass', ''));
  }

  async function signIn(page, user, password) {
    await page.getByLabel('User').fill(user);
    await page.getByLabel('Password').fill(password);
    await page.keyboard.press('Enter');
  }

  it('another site can neither use nor frame it, although no password is set', async (test) => {
    const site = createServer((_, response) =>
      response.setHeader('Content-Type', 'text/html').end(`<iframe src="${server.url}"></iframe>`),
    );
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const page = await newTab(test);
    test.after(() => site.close());
    for (const host of [OTHER_HOST, '127.0.0.1']) {
      await page.goto(`http://${host}:${site.address().port}/`);
      assert.equal(await tryToUse(page, server.url), 'refused');
      assert.equal(await page.frames()[1].locator('#app').count(), 0);
    }
    assert.equal(await server.call('EXISTS', 'intruder'), 0);

    await page.goto(server.url);
    assert.equal(await tryToUse(page, server.url), 'used');
  });

  it('a name that was rebound to the server gets nothing, until it is configured', async (test) => {
    const rebound = server.url.replace('127.0.0.1', OTHER_HOST);
    const page = await newTab(test);
    assert.equal((await page.goto(rebound)).status(), 403);
    await sees(page, 'console-host-names');
    assert.equal(await tryToUse(page, rebound), 'refused');

    await server.run(`CONFIG SET console-host-names ${OTHER_HOST}`);
    test.after(() => server.call('CONFIG', 'SET', 'console-host-names', ''));
    await page.goto(rebound);
    await sees(page, 'Connected');
  });

  it("the browser refuses markup even from the console's own scripts", async (test) => {
    const page = await newTab(test);
    await page.goto(server.url);
    await assert.rejects(
      page.evaluate(() => document.write('<b>markup</b>')),
      /TrustedHTML/,
    );
  });

  it('it asks for the password, stores it nowhere, and forgets it at sign-out', async (test) => {
    await requirePassword(test);
    const page = await openConsole(test, server, 'bundles');
    await signIn(page, '', 'wrong');
    await sees(page, 'The user or the password is wrong');
    await screenshot(page, 'login');
    await signIn(page, '', 'operator');
    await sees(page, 'The setting enable-module-command turns it on');
    assert.equal(await page.getByRole('button', { name: 'Upload a jar' }).count(), 0);
    assert.deepEqual(await page.evaluate(() => [localStorage.length, sessionStorage.length, document.cookie]), [
      0,
      0,
      '',
    ]);
    await press(page, 'Sign out default');
    await sees(page, 'Sign in to Mortise');
  });

  it('a restricted user gets what the rules allow on each page, and is signed out when deleted', async (test) => {
    await requirePassword(test);
    await server.run(
      'FLUSHALL',
      'SET shop:cart apples',
      'SET payroll top-secret',
      'ACL SETUSER clerk on >pw ~shop:* +@read +@connection -@dangerous',
    );
    const page = await openConsole(test, server, 'overview');
    await signIn(page, 'clerk', 'pw');
    for (const name of ['Overview', 'Bundles', 'Engines', 'Cluster', 'Activity']) {
      await page.getByRole('link', { name }).click();
      await page.getByRole('heading', { name, level: 1 }).waitFor();
      await sees(page, 'Your user is not allowed to do this');
    }

    await page.getByRole('link', { name: 'Keys' }).click();
    const key = region(page, 'Key');
    await page.getByRole('option', { name: 'payroll no access' }).click();
    await sees(key, 'No permissions to access a key');
    await screenshot(page, 'restricted');
    await page.getByRole('option', { name: 'shop:cart' }).click();
    assert.equal(await key.getByLabel('Value', { exact: true }).inputValue(), 'apples');
    await press(key, 'Delete');
    await submit(page, 'Delete');
    await sees(page.getByRole('dialog'), "no permissions to run the 'del' command");
    await page.keyboard.press('Escape');
    assert.equal(await server.call('EXISTS', 'shop:cart'), 1);

    await press(page, 'Largest keys');
    await sees(page, /^1 key$/);

    await server.run('ACL SETUSER clerk -scan');
    await press(page, 'Search');
    await sees(page, 'by its exact name');
    await page.getByLabel('Pattern').fill('shop:cart');
    await press(page, 'Search');
    await sees(page, /^1 key$/);

    await page.getByRole('link', { name: 'Commands' }).click();
    await page.getByRole('combobox', { name: 'Command' }).fill('get payroll');
    await page.keyboard.press('Enter');
    await sees(page.getByRole('log'), 'NOPERM');
    assert.match(await server.call('CLIENT', 'LIST'), /name=mortise-console .*user=clerk/);

    await server.run('ACL DELUSER clerk');
    await sees(page, 'The connection has closed');
    await page.getByRole('link', { name: 'Keys' }).click();
    await sees(page, 'Sign in to Mortise');
  });

  it("the manual's read-only user sees the server and its own keys, and can change nothing", async (test) => {
    const manual = readFileSync(new URL('../../../../../../docs/console.md', import.meta.url), 'utf8');
    const [, rules] = /^user (viewer .*)$/m.exec(manual);
    await requirePassword(test);
    await server.run('FLUSHALL', 'SET shop:cart apples', `ACL SETUSER ${rules}`);
    const page = await openConsole(test, server, 'overview');
    const open = (name) => page.getByRole('link', { name }).click();
    await signIn(page, 'viewer', 'a-long-password');
    await sees(page, 'Uptime');

    await open('Keys');
    await page.getByRole('option', { name: 'shop:cart' }).click();
    await page.getByLabel('Value', { exact: true }).fill('pears');
    await press(page, 'Save');
    await sees(page, "no permissions to run the 'set' command");
    assert.equal(await server.call('GET', 'shop:cart'), 'apples');

    await open('Commands');
    await sees(page, 'ACL CAT');

    await open('Bundles');
    await sees(page, 'mortise-geo');
    assert.equal(await page.getByRole('button', { name: 'Upload a jar' }).count(), 0);

    await open('Engines');
    await press(page, 'Move data');
    await submit(page, 'Start the move', { Engine: 'mapdb' });
    await sees(page.getByRole('dialog'), 'Your user is not allowed to do this');
    await press(page, 'Cancel');

    await open('Cluster');
    await sees(page, 'Replicas');

    await open('Activity');
    await sees(region(page, 'Clients'), 'viewer');
    await press(region(page, 'Clients').getByRole('row').nth(1), 'Disconnect');
    await submit(page, 'Disconnect');
    await sees(page.getByRole('dialog'), 'Your user is not allowed to do this');
  });

  it('it works over TLS once the server has a TLS port', async (test) => {
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout tls.key -out tls.crt';
    execFileSync('openssl', request.split(' '), { cwd: server.folder, stdio: 'pipe' });
    await server.run(
      `CONFIG SET tls-cert-file tls.crt tls-key-file tls.key tls-auth-clients no tls-port ${await freePort()}`,
    );
    test.after(() => server.run('CONFIG SET tls-port 0'));
    await sees(
      await openConsole(test, { url: server.url.replace('http', 'https') }, 'overview'),
      'Connected',
      'Uptime',
    );
  });
});
