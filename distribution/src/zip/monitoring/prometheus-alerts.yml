# Alert rules for Prometheus. Name this file under rule_files, and give the scrape job a name that starts with "mortise".
groups:
  - name: mortise
    rules:
      - alert: MortiseDown
        expr: up{job=~"mortise.*"} == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus"
          description: The process is down or unreachable, or a script has been running for long.

      - alert: MortiseNotReady
        expr: mortise_ready == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is not ready"
          description: The path /ready on the metrics port gives the reason.

      - alert: MortiseAppendOnlyFileFailing
        expr: mortise_aof_last_write_ok == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot write its append-only file"
          description: Writes are refused. Check the disk.

      - alert: MortiseAppendOnlyRewriteFailed
        expr: mortise_aof_last_bgrewrite_ok == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot rewrite its append-only file"
          description: The file keeps growing. The log says why.

      - alert: MortiseSaveFailed
        expr: mortise_rdb_last_bgsave_ok == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot save its RDB file"
          description: With stop-writes-on-bgsave-error, writes are refused. The log says why.

      - alert: MortiseHeapNearLimit
        expr: min_over_time(mortise_jvm_heap_used[10m]) / mortise_jvm_heap_limit > 0.9
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is near the limit of its Java heap"
          description: At the limit, commands that add data are refused. Raise -Xmx, or lower maxmemory.

      - alert: MortiseOutOfMemory
        expr: increase(mortise_errorstats_count{name="OOM"}[5m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} refuses commands for lack of memory"
          description: MEMORY DOCTOR says which limit has been reached.

      - alert: MortiseStorageFull
        expr: mortise_storage_full == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} has a storage engine that is full"
          description: Commands that add data are refused. Free some disk space.

      - alert: MortiseTooManyClients
        expr: mortise_connected_clients / mortise_maxclients > 0.9
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is near maxclients"
          description: At the limit, new connections are refused.

      - alert: MortiseReplicaLinkDown
        expr: mortise_master_link_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} has no link to its primary"
          description: The field master_link_error of INFO replication says why.

      - alert: MortiseReplicaLagging
        expr: mortise_replica_lag_seconds > 10 or (mortise_replica_lag_bytes > 64 * 1024 * 1024 and mortise_replica_online == 1)
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has a replica that lags: {{ $labels.replica }}"
          description: The replica is over 10 seconds or 64 MB behind.

      - alert: MortiseClusterDown
        expr: mortise_cluster_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} finds the cluster down"
          description: Commands get CLUSTERDOWN. Run mortise-cli --cluster check.

      - alert: MortiseShardCannotFailOver
        expr: mortise_cluster_in_sync_replicas == 0 and max_over_time(mortise_cluster_in_sync_replicas[1d]) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is in a shard that has lost its in-sync replicas"
          description: If the primary fails now, no replica can take over.

      - alert: MortiseSentinelPrimaryDown
        expr: mortise_sentinel_master_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} finds the primary {{ $labels.master }} down"
          description: No failover has replaced the primary.
