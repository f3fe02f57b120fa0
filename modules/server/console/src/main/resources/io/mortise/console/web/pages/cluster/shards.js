import { fieldsOf, pairsOf, parseInfo, textFieldsOf } from '../../resp/replies.js';
import { textOf } from '../../text/bytes.js';
import { count, size } from '../../text/format.js';
import { h } from '../../ui/dom.js';
import { badge, card, facts, table } from '../../ui/widgets.js';

const SLOTS = 16384;
const SHARD_COLORS = 6;
const SHOWN_RANGES = 8;

/** CLUSTER ZONES asks every node, so it is sent less often than the other commands. */
const ZONES_MILLIS = 30_000;

/** A cluster node: the shards, with their slots, in-sync replicas, voters and zones. */
export function shardsView(client) {
  const zones = {};
  let zonesReadAt = -Infinity;
  return async () => {
    if (performance.now() - zonesReadAt > ZONES_MILLIS) {
      zonesReadAt = performance.now();
      Object.assign(zones, textFieldsOf((await client.callOrNull('CLUSTER', 'ZONES')) ?? []));
    }
    const [info, list, myId] = await Promise.all(
      ['INFO', 'SHARDS', 'MYID'].map((name) => client.call('CLUSTER', name)),
    );
    const state = parseInfo(info);
    const shards = list
      .map(fieldsOf)
      .map(({ slots, nodes }) => ({ ranges: pairsOf(slots), nodes: nodes.map(textFieldsOf) }));
    return [
      h('div.grid', card('State', stateFacts(state)), card('Slots', slotFacts(state, shards))),
      shards.map((shard, index) => shardCard(shard, index, { state, zones, myId: textOf(myId) })),
    ];
  };
}

function votersOf(state) {
  return state.cluster_raft_voters.split(',').filter(Boolean);
}

function stateFacts(state) {
  return facts([
    ['Cluster', state.cluster_state === 'ok' ? badge('Up', 'good') : badge('Down', 'bad')],
    ['Nodes', count(state.cluster_known_nodes)],
    ['Voters', count(votersOf(state).length)],
    ['Epoch', count(state.cluster_current_epoch)],
  ]);
}

function slotFacts(state, shards) {
  const segments = shards.flatMap(({ ranges }, index) =>
    ranges.map(([first, last]) => {
      const segment = h(`span.shard-${index % SHARD_COLORS}`, { title: `Shard ${index + 1}: ${first}–${last}` });
      segment.style.left = `${(100 * first) / SLOTS}%`;
      segment.style.width = `${(100 * (last - first + 1)) / SLOTS}%`;
      return segment;
    }),
  );
  return [
    h('div.slot-map', { role: 'img', 'aria-label': 'The slots of each shard' }, segments),
    facts([
      ['Served', count(state.cluster_slots_ok)],
      [
        'On a shard that is unreachable or down',
        count(Number(state.cluster_slots_pfail) + Number(state.cluster_slots_fail)),
      ],
      ['Unassigned', count(SLOTS - state.cluster_slots_assigned)],
    ]),
  ];
}

function shardCard({ ranges, nodes }, index, { state, zones, myId }) {
  const [primary] = nodes;
  const slots = ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0);
  const listed = ranges.slice(0, SHOWN_RANGES).map(([first, last]) => (first === last ? first : `${first}–${last}`));
  const behind = (node) => size(Math.max(0, primary['replication-offset'] - node['replication-offset']));
  const columns = [
    {
      title: 'Node',
      style: 'code third',
      cell: (node) => [addressOf(node), ' ', node.id === myId && badge('This node', 'accent')],
    },
    { title: 'ID', style: 'code', cell: ({ id }) => h('span', { title: id }, id.slice(0, 8)) },
    { title: 'Role', cell: (node) => (node === primary ? 'Primary' : 'Replica') },
    { title: 'State', cell: (node) => healthBadge(node, node === primary) },
    { title: 'Vote', cell: ({ id }) => voteOf(id, state) },
    { title: 'Zone', cell: ({ id }) => zones[id] || '–' },
    { title: 'Behind', style: 'number', cell: (node) => (node === primary ? '–' : behind(node)) },
  ];
  return card(`Shard ${index + 1}`, h('div.fixed-columns', table(columns, nodes)), [
    h(`span.swatch.shard-${index % SHARD_COLORS}`),
    h(
      'span.muted',
      `${count(slots, 'slot')}${slots > 0 ? ': ' : ''}${listed.join(', ')}${ranges.length > SHOWN_RANGES ? ', …' : ''}`,
    ),
  ]);
}

function addressOf(node) {
  return `${node.hostname ?? (node.ip || location.hostname)}:${node.port ?? node['tls-port']}`;
}

function healthBadge({ health }, isPrimary) {
  if (health === 'fail') {
    return badge('Failed', 'bad');
  }
  return health === 'online' ? badge(isPrimary ? 'Online' : 'In sync', 'good') : badge('Not in sync', 'warn');
}

function voteOf(id, state) {
  if (id === state.cluster_raft_leader) {
    return 'Voter, leader';
  }
  return votersOf(state).includes(id) ? 'Voter' : '–';
}
