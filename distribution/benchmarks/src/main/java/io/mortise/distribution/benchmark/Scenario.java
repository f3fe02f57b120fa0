package io.mortise.distribution.benchmark;

import io.mortise.client.Request;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Workloads that run one after another on the same data.
 *
 * @param keySpace the number of values that {@link Traffic#ANY} takes
 * @param setUp gives the request that stores item 0, item 1 and so on, in an empty server
 * @param items the number of set-up requests
 * @param subscribers how many connections listen on {@link Subscribers#CHANNEL}
 * @param weighed whether memory is measured too
 */
record Scenario(
        int keySpace,
        IntFunction<Request> setUp,
        int items,
        int subscribers,
        boolean weighed,
        List<Workload> workloads) {
    /** Starts from an empty server. */
    static Scenario empty(int keySpace, Workload workload) {
        return new Scenario(keySpace, item -> Request.of(), 0, 0, false, List.of(workload));
    }

    /** Starts with an item for every number of the key space. */
    static Scenario filled(int keySpace, IntFunction<Request> setUp, Workload... workloads) {
        return new Scenario(keySpace, setUp, keySpace, 0, false, List.of(workloads));
    }

    Scenario withSubscribers(int count) {
        return new Scenario(keySpace, setUp, items, count, weighed, workloads);
    }

    Scenario withMemory() {
        return new Scenario(keySpace, setUp, items, subscribers, true, workloads);
    }

    /** Returns this scenario with only what the command line selects. */
    Scenario narrowedTo(BenchmarkOptions options) {
        return new Scenario(
                keySpace,
                setUp,
                items,
                subscribers,
                weighed && options.selects("memory"),
                workloads.stream().filter(each -> options.selects(each.name())).toList());
    }

    boolean measuresAnything() {
        return weighed || !workloads.isEmpty();
    }
}
