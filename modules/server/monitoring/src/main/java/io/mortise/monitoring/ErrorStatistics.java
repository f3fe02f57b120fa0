package io.mortise.monitoring;

import io.mortise.api.Report;
import io.mortise.api.bytes.Bytes;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Error replies by their code. Scripts can invent codes, so only the first 128 codes get a counter of their own. */
final class ErrorStatistics {

    private static final int MAX_CODES = 128;
    private static final int MAX_CODE_LENGTH = 32;

    private final Map<String, LongAdder> byCode = new ConcurrentHashMap<>();
    private final LongAdder total = new LongAdder();

    void count(Bytes error) {
        total.increment();
        int space = error.slice(0, Math.min(error.length(), MAX_CODE_LENGTH)).indexOf(' ', 0);
        String code = space > 0 ? error.slice(0, space).toString() : "ERR";
        if (byCode.size() < MAX_CODES || byCode.containsKey(code)) {
            byCode.computeIfAbsent(code, absent -> new LongAdder()).increment();
        }
    }

    void report(Report report) {
        report.add("stats", "total_error_replies", total.sum());
        new TreeMap<>(byCode).forEach((code, count) -> report.add("errorstats", "errorstat_" + code, "count=" + count));
    }

    void reset() {
        byCode.clear();
        total.reset();
    }
}
