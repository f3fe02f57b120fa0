import { unescape } from '../../text/bytes.js';
import { fill, h } from '../../ui/dom.js';
import { reporting } from '../../ui/feedback.js';
import { button, select, textInput } from '../../ui/widgets.js';
import { databaseCount } from '../databases.js';
import { createKey } from './actions.js';
import { KeyDetail } from './detail.js';
import { KeyList } from './list.js';
import { ExactSearch, LargestSearch, PatternSearch } from './searches.js';
import { TYPES } from './types.js';

export function keysPage({ session, client: shared, signal }) {
  const database = select([[0, 'Database 0']], { 'aria-label': 'Database', onchange: reporting(openDatabase) });
  const pattern = textInput('', {
    type: 'search',
    placeholder: 'An exact name, or a pattern such as user:*',
    'aria-label': 'Pattern',
    'data-initial-focus': true,
  });
  const type = select([['', 'All types'], ...TYPES.map(({ name, label }) => [name, label])], {
    'aria-label': 'Type',
    onchange: reporting(search),
  });
  const list = new KeyList(open);
  const detail = new KeyDetail((oldKey, newRow) => {
    list.replace(oldKey, newRow);
    list.select(newRow?.key ?? null);
  });
  let use = new AbortController();
  let client;
  let searches = 0;

  function openDatabase() {
    const number = database.value;
    use.abort();
    use = new AbortController();
    client = session.client(AbortSignal.any([signal, use.signal]), (connection) =>
      prepare(connection, number, session),
    );
    open(null);
    return search();
  }

  function open(key) {
    list.select(key);
    detail.show(client, key);
  }

  async function start(found) {
    const mine = ++searches;
    const total = await client.callOrNull('DBSIZE').catch(() => null);
    if (mine === searches) {
      await list.start(found, total);
    }
  }

  function search() {
    const text = pattern.value;
    return start(
      text === '' || hasWildcard(text)
        ? new PatternSearch(client, patternBytes(text), type.value)
        : new ExactSearch(client, unescape(text), type.value),
    );
  }

  async function create() {
    const row = await createKey(client);
    if (row) {
      list.replace(null, row);
      open(row.key);
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    return search();
  }

  reporting(async () => {
    const numbers = Array.from({ length: await databaseCount(shared, session) }, (_, number) => number);
    fill(
      database,
      numbers.map((number) => h('option', { value: number }, `Database ${number}`)),
    );
  })();
  openDatabase();
  return [
    h(
      'form.toolbar',
      { role: 'search', onsubmit: reporting(onsubmit) },
      database,
      pattern,
      type,
      h('button', { type: 'submit' }, 'Search'),
      button('Largest keys', () => start(new LargestSearch(client, patternBytes(pattern.value), type.value))),
      button('New key', create, 'primary'),
    ),
    session.mode === 'cluster' && h('p.muted', "These are the keys of this node's shard."),
    h('div.keys', list.element, detail.element),
  ];
}

/** Looking at a key should not protect it from eviction. The user may lack these commands, so errors are ignored. */
async function prepare(connection, database, session) {
  if (database !== '0') {
    await connection.call('SELECT', database);
  }
  await connection.pipeline([['CLIENT', 'NO-TOUCH', 'ON'], ...(session.mode === 'cluster' ? [['READONLY']] : [])]);
}

function hasWildcard(text) {
  return /[*?[]/.test(text);
}

/** A pattern has its own escapes, in which \\ is a backslash. So that one reaches the server as it was typed. */
function patternBytes(text) {
  return unescape(text.replaceAll('\\\\', '\\x5c\\x5c'));
}
