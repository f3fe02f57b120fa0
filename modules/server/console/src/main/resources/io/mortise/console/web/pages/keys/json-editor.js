import { equal, textOf } from '../../text/bytes.js';
import { confirmDialog } from '../../ui/dialog.js';
import { fill, h } from '../../ui/dom.js';
import { load, notice, toast } from '../../ui/feedback.js';
import { button, empty, textInput } from '../../ui/widgets.js';
import { bytesInput } from './inputs.js';

/** The whole of a larger document is read only on request. */
const LARGE = 1 << 20;

export const JSON_DOCUMENT = {
  name: 'ReJSON-RL',
  label: 'JSON',
  create: { inputs: [bytesInput('Document', 6)], request: (key, json) => ['JSON.SET', key, '$', json, 'NX'] },
  editor: jsonEditor,
};

/** The server indents the text, because JSON.parse would round large integers. */
function read(client, key, path) {
  return client.call('JSON.GET', key, 'INDENT', '  ', 'NEWLINE', '\n', 'SPACE', ' ', path);
}

/** For a path that names one value, returns its older form, with which JSON.GET gives the value without an array. */
function singleValuePath(path) {
  if (/[*?,:]|\.\./.test(path.replace(/"[^"]*"|'[^']*'/g, ''))) {
    return null;
  }
  return path.replace(/^\$/, '') || '.';
}

async function jsonEditor(context) {
  const path = textInput('$', { 'aria-label': 'JSONPath' });
  const value = h('div.stack');
  const show = () => load(value, () => valueEditor(context, path.value.trim(), show));

  function onsubmit(event) {
    event.preventDefault();
    show();
  }

  if (context.bytes > LARGE) {
    fill(value, notice('This document is large. Enter the path of a part of it, or press Show for all of it.'));
  } else {
    await show();
  }
  return [
    h('form.toolbar', { onsubmit }, h('span.muted', 'Path'), path, h('button', { type: 'submit' }, 'Show')),
    value,
  ];
}

async function valueEditor({ client, key, reload }, path, showAgain) {
  const single = singleValuePath(path);
  const json = await read(client, key, single ?? path);
  if (json === null) {
    return empty('This key no longer exists.');
  }
  const isEditable = single !== null && !json.fullLength;
  const area = h(
    'textarea',
    { 'aria-label': 'Document', rows: 16, spellcheck: 'false', readonly: !isEditable },
    textOf(json),
  );
  if (!isEditable) {
    return [
      notice(
        json.fullLength
          ? 'Only the beginning is shown. Choose a smaller part to edit it.'
          : 'This path can match several values. Name one to edit it.',
      ),
      area,
    ];
  }
  const isUnchanged = async (connection) => equal(await read(connection, key, single), json);

  async function save() {
    await client.transact(key, isUnchanged, [['JSON.SET', key, single, area.value]]);
    await (single === '.' ? reload() : showAgain());
    toast('The value was saved.');
  }

  async function remove() {
    if (
      await confirmDialog({
        title: 'Delete this value?',
        subject: path,
        action: 'Delete',
        submit: () => client.call('JSON.DEL', key, single),
      })
    ) {
      await reload();
    }
  }

  return [
    area,
    h('div.actions', single !== '.' && button('Delete this value', remove, 'danger'), button('Save', save, 'primary')),
  ];
}
