import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ratesBetween } from '../../main/resources/io/mortise/console/web/pages/overview/sampler.js';
import { replyText } from '../../main/resources/io/mortise/console/web/pages/commands/reply-text.js';
import { encode } from '../../main/resources/io/mortise/console/web/resp/connection.js';
import { MAX_STRING, ReplyParser } from '../../main/resources/io/mortise/console/web/resp/parser.js';
import { bytesOf, escape, plainText, unescape } from '../../main/resources/io/mortise/console/web/text/bytes.js';
import { duration, size } from '../../main/resources/io/mortise/console/web/text/format.js';
import { splitWords } from '../../main/resources/io/mortise/console/web/text/words.js';

function parse(wire, chunkSize) {
  const replies = [];
  const parser = new ReplyParser((reply) => replies.push(reply));
  const bytes = bytesOf(wire);
  for (let start = 0; start < bytes.length; start += chunkSize) {
    parser.feed(bytes.subarray(start, start + chunkSize));
  }
  return replies;
}

test('every pair of bytes, alone and within text, survives escaping', () => {
  for (let pair = 0; pair < 0x10000; pair++) {
    const bytes = Uint8Array.of(pair >> 8, pair & 0xff, 0x80, 0x5c, 0x6e, 0xc3, 0xa9);
    assert.deepEqual(unescape(escape(bytes)), bytes);
  }
});

test('invisible and direction-changing characters are escaped, and letters are not', () => {
  assert.equal(
    escape(bytesOf('é 語\u202e\u200b\u00a0\0\n\\')),
    String.raw`é 語\xe2\x80\xae\xe2\x80\x8b\xc2\xa0\x00\n\\`,
  );
});

test('text that a text area would change is not plain', () => {
  assert.equal(plainText(bytesOf('a\tb\nc')), 'a\tb\nc');
  assert.deepEqual([bytesOf('a\r\n'), bytesOf('\ufeffa'), Uint8Array.of(0xff)].map(plainText), [null, null, null]);
});

test('replies are the same wherever the chunks end', () => {
  const wire = '+OK\r\n*3\r\n:9007199254740993\r\n$4\r\na\r\nb\r\n*-1\r\n%1\r\n$0\r\n\r\n~1\r\n#t\r\n-ERR no\r\n';
  const expected = [
    'OK',
    '1) (integer) 9007199254740993\n2) "a\\r\\nb"\n3) (nil)',
    '1# "" => 1~ (true)',
    '(error) ERR no',
  ];
  for (let chunkSize = 1; chunkSize <= wire.length; chunkSize++) {
    assert.deepEqual(
      parse(wire, chunkSize).map((reply) => replyText(reply)),
      expected,
    );
  }
});

test('a huge string is cut, and can then not be sent back', () => {
  const [value, next] = parse(`$${MAX_STRING + 5}\r\n${'x'.repeat(MAX_STRING + 5)}\r\n:1\r\n`, 100_000);
  assert.deepEqual([value.length, value.fullLength, next], [MAX_STRING, MAX_STRING + 5, 1]);
  assert.throws(() => encode(['DEL', value]), /too large/);
});

test('a line is split as redis-cli splits it', () => {
  assert.deepEqual(splitWords(String.raw` set "a b\xff\"" 'it\'s\n' "" `).map(escape), [
    'set',
    String.raw`a b\xff"`,
    String.raw`it's\\n`,
    '',
  ]);
  assert.throws(() => splitWords('get "open'), /quote/);
  assert.throws(() => splitWords('get "a"b'), /quote/);
});

test('sizes and durations have their largest units', () => {
  assert.deepEqual([0, 1023, 1536, 3 * 2 ** 30].map(size), ['0 B', '1,023 B', '1.5 KB', '3 GB']);
  assert.deepEqual([0, 59, 3600, 90061].map(duration), ['0 s', '59 s', '1 h', '1 d 1 h']);
});

test('rates come from the change of the counters, and are unknown across a restart', () => {
  const before = { run: 'a', time: 10, requests: 100, hits: 10, misses: 10, calls: 50, micros: 500 };
  const now = { run: 'a', time: 12, requests: 300, hits: 40, misses: 20, calls: 150, micros: 700 };
  assert.deepEqual(ratesBetween(before, now), { requests: 100, latency: 2, hitRate: 0.75 });
  assert.equal(ratesBetween(before, { ...now, run: 'b' }).requests, null);
});
