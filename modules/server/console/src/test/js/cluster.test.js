import assert from 'node:assert/strict';
import { it } from 'node:test';
import { describeInBrowser, openConsole, region, row, screenshot, sees } from './support/browser.js';
import { Server, freePort, until } from './support/server.js';

describeInBrowser('the Cluster page', () => {
  async function start(test, lines, program) {
    const server = await Server.start(lines, program);
    test.after(() => server.stop());
    return server;
  }

  it("shows the replicas and their lag, a sentinel's primaries, and a broken link", async (test) => {
    const primary = await start(test, ['repl-diskless-sync-delay 0']);
    const [replica, sentinel] = await Promise.all([
      start(test, [`replicaof 127.0.0.1 ${primary.port}`]),
      start(test, [`sentinel monitor shop 127.0.0.1 ${primary.port} 2`], 'mortise-sentinel'),
    ]);
    const ofPrimary = await openConsole(test, primary, 'cluster');
    await sees(row(ofPrimary, `127.0.0.1:${replica.port}`), 'Online', /^\d+ B$/, /s ago/);
    await screenshot(ofPrimary, 'replication');

    const ofSentinel = await openConsole(test, sentinel, 'cluster');
    await sees(row(ofSentinel, 'shop'), `127.0.0.1:${primary.port}`, 'Up');
    assert.equal(await ofSentinel.getByRole('link', { name: 'Keys' }).count(), 0);

    const ofReplica = await openConsole(test, replica, 'cluster');
    await sees(region(ofReplica, 'Primary'), /^Up$/);
    await primary.stop();
    await sees(region(ofReplica, 'Primary'), /^Down$/);
    await sees(ofPrimary, 'Disconnected', 'The server cannot be reached');
  });

  it('shows the shards, slots, in-sync replicas, voters and zones', async (test) => {
    const busPorts = [await freePort(), await freePort(), await freePort()];
    const [a, b, replica] = await Promise.all(
      ['east', 'west', 'north'].map((zone, index) =>
        start(test, ['cluster-enabled yes', `cluster-port ${busPorts[index]}`, `availability-zone ${zone}`]),
      ),
    );
    await b.run('CLUSTER ADDSLOTSRANGE 6000 16383');
    await a.run(
      'CLUSTER ADDSLOTSRANGE 0 5999',
      `CLUSTER MEET 127.0.0.1 ${b.port} ${busPorts[1]}`,
      `CLUSTER MEET 127.0.0.1 ${replica.port} ${busPorts[2]}`,
    );
    const id = await a.call('CLUSTER', 'MYID');
    await until('the replica has a primary', () => replica.call('CLUSTER', 'REPLICATE', id).catch(() => false));
    await until('the cluster takes writes', () => a.call('SET', 'b', 'here').catch(() => false));

    const page = await openConsole(test, a, 'cluster');
    await sees(region(page, 'Shard 1'), '6,000 slots: 0–5999');
    await sees(row(region(page, 'Shard 1'), `:${a.port}`), 'This node', 'Primary', 'east', 'Voter');
    await sees(row(region(page, 'Shard 1'), `:${replica.port}`), 'Replica', /^In sync$/, 'north');
    await sees(region(page, 'Shard 2'), '10,384 slots: 6000–16383', 'west');
    await sees(page, 'Voter, leader');
    await screenshot(page, 'cluster');

    await page.getByRole('link', { name: 'Keys' }).click();
    await page.getByRole('option', { name: 'b string' }).click();
    assert.equal(await page.getByLabel('Value', { exact: true }).inputValue(), 'here');
  });
});
