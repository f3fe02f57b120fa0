import { textOf } from '../text/bytes.js';
import { Connection, ConnectionError } from './connection.js';
import { ReplyError } from './parser.js';
import { fieldsOf } from './replies.js';

export const CLIENT_NAME = 'mortise-console';

/** A login, and the connections that use it. The password is kept in this object, and nowhere else. */
export class Session {
  /** Is told why the server no longer accepts the login. */
  onRefused = () => {};

  /** `standalone`, `cluster` or `sentinel`. */
  mode;

  #password;
  #connections = new Set();
  #isClosed = false;

  /** Without a password, the session is that of the default user, if the server lets it in. */
  constructor(user = 'default', password = null) {
    this.user = user;
    this.#password = password;
  }

  /** Opens a connection that is logged in. The caller closes it. */
  async connect() {
    const connection = await Connection.open();
    this.#connections.forEach((other) => other.isOpen || this.#connections.delete(other));
    this.#connections.add(connection);
    try {
      if (this.#isClosed) {
        throw new ConnectionError('You have signed out.');
      }
      const login = this.#password === null ? [] : ['AUTH', this.user, this.#password];
      const facts = fieldsOf(await connection.call('HELLO', 2, ...login, 'SETNAME', CLIENT_NAME));
      this.mode = textOf(facts.mode);
      return connection;
    } catch (error) {
      connection.close();
      if (['NOAUTH', 'WRONGPASS', 'DENIED'].includes(error.code)) {
        this.onRefused(error);
      }
      throw error;
    }
  }

  /** Returns a client that lasts until the signal is aborted. `prepare` is run on each new connection. */
  client(signal, prepare = () => {}) {
    return new Client(this, signal, prepare);
  }

  close() {
    this.#isClosed = true;
    this.#password = null;
    this.#connections.forEach((connection) => connection.close());
  }
}

/** Sends commands on one connection, and opens another when that has closed. It never sends a request twice. */
class Client {
  #session;
  #signal;
  #prepare;
  #connection = null;
  #opening = null;

  constructor(session, signal, prepare) {
    this.#session = session;
    this.#signal = signal;
    this.#prepare = prepare;
    signal.addEventListener('abort', () => this.#connection?.close());
  }

  async call(...request) {
    return (await this.#current()).call(...request);
  }

  async pipeline(requests) {
    return (await this.#current()).pipeline(requests);
  }

  /** Like `call`, but returns null for an error reply. Use it for details that a user may not be allowed to see. */
  async callOrNull(...request) {
    const [reply] = await this.pipeline([request]);
    return reply instanceof ReplyError ? null : reply;
  }

  /** Runs the requests as one transaction, if `isUnchanged` holds and the key does not change meanwhile. */
  async transact(key, isUnchanged, requests) {
    const connection = await this.#open();
    try {
      await connection.call('WATCH', key);
      if (await isUnchanged(connection)) {
        await connection.call('MULTI');
        for (const request of requests) {
          await connection.call(...request);
        }
        const replies = await connection.call('EXEC');
        const failure = replies?.find((reply) => reply instanceof ReplyError);
        if (failure) {
          throw failure;
        }
        if (replies) {
          return;
        }
      }
      throw new Error('The key has changed meanwhile. Reload it, and try again.');
    } finally {
      connection.close();
    }
  }

  async #current() {
    if (!this.#connection?.isOpen) {
      this.#opening ??= this.#open().finally(() => (this.#opening = null));
      this.#connection = await this.#opening;
    }
    return this.#connection;
  }

  async #open() {
    this.#signal.throwIfAborted();
    const connection = await this.#session.connect();
    try {
      await this.#prepare(connection);
      this.#signal.throwIfAborted();
      return connection;
    } catch (error) {
      connection.close();
      throw error;
    }
  }
}
