import { textFieldsOf } from '../../resp/replies.js';
import { badge, card, table } from '../../ui/widgets.js';

const COLUMNS = [
  { title: 'Name', cell: ({ name }) => name },
  { title: 'Primary', style: 'code', cell: ({ ip, port }) => `${ip}:${port}` },
  { title: 'State', cell: ({ flags }) => (flags.includes('_down') ? badge('Down', 'bad') : badge('Up', 'good')) },
  { title: 'Replicas', style: 'number', cell: (primary) => primary['num-slaves'] },
  { title: 'Sentinels', style: 'number', cell: (primary) => String(Number(primary['num-other-sentinels']) + 1) },
  { title: 'Quorum', style: 'number', cell: ({ quorum }) => quorum },
];

/** A sentinel: the primaries that it monitors. */
export function sentinelView(client) {
  return async () =>
    card(
      'Monitored primaries',
      table(COLUMNS, (await client.call('SENTINEL', 'MASTERS')).map(textFieldsOf), 'This sentinel monitors nothing.'),
    );
}
