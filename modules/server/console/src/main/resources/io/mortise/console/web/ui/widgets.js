import { count } from '../text/format.js';
import { h } from './dom.js';
import { reporting } from './feedback.js';

/** The style is a list of classes, such as `primary` or `small.danger`. */
export function button(label, action, style = 'plain', attributes = {}) {
  return h(`button.${style}`, { type: 'button', onclick: reporting(action), ...attributes }, label);
}

/** The tone is `neutral`, `accent`, `good`, `warn` or `bad`. */
export function badge(text, tone = 'neutral') {
  return h(`span.badge.${tone}`, text);
}

export function card(title, content, actions = []) {
  return h(
    'section.card',
    { 'aria-label': title },
    h('header', h('h2', title), h('div.actions', actions)),
    h('div.card-body', content),
  );
}

/** Shows [name, value] pairs. An entry that is not a pair is left out. */
export function facts(pairs) {
  return h(
    'dl.facts',
    pairs.filter(Array.isArray).map(([name, value]) => h('div', h('dt', name), h('dd', value))),
  );
}

export function empty(text) {
  return h('p.empty', text);
}

export function field(label, control, hint) {
  return h('div.field', h('label', h('span', label), control), hint && h('small', hint));
}

/** Each option is a [value, label] pair. */
export function select(options, attributes = {}) {
  return h(
    'select',
    attributes,
    options.map(([value, label]) => h('option', { value }, label)),
  );
}

export function textInput(value = '', attributes = {}) {
  return h('input', {
    value,
    type: 'text',
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: 'false',
    ...attributes,
  });
}

/**
 * Each column has a `title`, a function `cell` of the row, and perhaps a `style`, such as `number` or `code`. Rows beyond
 * the limit are only counted.
 */
export function table(columns, rows, whenEmpty, limit = 500) {
  if (rows.length === 0) {
    return empty(whenEmpty);
  }
  const head = columns.map(({ title, style }) => h('th', { scope: 'col', class: style }, h('span', title)));
  const body = rows.slice(0, limit).map((row) =>
    h(
      'tr',
      columns.map(({ cell, style }) => h('td', { class: style }, cell(row))),
    ),
  );
  return h(
    'div.table',
    h('table', h('thead', h('tr', head)), h('tbody', body)),
    rows.length > limit && empty(`${count(rows.length - limit)} more are not shown.`),
  );
}

/** A column of buttons, whose title only screen readers get. */
export function actionsColumn(cell) {
  return { title: 'Actions', style: 'row-actions', cell };
}
