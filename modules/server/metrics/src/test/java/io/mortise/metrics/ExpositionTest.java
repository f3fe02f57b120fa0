package io.mortise.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ExpositionTest {

    private final Exposition exposition = new Exposition();

    @Test
    void numbersBecomeMetricsAndRowsGetALabel() {
        exposition.add("server", "os", "Linux 6");
        exposition.add("cpu", "used_cpu_sys", "0.25");
        exposition.add("keyspace", "db0", "keys=5,expires=1");
        exposition.add("latencystats", "latency_percentiles_usec_config|get", "p99.9=1.5");
        assertThat(samples())
                .containsExactly(
                        "mortise_keyspace_expires{name=\"db0\"} 1",
                        "mortise_keyspace_keys{name=\"db0\"} 5",
                        "mortise_latencystats_p99_9{name=\"config|get\"} 1.5",
                        "mortise_used_cpu_sys 0.25");
    }

    @Test
    void eachMetricHasItsHelpAndTypeOnceAndAPluginsIsUntyped() {
        exposition.add("commandstats", "cmdstat_get", "usec=7");
        exposition.add("commandstats", "cmdstat_set", "usec=9");
        exposition.add("latencystats", "latency_percentiles_usec_get", "p99.99=1");
        exposition.add("shop", "orders", 3);
        assertThat(exposition.text(new MetricCatalog()))
                .startsWith("""
                        # HELP mortise_commandstats_usec Microseconds spent in the command.
                        # TYPE mortise_commandstats_usec counter
                        mortise_commandstats_usec{name="get"} 7
                        mortise_commandstats_usec{name="set"} 9
                        """)
                .contains("# TYPE mortise_latencystats_p99_99 gauge\n", "# TYPE mortise_orders untyped\n");
    }

    @Test
    void wordsThatAnOperatorPagesOnBecomeNumbers() {
        exposition.add("replication", "role", "slave");
        exposition.add("replication", "master_link_status", "down");
        exposition.add("replication", "slave0", "ip=10.0.0.2,port=7,state=online,offset=60,lag=2");
        exposition.add("replication", "master_repl_offset", 100);
        exposition.add("persistence", "rdb_last_bgsave_status", "err");
        exposition.add("persistence", "aof_last_write_status", "ok");
        exposition.add("clusterstate", "cluster_state", "fail");
        exposition.add("sentinel", "master0", "name=shop,status=odown,address=a:1,slaves=1,sentinels=3");
        assertThat(samples())
                .contains(
                        "mortise_role{role=\"primary\"} 0",
                        "mortise_role{role=\"replica\"} 1",
                        "mortise_master_link_up 0",
                        "mortise_replica_online{replica=\"10.0.0.2:7\"} 1",
                        "mortise_replica_lag_bytes{replica=\"10.0.0.2:7\"} 40",
                        "mortise_replica_lag_seconds{replica=\"10.0.0.2:7\"} 2",
                        "mortise_rdb_last_bgsave_ok 0",
                        "mortise_aof_last_write_ok 1",
                        "mortise_cluster_up 0",
                        "mortise_sentinel_master_up{master=\"shop\"} 0");
    }

    @Test
    void aUsersTextCannotForgeAMetric() {
        exposition.add("errorstats", "errorstat_A\"} 1\nforged\\", "count=2");
        assertThat(samples()).containsExactly("mortise_errorstats_count{name=\"A\\\"} 1\\nforged\\\\\"} 2");
    }

    private List<String> samples() {
        return exposition
                .text(new MetricCatalog())
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }
}
