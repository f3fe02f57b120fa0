package io.mortise.coordination.raft;

import io.mortise.coordination.Member;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts and stops this member's {@link RaftVoter}, and heals it when its log is damaged or cannot be written.
 *
 * <p>A voter that has lost part of its log must not vote, because it could help to elect a leader that lacks a committed
 * entry. So a faulty voter first has the leader take its vote away. Only then does it delete the log. It goes on as a
 * follower, and the leader gives it a new log if it is to vote again.
 *
 * <p>If there is no leader to ask, as after a power cut on every machine, the voter opens its log again. It cuts a torn
 * end off first, unless it has applied an entry from there. An entry that was being written was never acknowledged.
 */
final class LocalVoter {

    private static final Logger LOG = LoggerFactory.getLogger(LocalVoter.class);

    /** How many election timeouts a faulty voter looks for a leader before it opens its log again. */
    private static final int REOPEN_TIMEOUTS = 5;

    /** A member whose faults keep coming back stays a follower for longer each time, between these limits. */
    private static final Duration FIRST_REST = Duration.ofSeconds(10);

    private static final Duration LONGEST_REST = Duration.ofMinutes(10);

    private final Member.Options options;
    private final String groupId;
    private final MemberFiles files;
    private final ReplicatedState replicated;
    private final MemberDirectory directory;
    private volatile @Nullable RaftVoter running;
    private volatile long lastUsed;
    private volatile @Nullable String fault;
    private boolean closed;
    private String loggedFault = "";
    private long faultSince;
    private boolean resigned;
    private Duration rest = Duration.ZERO;

    LocalVoter(Member.Options options, String groupId, ReplicatedState replicated, MemberDirectory directory) {
        this.options = options;
        this.groupId = groupId;
        this.files = new MemberFiles(options.folder());
        this.replicated = replicated;
        this.directory = directory;
    }

    @Nullable
    RaftVoter running() {
        return running;
    }

    /** When a request of Raft's last came, by {@link System#nanoTime}. */
    long lastUsed() {
        return lastUsed;
    }

    /** Why this member cannot vote, or null. */
    @Nullable
    String fault() {
        return fault;
    }

    /** The running voter, which is started now if necessary. */
    synchronized RaftVoter require() throws IOException {
        RaftVoter current = running;
        if (current != null && current.logFailure() != null) {
            fail("its log cannot be written: " + current.logFailure());
        }
        if (closed || fault != null) {
            throw new IOException(
                    closed ? "This member has left or stopped" : "This member cannot vote, because " + fault);
        }
        if (current == null || !current.isAlive()) {
            current = start();
        }
        lastUsed = System.nanoTime();
        return current;
    }

    private RaftVoter start() throws IOException {
        stop();
        try {
            TornSegment torn = TornSegment.find(files.segments(groupId));
            if (torn != null) {
                throw new IOException(torn.file() + " is damaged after entry " + torn.lastIndex());
            }
            RaftVoter started = RaftVoter.start(options, groupId, replicated, directory);
            running = started;
            return started;
        } catch (IOException e) {
            fail("its log cannot be opened: " + e.getMessage());
            throw e;
        }
    }

    private void fail(String reason) throws IOException {
        if (!reason.equals(loggedFault)) {
            loggedFault = reason;
            LOG.warn("This member stops voting, because {}", reason);
        }
        fault = reason;
        faultSince = System.nanoTime();
        stop();
    }

    /**
     * Called once a second.
     *
     * @param resign asks the leader to take this member's vote away, and tells whether that has been committed
     */
    void maintain(BooleanSupplier resign) throws IOException {
        RaftVoter current = running;
        if (current != null) {
            current.checkCandidacy();
            // There may be no other voter whose request would restart this one.
            if (current.hasFailed() || (!current.isAlive() && current.voters().equals(Set.of(options.id())))) {
                require();
            }
        } else if (fault != null) {
            resigned = resigned || resign.getAsBoolean();
            heal();
        }
    }

    private synchronized void heal() throws IOException {
        Duration age = Duration.ofNanos(System.nanoTime() - faultSince);
        if (closed) {
            return;
        }
        if (resigned && age.compareTo(rest) >= 0) {
            files.deleteLog();
            LOG.info(
                    "This member has given up its vote and deleted its log. It follows, and can be made a voter again");
            rest = rest.isZero() ? FIRST_REST : Collections.min(List.of(rest.multipliedBy(2), LONGEST_REST));
            resigned = false;
            loggedFault = "";
            fault = null;
        } else if (!resigned && age.compareTo(options.electionTimeout().multipliedBy(REOPEN_TIMEOUTS)) >= 0) {
            TornSegment torn = TornSegment.find(files.segments(groupId));
            // The only member has no other copy of the log to wait for.
            if (torn != null
                    && (torn.lastIndex() >= replicated.index()
                            || replicated.roster().size() == 1)) {
                LOG.warn("No leader can be reached, so {} is cut off after entry {}", torn.file(), torn.lastIndex());
                torn.truncate();
            }
            fault = null;
            require();
        }
    }

    /** Stops Ratis. Its log stays on disk, so stopping it by mistake loses no vote and no entry. */
    synchronized void stop() throws IOException {
        RaftVoter current = running;
        running = null;
        if (current != null) {
            current.close();
        }
    }

    synchronized void close() throws IOException {
        closed = true;
        stop();
    }
}
