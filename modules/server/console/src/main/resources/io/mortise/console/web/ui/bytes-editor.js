import { bytesOf, escape, fromHex, plainText, toHex, unescape } from '../text/bytes.js';
import { h } from './dom.js';
import { toast } from './feedback.js';
import { select } from './widgets.js';

function showText(bytes) {
  const text = plainText(bytes);
  if (text === null) {
    throw new Error('These bytes are not plain text. Edit them as escaped text or as hex.');
  }
  return text;
}

const FORMATS = {
  Text: { show: showText, read: bytesOf },
  Escaped: { show: escape, read: unescape },
  Hex: { show: toHex, read: fromHex },
};

/** A text area for any bytes. Returns its `element`, and a function `read` that gives the bytes. */
export function bytesEditor(label, bytes = new Uint8Array(0), { rows = 4, readonly = false } = {}) {
  let format = plainText(bytes) === null ? 'Escaped' : 'Text';
  const area = h('textarea', { 'aria-label': label, rows, readonly, spellcheck: 'false' });
  const chooser = select(
    Object.keys(FORMATS).map((name) => [name, name]),
    { 'aria-label': `Format of ${label}`, onchange },
  );
  const read = () => FORMATS[format].read(area.value);

  function onchange() {
    try {
      area.value = FORMATS[chooser.value].show(read());
      format = chooser.value;
    } catch (error) {
      chooser.value = format;
      toast(error.message, 'bad');
    }
  }

  area.value = FORMATS[format].show(bytes);
  chooser.value = format;
  return { element: h('div.bytes-editor', h('span', label), area, chooser), read };
}
