import { equal, preview } from '../../text/bytes.js';
import { count, size } from '../../text/format.js';
import { fill, h } from '../../ui/dom.js';
import { errorNotice } from '../../ui/feedback.js';
import { badge, button, empty } from '../../ui/widgets.js';
import { typeNamed } from './types.js';

export function keyName(key, limit) {
  return key.length === 0 ? h('i.muted', 'empty name') : h('bdi', preview(key, limit));
}

/** Runs a search, and shows its keys. The list is one tab stop, and the arrow keys move within it. */
export class KeyList {
  #items = h('div.key-list', { role: 'listbox', 'aria-label': 'Keys', onkeydown: (event) => this.#navigate(event) });
  #problem = h('div');
  #progress = h('span.muted');
  #control = button('Stop', () => this.#stopOrContinue(), 'small');
  #elements = new WeakMap();
  #search = null;
  #shownRows = null;
  #selected = null;
  #total = null;
  #isRunning = false;
  #isStopping = false;
  #onOpen;

  element = h('section.card.key-browser', this.#problem, this.#items, h('footer', this.#progress, this.#control));

  constructor(onOpen) {
    this.#onOpen = onOpen;
  }

  /** Replaces the search. The total is the number of keys in the database, or null if that is unknown. */
  start(search, total) {
    this.#search = search;
    this.#total = total;
    this.#items.scrollTop = 0;
    return this.#run(search);
  }

  select(key) {
    this.#selected = key;
    this.#markSelection();
  }

  /** Takes out a key that was deleted, and puts first one that was created. Either may be null. */
  replace(oldKey, newRow) {
    const isGone = ({ key }) => (oldKey && equal(key, oldKey)) || (newRow && equal(key, newRow.key));
    this.#search.rows = [...(newRow ? [newRow] : []), ...this.#search.rows.filter((row) => !isGone(row))];
    this.#render();
  }

  async #run(search) {
    this.#isRunning = true;
    this.#isStopping = false;
    fill(this.#problem);
    let failure = null;
    try {
      while (search === this.#search && !this.#isStopping && !search.isDone && !search.isFull) {
        this.#render();
        await search.step();
      }
    } catch (error) {
      failure = error;
    }
    if (search === this.#search) {
      this.#isRunning = false;
      fill(
        this.#problem,
        failure && [
          errorNotice(failure),
          failure.code === 'NOPERM' && empty('You can still open a key of your own by its exact name.'),
        ],
      );
      this.#render();
    }
  }

  #stopOrContinue() {
    if (this.#isRunning) {
      this.#isStopping = true;
    } else {
      this.#search.extend?.();
      this.#run(this.#search);
    }
  }

  #render() {
    const { rows, isDone, isFull, scan } = this.#search;
    const share =
      scan && !scan.isDone && this.#total > 0 && Math.min(99, Math.floor((100 * scan.visited) / this.#total));
    this.#progress.textContent =
      count(rows.length, 'key') + (share === false || !scan ? '' : `, ${share}% of ${count(this.#total)} scanned`);
    this.#control.hidden = isDone;
    this.#control.textContent = this.#isRunning ? 'Stop' : (isFull && 'Load more') || 'Continue';
    if (rows.length === 0) {
      fill(this.#items, isDone && empty('No key matches.'));
    } else if (rows !== this.#shownRows) {
      const focused = this.#items.contains(document.activeElement) && document.activeElement;
      fill(
        this.#items,
        rows.map((row) => this.#elementOf(row)),
      );
      if (focused) {
        focused.focus({ preventScroll: true });
      }
    }
    this.#shownRows = rows;
    this.#markSelection();
  }

  #elementOf(row) {
    if (!this.#elements.has(row)) {
      this.#elements.set(
        row,
        h(
          'button.key',
          { type: 'button', role: 'option', onclick: () => this.#onOpen(row.key) },
          h('span.name', keyName(row.key)),
          row.bytes && h('span.muted', size(row.bytes)),
          row.type === null ? badge('no access', 'warn') : badge(typeNamed(row.type).label),
        ),
      );
    }
    return this.#elements.get(row);
  }

  #markSelection() {
    const rows = this.#shownRows ?? [];
    const selected = this.#selected && rows.find(({ key }) => equal(key, this.#selected));
    for (const row of rows) {
      this.#elementOf(row).ariaSelected = String(row === selected);
      this.#elementOf(row).tabIndex = row === (selected ?? rows[0]) ? 0 : -1;
    }
  }

  #navigate(event) {
    const target = {
      ArrowDown: event.target.nextElementSibling,
      ArrowUp: event.target.previousElementSibling,
      Home: this.#items.firstElementChild,
      End: this.#items.lastElementChild,
    }[event.key];
    if (target) {
      event.preventDefault();
      target.focus();
    }
  }
}
