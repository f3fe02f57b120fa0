// Each rule takes a request's first words, in lower case and separated by spaces.

const DESTRUCTIVE =
  /^(del|delex|unlink|flushall|flushdb|shutdown|ft\.dropindex|function (flush|delete)|acl deluser|cluster (reset|flushslot))( |$)/;
const SECRET =
  /^(auth|hello|migrate|acl setuser|sentinel (set|config set))( |$)|^config set .*(pass|auth|secret|url|user)/;
const REPORT = /^(info|lolwut|client (info|list)|cluster (info|nodes)|latency (doctor|graph)|memory doctor)( |$)/;

export function needsConfirmation(words) {
  return DESTRUCTIVE.test(words);
}

/** Such a line is neither shown again nor kept in the history. HELLO and MIGRATE hold a password only after AUTH. */
export function mayHoldPassword(words) {
  return SECRET.test(words) && (!/^(hello|migrate)/.test(words) || / auth2? /.test(words));
}

export function repliesWithReport(words) {
  return REPORT.test(words);
}
