import { parseInfo, rowsOf } from '../../resp/replies.js';
import { poll } from '../../ui/poll.js';

const INTERVAL_MILLIS = 1000;
const KEPT_SECONDS = 300;

/** After a longer pause, such as in a hidden tab, the charts show a gap. */
const LONGEST_STEP_SECONDS = 10;

const SECTIONS = ['server', 'clients', 'memory', 'persistence', 'stats', 'replication', 'commandstats', 'keyspace'];

/** Reads INFO once a second, and keeps the last five minutes, whichever page is open. */
export class Sampler {
  info = null;
  error = null;
  samples = [];

  #previous = null;
  #changes = new EventTarget();

  constructor(client, signal) {
    poll(
      signal,
      INTERVAL_MILLIS,
      () => this.#sample(client),
      (error) => this.#publish(error),
    );
  }

  /** Calls the listener after each reading, and at once if there has been one. */
  watch(signal, listener) {
    this.#changes.addEventListener('change', listener, { signal });
    if (this.info || this.error) {
      listener();
    }
  }

  async #sample(client) {
    this.info = parseInfo(await client.call('INFO', ...SECTIONS));
    const counters = countersOf(this.info);
    this.samples = this.samples.filter(({ time }) => time > counters.time - KEPT_SECONDS && time < counters.time);
    this.samples.push({ ...levelsOf(this.info), ...ratesBetween(this.#previous, counters), time: counters.time });
    this.#previous = counters;
    this.#publish(null);
  }

  #publish(error) {
    this.error = error;
    this.#changes.dispatchEvent(new Event('change'));
  }
}

function countersOf(info) {
  // The console's own INFO would otherwise be the latency of an idle server.
  const commands = rowsOf(info, /^cmdstat_(.+)$/).filter(({ id }) => id !== 'info');
  const sum = (name) => commands.reduce((total, command) => total + Number(command[name]), 0);
  return {
    time: info.server_time_usec / 1e6,
    run: info.run_id,
    requests: Number(info.total_commands_processed),
    hits: Number(info.keyspace_hits),
    misses: Number(info.keyspace_misses),
    calls: sum('calls'),
    micros: sum('usec'),
  };
}

function levelsOf(info) {
  return {
    data: Number(info.used_memory),
    heap: Number(info.jvm_heap_used),
    clients: Number(info.connected_clients),
    blocked: Number(info.blocked_clients),
    bytesIn: 1024 * info.instantaneous_input_kbps,
    bytesOut: 1024 * info.instantaneous_output_kbps,
  };
}

/** A restart or CONFIG RESETSTAT sets the counters back, so no rate is known across either. */
export function ratesBetween(before, now) {
  const change = (name) => now[name] - before[name];
  if (
    before?.run !== now.run ||
    change('requests') < 0 ||
    change('time') <= 0 ||
    change('time') > LONGEST_STEP_SECONDS
  ) {
    return { requests: null, latency: null, hitRate: null };
  }
  const lookups = change('hits') + change('misses');
  return {
    requests: change('requests') / change('time'),
    latency: change('calls') > 0 ? Math.max(0, change('micros')) / change('calls') : null,
    hitRate: lookups > 0 ? change('hits') / lookups : null,
  };
}
