package io.mortise.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExpositionTest {

    private final Exposition exposition = new Exposition();

    @Test
    void numbersBecomeMetricsAndRowsGetALabel() {
        exposition.add("server", "os", "Linux 6");
        exposition.add("cpu", "used_cpu_sys", "0.25");
        exposition.add("keyspace", "db0", "keys=5,expires=1");
        exposition.add("latencystats", "latency_percentiles_usec_config|get", "p99.9=1.5");
        assertThat(exposition.text().lines())
                .containsExactly(
                        "mortise_keyspace_expires{name=\"db0\"} 1",
                        "mortise_keyspace_keys{name=\"db0\"} 5",
                        "mortise_latencystats_p99_9{name=\"config|get\"} 1.5",
                        "mortise_used_cpu_sys 0.25");
    }

    @Test
    void aUsersTextCannotForgeAMetric() {
        exposition.add("errorstats", "errorstat_A\"} 1\nforged\\", "count=2");
        assertThat(exposition.text()).isEqualTo("mortise_errorstats_count{name=\"A\\\"} 1\\nforged\\\\\"} 2\n");
    }
}
