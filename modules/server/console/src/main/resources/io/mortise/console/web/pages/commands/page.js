import { count } from '../../text/format.js';
import { fill, h } from '../../ui/dom.js';
import { errorNotice } from '../../ui/feedback.js';
import { badge, button, card, empty, textInput } from '../../ui/widgets.js';
import { Catalog } from './catalog.js';
import { Prompt } from './prompt.js';
import { Terminal } from './terminal.js';

const MAX_LISTED = 60;

/** Each session's typed lines. They outlast a visit to another page, and are never stored. */
const histories = new WeakMap();

export function commandsPage({ session, client, signal }) {
  let catalog = new Catalog([]);
  const hint = h('div.hint');
  const listing = h('div.reference');
  const filter = textInput('', {
    type: 'search',
    placeholder: 'Search',
    'aria-label': 'Search the commands',
    oninput: showListing,
  });
  const terminal = new Terminal(session, signal, showLabel);
  histories.set(session, histories.get(session) ?? []);
  const prompt = new Prompt(histories.get(session), {
    complete: (line) => catalog.complete(line),
    onChange: (line) => showHint(catalog.commandOf(line)),
    run: (line) => terminal.run(line, () => prompt.remember(line)),
    interrupt: () => terminal.interrupt(),
  });

  function showLabel() {
    prompt.label.textContent = `db${terminal.database} ›`;
  }

  function showHint(command) {
    fill(
      hint,
      command
        ? [h('code', h('b', command.name), ' ', command.syntax), h('span', command.summary)]
        : h('span', 'Tab completes, the up arrow recalls a line, and Ctrl+C ends a command that waits.'),
    );
  }

  function showListing() {
    const wanted = filter.value.trim().toLowerCase();
    const rank = ({ name, group, summary }) =>
      [name, group, summary].findIndex((text) => text.toLowerCase().includes(wanted));
    const matches = catalog.commands
      .filter((command) => rank(command) >= 0)
      .sort((one, other) => rank(one) - rank(other));
    fill(
      listing,
      matches
        .slice(0, MAX_LISTED)
        .map(({ name, group, summary }) =>
          button([h('b', name), badge(group), h('span.muted', summary)], () => prompt.set(`${name} `), 'entry'),
        ),
      matches.length === 0 && empty('No command matches.'),
      matches.length > MAX_LISTED && empty(`Search to find the other ${count(matches.length - MAX_LISTED)}.`),
    );
  }

  client.call('COMMAND', 'DOCS').then(
    (docs) => {
      catalog = new Catalog(docs);
      showListing();
      prompt.refresh();
    },
    (error) => fill(listing, errorNotice(error)),
  );
  showLabel();
  showHint();
  return h(
    'div.commands',
    card(
      'Prompt',
      [terminal.element, prompt.element, hint],
      [button('Interrupt', () => terminal.interrupt(), 'small'), button('Clear', () => terminal.clear(), 'small')],
    ),
    card('Reference', listing, filter),
  );
}
