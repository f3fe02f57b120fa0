package io.mortise.distribution.fault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What every client asked and was told, and the faults in between. Times count from its creation. */
public final class History {

    public enum Outcome {
        /** The server said that it was done. */
        ACKNOWLEDGED,
        /** It was done, and replicas were said to have it. */
        CONFIRMED,
        /** The server said that it was not done. */
        REFUSED,
        /** There was no answer. */
        UNKNOWN,
        /** A read has shown this value. */
        SEEN,
        /** A read has missed this value, which had been acknowledged before the read began. */
        MISSED,
        /** No request, but something that the test did. */
        NOTE
    }

    /** @param server the name of the node that was asked */
    public record Operation(
            String client, String server, String key, String value, Duration began, Duration ended, Outcome outcome) {

        public boolean isAcknowledged() {
            return outcome == Outcome.ACKNOWLEDGED || outcome == Outcome.CONFIRMED;
        }
    }

    private final Instant created = Instant.now();
    private final long origin = System.nanoTime();
    private final List<Operation> operations = new ArrayList<>();
    private final Map<String, String> lastAcknowledged = new HashMap<>();

    public Duration now() {
        return Duration.ofNanos(System.nanoTime() - origin);
    }

    /** Records a request that has just ended. */
    public synchronized void record(
            String client, Object server, String key, String value, Duration began, Outcome outcome) {
        operations.add(new Operation(client, server.toString(), key, value, began, now(), outcome));
        if (outcome == Outcome.ACKNOWLEDGED) {
            lastAcknowledged.put(key, value);
        }
    }

    public void note(String text) {
        record("nemesis", "", "", text, now(), Outcome.NOTE);
    }

    /** In the order in which they ended. */
    public synchronized List<Operation> operations() {
        return List.copyOf(operations);
    }

    /** The first to end of those that began after the time, were acknowledged and pass the test. */
    public synchronized Optional<Operation> firstAcknowledged(Duration after, Predicate<Operation> test) {
        Operation first = null;
        for (int index = operations.size() - 1;
                index >= 0 && operations.get(index).ended().compareTo(after) > 0;
                index--) {
            Operation operation = operations.get(index);
            if (operation.isAcknowledged() && operation.began().compareTo(after) > 0 && test.test(operation)) {
                first = operation;
            }
        }
        return Optional.ofNullable(first);
    }

    synchronized Optional<String> lastAcknowledged(String key) {
        return Optional.ofNullable(lastAcknowledged.get(key));
    }

    /** The longest time since that moment for which no write to the key was acknowledged, up to the last such write. */
    public synchronized Duration longestGap(Duration since, String key) {
        Duration longest = Duration.ZERO;
        Duration previous = since;
        for (Operation operation : operations) {
            if (operation.outcome() == Outcome.ACKNOWLEDGED
                    && operation.key().equals(key)
                    && operation.ended().compareTo(since) > 0) {
                longest = Collections.max(List.of(longest, operation.ended().minus(previous)));
                previous = operation.ended();
            }
        }
        return longest;
    }

    /** Writes one line for each, with the time of day, to be read beside the nodes' logs. */
    public void write(Path file) throws IOException {
        Files.write(
                file,
                operations().stream()
                        .sorted(Comparator.comparing(Operation::began))
                        .map(it -> String.join(
                                "\t",
                                created.plus(it.began()).toString(),
                                it.ended().minus(it.began()).toMillis() + " ms",
                                it.client(),
                                it.server(),
                                it.key(),
                                it.value(),
                                it.outcome().name()))
                        .toList());
    }

    /** The median and the worst in words, and then all the times, so that several runs can be put together. */
    public static String summary(List<Duration> times) {
        List<Long> millis = times.stream().map(Duration::toMillis).sorted().toList();
        return millis.isEmpty()
                ? "none"
                : "median " + millis.get(millis.size() / 2) + " ms, worst " + millis.get(millis.size() - 1) + " ms, of "
                        + millis;
    }
}
