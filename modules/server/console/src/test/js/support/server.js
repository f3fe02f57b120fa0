import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { encode } from '../../../main/resources/io/mortise/console/web/resp/connection.js';
import { ReplyParser } from '../../../main/resources/io/mortise/console/web/resp/parser.js';
import { escape } from '../../../main/resources/io/mortise/console/web/text/bytes.js';

/** The limit for each wait. Set the variable of this name to see a failure sooner. */
export const PATIENCE_MILLIS = Number(process.env.PATIENCE_MILLIS ?? 180_000);

/** The unzipped distribution, which Maven has built. */
export function home() {
  const unpacked = fileURLToPath(new URL('../../../../../../../distribution/target/unpacked', import.meta.url));
  return process.env.MORTISE_HOME ?? join(unpacked, readdirSync(unpacked)[0]);
}

/** Waits until the function returns something true, and returns that. */
export async function until(what, condition) {
  for (const end = Date.now() + PATIENCE_MILLIS; Date.now() < end; await sleep(50)) {
    const result = await condition();
    if (result) {
      return result;
    }
  }
  throw new Error(`Gave up waiting until ${what}`);
}

let nextPort = 21_000 + Math.floor(Math.random() * 3000);

/** The port is below those that the system hands out, so that no other socket gets it before the server has started. */
export async function freePort() {
  for (;;) {
    const port = nextPort++;
    const probe = createServer().listen(port, '127.0.0.1');
    try {
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      if (error.code !== 'EADDRINUSE') {
        throw error;
      }
    }
  }
}

/** A server from the zip, on loopback and in a temporary folder, with its console on. */
export class Server {
  folder = mkdtempSync(join(tmpdir(), 'mortise-console-'));
  plugins = join(this.folder, 'plugins');

  #process;
  #socket;
  #waiting = [];

  /** The lines are those of its config file. */
  static async start(lines = [], program = 'mortise-server') {
    const server = new Server();
    server.port = await freePort();
    mkdirSync(server.plugins);
    const config = join(server.folder, 'mortise.conf');
    writeFileSync(config, [`port ${server.port}`, 'bind 127.0.0.1', 'console-port any', ...lines, ''].join('\n'));
    try {
      await server.#launch(join(home(), 'bin', program), config);
    } catch (error) {
      await server.stop();
      throw error;
    }
    return server;
  }

  async #launch(program, config) {
    const env = { ...process.env, MORTISE_PLUGINS: this.plugins, JAVA_OPTS: '-XX:TieredStopAtLevel=1' };
    const child = spawn(program, [config], { cwd: this.folder, env });
    let log = '';
    this.#process = child;
    process.once('exit', () => child.kill('SIGKILL'));
    [child.stdout, child.stderr].forEach((stream) => stream.on('data', (text) => (log += text)));
    await until('the server is ready', () => {
      if (child.exitCode !== null) {
        throw new Error(`The server did not start:\n${log}`);
      }
      return /ready to accept/i.test(log);
    });
    [, this.url] = /The console is at (\S+)/.exec(log);
    const parser = new ReplyParser((reply) => this.#waiting.shift()(reply));
    this.#socket = connect(this.port, '127.0.0.1').on('data', (bytes) => parser.feed(bytes));
    this.#socket.on('error', () => {}); // Ending the server resets the connection.
    this.#socket.on('close', () =>
      this.#waiting.splice(0).forEach((resolve) => resolve(new Error(`The server has closed the connection:\n${log}`))),
    );
  }

  /** Runs a command on a connection of the test's own. Each string in the reply is escaped text. */
  async call(...request) {
    if (this.#socket.destroyed) {
      throw new Error('The server has closed the connection');
    }
    this.#socket.write(encode(request));
    const reply = await new Promise((resolve) => this.#waiting.push(resolve));
    if (reply instanceof Error) {
      throw reply;
    }
    return readable(reply);
  }

  /** Runs commands whose arguments have no spaces. */
  async run(...lines) {
    for (const line of lines) {
      await this.call(...line.split(' '));
    }
  }

  async stop() {
    this.#socket?.destroy();
    if (this.#process?.kill('SIGKILL')) {
      await once(this.#process, 'exit');
    }
    rmSync(this.folder, { recursive: true, force: true });
  }
}

function readable(reply) {
  if (Array.isArray(reply)) {
    return reply.map(readable);
  }
  return reply instanceof Uint8Array ? escape(reply) : reply;
}
