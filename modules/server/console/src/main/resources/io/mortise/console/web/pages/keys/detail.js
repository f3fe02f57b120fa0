import { count, duration, size } from '../../text/format.js';
import { textOf } from '../../text/bytes.js';
import { fill, h } from '../../ui/dom.js';
import { errorNotice } from '../../ui/feedback.js';
import { badge, button, empty, facts } from '../../ui/widgets.js';
import { changeExpiry, deleteKey, renameKey } from './actions.js';
import { keyName } from './list.js';
import { typeNamed } from './types.js';

/** Shows one key: its name, size and expiry, and the editor for its type. */
export class KeyDetail {
  element = h('section.card.key-detail', { 'aria-label': 'Key' });

  #requests = 0;
  #onReplaced;

  /** The listener gets a key that is gone, and the row of the key that replaces it, or null. */
  constructor(onReplaced) {
    this.#onReplaced = onReplaced;
  }

  /** Only the latest call fills the element, however the replies overtake each other. */
  async show(client, key) {
    const mine = ++this.#requests;
    const content =
      key === null
        ? empty('Choose a key to see its value.')
        : await this.#render(client, key).catch((error) => [title(key), errorNotice(error)]);
    if (mine === this.#requests) {
      fill(this.element, content);
    }
  }

  async #render(client, key) {
    const typeName = await client.call('TYPE', key);
    if (typeName === 'none') {
      this.#onReplaced(key, null);
      return [title(key), empty('This key no longer exists.')];
    }
    const type = typeNamed(typeName);
    const [millis, bytes, encoding, length] = await Promise.all([
      client.callOrNull('PTTL', key),
      client.callOrNull('MEMORY', 'USAGE', key),
      client.callOrNull('OBJECT', 'ENCODING', key),
      type.length ? client.callOrNull(type.length.command, key) : null,
    ]);
    const reload = () => this.show(client, key);
    const replace = (newKey) => {
      this.#onReplaced(key, newKey && { key: newKey, type: typeName });
      return this.show(client, newKey);
    };
    return [
      h(
        'header',
        title(key, badge(type.label, 'accent')),
        h(
          'div.actions',
          button('Reload', reload, 'small'),
          button('Expiry', () => changeExpiry(client, key, millis, reload), 'small'),
          button('Rename', () => renameKey(client, key, replace), 'small'),
          button('Delete', () => deleteKey(client, key, () => replace(null)), 'small.danger'),
        ),
      ),
      h(
        'div.inline-facts',
        facts([
          length !== null && ['Length', count(length, ...type.length.unit)],
          bytes !== null && ['Memory', size(bytes)],
          encoding !== null && ['Encoding', textOf(encoding)],
          millis !== null && ['Expires', millis < 0 ? 'Never' : `In ${duration(Number(millis) / 1000)}`],
        ]),
      ),
      await type.editor({ client, key, type, bytes, length, reload }).catch(errorNotice),
    ];
  }
}

function title(key, extra) {
  return h('div.key-title', h('h2', keyName(key, 1000)), extra);
}
