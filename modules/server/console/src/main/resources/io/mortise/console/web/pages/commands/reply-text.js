import { ReplyError } from '../../resp/parser.js';
import { pairsOf } from '../../resp/replies.js';
import { bytesOf, plainText, preview, textOf } from '../../text/bytes.js';
import { count } from '../../text/format.js';
import { quote } from '../../text/words.js';

const MAX_LINES = 2000;
const MAX_BYTES = 20_000;

/** Shows a reply as redis-cli does on a terminal. A report, such as that of INFO, keeps its lines. */
export function replyText(reply, isReport = false) {
  if (reply instanceof Uint8Array && (isReport || reply.verbatim)) {
    return textOf(reply).trimEnd().split(/\r?\n/).slice(0, MAX_LINES).map(visible).join('\n');
  }
  const lines = [];
  for (const line of linesOf(reply)) {
    if (lines.push(line) === MAX_LINES) {
      return `${lines.join('\n')}\n… (only the first ${count(MAX_LINES)} lines are shown)`;
    }
  }
  return lines.join('\n');
}

function* linesOf(reply) {
  if (!Array.isArray(reply)) {
    yield scalarText(reply);
    return;
  }
  if (reply.length === 0) {
    yield `(empty ${reply.kind})`;
  }
  const entries = reply.kind === 'map' ? pairsOf(reply) : reply;
  const width = String(entries.length).length;
  for (const [index, entry] of entries.entries()) {
    const number = `${String(index + 1).padStart(width)}${{ map: '#', set: '~' }[reply.kind] ?? ')'} `;
    let prefix = reply.kind === 'map' ? `${number}${[...linesOf(entry[0])].join(' ')} => ` : number;
    for (const line of linesOf(reply.kind === 'map' ? entry[1] : entry)) {
      yield prefix + line;
      prefix = ' '.repeat(prefix.length);
    }
  }
}

function scalarText(reply) {
  if (reply instanceof Uint8Array) {
    const length = reply.fullLength ?? reply.length;
    return quote(reply, MAX_BYTES) + (length > MAX_BYTES ? ` (${count(length, 'byte')})` : '');
  }
  if (reply instanceof ReplyError) {
    return `(error) ${visible(reply.message)}`;
  }
  if (typeof reply === 'string') {
    return visible(reply);
  }
  return reply === null || typeof reply === 'boolean' ? `(${reply ?? 'nil'})` : `(integer) ${reply}`;
}

function visible(text) {
  return plainText(bytesOf(text)) ?? preview(bytesOf(text), MAX_BYTES);
}
