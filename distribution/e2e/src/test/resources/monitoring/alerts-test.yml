# For "promtool test rules". Every alert fires for the server "bad", and none for the server "good".
rule_files: [prometheus-alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="mortise",instance="bad"}', values: 0x20}
      - {series: 'up{job="mortise",instance="good"}', values: 1x20}
      - {series: 'mortise_ready{instance="bad"}', values: 0x20}
      - {series: 'mortise_ready{instance="good"}', values: 1x20}
      - {series: 'mortise_aof_last_write_ok{instance="bad"}', values: 0x20}
      - {series: 'mortise_aof_last_write_ok{instance="good"}', values: 1x20}
      - {series: 'mortise_aof_last_bgrewrite_ok{instance="bad"}', values: 0x20}
      - {series: 'mortise_aof_last_bgrewrite_ok{instance="good"}', values: 1x20}
      - {series: 'mortise_rdb_last_bgsave_ok{instance="bad"}', values: 0x20}
      - {series: 'mortise_rdb_last_bgsave_ok{instance="good"}', values: 1x20}
      - {series: 'mortise_jvm_heap_used{instance="bad"}', values: 95x20}
      - {series: 'mortise_jvm_heap_used{instance="good"}', values: 95x14 50 95x4}
      - {series: 'mortise_jvm_heap_limit{instance="bad"}', values: 100x20}
      - {series: 'mortise_jvm_heap_limit{instance="good"}', values: 100x20}
      - {series: 'mortise_errorstats_count{name="OOM",instance="bad"}', values: 0+5x20}
      - {series: 'mortise_errorstats_count{name="OOM",instance="good"}', values: 5x20}
      - {series: 'mortise_storage_full{instance="bad"}', values: 1x20}
      - {series: 'mortise_storage_full{instance="good"}', values: 0x20}
      - {series: 'mortise_connected_clients{instance="bad"}', values: 95x20}
      - {series: 'mortise_connected_clients{instance="good"}', values: 50x20}
      - {series: 'mortise_maxclients{instance="bad"}', values: 100x20}
      - {series: 'mortise_maxclients{instance="good"}', values: 100x20}
      - {series: 'mortise_master_link_up{instance="bad"}', values: 0x20}
      - {series: 'mortise_master_link_up{instance="good"}', values: 1x20}
      - {series: 'mortise_replica_lag_seconds{instance="bad"}', values: 0x20}
      - {series: 'mortise_replica_lag_seconds{instance="good"}', values: 1x20}
      - {series: 'mortise_replica_lag_bytes{instance="bad"}', values: 99000000x20}
      - {series: 'mortise_replica_lag_bytes{instance="good"}', values: 99000000x20}
      - {series: 'mortise_replica_online{instance="bad"}', values: 1x20}
      - {series: 'mortise_replica_online{instance="good"}', values: 0x20}
      - {series: 'mortise_cluster_up{instance="bad"}', values: 0x20}
      - {series: 'mortise_cluster_up{instance="good"}', values: 1x20}
      - {series: 'mortise_cluster_in_sync_replicas{instance="bad"}', values: 1 0x19}
      - {series: 'mortise_cluster_in_sync_replicas{instance="good"}', values: 0x20}
      - {series: 'mortise_sentinel_master_up{instance="bad"}', values: 0x20}
      - {series: 'mortise_sentinel_master_up{instance="good"}', values: 1x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MortiseDown",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseNotReady",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseAppendOnlyFileFailing",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseAppendOnlyRewriteFailed",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseSaveFailed",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseHeapNearLimit",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseOutOfMemory",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseStorageFull",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseTooManyClients",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseReplicaLinkDown",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseReplicaLagging",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseClusterDown",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseShardCannotFailOver",instance="bad"}', value: 1}
          - {labels: '{alertname="MortiseSentinelPrimaryDown",instance="bad"}', value: 1}
