import { textOf } from '../text/bytes.js';

// These objects have no prototype, because their property names come from the server's data.

/** Turns [a, b, c, d] into [[a, b], [c, d]]. */
export function pairsOf(flat) {
  return Array.from({ length: flat.length / 2 }, (_, index) => flat.slice(2 * index, 2 * index + 2));
}

/** Turns a reply of alternating names and values into an object. */
export function fieldsOf(flat) {
  return objectOf(pairsOf(flat).map(([name, value]) => [textOf(name), value]));
}

/** Like `fieldsOf`, with each value as text. */
export function textFieldsOf(flat) {
  return fieldsOf(flat.map(textOf));
}

/** Parses the `name:value` lines of INFO and CLUSTER INFO. */
export function parseInfo(reply) {
  return parseList(textOf(reply), '\r\n', ':');
}

/** Parses a row such as `keys=5,expires=1`. */
export function parseRow(text = '', separator = ',') {
  return parseList(text, separator, '=');
}

/** Returns the rows of the INFO fields that match the pattern, each with the pattern's first group as its `id`. */
export function rowsOf(info, pattern) {
  return Object.keys(info)
    .map((name) => pattern.exec(name))
    .filter(Boolean)
    .map(([name, id]) => ({ ...parseRow(info[name]), id }));
}

function parseList(text, separator, assignment) {
  return objectOf(
    text
      .split(separator)
      .filter((item) => item.includes(assignment))
      .map((item) => [item.slice(0, item.indexOf(assignment)), item.slice(item.indexOf(assignment) + 1)]),
  );
}

function objectOf(entries) {
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}
