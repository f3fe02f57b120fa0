import { pairsOf } from '../../resp/replies.js';
import { concat, bytesOf, equal, textOf } from '../../text/bytes.js';
import { joinWords } from '../../text/words.js';
import { collectionEditor } from './collection-editor.js';
import { bytesInput, lineInput } from './inputs.js';

const PAGE = 100;
const LAST_ARRAY_INDEX = 2n ** 64n - 2n;
const SHOWN_COMPONENTS = 6;

/** Takes up to one row more than a page, which shows whether another page follows and where it begins. */
function pageOf(rows, positionOf) {
  return { rows: rows.slice(0, PAGE), next: rows.length > PAGE ? positionOf(rows[PAGE]) : null };
}

function scanning(command, toRows) {
  return async (client, key, cursor = '0') => {
    const [next, elements] = await client.call(command, key, cursor, 'COUNT', PAGE);
    return { rows: toRows(elements), next: textOf(next) === '0' ? null : next };
  };
}

function removing(command) {
  return (client, key, [name]) => client.call(command, key, name);
}

/** An index means another element once the list has changed, so the requests run only if the element is still there. */
function atListIndex(client, key, [index, element], requests) {
  return client.transact(
    key,
    async (connection) => {
      const present = await connection.call('LINDEX', key, index);
      return present !== null && equal(present, element);
    },
    requests,
  );
}

export const HASH = {
  name: 'hash',
  label: 'hash',
  noun: 'field',
  editor: collectionEditor,
  length: { command: 'HLEN', unit: ['field'] },
  columns: ['Field', 'Value'],
  page: scanning('HSCAN', pairsOf),
  add: {
    inputs: [bytesInput('Field', 1), bytesInput('Value')],
    request: (key, name, value) => ['HSETNX', key, name, value],
  },
  edit: {
    inputs: [bytesInput('Value', 8)],
    apply: (client, key, [name], value) => client.call('HSETEX', key, 'KEEPTTL', 'FIELDS', 1, name, value),
  },
  remove: removing('HDEL'),
};

export const LIST = {
  name: 'list',
  label: 'list',
  noun: 'element',
  editor: collectionEditor,
  length: { command: 'LLEN', unit: ['element'] },
  columns: ['Index', 'Element'],
  async page(client, key, start = 0) {
    const elements = await client.call('LRANGE', key, start, start + PAGE);
    return pageOf(
      elements.map((element, offset) => [start + offset, element]),
      ([index]) => index,
    );
  },
  add: { inputs: [bytesInput('Element')], request: (key, element) => ['RPUSH', key, element] },
  edit: {
    inputs: [bytesInput('Element', 8)],
    apply: (client, key, row, element) => atListIndex(client, key, row, [['LSET', key, row[0], element]]),
  },
  // No command deletes by index. So the element is first replaced by a value that no other has.
  remove(client, key, row) {
    const unique = crypto.getRandomValues(new Uint8Array(16));
    return atListIndex(client, key, row, [
      ['LSET', key, row[0], unique],
      ['LREM', key, 1, unique],
    ]);
  },
};

export const SET = {
  name: 'set',
  label: 'set',
  noun: 'member',
  editor: collectionEditor,
  length: { command: 'SCARD', unit: ['member'] },
  columns: ['Member'],
  page: scanning('SSCAN', (members) => members.map((member) => [member])),
  add: { inputs: [bytesInput('Member')], request: (key, member) => ['SADD', key, member] },
  remove: removing('SREM'),
};

export const SORTED_SET = {
  name: 'zset',
  label: 'sorted set',
  noun: 'member',
  editor: collectionEditor,
  length: { command: 'ZCARD', unit: ['member'] },
  columns: ['Member', 'Score'],
  async page(client, key, start = 0) {
    return pageOf(pairsOf(await client.call('ZRANGE', key, start, start + PAGE, 'WITHSCORES')), () => start + PAGE);
  },
  add: {
    inputs: [bytesInput('Member'), lineInput('Score', '0')],
    request: (key, member, score) => ['ZADD', key, 'NX', score, member],
  },
  edit: {
    inputs: [lineInput('Score')],
    apply: (client, key, [member], score) => client.call('ZADD', key, score, member),
  },
  remove: removing('ZREM'),
};

export const STREAM = {
  name: 'stream',
  label: 'stream',
  noun: 'entry',
  editor: collectionEditor,
  length: { command: 'XLEN', unit: ['entry', 'entries'] },
  columns: ['ID, newest first', 'Fields and values'],
  async page(client, key, end = '+') {
    const entries = await client.call('XREVRANGE', key, end, '-', 'COUNT', PAGE + 1);
    return pageOf(
      entries.map(([id, fields]) => [id, joinWords(fields)]),
      ([id]) => id,
    );
  },
  add: {
    inputs: [lineInput('ID', '*', 'With *, the server chooses the ID.'), bytesInput('Field', 1), bytesInput('Value')],
    request: (key, id, name, value) => ['XADD', key, id, name, value],
  },
  remove: removing('XDEL'),
};

export const ARRAY = {
  name: 'array',
  label: 'array',
  noun: 'element',
  editor: collectionEditor,
  length: { command: 'ARCOUNT', unit: ['element'] },
  columns: ['Index', 'Element'],
  async page(client, key, start = 0) {
    return pageOf(await client.call('ARSCAN', key, start, LAST_ARRAY_INDEX, 'LIMIT', PAGE + 1), ([index]) => index);
  },
  add: {
    inputs: [lineInput('Index', '0', 'An element that is at this index already is replaced.'), bytesInput('Element')],
    request: (key, index, element) => ['ARSET', key, index, element],
    replaces: true,
  },
  edit: {
    inputs: [bytesInput('Element', 8)],
    apply: (client, key, [index], element) => client.call('ARSET', key, index, element),
  },
  remove: removing('ARDEL'),
};

export const VECTOR_SET = {
  name: 'vectorset',
  label: 'vector set',
  noun: 'element',
  editor: collectionEditor,
  length: { command: 'VCARD', unit: ['element'] },
  columns: ['Element', 'Attributes', 'Vector'],
  async page(client, key, start = '-') {
    const names = await client.call('VRANGE', key, start, '+', PAGE + 1);
    const rows = await Promise.all(
      names.map(async (name) => {
        const [attributes, vector] = await Promise.all([
          client.call('VGETATTR', key, name),
          client.call('VEMB', key, name),
        ]);
        const components = (vector ?? []).map((component) => Number(Number(textOf(component)).toPrecision(3)));
        return [
          name,
          attributes,
          components.slice(0, SHOWN_COMPONENTS).join(' ') + (components.length > SHOWN_COMPONENTS ? ' …' : ''),
        ];
      }),
    );
    return pageOf(rows, ([name]) => concat([bytesOf('['), name]));
  },
  add: {
    inputs: [
      bytesInput('Element', 1),
      lineInput('Vector', '', 'Numbers, separated by spaces or commas. An element with this name is replaced.'),
    ],
    request(key, name, vector) {
      const components = vector.split(/[\s,]+/);
      return ['VADD', key, 'VALUES', components.length, ...components, name];
    },
    replaces: true,
  },
  edit: {
    inputs: [bytesInput('Attributes', 6)],
    apply: (client, key, [name], json) => client.call('VSETATTR', key, name, json),
  },
  remove: removing('VREM'),
};
