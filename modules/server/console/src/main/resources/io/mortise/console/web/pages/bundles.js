import { pairsOf, textFieldsOf } from '../resp/replies.js';
import { preview, textOf } from '../text/bytes.js';
import { count } from '../text/format.js';
import { confirmDialog, formDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { load, notice, toast } from '../ui/feedback.js';
import { actionsColumn, badge, button, card, field, table } from '../ui/widgets.js';

export function bundlesPage({ client }) {
  const page = h('div.stack');
  const refresh = () =>
    load(page, async () => {
      const [bundles, refusals, obstacle] = await Promise.all([
        readBundles(client),
        client.callOrNull('MODULE', 'REFUSALS'),
        obstacleToChanges(client),
      ]);
      const plugins = bundles.filter(({ origin }) => origin === 'plugin');
      const removal = actionsColumn((bundle) => button('Remove', () => remove(bundle), 'small.danger'));
      return [
        card(
          'Plug-ins',
          [
            obstacle && notice(obstacle),
            table(
              obstacle ? COLUMNS : [...COLUMNS, removal],
              plugins,
              'No plug-in is loaded. Jars in the plugins folder appear here.',
            ),
          ],
          [button('Refresh', refresh), !obstacle && button('Upload a jar', upload, 'primary')],
        ),
        refusals?.length > 0 && card('Refused jars', table(REFUSAL_COLUMNS, pairsOf(refusals))),
        card(
          'Shipped bundles',
          table(
            COLUMNS,
            bundles.filter((bundle) => !plugins.includes(bundle)),
          ),
        ),
      ];
    });

  async function upload() {
    const chooser = h('input', { type: 'file', accept: '.jar', required: true });
    const isLoaded = await formDialog({
      title: 'Upload a plug-in',
      content: field(
        'Jar file',
        chooser,
        "Its code runs inside the server, with all the server's rights. It stays " +
          'loaded until the server stops. To keep a plug-in, copy its jar to the plugins folder.',
      ),
      action: 'Upload',
      async submit() {
        const [file] = chooser.files;
        const name = file.name.replace(/[^\w.+-]/g, '_');
        await client.call('MODULE', 'LOAD', name, 'CONTENT', new Uint8Array(await file.arrayBuffer()));
      },
    });
    if (isLoaded) {
      toast('The plug-in was loaded.');
    }
    await refresh();
  }

  async function remove({ bundle }) {
    const isRemoved = await confirmDialog({
      title: 'Remove this plug-in?',
      subject: bundle,
      consequence:
        'Its commands go, and its keys stay. If its jar is in the plugins folder, it returns at the next start.',
      action: 'Remove',
      submit: () => client.call('MODULE', 'UNLOAD', bundle),
    });
    if (isRemoved) {
      toast('The plug-in was removed.');
      await refresh();
    }
  }

  refresh();
  return page;
}

const COLUMNS = [
  {
    title: 'Bundle',
    style: 'third',
    cell: ({ bundle, name }) => [h('b', bundle), name !== bundle && h('span.muted', ` as ${name}`)],
  },
  { title: 'Version', style: 'code sixth', cell: ({ version }) => version },
  { title: 'State', style: 'sixth', cell: ({ state }) => badge(state, state === 'active' ? 'good' : 'neutral') },
  { title: 'Commands', cell: ({ commands }) => commandList(commands) },
];

const REFUSAL_COLUMNS = [
  {
    title: 'Jar',
    style: 'code third',
    cell: ([path]) => h('span', { title: preview(path) }, preview(path, 1000).split('/').at(-1)),
  },
  { title: 'Reason', cell: ([, reason]) => textOf(reason) },
];

function commandList(names) {
  if (names.length === 0) {
    return h('span.muted', '–');
  }
  return h(
    'details',
    h('summary', count(names.length, 'command')),
    h(
      'div.chips',
      names.map((name) => h('code', name)),
    ),
  );
}

async function readBundles(client) {
  const bundles = (await client.call('MODULE', 'LIST')).map(textFieldsOf);
  await Promise.all(
    bundles.map(async (bundle) => {
      const names = (await client.callOrNull('COMMAND', 'LIST', 'FILTERBY', 'MODULE', bundle.bundle)) ?? [];
      bundle.commands = names.map((name) => textOf(name).toUpperCase().replace('|', ' ')).sort();
    }),
  );
  const sortKey = ({ bundle }) => `${bundle.startsWith('mortise') ? 0 : 1}${bundle}`;
  return bundles.sort((one, other) => sortKey(one).localeCompare(sortKey(other)));
}

/** Returns why this user cannot change the plug-ins, or null. No bundle has an empty name, so the request changes nothing. */
async function obstacleToChanges(client) {
  const [refusal] = await client.pipeline([['MODULE', 'UNLOAD', '']]);
  if (refusal.code === 'NOPERM') {
    return 'Your user is not allowed to upload or remove plug-ins.';
  }
  return refusal.message.includes('enable-module-command')
    ? 'Uploading and removing plug-ins is off. The setting enable-module-command turns it on.'
    : null;
}
