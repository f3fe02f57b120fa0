package io.mortise.coordination.raft;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import io.mortise.coordination.Machine;
import io.mortise.coordination.Member;
import io.mortise.coordination.Peer;
import io.mortise.coordination.VoterCheck;
import io.mortise.coordination.bus.Bus;
import io.mortise.coordination.bus.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A member's state in one group, from founding, invitation or restart until the member stops or is reset.
 *
 * <p>Only Raft's configuration decides whether the member votes. The member starts its {@link LocalVoter} as soon as a
 * Raft request arrives. It stops the voter after the leader has treated it as a non-voter for a while.
 *
 * <p>One thread sends proposals and the {@link FollowerFeed}, and never blocks. Another does the maintenance, and may
 * block.
 */
final class RaftMembership {

    static final Duration HANDOVER_TIMEOUT = Duration.ofSeconds(4);

    private static final Logger LOG = LoggerFactory.getLogger(RaftMembership.class);

    private static final long TICK_MILLIS = 100;
    private static final long MAINTENANCE_MILLIS = 1_000;
    private static final Duration VOTER_IDLE = Duration.ofSeconds(15);
    private static final Duration SLOW_REQUEST = Duration.ofSeconds(20);
    private static final Duration RECENTLY = Duration.ofSeconds(3);

    /** A member that is still running this long after its handover is assumed to have given up the stop. */
    private static final Duration STOPPING = Duration.ofSeconds(20);

    private final RaftMember member;
    private final Member.Options options;
    private final String id;
    private final MemberFiles folder;
    private final ReplicatedState replicated;
    private final MemberDirectory directory;
    private final FollowerFeed feed;
    private final PendingProposals proposals = new PendingProposals(this);
    private final MembershipReconciler reconciler;
    private final ScheduledThreadPoolExecutor sender;
    private final ScheduledThreadPoolExecutor maintenance;
    private final AtomicBoolean wakePending = new AtomicBoolean();

    private final LocalVoter voter;
    private volatile long stoppingUntil = System.nanoTime();
    private volatile boolean settled;
    private volatile @Nullable String saveFailure;
    private CompletableFuture<?> settling = CompletableFuture.completedFuture(null);

    private volatile boolean closed;
    private long savedIndex = Long.MIN_VALUE;
    private @Nullable String loggedLeader;

    RaftMembership(RaftMember member, Member.Options options, String id, Machine machine) {
        this.member = member;
        this.options = options;
        this.id = id;
        folder = new MemberFiles(options.folder());
        replicated = new ReplicatedState(machine, this::wake);
        directory = new MemberDirectory(member.bus(), replicated::roster);
        feed = new FollowerFeed(this, options.electionTimeout());
        reconciler = new MembershipReconciler(this, options);
        voter = new LocalVoter(options, id, replicated, directory);
        sender = executor("mortise-group");
        maintenance = executor("mortise-group-chores");
    }

    private static ScheduledThreadPoolExecutor executor(String name) {
        return new ScheduledThreadPoolExecutor(1, RaftMember.daemons(name), new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Starts the threads. The state must have been founded or restored. */
    void start() throws IOException {
        save();
        if (Files.exists(folder.raft())) {
            try {
                voter.require();
            } catch (IOException e) {
                LOG.debug("The voter is left to heal", e);
            }
        } else if (replicated.index() == ReplicatedState.FOUNDING) {
            voter.require();
        }
        Future<?> unused = sender.scheduleWithFixedDelay(() -> send(true), 0, TICK_MILLIS, MILLISECONDS);
        Future<?> unusedMaintenance =
                maintenance.scheduleWithFixedDelay(this::maintain, 0, MAINTENANCE_MILLIS, MILLISECONDS);
    }

    String id() {
        return id;
    }

    String self() {
        return options.id();
    }

    ReplicatedState replicated() {
        return replicated;
    }

    MemberDirectory directory() {
        return directory;
    }

    Map<String, Address> members() {
        Map<String, Address> members = directory.all();
        members.computeIfPresent(self(), (key, listed) -> member.ownAddress(listed));
        return members;
    }

    @Nullable
    String leader() {
        RaftVoter current = voter.running();
        FollowerFeed.LeaderStatus status = ifNewerThanRaft(current, feed.freshStatus());
        return status != null ? status.leader() : current == null ? null : current.leader();
    }

    Set<String> voters() {
        RaftVoter current = voter.running();
        FollowerFeed.LeaderStatus status =
                ifNewerThanRaft(current, current == null ? feed.lastStatus() : feed.freshStatus());
        return status != null ? status.voters() : current == null ? Set.of() : current.voters();
    }

    /** The leader's status from the feed, or null if Raft has more recent information. */
    private FollowerFeed.@Nullable LeaderStatus ifNewerThanRaft(
            @Nullable RaftVoter current, FollowerFeed.@Nullable LeaderStatus status) {
        boolean overtaken = status != null
                && current != null
                && current.isAlive()
                && (current.term() > status.term()
                        || (current.term() == status.term() && voter.lastUsed() - status.received() > 0));
        return overtaken ? null : status;
    }

    CompletableFuture<byte[]> propose(ReplicatedState.Action action, byte[] body) {
        CompletableFuture<byte[]> answer = proposals.add(action, body);
        if (closed) {
            proposals.abandon();
        }
        return answer;
    }

    /** Sends a request to a member, which may be this one. */
    CompletableFuture<byte[]> request(String target, Topic topic, byte[] body) {
        if (target.equals(self())) {
            return member.runAsync(() -> Bus.await(serve(target, topic, body)));
        }
        boolean slow = topic == Topic.ADMIT || topic == Topic.REMOVE || topic == Topic.RESIGN || topic == Topic.INVITE;
        return slow ? directory.ask(target, topic, body, SLOW_REQUEST) : directory.ask(target, topic, body);
    }

    /** Serves a request of a member of this group. */
    CompletableFuture<byte[]> serve(String from, Topic topic, byte[] body) throws IOException {
        Decoder fields = new Decoder(body);
        return switch (topic) {
            case PROPOSE -> requireLeader().append(body);
            case FEED -> CompletableFuture.completedFuture(feed.receive(from, body));
            case ADMIT ->
                member.runAsync(() -> {
                    reconciler.admit(identify(fields.address()));
                    return new byte[0];
                });
            case REMOVE ->
                member.runAsync(() -> {
                    reconciler.remove(fields.text());
                    return new byte[0];
                });
            case DESCRIBE -> CompletableFuture.completedFuture(describe().write());
            case CHECK_VOTERS ->
                member.runAsync(() -> {
                    VoterCheck check = reconciler.check();
                    Encoder answer = new Encoder();
                    return answer.each(check.present(), answer::text)
                            .text(check.obstacle())
                            .toArray();
                });
            case RESIGN ->
                member.runAsync(() -> {
                    reconciler.removeVoter(from, fields.text());
                    return new byte[0];
                });
            default -> CompletableFuture.completedFuture(voter.require().serve(topic, body));
        };
    }

    /** Asks who is at the address, and throws if that server cannot be a member of this group. */
    Peer identify(Address address) throws IOException {
        Peer peer = Bus.await(member.greet(address));
        if (peer.group() != null && !peer.group().equals(id)) {
            throw new IOException(address + " is in another group");
        }
        if (peer.group() == null && peer.id().equals(self())) {
            throw new IOException(address + " has the same id as this member");
        }
        return peer;
    }

    RaftVoter requireLeader() throws IOException {
        RaftVoter current = voter.running();
        if (current == null || !current.leads()) {
            throw new IOException(self() + " is not the leader");
        }
        return current;
    }

    LocalVoter voter() {
        return voter;
    }

    private MemberDescription describe() {
        String unfitness = requireNonNullElse(voter.fault(), requireNonNullElse(saveFailure, ""));
        if (replicated.isStuck()) {
            unfitness = "it needs a newer version of Mortise";
        } else if (System.nanoTime() - stoppingUntil < 0) {
            unfitness = "it is stopping";
        }
        RaftVoter current = voter.running();
        return new MemberDescription(options.placement().zone(), unfitness, current != null && current.isInRaft());
    }

    /** A leader of a version that cannot check is taken to have found nothing. */
    CompletableFuture<VoterCheck> checkVoters() {
        String leader = leader();
        if (leader == null) {
            return CompletableFuture.failedFuture(new IOException("most of the voters cannot be reached"));
        }
        return request(leader, Topic.CHECK_VOTERS, new byte[0])
                .thenApply(Decoder::new)
                .thenApply(answer -> new VoterCheck(Set.copyOf(answer.each(answer::text)), answer.text()))
                .exceptionallyCompose(failure -> Bus.isFromOlderVersion(failure)
                        ? catchUp().thenApply(done -> new VoterCheck(members().keySet(), ""))
                        : CompletableFuture.failedFuture(failure));
    }

    private CompletableFuture<byte[]> catchUp() {
        return propose(ReplicatedState.Action.BARRIER, new byte[0]);
    }

    boolean hasSettled() {
        return settled;
    }

    /** Only the sending thread calls this. */
    private void checkUntilSettled() {
        if (!settled && settling.isDone()) {
            settling = checkVoters()
                    .thenAccept(check -> settled = check.obstacle().isEmpty())
                    .whenCompleteAsync(
                            (nothing, failure) -> {},
                            CompletableFuture.delayedExecutor(2 * TICK_MILLIS, MILLISECONDS, Runnable::run));
        }
    }

    /** See {@link Member#handOver}. It blocks, and returns whether the member has nothing left to pass on. */
    boolean handOver() throws IOException {
        long start = System.nanoTime();
        stoppingUntil = start + STOPPING.toNanos();
        maintenance.execute(this::maintain);
        while (voters().contains(self()) && System.nanoTime() - start < HANDOVER_TIMEOUT.toNanos()) {
            String leader = leader();
            if (leader != null) {
                VoterCheck check = Bus.await(checkVoters());
                if (check.present().isEmpty() || (!leader.equals(self()) && voters().containsAll(check.present()))) {
                    return true;
                }
            }
            pause();
        }
        return !voters().contains(self());
    }

    /** Wakes the sending thread, to send or complete whatever is pending. */
    void wake() {
        if (wakePending.compareAndSet(false, true)) {
            sender.execute(() -> {
                wakePending.set(false);
                send(false);
            });
        }
    }

    private void send(boolean retry) {
        try {
            proposals.advance(retry);
            RaftVoter current = voter.running();
            if (current != null && current.leads()) {
                feed.send(current);
            }
            logLeader();
            if (retry) {
                checkUntilSettled();
            }
        } catch (RuntimeException e) {
            LOG.error("Cannot send to the group", e);
        }
    }

    private void logLeader() {
        String leader = leader();
        if (leader != null && !leader.equals(loggedLeader)) {
            loggedLeader = leader;
            LOG.info("The group's leader is {}", leader.equals(self()) ? "this server" : leader);
        }
    }

    private void maintain() {
        try {
            maintainVoter();
        } catch (IOException | RuntimeException e) {
            LOG.debug("The voter is not running", e);
        }
        try {
            save();
            saveFailure = null;
        } catch (IOException | RuntimeException e) {
            if (saveFailure == null) {
                LOG.warn("Cannot keep the group's files in {}: {}", folder.path(), e.toString());
            }
            saveFailure = "its files cannot be written";
        }
        try {
            if (self().equals(leader())) {
                reconciler.review();
            } else {
                greetAllIfLeaderless();
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("The review of the members is put off", e);
        }
    }

    private void maintainVoter() throws IOException {
        RaftVoter current = voter.running();
        if (current != null
                && ifNewerThanRaft(current, feed.freshStatus()) != null
                && System.nanoTime() - voter.lastUsed() > VOTER_IDLE.toNanos()) {
            voter.stop();
        } else {
            voter.maintain(this::resign);
        }
    }

    /** A voter that runs no Raft does not know who leads, so it asks every member that it has lately heard from. */
    private boolean resign() {
        byte[] reason = new Encoder().text(String.valueOf(voter.fault())).toArray();
        for (String other : replicated.roster().keySet()) {
            try {
                if (!other.equals(self()) && directory.heardWithin(other, RECENTLY)) {
                    Bus.await(request(other, Topic.RESIGN, reason));
                    return true;
                }
            } catch (IOException e) {
                LOG.debug("{} has not taken this member's vote away", other, e);
            }
        }
        return false;
    }

    /** Without a leader, greets every member: the leader may be using an address that this member no longer has. */
    private void greetAllIfLeaderless() {
        Address listed = replicated.roster().get(self());
        if (listed != null && leader() == null) {
            directory.all().forEach((other, address) -> {
                if (!other.equals(self()) && !address.host().isEmpty()) {
                    Future<?> unused = member.sendGreeting(address).thenAccept(this::greetMovedMembers);
                }
            });
        }
    }

    /**
     * Greets the members for which the answer lists other addresses. The list may be wrong, so only their replies
     * count.
     */
    private void greetMovedMembers(Bus.Answer answer) {
        if (answer.body().length == 0) {
            return;
        }
        Decoder known = new Decoder(answer.body());
        for (Map.Entry<String, Address> other : known.each(() -> Map.entry(known.text(), known.address()))) {
            Address address = other.getValue();
            if (!other.getKey().equals(self())
                    && !address.host().isEmpty()
                    && !address.equals(directory.addressOf(other.getKey()))) {
                Future<?> unused = member.greet(address);
            }
        }
    }

    /**
     * Answers a greeting. If the peer has moved, proposes its new address, because the peer may be unable to reach the
     * leader.
     *
     * @return the members' addresses, which the peer may need before a leader can be elected; empty for a non-member
     */
    byte[] greeted(Peer peer) {
        if (!id.equals(peer.group())) {
            return new byte[0];
        }
        Address listed = replicated.roster().get(peer.id());
        if (listed != null && !listed.equals(peer.address())) {
            Future<?> unused = propose(ReplicatedState.Action.MOVE, ReplicatedState.member(peer.id(), peer.address()));
        }
        Encoder known = new Encoder();
        return known.each(
                        directory.all().entrySet(),
                        it -> known.text(it.getKey()).address(it.getValue()))
                .toArray();
    }

    private void save() throws IOException {
        synchronized (folder) {
            long index = replicated.index();
            if (index != savedIndex && !closed) {
                folder.write(new MemberFiles.Membership(self(), id, replicated.snapshot()));
                savedIndex = index;
            }
        }
    }

    void close() throws IOException {
        try {
            save();
        } finally {
            synchronized (folder) {
                closed = true;
            }
            replicated.close();
            sender.shutdownNow();
            maintenance.shutdownNow();
            proposals.abandon();
            voter.close();
        }
    }

    /** Waits a moment between attempts. */
    static void pause() throws IOException {
        try {
            TimeUnit.MILLISECONDS.sleep(TICK_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("This member has stopped", e);
        }
    }
}
