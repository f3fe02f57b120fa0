import { ReplyError } from '../../resp/parser.js';
import { escape } from '../../text/bytes.js';
import { KeyScan, paced } from './scan.js';

// A search has `rows` of { key, type, bytes }, a `scan`, and `isDone`. Its `step` does a little work, and its `isFull` says
// that there are enough rows for now. A row's type is null if the user may not read the key.

const PAGE = 100;
const LARGEST = 50;
const MEASURED_AT_ONCE = 200;

async function withTypes(client, rows) {
  const types = await client.pipeline(rows.map(({ key }) => ['TYPE', key.fullLength ? '' : key]));
  return rows.map((row, index) => ({
    ...row,
    type: types[index] instanceof ReplyError || row.key.fullLength ? null : types[index],
  }));
}

function byName(one, other) {
  return escape(one.key).localeCompare(escape(other.key), 'en', { numeric: true });
}

/** The keys, a page at a time. A page is sorted when it is complete, so that rows do not move while it is being filled. */
export class PatternSearch {
  rows = [];

  #client;
  #found = [];
  #seen = new Set();
  #wanted = PAGE;

  constructor(client, pattern, type) {
    this.#client = client;
    this.scan = new KeyScan(client, pattern, type);
  }

  get isDone() {
    return this.scan.isDone && this.#found.length === 0;
  }

  get isFull() {
    return this.rows.length >= this.#wanted;
  }

  extend() {
    this.#wanted = this.rows.length + PAGE;
  }

  async step() {
    if (this.#found.length === 0) {
      this.#found = await this.scan.next();
    }
    const keys = this.#found.splice(0, this.#wanted - this.rows.length).filter((key) => this.#isNew(key));
    const added = await withTypes(
      this.#client,
      keys.map((key) => ({ key })),
    );
    this.rows = [...this.rows, ...added];
    if (this.isDone || this.isFull) {
      this.rows.push(...this.rows.splice(this.#wanted - PAGE).sort(byName));
    }
  }

  /** SCAN may return a key twice. */
  #isNew(key) {
    const before = this.#seen.size;
    return this.#seen.add(escape(key)).size > before;
  }
}

/** One key by its exact name. It needs no SCAN, so it is instant, and works for a user who may not list keys. */
export class ExactSearch {
  rows = [];
  isDone = false;
  isFull = false;

  #find;

  constructor(client, key, type) {
    this.#find = async () =>
      [{ key, type: await client.call('TYPE', key) }].filter(
        (row) => row.type !== 'none' && (!type || row.type === type),
      );
  }

  async step() {
    this.rows = await this.#find();
    this.isDone = true;
  }
}

/** The keys that take the most memory, among those measured so far. */
export class LargestSearch {
  rows = [];
  isFull = false;

  #client;
  #found = [];

  constructor(client, pattern, type) {
    this.#client = client;
    this.scan = new KeyScan(client, pattern, type);
  }

  get isDone() {
    return this.scan.isDone && this.#found.length === 0;
  }

  extend() {}

  async step() {
    if (this.#found.length === 0) {
      this.#found = (await this.scan.next()).filter((key) => !key.fullLength);
    }
    const keys = this.#found.splice(0, MEASURED_AT_ONCE);
    const sizes = await paced(() => this.#client.pipeline(keys.map((key) => ['MEMORY', 'USAGE', key])));
    const refusal = sizes.find((reply) => reply instanceof ReplyError && !reply.message.includes('access'));
    if (refusal) {
      throw refusal; // A key that the user may not access is only left out.
    }
    const least = this.rows[LARGEST - 1]?.bytes ?? 0;
    const larger = keys.map((key, index) => ({ key, bytes: sizes[index] })).filter(({ bytes }) => bytes > least);
    if (larger.length > 0) {
      const distinct = new Map(
        [...this.rows, ...(await withTypes(this.#client, larger))].map((row) => [escape(row.key), row]),
      );
      this.rows = [...distinct.values()].sort((one, other) => other.bytes - one.bytes).slice(0, LARGEST);
    }
  }
}
