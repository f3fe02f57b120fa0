import { escape, unescape } from '../../text/bytes.js';
import { confirmDialog, formDialog } from '../../ui/dialog.js';
import { fill, h } from '../../ui/dom.js';
import { toast } from '../../ui/feedback.js';
import { field, select, textInput } from '../../ui/widgets.js';
import { inputForm } from './inputs.js';
import { keyName } from './list.js';
import { TYPES, typeNamed } from './types.js';

const NAME_HINT = 'Write any byte as \\xff, and a backslash as \\\\.';
const NAME_TAKEN = 'A key with that name exists already.';

/** Returns the new key's row, or null if the user cancels. */
export async function createKey(client) {
  const name = textInput('', { required: true });
  const type = select(
    TYPES.map((each) => [each.name, each.label]),
    { onchange: showInputs },
  );
  const inputs = h('div.stack');
  const creation = () => typeNamed(type.value).create ?? typeNamed(type.value).add;
  let form;

  function showInputs() {
    form = inputForm(creation().inputs);
    fill(inputs, form.elements);
  }

  showInputs();
  const isCreated = await formDialog({
    title: 'New key',
    content: [field('Name', name, NAME_HINT), field('Type', type), inputs],
    action: 'Create',
    async submit() {
      const key = unescape(name.value);
      if (
        (await client.call('TYPE', key)) !== 'none' ||
        (await client.call(...creation().request(key, ...form.read()))) === null
      ) {
        throw new Error(NAME_TAKEN);
      }
    },
  });
  return isCreated ? { key: unescape(name.value), type: type.value } : null;
}

export async function renameKey(client, key, onRenamed) {
  const name = textInput(escape(key), { required: true });
  const isRenamed = await formDialog({
    title: 'Rename the key',
    content: field('New name', name, NAME_HINT),
    action: 'Rename',
    async submit() {
      if ((await client.call('RENAMENX', key, unescape(name.value))) === 0) {
        throw new Error(NAME_TAKEN);
      }
    },
  });
  if (isRenamed) {
    await onRenamed(unescape(name.value));
  }
}

/** The least time is a second, because EXPIRE with 0 would delete the key without asking. */
export async function changeExpiry(client, key, millis, onChanged) {
  const seconds = textInput(millis > 0 ? Math.ceil(Number(millis) / 1000) : '', { type: 'number', min: 1, step: 1 });
  const isChanged = await formDialog({
    title: 'Change the expiry',
    content: field(
      'Seconds from now',
      seconds,
      'The key is deleted after this time. Leave it empty to keep the key for ever.',
    ),
    action: 'Save',
    submit: () =>
      seconds.value === '' ? client.call('PERSIST', key) : client.call('EXPIRE', key, seconds.valueAsNumber),
  });
  if (isChanged) {
    await onChanged();
  }
}

export async function deleteKey(client, key, onDeleted) {
  if (
    await confirmDialog({
      title: 'Delete this key?',
      subject: keyName(key, 1000),
      action: 'Delete',
      submit: () => client.call('DEL', key),
    })
  ) {
    toast('The key was deleted.');
    await onDeleted();
  }
}
