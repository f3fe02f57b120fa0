import { equal } from '../../text/bytes.js';
import { count } from '../../text/format.js';
import { bytesEditor } from '../../ui/bytes-editor.js';
import { h } from '../../ui/dom.js';
import { load, notice, toast } from '../../ui/feedback.js';
import { button } from '../../ui/widgets.js';
import { bytesInput } from './inputs.js';

/** A longer string is shown and changed a part of this size at a time. */
const PART = 256 << 10;
const ROWS = 14;

export const STRING = {
  name: 'string',
  label: 'string',
  length: { command: 'STRLEN', unit: ['byte'] },
  create: { inputs: [bytesInput('Value', 5)], request: (key, value) => ['SET', key, value, 'NX'] },
  async editor(context) {
    const length = await context.client.callOrNull('STRLEN', context.key);
    return length > PART ? partEditor(context, length) : wholeEditor(context);
  },
};

async function wholeEditor({ client, key, reload }) {
  const value = (await client.call('GET', key)) ?? new Uint8Array(0);
  const editor = bytesEditor('Value', value, { rows: ROWS });

  async function save() {
    if ((await client.call('SET', key, editor.read(), 'IFEQ', value, 'KEEPTTL')) === null) {
      throw new Error('The value has changed meanwhile, so yours was not saved. Reload the key, and try again.');
    }
    toast('The value was saved.');
    await reload();
  }

  return [editor.element, h('div.actions', button('Save', save, 'primary'))];
}

async function partEditor({ client, key }, length) {
  const element = h('div.stack');
  const show = (start) =>
    load(element, async () => {
      const part = await client.call('GETRANGE', key, start, start + PART - 1);
      const editor = bytesEditor('Value', part, { rows: ROWS });
      return [
        notice(`This string is long. These are the bytes ${count(start)} to ${count(start + part.length - 1)}.`),
        editor.element,
        h(
          'div.actions',
          button('Previous', () => show(start - PART), 'plain', { disabled: start === 0 }),
          button('Next', () => show(start + PART), 'plain', { disabled: start + PART >= length }),
          button(
            'Save this part',
            () => savePart(client, key, start, part, editor.read()).then(() => show(start)),
            'primary',
          ),
        ),
      ];
    });
  await show(0);
  return element;
}

async function savePart(client, key, start, before, after) {
  if (after.length !== before.length) {
    throw new Error(
      `A part has to keep its length of ${count(before.length, 'byte')}, but has ${count(after.length)}.`,
    );
  }
  const isUnchanged = async (connection) =>
    equal(await connection.call('GETRANGE', key, start, start + PART - 1), before);
  await client.transact(key, isUnchanged, [['SETRANGE', key, start, after]]);
  toast('The part was saved.');
}
