package io.mortise.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InfoReportTest {

    @ParameterizedTest
    @CsvSource({
        "'',                   Server CPU Errorstats Storage Keyspace",
        "default,              Server CPU Errorstats Storage Keyspace",
        "default commandstats, Server CPU Commandstats Errorstats Storage Keyspace",
        "all,                  Server CPU Commandstats Errorstats Latencystats Storage Keyspace",
        "Everything,           Server CPU Commandstats Errorstats Latencystats Storage Keyspace",
        "CPU server cpu,       Server CPU",
        "unknown,              ''"
    })
    void printsTheSectionsAskedForInAFixedOrder(String names, String titles) {
        InfoReport report = new InfoReport(words(names));
        words("keyspace storage commandstats cpu server").forEach(section -> report.add(section, "field", 1));

        assertThat(report.text().lines().filter(line -> line.startsWith("# ")).map(line -> line.substring(2)))
                .containsExactlyElementsOf(words(titles));
    }

    @Test
    void aLaterValueReplacesADefault() {
        InfoReport report = new InfoReport(List.of());
        report.add("replication", "role", "master");
        report.add("replication", "role", "slave");

        assertThat(report.text()).isEqualTo("# Replication\r\nrole:slave\r\n\r\n# Errorstats\r\n\r\n# Keyspace\r\n");
    }

    @Test
    void aFieldStaysOnOneLineWhateverItHolds() {
        InfoReport report = new InfoReport(List.of("server"));
        report.add("server", "a:\nb", "é\r\nrole:slave\u2028");

        assertThat(report.text()).isEqualTo("# Server\r\na_ b:é  role:slave \r\n");
    }

    @ParameterizedTest
    @CsvSource({"0, 0B", "1023, 1023B", "1024, 1.00K", "1583096, 1.51M", "25273532416, 23.54G"})
    void aSizeIsAlsoShownForPeople(long bytes, String human) {
        InfoReport report = new InfoReport(List.of("memory"));
        report.add("memory", "used_memory", bytes);

        assertThat(report.text().lines()).endsWith("used_memory:" + bytes, "used_memory_human:" + human);
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(" "));
    }
}
