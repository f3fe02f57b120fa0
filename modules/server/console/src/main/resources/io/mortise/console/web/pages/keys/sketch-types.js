import { pairsOf } from '../../resp/replies.js';
import { bytesOf, preview, textOf } from '../../text/bytes.js';
import { count } from '../../text/format.js';
import { h } from '../../ui/dom.js';
import { toast } from '../../ui/feedback.js';
import { button, facts, table } from '../../ui/widgets.js';
import { bytesInput, inputDialog, lineInput } from './inputs.js';

const ITEM = [bytesInput('Item', 2)];

/** A probabilistic type cannot list its items. So its editor describes it, takes an item, and answers a question. */
async function sketchEditor({ client, key, type, reload }) {
  const description = pairsOf(await client.call(`${type.prefix}.INFO`, key));
  const { add, query } = type;

  async function addItem() {
    const submit = (...values) => client.call(...add.request(key, ...values));
    if (await inputDialog({ title: 'Add item', inputs: add.inputs, action: 'Add', submit })) {
      await reload();
    }
  }

  function ask() {
    const submit = async (value) =>
      toast(query.explain([await client.call(`${type.prefix}.${query.command}`, key, value)].flat()[0]));
    return inputDialog({ title: 'Look up', inputs: query.inputs ?? ITEM, action: 'Look up', submit });
  }

  return [
    facts(description.map(([name, value]) => [textOf(name), textOf(value ?? '–')])),
    await type.contents?.(client, key),
    h('div.actions', button('Look up', ask), button('Add item', addItem, 'primary')),
  ];
}

function sketch(name, label, prefix, details) {
  return {
    name,
    label,
    prefix,
    editor: sketchEditor,
    add: { inputs: ITEM, request: (key, item) => [`${prefix}.ADD`, key, item] },
    ...details,
  };
}

const MEMBERSHIP = {
  query: {
    command: 'EXISTS',
    explain: (found) => (found ? 'The item has probably been added.' : 'The item has not been added.'),
  },
};

export const SKETCHES = [
  sketch('MBbloom--', 'Bloom filter', 'BF', MEMBERSHIP),
  sketch('MBbloomCF', 'cuckoo filter', 'CF', MEMBERSHIP),
  sketch('CMSk-TYPE', 'count-min sketch', 'CMS', {
    create: {
      inputs: [lineInput('Width', '2000'), lineInput('Depth', '5')],
      request: (key, ...sizes) => ['CMS.INITBYDIM', key, ...sizes],
    },
    add: {
      inputs: [...ITEM, lineInput('Increment', '1')],
      request: (key, ...values) => ['CMS.INCRBY', key, ...values],
    },
    query: { command: 'QUERY', explain: (times) => `The item's count is at most ${count(times)}.` },
  }),
  sketch('TopK-TYPE', 'Top-K', 'TOPK', {
    create: { inputs: [lineInput('Items to keep', '10')], request: (key, size) => ['TOPK.RESERVE', key, size] },
    query: { command: 'QUERY', explain: (found) => `The item is ${found ? '' : 'not '}among the most frequent.` },
    contents: async (client, key) =>
      table(
        [
          { title: 'Item', style: 'code', cell: ([item]) => h('bdi', preview(bytesOf(item))) },
          { title: 'Count', style: 'number', cell: ([, times]) => count(times) },
        ],
        pairsOf(await client.call('TOPK.LIST', key, 'WITHCOUNT')),
        'No item has been added.',
      ),
  }),
  sketch('TDIS-TYPE', 't-digest', 'TDIGEST', {
    create: {
      inputs: [lineInput('Compression', '100')],
      request: (key, value) => ['TDIGEST.CREATE', key, 'COMPRESSION', value],
    },
    add: { inputs: [lineInput('Observation')], request: (key, value) => ['TDIGEST.ADD', key, value] },
    query: {
      command: 'QUANTILE',
      inputs: [lineInput('Quantile', '0.5')],
      explain: (value) => `That quantile is about ${textOf(value)}.`,
    },
  }),
];
