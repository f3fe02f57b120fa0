import { rowsOf } from '../../resp/replies.js';
import { count, duration, size } from '../../text/format.js';
import { badge, facts } from '../../ui/widgets.js';

export function roleOf(info) {
  if (info.redis_mode === 'sentinel') {
    return 'Sentinel';
  }
  return info.role === 'slave' ? 'Replica' : 'Primary';
}

export function linkBadge(info) {
  if (info.master_sync_in_progress === '1') {
    return badge('Syncing', 'warn');
  }
  return info.master_link_status === 'up' ? badge('Up', 'good') : badge('Down', 'bad');
}

export function serverFacts(info) {
  return facts([
    ['Role', `${roleOf(info)}${info.redis_mode === 'cluster' ? ' in a cluster' : ''}`],
    info.role === 'slave' && ['Link to the primary', linkBadge(info)],
    info.role === 'master' && ['Replicas', count(info.connected_slaves)],
    ['Version', `${info.mortise_version} on Java ${parseInt(info.jvm_version, 10)}`],
    ['Uptime', duration(info.uptime_in_seconds)],
  ]);
}

export function dataFacts(info) {
  const total = (name) => rowsOf(info, /^db(\d+)$/).reduce((sum, database) => sum + Number(database[name]), 0);
  return facts([
    ['Keys', count(total('keys'))],
    ['With an expiry', count(total('expires'))],
    ['Memory limit', info.maxmemory > 0 ? `${size(info.maxmemory)}, ${info.maxmemory_policy}` : 'None'],
    ['Java heap limit', size(info.jvm_heap_limit ?? info.jvm_heap_max)],
  ]);
}

export function persistenceFacts(info) {
  if (!info.rdb_last_bgsave_status) {
    return facts([['Files', 'None']]);
  }
  return facts([
    info.loading === '1' && ['Loading', badge(`${info.loading_loaded_perc ?? 0}%`, 'warn')],
    ['Append-only file', appendOnlyBadge(info)],
    ['RDB file', snapshotBadge(info)],
    [
      'Last save',
      info.rdb_saves > 0
        ? `${duration(info.server_time_usec / 1e6 - info.rdb_last_save_time)} ago`
        : 'None since the start',
    ],
    ['Changes since', count(info.rdb_changes_since_last_save)],
  ]);
}

function appendOnlyBadge(info) {
  if (info.aof_enabled !== '1') {
    return badge('Off');
  }
  if (info.aof_last_write_status !== 'ok' || info.aof_last_bgrewrite_status !== 'ok') {
    return badge(info.aof_last_write_status === 'ok' ? 'Rewrite failed' : 'Write failed', 'bad');
  }
  return info.aof_rewrite_in_progress === '1'
    ? badge('Rewriting', 'warn')
    : badge(`On, ${size(info.aof_current_size)}`, 'good');
}

function snapshotBadge(info) {
  if (info.rdb_bgsave_in_progress === '1') {
    return badge('Saving', 'warn');
  }
  if (info.rdb_last_bgsave_status !== 'ok') {
    return badge('Save failed', 'bad');
  }
  return info.rdb_saves > 0 ? badge('Saved', 'good') : badge('Idle');
}
