package io.mortise.distribution.benchmark;

import io.mortise.client.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of the results.
 *
 * @param title what the report calls it
 * @param peerTraffic what the peers are sent for the same job
 * @param supply is sent as often before each measurement, so that there is something to take
 * @param greeting is sent on each connection first
 */
record Workload(
        String title,
        Traffic traffic,
        Traffic peerTraffic,
        @Nullable Traffic supply,
        int pipeline,
        int connections,
        List<Request> greeting) {

    private static final int PIPELINE = 16;
    private static final int CONNECTIONS = 50;

    /** Pipelines of 16 on 50 connections. */
    static Workload of(String title, Traffic traffic) {
        return new Workload(title, traffic, traffic, null, PIPELINE, CONNECTIONS, List.of());
    }

    /** The same for a {@linkplain Traffic#of(String) template}. */
    static Workload of(String title, String template) {
        return of(title, Traffic.of(template));
    }

    /** The same, under the name of the template's command. */
    static Workload of(String template) {
        return of(template.split(" ", 2)[0], template);
    }

    Workload inPipelinesOf(int depth) {
        return new Workload(title, traffic, peerTraffic, supply, depth, connections, greeting);
    }

    Workload onConnections(int count) {
        return new Workload(title, traffic, peerTraffic, supply, pipeline, count, greeting);
    }

    Workload after(Request first) {
        return new Workload(title, traffic, peerTraffic, supply, pipeline, connections, List.of(first));
    }

    Workload suppliedBy(String template) {
        return new Workload(title, traffic, peerTraffic, Traffic.of(template), pipeline, connections, greeting);
    }

    Workload onPeersAs(String template) {
        return new Workload(title, traffic, Traffic.of(template), supply, pipeline, connections, greeting);
    }

    /** The number of requests in one pipeline from every connection. */
    long requestsInFlight() {
        return (long) connections * pipeline;
    }

    String name() {
        return title + (pipeline == 1 ? ", no pipeline" : ", pipeline " + pipeline);
    }
}
