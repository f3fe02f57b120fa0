// ioredis finds a primary through a sentinel, and follows when that primary is killed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Redis from 'ioredis';

const [first, second, watching] = [1, 2, 3].map(offset => Number(process.env.PORT) + offset);

function start(program, port, ...lines) {
  mkdirSync(`${port}`);
  writeFileSync(`${port}/conf`, [`port ${port}`, ...lines, ''].join('\n'));
  const child = spawn(`${process.env.MORTISE_HOME}/bin/${program}`, ['conf'], { cwd: `${port}`, stdio: 'ignore' });
  process.on('exit', () => child.kill('SIGKILL'));
  return child;
}

process.on('SIGTERM', () => process.exit(1));
const primary = start('mortise-server', first);
start('mortise-server', second, `replicaof 127.0.0.1 ${first}`);
start('mortise-sentinel', watching, `sentinel monitor main 127.0.0.1 ${first} 1`, 'sentinel down-after-milliseconds main 2000');

const options = { sentinels: [{ host: '127.0.0.1', port: watching }], name: 'main', maxRetriesPerRequest: null };
const writer = new Redis({ ...options, failoverDetector: true }).on('error', () => {});
const reader = new Redis({ ...options, role: 'slave' }).on('error', () => {});

await writer.set('key', 'before');
while ((await reader.get('key')) !== 'before') await sleep(100);
assert.equal(reader.stream.remotePort, second);

primary.kill('SIGKILL');
await sleep(100);
assert.equal(await writer.getset('key', 'after'), 'before');
assert.equal(writer.stream.remotePort, second);

console.log('ioredis followed a failover');
process.exit(0);
