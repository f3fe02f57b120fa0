import { bytesOf, preview } from '../../text/bytes.js';
import { size } from '../../text/format.js';
import { confirmDialog } from '../../ui/dialog.js';
import { fill, h } from '../../ui/dom.js';
import { load, notice, toast } from '../../ui/feedback.js';
import { actionsColumn, button, table } from '../../ui/widgets.js';
import { inputDialog } from './inputs.js';

/** Elements of this average size are read only on request. */
const LARGE_ELEMENT = 256 << 10;

/**
 * Shows a collection a page at a time, as its type describes it:
 *
 * - `noun` names an element, and `columns` are the titles of a row's cells. A row's first cell identifies it.
 * - `page(client, key, position)` returns the `rows` and the `next` position, which is null after the last page.
 * - `add` has the `inputs` for a new element, and makes the `request`. A reply of 0 is a refusal, unless it `replaces`.
 * - `edit`, if elements can change, has the `inputs` for the cells after the first, and `apply` stores their values.
 * - `remove(client, key, row)` deletes an element.
 */
export async function collectionEditor({ client, key, type, bytes, length, reload }) {
  const element = h('div.stack');

  /** The positions of the pages so far, the current one last. */
  let trail = [undefined];

  const show = () =>
    load(element, async () => {
      const { rows, next } = await type.page(client, key, trail.at(-1));
      return [
        table([...type.columns.map(cellColumn), actionsColumn(rowActions)], rows, 'This page is empty.', Infinity),
        h(
          'div.actions.pinned',
          (trail.length > 1 || next !== null) && [
            h('span.muted', `Page ${trail.length}`),
            button('Previous', () => turn(trail.slice(0, -1)), 'plain', { disabled: trail.length === 1 }),
            button('Next', () => turn([...trail, next]), 'plain', { disabled: next === null }),
          ],
          button(`Add ${type.noun}`, add, 'primary'),
        ),
      ];
    });

  async function turn(positions) {
    trail = positions;
    await show();
    element.closest('.key-detail')?.scrollTo(0, 0);
  }

  function rowActions(row) {
    return [type.edit && button('Edit', () => edit(row), 'small'), button('Remove', () => remove(row), 'small.danger')];
  }

  async function add() {
    const submit = async (...values) => {
      if ((await client.call(...type.add.request(key, ...values))) === 0 && !type.add.replaces) {
        throw new Error(`That ${type.noun} exists already.`);
      }
    };
    if (await inputDialog({ title: `Add ${type.noun}`, inputs: type.add.inputs, action: 'Add', submit })) {
      await reload();
    }
  }

  async function edit(row) {
    if (row.some((cell) => cell?.fullLength)) {
      throw new Error(`This ${type.noun} is too large to edit here.`);
    }
    const isSaved = await inputDialog({
      title: `Edit ${type.noun}`,
      heading: h('p.subject', shown(row[0])),
      inputs: type.edit.inputs,
      values: row.slice(1),
      action: 'Save',
      submit: (...values) => type.edit.apply(client, key, row, ...values),
    });
    if (isSaved) {
      toast(`The ${type.noun} was saved.`);
      await show();
    }
  }

  async function remove(row) {
    const subject = row.map(shown).join('   ');
    if (
      await confirmDialog({
        title: `Remove this ${type.noun}?`,
        subject,
        action: 'Remove',
        submit: () => type.remove(client, key, row),
      })
    ) {
      await (trail.length > 1 ? show() : reload());
    }
  }

  if (length > 0 && bytes / length > LARGE_ELEMENT) {
    const warning = notice(
      `On average, one ${type.noun} takes ${size(bytes / length)}. Reading a page can slow other clients.`,
    );
    fill(element, warning, h('div.actions', button('Show anyway', show)));
  } else {
    await show();
  }
  return element;
}

function cellColumn(title, index) {
  return { title, style: 'code', cell: (row) => h('bdi', shown(row[index])) };
}

/** A cell is bytes, a number, null, or text that is ready to be shown. */
function shown(cell) {
  return typeof cell === 'string' ? cell : preview(bytesOf(cell ?? ''));
}
