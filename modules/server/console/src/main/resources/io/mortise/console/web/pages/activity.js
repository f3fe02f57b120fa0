import { parseRow } from '../resp/replies.js';
import { bytesOf, preview, textOf } from '../text/bytes.js';
import { count, dateTime, duration, micros, size } from '../text/format.js';
import { joinWords } from '../text/words.js';
import { confirmDialog } from '../ui/dialog.js';
import { fill, h } from '../ui/dom.js';
import { load, toast } from '../ui/feedback.js';
import { actionsColumn, button, card, table, textInput } from '../ui/widgets.js';

const SLOW_LOG_ENTRIES = 128;

// Both lists are read only on request, because CLIENT LIST holds up all other commands while it runs.

export function activityPage({ client, session }) {
  return [session.mode !== 'sentinel' && slowLogCard(client), clientsCard(client)];
}

function slowLogCard(client) {
  const body = h('div.slow-log', { tabindex: 0, role: 'group', 'aria-label': 'Entries' });
  const columns = [
    { title: 'Time', style: 'nowrap', cell: ([, time]) => dateTime(time) },
    { title: 'Duration', style: 'number', cell: ([, , taken]) => micros(taken) },
    { title: 'Command', style: 'code wide', cell: ([, , , words]) => joinWords(words) },
    {
      title: 'Client',
      style: 'code nowrap',
      cell: ([, , , , address, name]) => `${textOf(address)} ${preview(name, 40)}`,
    },
  ];
  const refresh = () =>
    load(body, async () =>
      table(columns, await client.call('SLOWLOG', 'GET', SLOW_LOG_ENTRIES), 'No command has been slow.'),
    );

  async function clear() {
    await confirmDialog({
      title: 'Clear the slow log?',
      subject: 'SLOWLOG RESET',
      action: 'Clear',
      submit: () => client.call('SLOWLOG', 'RESET'),
    });
    await refresh();
  }

  refresh();
  return card('Slow log', body, [button('Refresh', refresh), button('Clear', clear, 'danger')]);
}

function clientsCard(client) {
  const body = h('div');
  const filter = textInput('', {
    type: 'search',
    placeholder: 'Filter',
    'aria-label': 'Filter the clients',
    oninput: () => fill(body, rows()),
  });
  const shown = (text = '') => preview(bytesOf(text), 60);
  const columns = [
    { title: 'ID', style: 'number', cell: (other) => count(other.id) },
    { title: 'Address', style: 'code nowrap', cell: (other) => other.addr },
    { title: 'Name', style: 'code', cell: (other) => shown(other.name) },
    { title: 'User', cell: (other) => shown(other.user) },
    { title: 'DB', style: 'number', cell: (other) => other.db },
    { title: 'Last command', style: 'code', cell: (other) => (other.cmd === 'NULL' ? '' : other.cmd) },
    { title: 'Flags', style: 'code', cell: (other) => other.flags },
    { title: 'Age', style: 'number', cell: (other) => duration(other.age) },
    { title: 'Idle', style: 'number', cell: (other) => duration(other.idle) },
    { title: 'Memory', style: 'number', cell: (other) => size(other['tot-mem']) },
    actionsColumn((other) => button('Disconnect', () => disconnect(other), 'small.danger')),
  ];
  let lines = [];

  function rows() {
    const wanted = filter.value.toLowerCase();
    const matches = lines.filter((line) => line.toLowerCase().includes(wanted));
    return table(
      columns,
      matches.map((line) => parseRow(line, ' ')),
      'No client matches.',
      200,
    );
  }

  const refresh = () =>
    load(body, async () => {
      lines = textOf(await client.call('CLIENT', 'LIST'))
        .split('\n')
        .slice(0, -1);
      return rows();
    });

  async function disconnect(other) {
    const isDone = await confirmDialog({
      title: 'Disconnect this client?',
      subject: `${other.addr} ${shown(other.name)}`,
      consequence: 'Its open transaction and its subscriptions end with the connection.',
      action: 'Disconnect',
      submit: () => client.call('CLIENT', 'KILL', 'ID', other.id, 'SKIPME', 'NO'),
    });
    if (isDone) {
      toast('The client was disconnected.');
      await refresh();
    }
  }

  refresh();
  return card('Clients', body, [filter, button('Refresh', refresh)]);
}
