package io.mortise.distribution.benchmark;

import java.util.ArrayList;
import java.util.List;

/** The stock client, which ends with a failure at the first error reply. */
final class RedisBenchmark {
    static final int CONNECTIONS = 50;

    record Result(double perSecond, double p99Millis) {}

    private RedisBenchmark() {}

    static Result run(String program, int port, Workload workload, int keySpace, long requests) {
        List<String> command = new ArrayList<>(List.of(program, "--csv"));
        command.addAll(List.of("-p", Integer.toString(port), "-c", Integer.toString(CONNECTIONS)));
        command.addAll(List.of("-n", Long.toString(requests), "-P", Integer.toString(workload.pipeline())));
        command.addAll(List.of("-r", Integer.toString(keySpace)));
        command.addAll(workload.words());
        return parse(ExternalProgram.run(command));
    }

    /** The output ends in a line of test, rate, and average, least, p50, p95, p99 and greatest latency. */
    static Result parse(String output) {
        String[] columns = output.substring(output.lastIndexOf("\n\"")).split("\",\"");
        return new Result(Double.parseDouble(columns[1]), Double.parseDouble(columns[6]));
    }
}
