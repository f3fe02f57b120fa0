import { parseInfo, rowsOf } from '../../resp/replies.js';
import { count, duration, size } from '../../text/format.js';
import { h } from '../../ui/dom.js';
import { badge, card, facts, table } from '../../ui/widgets.js';
import { linkBadge, roleOf } from '../overview/status.js';

/** A server outside a cluster: its primary, and its replicas with their lag. */
export function replicationView(client) {
  return async () => {
    const info = parseInfo(await client.call('INFO', 'server', 'replication'));
    return [
      h('div.grid', card('This server', ownFacts(info)), info.role === 'slave' && card('Primary', primaryFacts(info))),
      card('Replicas', replicaTable(info)),
    ];
  };
}

function ownFacts(info) {
  const waits = info.write_ack === 'in-sync';
  return facts([
    ['Role', roleOf(info)],
    info.availability_zone && ['Zone', info.availability_zone],
    ['Offset', count(info.master_repl_offset ?? 0)],
    ['Writes wait for', waits ? count(info.in_sync_replicas, 'in-sync replica') : 'No replica'],
  ]);
}

function primaryFacts(info) {
  return facts([
    ['Address', `${info.master_host}:${info.master_port}`],
    ['Link', linkBadge(info)],
    info.master_last_io_seconds_ago >= 0 && ['Last heard', `${duration(info.master_last_io_seconds_ago)} ago`],
    info.master_link_down_since_seconds >= 0 && ['Down for', duration(info.master_link_down_since_seconds)],
    info.master_link_error && ['Last error', info.master_link_error],
  ]);
}

function replicaTable(info) {
  return table(
    [
      { title: 'Address', style: 'code', cell: ({ ip, port }) => `${ip}:${port}` },
      {
        title: 'State',
        cell: ({ state }) => (state === 'online' ? badge('Online', 'good') : badge('Syncing', 'warn')),
      },
      { title: 'Offset', style: 'number', cell: ({ offset }) => count(offset) },
      { title: 'Behind', style: 'number', cell: ({ offset }) => size(Math.max(0, info.master_repl_offset - offset)) },
      { title: 'Last acknowledged', style: 'number', cell: ({ lag }) => `${duration(lag)} ago` },
    ],
    rowsOf(info, /^slave(\d+)$/),
    'This server has no replicas, and is in no cluster.',
  );
}
