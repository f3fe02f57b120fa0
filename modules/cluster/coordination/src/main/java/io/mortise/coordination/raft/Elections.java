package io.mortise.coordination.raft;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does two things for a voter that Ratis leaves out. It makes a term or vote survive a power cut: Ratis syncs the file,
 * but not the folder in which it renames that file. And it logs why the voter calls an election.
 */
final class Elections {

    private static final Logger LOG = LoggerFactory.getLogger(Elections.class);

    private final String self;
    private final Path folder;
    private volatile @Nullable Contact leader;
    private long calledTerm = -1;

    /** @param handedOver whether the leader has asked this voter to succeed it */
    private record Contact(String id, long time, boolean handedOver) {}

    Elections(String self, Path folder) {
        this.self = self;
        this.folder = folder;
    }

    /** Notes an append from the leader, or by this voter as the leader. */
    void ledBy(String id) {
        Contact last = leader;
        boolean handedOver = last != null
                && last.handedOver
                && last.id.equals(id)
                && System.nanoTime() - last.time < TimeUnit.SECONDS.toNanos(1);
        leader = handedOver ? last : new Contact(id, System.nanoTime(), false);
    }

    void handedOverBy(String id) {
        leader = new Contact(id, System.nanoTime(), true);
    }

    /** Called before this voter, which has voted for itself, asks another for its vote. */
    synchronized void calling(long term) throws IOException {
        if (term > calledTerm) {
            sync();
            calledTerm = term;
            LOG.info("Calling an election for term {}, because {}", term, reason());
        }
    }

    /** Called before this voter answers with a new term, a vote, or entries that may have begun a new file. */
    void sync() throws IOException {
        MemberFiles.sync(folder);
    }

    private String reason() {
        Contact last = leader;
        if (last == null) {
            return "this member has heard from no leader since it started";
        }
        if (last.handedOver) {
            return "the leader " + last.id + " hands over";
        }
        return last.id.equals(self)
                ? "this member led, and lost touch with most of the voters"
                : "the leader " + last.id + " has been silent for "
                        + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - last.time) + " ms";
    }
}
