package io.mortise.replication;

import io.mortise.replication.service.Replication;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A server's part in the in-sync set that Mortise's sentinels keep. It does nothing until a sentinel sends a set. The
 * state changes only under the gate.
 *
 * <p>These invariants keep acknowledged writes safe:
 *
 * <ol>
 *   <li><b>Every member has every acknowledged write.</b> Only the primary that the set names adds to it, through its
 *       {@link WatchedPrimary}. The sentinels commit a proposal only against the revision that it was made for.
 *   <li><b>A server is a primary only while the newest set that it knows names it.</b> The sentinels name a member, which
 *       stops acknowledging as it is promoted. The old primary waits for that member, and can no longer have it dropped.
 *       When it learns of its successor, it drops the replies that it holds.
 *   <li><b>An identity stands for one unbroken history.</b> A restart, the end of a primary's term and an operator's
 *       {@code REPLICAOF} each change it, so the server is then no member and no primary.
 *   <li><b>A member keeps its data.</b> A replica syncs only with the primary that its newest set names, and that
 *       primary gives a member no full sync.
 * </ol>
 *
 * <p>A <em>released</em> server has left these rules, and is a plain primary or replica until a set names it or its
 * primary again. A primary that releases itself waits until every member has changed its identity, so that is safe too.
 * Only an operator's {@code INSYNC RELEASE} or {@code REPLICAOF} can give up writes.
 */
final class SentinelWatch {

    private static final Logger LOG = LoggerFactory.getLogger(SentinelWatch.class);

    /** How long a server's sentinels must have been silent before it takes a set from others. */
    private static final long CHANGE_WATCHER_MILLIS = 10_000;

    /** A stop does not wait for sentinels that have been silent for this long. */
    private static final long SILENCE_MILLIS = 2_000;

    /** Holds the revision of the set that the connection has sent, which marks it as a sentinel's. */
    private static final String SENT_REVISION = "insync-revision";

    private final ReplicationContext context;
    private final Replication replication;
    private final Replicas replicas;
    private final Supplier<@Nullable PrimaryLink> primaryLink;
    private final InSyncFile file;

    /** Made when first needed, since most servers never need one. */
    private volatile @Nullable ServerIdentity identity;

    private volatile AgreedSet agreed = AgreedSet.NONE;

    /** Whether {@link #agreed} came from a sentinel, and not from the file. */
    private volatile boolean informed;

    private volatile boolean released;
    private volatile boolean mayBeReplaced;
    private volatile @Nullable WatchedPrimary term;
    private volatile long heardAt = ReplicationContext.now();
    private volatile CompletableFuture<Boolean> drain = CompletableFuture.completedFuture(true);
    private InSyncFile.@Nullable Content saved;

    SentinelWatch(
            ReplicationContext context,
            Replication replication,
            Replicas replicas,
            Supplier<@Nullable PrimaryLink> primaryLink) {
        this.context = context;
        this.replication = replication;
        this.replicas = replicas;
        this.primaryLink = primaryLink;
        this.file = new InSyncFile(context.server().settings());
    }

    /** Called at the start, if the server was under sentinels when it stopped. */
    void restore(InSyncFile.Content stored) {
        identity = ServerIdentity.of(stored.server());
        agreed = stored.set();
        released = stored.released();
        saved = stored;
        if (released || !isPrimary()) {
            return;
        }
        if (!wantsInSync()) {
            release("sentinel-write-ack is async");
        } else {
            LOG.warn(
                    "This server was under sentinels when it stopped, and a replica may have taken over. It serves no data until a sentinel has told it its role. If there are no sentinels any more, send it INSYNC RELEASE");
            stepDown();
        }
    }

    String identity() {
        return ownIdentity().toString();
    }

    /** Whether the server is bound by the rules of an in-sync set. */
    boolean isActive() {
        return agreed.isOn() && !released;
    }

    /** Whether the server was a primary, and may lack what a successor has written. It then serves no data. */
    boolean mayBeReplaced() {
        return mayBeReplaced;
    }

    // ---- What sentinels ask.

    /** The reply to {@code INSYNC STATUS}. Any thread may call this. */
    Map<String, Object> poll(String watcher, long downAfterMillis) {
        AgreedSet known = agreed;
        boolean isOwn = watcher.equals(known.watcher());
        heardAt = isOwn ? ReplicationContext.now() : heardAt;
        WatchedPrimary current = isOwn ? term : null;

        Map<String, Object> status = new LinkedHashMap<>();
        status.put("identity", identity());
        status.put("revision", isOwn && informed ? known.revision() : -1);
        status.put("role", isPrimary() ? "primary" : primaryLink.get() == null ? "detached" : "replica");
        status.put("replicas", replicas.all().size());
        Map<String, Boolean> flags = new LinkedHashMap<>();
        flags.put("on", known.isOn());
        flags.put("released", released);
        flags.put("async", !wantsInSync());
        flags.put("taken", isTakenFor(watcher));
        flags.put("stopping", replicas.isStopping());
        flags.put("paused", current != null && current.isPaused());
        flags.put("caught-up", replicas.ackBarrier.isCaughtUp());
        status.put(
                "flags",
                flags.keySet().stream()
                        .filter(flag -> flags.getOrDefault(flag, false))
                        .collect(Collectors.joining(",")));
        WatchedPrimary.Proposal proposal = current == null ? null : current.poll(downAfterMillis);
        if (proposal != null) {
            status.put("proposal_revision", proposal.revision());
            status.put("proposal", String.join(",", proposal.replicas()));
        }
        return status;
    }

    /** For {@code INSYNC SET}: acts on the set, unless a newer one is known. */
    void accept(AgreedSet next, SystemSession sentinel) {
        RoleCommands.refuseIf(
                isTakenFor(next.watcher()),
                "Other sentinels keep this server's in-sync set, or the same ones under another name");
        sentinel.attributes().put(SENT_REVISION, Long.toString(next.revision()));
        boolean sameWatcher = next.watcher().equals(agreed.watcher());
        if (sameWatcher
                && (next.revision() < agreed.revision() || (next.revision() == agreed.revision() && informed))) {
            return;
        }
        boolean wasActive = isActive();
        agreed = next;
        informed = true;
        heardAt = ReplicationContext.now();
        if (!next.isOn()) {
            if (wasActive) {
                release("its sentinels keep no in-sync set any more");
            }
            replicas.ackBarrier.require(Set.of());
        } else if (next.primary().equals(identity())) {
            lead(sameWatcher, sentinel);
        } else if (isPrimary() && !released) {
            LOG.warn(
                    "Stepping down, because the sentinels name another primary, says the client {}",
                    ClientLine.brief(sentinel));
            stepDown();
            identity = ServerIdentity.of(ownIdentity().server());
        } else {
            linked(introduction());
        }
        save();
        completeDrainIfDue();
    }

    /** For {@code INSYNC PAUSE}. */
    void pause(long millis) {
        Optional.ofNullable(term).ifPresent(current -> current.pause(replication::pauseWrites, millis));
    }

    private void lead(boolean sameWatcher, SystemSession sentinel) {
        released = false;
        mayBeReplaced = false;
        save();
        if (!isPrimary()) {
            LOG.info(
                    "Taking over, because the sentinels name this server as the primary, says the client {}",
                    ClientLine.brief(sentinel));
            replication.promote();
        }
        WatchedPrimary current = term;
        if (current != null && sameWatcher) {
            current.update(agreed);
        } else {
            endTerm();
            term = new WatchedPrimary(replication, replicas.ackBarrier, agreed);
        }
    }

    private void stepDown() {
        mayBeReplaced = true;
        replication.detach();
        endTerm();
    }

    private boolean isTakenFor(String watcher) {
        return isActive()
                && !watcher.equals(agreed.watcher())
                && ReplicationContext.now() - heardAt < CHANGE_WATCHER_MILLIS;
    }

    // ---- Changes of role, and the way back to plain replication.

    /**
     * Called before {@code REPLICAOF} changes the role. A sentinel's order is refused unless it fits the newest set.
     *
     * @return whether the order is an operator's, which overrides the set
     */
    boolean checkRoleChange(SystemSession session, boolean promotes) {
        String sent = session.attributes().get(SENT_REVISION);
        boolean fits = Long.toString(agreed.revision()).equals(sent) && term == null && !promotes;
        RoleCommands.refuseIf(sent != null && !fits, "The order does not fit this server's in-sync set");
        return sent == null;
    }

    /** Called after {@code REPLICAOF} has changed the role. */
    void roleChanged(boolean overrides) {
        if (overrides && isActive()) {
            release("REPLICAOF has changed its role");
        }
        mayBeReplaced &= !isPrimary();
    }

    /** For {@code INSYNC RELEASE}. A server that waits for its sentinels becomes a primary. */
    void releaseNow() {
        if (isActive()) {
            release("INSYNC RELEASE was sent");
        }
        replicas.ackBarrier.require(Set.of());
        if (mayBeReplaced && primaryLink.get() == null) {
            replication.promote();
        }
        mayBeReplaced = false;
    }

    /** Acts on {@code sentinel-write-ack}. */
    void reviewSettings() {
        if (!wantsInSync() && term != null) {
            release("sentinel-write-ack is async");
            replicas.ackBarrier.require(Set.of());
        }
    }

    /** Leaves the set. The replicas connect again, and learn of it. Replies go on waiting for those that were required. */
    private void release(String reason) {
        LOG.warn("This server goes back to plain replication, because {}", reason);
        released = true;
        identity = ServerIdentity.random();
        endTerm();
        save();
        replicas.dropAll("it has to learn that there is no in-sync set any more");
    }

    private void endTerm() {
        Optional.ofNullable(term).ifPresent(WatchedPrimary::end);
        term = null;
    }

    private void save() {
        InSyncFile.Content wanted = new InSyncFile.Content(ownIdentity().server(), agreed, released);
        if (!agreed.isOn() && saved != null) {
            file.delete();
            saved = null;
        } else if (agreed.isOn() && !wanted.matches(saved) && file.write(wanted)) {
            saved = wanted;
        }
    }

    /** Called ten times a second, without the gate. */
    void tick() {
        WatchedPrimary current = term;
        if (current != null) {
            current.tick();
        }
        if (isAbandoned() || isReleaseComplete()) {
            context.underGate(() -> {
                if (isAbandoned()) {
                    release("no sentinel has been heard for longer than sentinel-absence-timeout");
                } else if (isReleaseComplete()) {
                    replicas.ackBarrier.require(Set.of());
                }
            });
        }
        completeDrainIfDue();
    }

    /** Whether no sentinel is left, while every member is there to hear of a release. */
    private boolean isAbandoned() {
        return term != null
                && ReplicationContext.secondsSince(heardAt)
                        >= context.settings().sentinelAbsence.get()
                && !replicas.ackBarrier.lacksLease();
    }

    /** Whether every replica that is still waited for has changed its identity, and so cannot be promoted. */
    private boolean isReleaseComplete() {
        Set<String> required = replicas.ackBarrier.required();
        return released
                && !required.isEmpty()
                && required.stream()
                        .allMatch(member ->
                                replicas.count(link -> link.identity.equals(member) && link.knowsOfRelease()) > 0);
    }

    // ---- The link between a replica and its primary.

    Introduction introduceTo(String replica) {
        Introduction.Mode mode = released
                ? Introduction.Mode.RELEASED
                : term != null ? Introduction.Mode.WATCHED : Introduction.Mode.PLAIN;
        return new Introduction(replica, identity(), mode);
    }

    /** Why this replica must not sync with the server that it has reached, or null. */
    @Nullable
    String refusalToFollow(Introduction other) {
        if (!isActive() || other.primary().equals(agreed.primary())) {
            return null;
        }
        if (other.mode() == Introduction.Mode.RELEASED) {
            release("its primary has done so");
            return null;
        }
        return "the server there is not the primary that the sentinels name, so this replica keeps its data. If there are no sentinels any more, send this replica INSYNC RELEASE";
    }

    /** Called when the link has come up, and for each new set. */
    void linked(Introduction primary) {
        PrimaryLink link = primaryLink.get();
        if (link == null || !link.isStreaming()) {
            return;
        }
        mayBeReplaced = false;
        if (agreed.isOn() && primary.primary().equals(agreed.primary())) {
            released = false;
            save();
            if (!primary.replica().equals(identity())) {
                link.reconnect();
            }
        }
    }

    /** Whether this replica, on the link with that handshake, may be a member. */
    boolean isEligible(Introduction link) {
        return isActive()
                && link.primary().equals(agreed.primary())
                && link.replica().equals(identity())
                && mayBePromoted()
                && replication.status().role() == Replication.Role.CONNECTED;
    }

    // ---- Stopping, and reports.

    /** Completes when this server is no member any more, or has waited in vain. Needs the gate, unless the stop is forced. */
    CompletableFuture<?> drain() {
        long millis =
                TimeUnit.SECONDS.toMillis(context.settings().shutdownTimeout.get());
        if (millis == 0 || context.server().isStopping() || !isNeeded()) {
            return CompletableFuture.completedFuture(true);
        }
        LOG.info(
                term != null
                        ? "Asking the sentinels to promote a replica before the stop"
                        : "Leaving the in-sync set before the stop");
        pause(millis);
        drain = new CompletableFuture<Boolean>().completeOnTimeout(false, millis, TimeUnit.MILLISECONDS);
        return drain;
    }

    /** For {@code SHUTDOWN ABORT}. */
    void abortDrain() {
        drain.complete(false);
        Optional.ofNullable(term).ifPresent(WatchedPrimary::resume);
    }

    /** Whether a stop now would hold up writes, and a sentinel is there to prevent that. */
    private boolean isNeeded() {
        boolean member = term != null
                ? !agreed.replicas().isEmpty()
                : isMember() && replication.status().role() == Replication.Role.CONNECTED;
        return member && ReplicationContext.now() - heardAt < SILENCE_MILLIS;
    }

    private void completeDrainIfDue() {
        if (!drain.isDone() && !isNeeded()) {
            drain.complete(true);
        }
    }

    void close() {
        endTerm();
    }

    /** A replica is ready once its primary could fail over to it, so that a rolling restart can go on. */
    @Nullable
    String notReadyReason() {
        boolean expected =
                !isPrimary() && mayBePromoted() && (isActive() || introduction().mode() == Introduction.Mode.WATCHED);
        return expected && !isMember() ? "the replica is not in the in-sync set" : null;
    }

    void report(BiConsumer<String, Object> fields) {
        AgreedSet known = agreed;
        boolean holds = isActive() && known.enforced();
        fields.accept("write_ack", holds ? "in-sync" : "async");
        if (holds) {
            fields.accept("in_sync", term != null || isMember() ? 1 : 0);
            fields.accept("in_sync_replicas", known.replicas().size());
        }
    }

    private boolean isMember() {
        return isActive() && agreed.replicas().contains(identity());
    }

    private boolean isPrimary() {
        return !context.server().isReplica();
    }

    private boolean mayBePromoted() {
        return context.settings().priority.get() > 0;
    }

    private boolean wantsInSync() {
        return context.settings().sentinelWriteAck.get() == ReplicationSettings.WriteAck.IN_SYNC;
    }

    private Introduction introduction() {
        PrimaryLink link = primaryLink.get();
        return link == null ? Introduction.NONE : link.introduction();
    }

    private synchronized ServerIdentity ownIdentity() {
        ServerIdentity known = identity;
        if (known == null) {
            known = ServerIdentity.random();
            identity = known;
        }
        return known;
    }
}
