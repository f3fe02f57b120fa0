package io.mortise.coordination.raft;

import io.mortise.coordination.bus.Bus;
import io.mortise.coordination.bus.Topic;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Asks the members to describe themselves, and remembers their last answers. */
final class MemberSurvey {

    private static final long PATIENCE_MILLIS = 1000;

    private final RaftMembership group;
    private final Map<String, MemberDescription> latest = new ConcurrentHashMap<>();

    MemberSurvey(RaftMembership group) {
        this.group = group;
    }

    /** Asks every member, and returns the ids of those that answer within a second. */
    Set<String> run() throws IOException {
        Set<String> ids = group.replicated().roster().keySet();
        Set<String> answered = ConcurrentHashMap.newKeySet();
        latest.keySet().retainAll(ids);
        CompletableFuture<?>[] answers = ids.stream()
                .map(id -> ask(id).thenAccept(description -> {
                            latest.put(id, description);
                            answered.add(id);
                        })
                        .exceptionally(silent -> null))
                .toArray(CompletableFuture<?>[]::new);
        Bus.await(CompletableFuture.allOf(answers)
                .thenApply(all -> true)
                .completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
        return Set.copyOf(answered);
    }

    /** Asks every member, and returns the zones of those that answer. */
    Map<String, String> zones() throws IOException {
        return run().stream().collect(Collectors.toMap(id -> id, id -> of(id).zone()));
    }

    MemberDescription of(String id) {
        return latest.getOrDefault(id, MemberDescription.PLAIN);
    }

    private CompletableFuture<MemberDescription> ask(String id) {
        return group.request(id, Topic.DESCRIBE, new byte[0])
                .thenApply(MemberDescription::read)
                .exceptionallyCompose(failure -> Bus.isFromOlderVersion(failure)
                        ? CompletableFuture.completedFuture(MemberDescription.PLAIN)
                        : CompletableFuture.failedFuture(failure));
    }
}
