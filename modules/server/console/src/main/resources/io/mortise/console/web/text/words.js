import { bytesOf, concat, preview, unescape } from './bytes.js';

const WORD = /\s*(?=\S)([^\s"']*)(?:"((?:[^"\\]|\\.)*)"|'((?:\\'|[^'])*)')?(?=\s|$)/sy;

/** Splits a command line into arguments, with the quotes and escapes of redis-cli. */
export function splitWords(line) {
  const words = [];
  const end = line.trimEnd().length;
  for (WORD.lastIndex = 0; WORD.lastIndex < end;) {
    const match = WORD.exec(line);
    if (!match) {
      throw new Error('A quote is not closed, or is not followed by a space.');
    }
    const [, bare, doubleQuoted = '', singleQuoted = ''] = match;
    words.push(concat([bytesOf(bare), unescape(doubleQuoted), bytesOf(singleQuoted.replaceAll("\\'", "'"))]));
  }
  return words;
}

export function quote(bytes, limit) {
  return `"${preview(bytes, limit).replaceAll('"', '\\"')}"`;
}

/** Shows a request as it could be typed. */
export function joinWords(words) {
  return words.map((word) => (/^[^\s"'\\]+$/.test(preview(word)) ? preview(word) : quote(word))).join(' ');
}
