import { textOf } from '../../text/bytes.js';
import { sleep } from '../../ui/poll.js';

/** The keys that one SCAN looks at. A filter discards most of them, so it takes larger steps. */
const STEP = 200;
const FILTERED_STEP = 2000;

/** Walks the keys that match a pattern and a type. The server keeps no state for it. */
export class KeyScan {
  isDone = false;

  /** About how many keys have been looked at, whether they matched or not. */
  visited = 0;

  #client;
  #options;
  #step;
  #cursor = '0';

  /** The pattern is bytes. An empty pattern or type matches every key. */
  constructor(client, pattern, type) {
    this.#client = client;
    this.#options = [...(pattern.length > 0 ? ['MATCH', pattern] : []), ...(type ? ['TYPE', type] : [])];
    this.#step = this.#options.length > 0 ? FILTERED_STEP : STEP;
  }

  /** Returns the next keys, which may be none. */
  async next() {
    const [cursor, keys] = await paced(() =>
      this.#client.call('SCAN', this.#cursor, ...this.#options, 'COUNT', this.#step),
    );
    this.#cursor = textOf(cursor);
    this.isDone = this.#cursor === '0';
    this.visited += this.#step;
    return keys;
  }
}

/** Rests for as long as the request took, so that a long walk leaves the server to its other clients. */
export async function paced(request) {
  const start = performance.now();
  const reply = await request();
  await sleep(performance.now() - start);
  return reply;
}
