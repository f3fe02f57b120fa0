import { fill, h } from '../../ui/dom.js';
import { textInput } from '../../ui/widgets.js';

const MAX_SUGGESTIONS = 8;
const MAX_HISTORY = 200;

/** The input line, with completion and a history. Tab completes only while there are suggestions, so it is never trapped. */
export class Prompt {
  #input = textInput('', {
    role: 'combobox',
    'aria-label': 'Command',
    'aria-autocomplete': 'list',
    'aria-controls': 'suggestions',
    'aria-expanded': 'false',
    'data-initial-focus': true,
    placeholder: 'Type a command, such as PING',
    oninput: () => this.refresh(),
    onkeydown: (event) => this.#onKey(event),
    onblur: () => this.#suggest([]),
  });

  #list = h('div.suggestions', { id: 'suggestions', role: 'listbox', 'aria-label': 'Suggestions' });
  #suggestions = [];
  #active = -1;
  #history;
  #recalled;
  #hooks;

  label = h('span.prompt-label');
  element = h('div.prompt', this.#list, this.label, this.#input);

  /** The hooks are `complete(line)`, `onChange(line)`, `run(line)` and `interrupt()`. */
  constructor(history, hooks) {
    this.#history = history;
    this.#recalled = history.length;
    this.#hooks = hooks;
  }

  set(line) {
    this.#input.value = line;
    this.#input.focus();
    this.#suggest([]);
    this.#hooks.onChange(line);
  }

  refresh() {
    this.#suggest(this.#hooks.complete(this.#input.value).slice(0, MAX_SUGGESTIONS));
    this.#hooks.onChange(this.#input.value);
  }

  remember(line) {
    if (line !== this.#history.at(-1) && this.#history.push(line) > MAX_HISTORY) {
      this.#history.shift();
    }
    this.#recalled = this.#history.length;
  }

  #onKey(event) {
    const isOpen = this.#suggestions.length > 0;
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.isComposing) {
      return;
    }
    if (step) {
      (isOpen ? this.#highlight : this.#recall).call(this, step);
    } else if ((event.key === 'Tab' && isOpen && !event.shiftKey) || (event.key === 'Enter' && this.#active >= 0)) {
      this.set(this.#suggestions[Math.max(0, this.#active)].line);
    } else if (event.key === 'Enter') {
      const line = this.#input.value;
      this.set('');
      this.#hooks.run(line);
    } else if (event.key === 'Escape') {
      this.#suggest([]);
    } else if (event.key === 'c' && event.ctrlKey && this.#input.selectionStart === this.#input.selectionEnd) {
      this.#hooks.interrupt();
    } else {
      return;
    }
    event.preventDefault();
  }

  #recall(step) {
    this.#recalled = Math.min(this.#history.length, Math.max(0, this.#recalled + step));
    this.set(this.#history[this.#recalled] ?? '');
  }

  #highlight(step) {
    const size = this.#suggestions.length;
    this.#suggest(this.#suggestions, (Math.max(this.#active, step < 0 ? 0 : -1) + step + size) % size);
  }

  #suggest(suggestions, active = -1) {
    this.#suggestions = suggestions;
    this.#active = active;
    this.#input.ariaExpanded = String(suggestions.length > 0);
    this.#input.setAttribute('aria-activedescendant', active < 0 ? '' : `suggestion-${active}`);
    fill(
      this.#list,
      suggestions.map(({ line, label, command }, index) =>
        h(
          'div',
          {
            id: `suggestion-${index}`,
            role: 'option',
            'aria-selected': String(index === active),
            onmousedown: (event) => {
              event.preventDefault();
              this.set(line);
            },
          },
          h('b', label),
          h('span.muted', command?.summary),
        ),
      ),
    );
  }
}
