import { ReplyError } from '../../resp/parser.js';
import { textOf } from '../../text/bytes.js';
import { splitWords } from '../../text/words.js';
import { confirmDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { replyText } from './reply-text.js';
import { mayHoldPassword, needsConfirmation, repliesWithReport } from './rules.js';

const MAX_ENTRIES = 300;

/**
 * Runs typed commands on a connection of its own, so that SELECT, MULTI or SUBSCRIBE affect no other page. Every reply is
 * shown as it arrives, whether a command has asked for it or not.
 */
export class Terminal {
  element = h('div.output', { role: 'log', 'aria-label': 'Output', tabindex: 0 });
  database = '0';

  #session;
  #signal;
  #onChange;
  #connection = null;
  #unanswered = [];
  #isReplyOff = false;
  #isNextReplySkipped = false;
  #unshown = [];
  #queue = Promise.resolve();

  /** `onChange` is called after each reply, and when the connection is lost. */
  constructor(session, signal, onChange) {
    this.#session = session;
    this.#signal = signal;
    this.#onChange = onChange;
    signal.addEventListener('abort', () => this.#connection?.close());
  }

  /** Lines are sent in the order in which they were entered. `onShown` is called unless the line may hold a password. */
  run(line, onShown) {
    this.#queue = this.#queue
      .then(() => this.#send(line, onShown))
      .catch((error) => this.#print('error', () => error.message));
  }

  /** Ends a command that waits, MONITOR or the subscriptions, by closing the connection. */
  interrupt() {
    this.#connection?.close();
  }

  clear() {
    this.element.replaceChildren();
  }

  async #send(line, onShown) {
    const request = splitWords(line);
    if (request.length === 0) {
      return;
    }
    const words = request.map((word) => textOf(word.subarray(0, 100)).toLowerCase()).join(' ');
    if (
      needsConfirmation(words) &&
      !(await confirmDialog({ title: 'Run this command?', subject: line, action: 'Run' }))
    ) {
      return;
    }
    const isSecret = mayHoldPassword(words);
    this.#print('request', () => (isSecret ? `${textOf(request[0])} (arguments hidden)` : line));
    if (!isSecret) {
      onShown();
    }
    if (!this.#connection?.isOpen) {
      await this.#connect();
    }
    this.#expectReply(words);
    this.#connection.send([request]);
  }

  /** A line may be sent before the previous one has its reply. CLIENT REPLY makes the server leave replies out. */
  #expectReply(words) {
    if (words === 'client reply on' || words === 'reset') {
      this.#isReplyOff = this.#isNextReplySkipped = false;
    }
    const isSkipped = this.#isNextReplySkipped;
    this.#isNextReplySkipped = words === 'client reply skip';
    this.#isReplyOff ||= words === 'client reply off';
    if (!isSkipped && !this.#isNextReplySkipped && !this.#isReplyOff) {
      this.#unanswered.push(words);
    }
  }

  async #connect() {
    const connection = await this.#session.connect();
    if (this.#signal.aborted) {
      connection.close();
    }
    connection.onMessage = (reply) => this.#receive(reply);
    connection.onClose = () => {
      this.database = '0';
      this.#print('note', () => 'The connection has closed. The next command opens another, in database 0.');
    };
    this.#connection = connection;
    this.#unanswered = [];
    this.#isReplyOff = this.#isNextReplySkipped = false;
  }

  #receive(reply) {
    const words = this.#unanswered.shift() ?? '';
    if (reply === 'RESET' || (reply === 'OK' && words.startsWith('select '))) {
      this.database = words.split(' ')[1] ?? '0';
    }
    this.#print(reply instanceof ReplyError ? 'error' : 'reply', () => replyText(reply, repliesWithReport(words)));
  }

  /** A flood, such as that of MONITOR, costs at most one screenful of work for each frame. */
  #print(kind, text) {
    if (this.#unshown.push({ kind, text }) === 1) {
      requestAnimationFrame(() => this.#flush());
    } else if (this.#unshown.length > 2 * MAX_ENTRIES) {
      this.#unshown.splice(0, MAX_ENTRIES);
    }
  }

  #flush() {
    this.element.append(
      ...this.#unshown
        .splice(0)
        .slice(-MAX_ENTRIES)
        .map(({ kind, text }) => h(`pre.${kind}`, text())),
    );
    while (this.element.childElementCount > MAX_ENTRIES) {
      this.element.firstElementChild.remove();
    }
    this.element.scrollTop = this.element.scrollHeight;
    this.#onChange();
  }
}
