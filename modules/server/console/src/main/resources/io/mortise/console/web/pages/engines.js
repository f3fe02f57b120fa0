import { parseInfo, parseRow, rowsOf } from '../resp/replies.js';
import { textOf } from '../text/bytes.js';
import { count, size } from '../text/format.js';
import { formDialog } from '../ui/dialog.js';
import { fill, h } from '../ui/dom.js';
import { errorNotice, toast } from '../ui/feedback.js';
import { poll } from '../ui/poll.js';
import { badge, button, card, facts, field, select, table } from '../ui/widgets.js';
import { databaseCount } from './databases.js';

const ALL = 'all';

export function enginesPage({ client, session, signal }) {
  const status = h('div');
  const engines = h('div.grid.narrow');
  const databases = h('div');
  const moveButton = button('Move data', move, 'primary', { disabled: true });
  let info;

  async function refresh() {
    info = parseInfo(await client.call('INFO', 'storage', 'keyspace'));
    if (!info.storage_engine) {
      throw new Error('The bundle mortise-storage is not installed, so all data is on the heap engine.');
    }
    moveButton.disabled = false;
    fill(status, moveStatus(info));
    fill(
      engines,
      installedEngines(info).map((name) => engineCard(name, info)),
    );
    fill(databases, databaseTable(info));
  }

  async function move() {
    const numbers = Array.from({ length: await databaseCount(client, session) }, (_, number) => [
      number,
      `Database ${number}`,
    ]);
    const database = select([[ALL, 'All databases'], ...numbers]);
    const engine = select(installedEngines(info).map((name) => [name, name]));
    const isStarted = await formDialog({
      title: 'Move data to another engine',
      content: [
        field('Data', database),
        field(
          'Engine',
          engine,
          'Clients keep working during the move, and both copies exist until it ends. ' +
            'Afterwards, run CONFIG REWRITE to keep the choice after a restart.',
        ),
      ],
      action: 'Start the move',
      submit: () => startMove(client, database.value, engine.value),
    });
    if (isStarted) {
      toast('The move has started.');
      await refresh();
    }
  }

  poll(signal, 1000, refresh, (error) => fill(status, errorNotice(error)));
  return [status, engines, card('Databases', databases, moveButton)];
}

async function startMove(client, database, engine) {
  if (database === ALL) {
    return client.call('CONFIG', 'SET', 'storage-engine', engine, 'storage-engine-db', '');
  }
  const [, overrides] = await client.call('CONFIG', 'GET', 'storage-engine-db');
  // Of two pairs for one database, the later one counts.
  return client.call('CONFIG', 'SET', 'storage-engine-db', `${textOf(overrides)} ${database} ${engine}`.trim());
}

function installedEngines(info) {
  return info.storage_installed_engines.split(',');
}

function moveStatus(info) {
  if (info.storage_move_in_progress === '1') {
    const total = Number(info.storage_move_keys_total);
    const copied = Math.min(total, info.storage_move_keys_copied);
    return card(
      'Move in progress',
      h(
        'div.progress',
        h('progress', { max: Math.max(1, total), value: copied, 'aria-label': 'Keys copied' }),
        h('span', total === 0 ? 'Starting' : `${count(copied)} of ${count(total, 'key')} copied`),
      ),
    );
  }
  return (
    info.storage_move_last_status === 'err' &&
    errorNotice(new Error(`The last move failed: ${info.storage_move_last_error}`))
  );
}

function engineCard(name, info) {
  const { databases = 0, keys = 0, bytes = 0, full } = parseRow(info[`storage_engine_${name}`]);
  return card(
    name,
    facts([
      ['Databases', count(databases)],
      ['Keys', count(keys)],
      ['Size', size(bytes)],
    ]),
    [name === info.storage_engine && badge('Default', 'accent'), full === '1' && badge('Full', 'bad')],
  );
}

function databaseTable(info) {
  const keyspace = ({ id }) => parseRow(info[`db${id}`]);
  return table(
    [
      { title: 'Database', cell: ({ id }) => h('b', id) },
      { title: 'Engine', cell: ({ engine }) => badge(engine) },
      { title: 'Keys', style: 'number', cell: (database) => count(keyspace(database).keys ?? 0) },
      { title: 'With an expiry', style: 'number', cell: (database) => count(keyspace(database).expires ?? 0) },
      { title: 'Size', style: 'number', cell: (database) => size(database.used_bytes) },
    ],
    rowsOf(info, /^storage_db(\d+)$/),
    `All databases are empty, and use the engine ${info.storage_engine}.`,
  );
}
