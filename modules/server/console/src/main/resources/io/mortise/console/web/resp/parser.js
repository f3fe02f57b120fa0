import { concat, textOf } from '../text/bytes.js';

/** Only this much of one string is kept, so that a huge value cannot exhaust the browser's memory. */
export const MAX_STRING = 4 << 20;

const LINE_FEED = 10;
const AGGREGATES = { '*': 'array', '~': 'set', '>': 'push', '%': 'map', '|': 'attributes' };

/** An error reply. Its code is the first word, such as NOPERM. */
export class ReplyError extends Error {
  get code() {
    return this.message.split(' ', 1)[0];
  }
}

/**
 * Parses RESP2 and RESP3 replies from chunks that may end anywhere.
 *
 * A bulk string becomes a Uint8Array, which has the property `fullLength` if it was cut. A status or a double becomes a
 * string, and an integer a number or a BigInt. An aggregate becomes an array with the property `kind`, in which a map's
 * keys and values alternate.
 */
export class ReplyParser {
  #chunk = new Uint8Array(0);
  #position = 0;
  #steps;

  constructor(onReply) {
    this.#steps = this.#readForever(onReply);
  }

  feed(chunk) {
    this.#chunk = chunk;
    this.#position = 0;
    this.#steps.next();
  }

  // Each generator yields when it has used up the chunk.

  *#readForever(onReply) {
    for (;;) {
      onReply(yield* this.#readValue());
    }
  }

  *#readValue() {
    const line = yield* this.#readLine();
    const marker = line[0];
    const rest = line.slice(1);
    switch (marker) {
      case '-':
        return new ReplyError(rest);
      case ':':
      case '(':
        return Number.isSafeInteger(Number(rest)) ? Number(rest) : BigInt(rest);
      case '#':
        return rest === 't';
      case '_':
        return null;
      case '$':
        return rest === '-1' ? null : yield* this.#readString(Number(rest));
      case '=':
        return Object.assign((yield* this.#readString(Number(rest))).subarray('txt:'.length), { verbatim: true });
      case '!':
        return new ReplyError(textOf(yield* this.#readString(Number(rest))));
      default:
        return marker in AGGREGATES ? yield* this.#readAggregate(AGGREGATES[marker], Number(rest)) : rest;
    }
  }

  *#readAggregate(kind, size) {
    if (size < 0) {
      return null;
    }
    const count = kind === 'map' || kind === 'attributes' ? 2 * size : size;
    const elements = [];
    while (elements.length < count) {
      elements.push(yield* this.#readValue());
    }
    return kind === 'attributes' ? yield* this.#readValue() : Object.assign(elements, { kind });
  }

  *#readLine() {
    const parts = [];
    let end;
    while ((end = this.#chunk.indexOf(LINE_FEED, this.#position)) < 0) {
      parts.push(this.#chunk.subarray(this.#position));
      yield;
    }
    parts.push(this.#chunk.subarray(this.#position, end));
    this.#position = end + 1;
    return textOf(parts.length === 1 ? parts[0] : concat(parts)).slice(0, -1);
  }

  *#readString(length) {
    const kept = new Uint8Array(Math.min(length, MAX_STRING));
    for (let read = 0; read < length;) {
      while (this.#position === this.#chunk.length) {
        yield;
      }
      const piece = this.#chunk.subarray(this.#position, this.#position + length - read);
      if (read < kept.length) {
        kept.set(piece.subarray(0, kept.length - read), read);
      }
      read += piece.length;
      this.#position += piece.length;
    }
    yield* this.#readLine();
    return length > kept.length ? Object.assign(kept, { fullLength: length }) : kept;
  }
}
