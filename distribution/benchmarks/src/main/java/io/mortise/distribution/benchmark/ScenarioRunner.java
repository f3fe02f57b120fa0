package io.mortise.distribution.benchmark;

import io.mortise.client.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes servers through a scenario. They take turns within each round, so that a change in the machine's speed hits
 * all alike. Each gets the same number of requests, so that collections which grow have the same size on all.
 */
final class ScenarioRunner {

    /** A trial run that takes this share of a measurement's time is long enough to size the measurement by. */
    private static final double SUFFICIENT_TRIAL = 0.1;

    /** A JVM has settled once its compilers take less than this share of its CPU time, in that many rounds. */
    private static final double SETTLED_SHARE = 0.02;

    private static final int QUIET_ROUNDS = 2;

    /** Where the client is the slower side, a measurement takes at most this many times as long as is aimed for. */
    private static final double PATIENCE_WITH_CLIENT = 2;

    private final List<MeasuredServer> contenders;
    private final Scenario scenario;
    private final BenchmarkOptions options;

    ScenarioRunner(List<MeasuredServer> contenders, Scenario scenario, BenchmarkOptions options) {
        this.contenders = contenders;
        this.scenario = scenario;
        this.options = options;
    }

    /** Drops the servers' data, and the limit that a scenario may have put on it. */
    ScenarioRunner empty() {
        for (MeasuredServer contender : contenders) {
            contender.resume();
            try (RespClient client = contender.server().connect()) {
                client.require("FLUSHALL", "SYNC"); // Valkey would otherwise free the data during the next scenario.
                client.require("CONFIG", "SET", "maxmemory", 0);
            }
            contender.pause();
        }
        return this;
    }

    /** Runs the scenario, and reports each workload's medians as they are known. It leaves the servers running. */
    void run(BiConsumer<Workload, Map<MeasuredServer, Sample>> results) {
        List<Subscribers> audiences = new ArrayList<>();
        try {
            for (MeasuredServer contender : contenders) {
                contender.resume();
                contender.fill(scenario.items(), scenario.setUp());
                audiences.add(new Subscribers(contender.server(), scenario.subscribers()));
                contender.pause();
            }
            scenario.workloads().forEach(workload -> results.accept(workload, measure(workload)));
            contenders.forEach(MeasuredServer::resume);
            audiences.forEach(Subscribers::requireAllListening);
        } finally {
            audiences.forEach(Subscribers::close);
        }
    }

    private Map<MeasuredServer, Sample> measure(Workload workload) {
        Load load = Load.of(workload, scenario.keySpace());
        long requests = warmUp(load);
        List<Map<MeasuredServer, Sample>> rounds = IntStream.range(0, options.rounds)
                .mapToObj(round -> round(load, requests, round))
                .toList();
        Map<MeasuredServer, Sample> medians = new LinkedHashMap<>();
        for (MeasuredServer contender : contenders) {
            medians.put(
                    contender,
                    Sample.median(
                            rounds.stream().map(round -> round.get(contender)).toList()));
        }
        return medians;
    }

    /**
     * Runs trials of growing size, then lets each JVM go on alone until it has compiled the workload's code. That makes
     * its collections larger, so a scenario that starts empty does so again. Returns the size of a measurement.
     */
    private long warmUp(Load load) {
        Workload workload = load.workload();
        long trial = workload.requestsInFlight();
        Map<MeasuredServer, Sample> latest;
        do {
            trial *= 5;
            latest = round(load, trial, 0);
        } while (trial < sizeFrom(workload, latest) * SUFFICIENT_TRIAL);
        for (MeasuredServer contender : contenders) {
            int quietRounds = contender.product().isMortise() ? 0 : QUIET_ROUNDS;
            for (int round = 0; quietRounds < QUIET_ROUNDS && round < options.warmUpRounds; round++) {
                long requests = sizeFrom(workload, latest);
                Duration before = contender.compilerTime();
                Sample sample = load.measure(contender, requests);
                double compilerSeconds = contender.compilerTime().minus(before).toNanos() / 1e9;
                quietRounds = compilerSeconds < SETTLED_SHARE * requests / sample.perCpuSecond() ? quietRounds + 1 : 0;
                latest.put(contender, sample);
            }
        }
        if (scenario.items() == 0) {
            empty();
        }
        return sizeFrom(workload, latest);
    }

    /** Returns how many requests would take the middle server the time that is aimed for. */
    private long sizeFrom(Workload workload, Map<MeasuredServer, Sample> round) {
        Sample middle = Sample.median(List.copyOf(round.values()));
        double rate = Math.min(middle.perCpuSecond(), PATIENCE_WITH_CLIENT * middle.perSecond());
        return Math.max(1, Math.round(rate * options.seconds / workload.requestsInFlight()))
                * workload.requestsInFlight();
    }

    private Map<MeasuredServer, Sample> round(Load load, long requests, int firstTurn) {
        Map<MeasuredServer, Sample> samples = new LinkedHashMap<>();
        for (int turn = 0; turn < contenders.size(); turn++) {
            MeasuredServer contender = contenders.get((firstTurn + turn) % contenders.size());
            samples.put(contender, load.measure(contender, requests));
        }
        return samples;
    }

    /** A workload with its requests made. */
    private record Load(
            Workload workload,
            RequestTape tape,
            RequestTape peerTape,
            @Nullable RequestTape supply) {

        static Load of(Workload workload, int keySpace) {
            RequestTape tape = new RequestTape(workload.traffic(), keySpace);
            Traffic supply = workload.supply();
            return new Load(
                    workload,
                    tape,
                    workload.peerTraffic().equals(workload.traffic())
                            ? tape
                            : new RequestTape(workload.peerTraffic(), keySpace),
                    supply == null ? null : new RequestTape(supply, Integer.MAX_VALUE));
        }

        Sample measure(MeasuredServer contender, long requests) {
            return contender.measure(workload, contender.product().isMortise() ? tape : peerTape, supply, requests);
        }
    }
}
