const encoder = new TextEncoder();
const lenientDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
const strictDecoder = new TextDecoder('utf-8', { ignoreBOM: true, fatal: true });

const SHORT_ESCAPES = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const ESCAPED_CHARACTERS = { n: '\n', r: '\r', t: '\t', a: '\x07', b: '\b', '\\': '\\', '"': '"' };

/** Characters that are invisible, look like a space, or change the direction of the text around them. */
const UNSAFE = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/u;
const UNSAFE_IN_TEXT = new RegExp(`(?![\\n\\t])${UNSAFE.source}`, 'u');

export function bytesOf(value) {
  return value instanceof Uint8Array ? value : encoder.encode(String(value));
}

/** Decodes the server's own text. For users' data, use `escape`, which loses nothing. */
export function textOf(value) {
  return value instanceof Uint8Array ? lenientDecoder.decode(value) : String(value ?? '');
}

export function concat(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let position = 0;
  for (const part of parts) {
    whole.set(part, position);
    position += part.length;
  }
  return whole;
}

export function equal(one, other) {
  return one.length === other.length && one.every((byte, index) => byte === other[index]);
}

/** Returns the bytes as text if a text area would show them faithfully and give them back unchanged, or else null. */
export function plainText(bytes) {
  const text = decodeOrNull(bytes);
  return text === null || UNSAFE_IN_TEXT.test(text) ? null : text;
}

/** Shows any bytes as one line of visible characters. `unescape` gives the bytes back. */
export function escape(bytes) {
  let text = '';
  for (let start = 0; start < bytes.length;) {
    const first = bytes[start];
    const sequence = bytes.subarray(start, start + sequenceLength(first));
    const character = first < 0x80 ? String.fromCharCode(first) : decodeOrNull(sequence);
    const shownAsIs = character !== null && !UNSAFE.test(character);
    text += SHORT_ESCAPES[character] ?? (shownAsIs ? character : `\\x${hexOf(first)}`);
    start += shownAsIs ? sequence.length : 1;
  }
  return text;
}

/** Like `escape`, but ends with an ellipsis after about that many bytes. */
export function preview(bytes, limit = 200) {
  let end = Math.min(limit, bytes.length);
  while (end < bytes.length && end > limit - 3 && (bytes[end] & 0xc0) === 0x80) {
    end--;
  }
  return escape(bytes.subarray(0, end)) + (end < bytes.length ? '…' : '');
}

/** Reads \xHH, \n, \r, \t, \a, \b, \" and \\. Any other backslash stands for itself. */
export function unescape(text) {
  return concat(
    text.split(/(\\x[0-9a-fA-F]{2}|\\[nrtab"\\])/).map((part, index) => {
      if (index % 2 === 0) {
        return bytesOf(part);
      }
      return part[1] === 'x' ? fromHex(part.slice(2)) : bytesOf(ESCAPED_CHARACTERS[part[1]]);
    }),
  );
}

export function toHex(bytes) {
  return Array.from(bytes, hexOf).join(' ');
}

export function fromHex(text) {
  const digits = text.replace(/\s/g, '');
  if (digits.length % 2 !== 0 || /[^0-9a-f]/i.test(digits)) {
    throw new Error('Hex needs two digits from 0 to f for each byte.');
  }
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

function hexOf(byte) {
  return byte.toString(16).padStart(2, '0');
}

function sequenceLength(firstByte) {
  return Math.min(4, Math.max(1, Math.clz32(~firstByte << 24)));
}

function decodeOrNull(bytes) {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return null;
  }
}
