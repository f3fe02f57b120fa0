const LOCALE = 'en-US';
const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 3 });
const abbreviated = new Intl.NumberFormat(LOCALE, { notation: 'compact', maximumSignificantDigits: 3 });

const SIZE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB', 'PB'];
const TIME_UNITS = [
  ['d', 86400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
];

export function count(number, singular, plural = `${singular}s`) {
  const digits = whole.format(number);
  return singular ? `${digits} ${digits === '1' ? singular : plural}` : digits;
}

export function compact(number) {
  return abbreviated.format(number);
}

export function percent(fraction) {
  return `${threeDigits.format(Math.round(1000 * fraction) / 10)}%`;
}

export function size(bytes) {
  const unit = Math.min(SIZE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, Number(bytes))) / 10));
  const amount = Number(bytes) / 1024 ** unit;
  return `${(amount < 1000 ? threeDigits : whole).format(amount)} ${SIZE_UNITS[unit]}`;
}

export function micros(time) {
  if (time < 1000) {
    return `${threeDigits.format(time)} µs`;
  }
  return time < 1e6 ? `${threeDigits.format(time / 1000)} ms` : `${threeDigits.format(time / 1e6)} s`;
}

/** Shows the two largest units, as in `3 h 5 min`. */
export function duration(seconds) {
  const total = Math.max(0, Math.round(Number(seconds)));
  const first = TIME_UNITS.findIndex(([, length]) => total >= length);
  if (first < 0) {
    return '0 s';
  }
  const [name, length] = TIME_UNITS[first];
  const [nextName, nextLength] = TIME_UNITS[first + 1] ?? ['', 1];
  const rest = Math.floor((total % length) / nextLength);
  return `${Math.floor(total / length)} ${name}${rest > 0 ? ` ${rest} ${nextName}` : ''}`;
}

export function clock(unixSeconds) {
  return new Date(unixSeconds * 1000).toLocaleTimeString('en-GB');
}

export function dateTime(unixSeconds) {
  return new Date(unixSeconds * 1000).toLocaleString('sv-SE'); // That locale writes 2030-01-31 23:59:59.
}
