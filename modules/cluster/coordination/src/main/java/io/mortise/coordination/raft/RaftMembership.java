package io.mortise.coordination.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import io.mortise.coordination.Machine;
import io.mortise.coordination.Member;
import io.mortise.coordination.Peer;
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
 * <p>Only Raft's configuration decides whether the member votes. The member starts its {@link RaftVoter} as soon as a
 * Raft request arrives. It stops the voter after the leader has treated it as a non-voter for a while. The Raft log
 * stays on disk meanwhile, so stopping the voter by mistake loses no vote and no entry.
 *
 * <p>One thread sends proposals and the {@link FollowerFeed}, and never blocks. Another does the maintenance, and may
 * block.
 */
final class RaftMembership {

    private static final Logger LOG = LoggerFactory.getLogger(RaftMembership.class);

    private static final long TICK_MILLIS = 100;
    private static final long MAINTENANCE_MILLIS = 1_000;
    private static final Duration VOTER_IDLE = Duration.ofSeconds(15);
    private static final Duration SLOW_REQUEST = Duration.ofSeconds(20);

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

    private volatile @Nullable RaftVoter voter;
    private volatile long voterLastUsed;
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
        reconciler = new MembershipReconciler(this, options.electionTimeout());
        sender = executor("mortise-group");
        maintenance = executor("mortise-group-chores");
    }

    private static ScheduledThreadPoolExecutor executor(String name) {
        return new ScheduledThreadPoolExecutor(1, RaftMember.daemons(name), new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Starts the threads. The state must have been founded or restored. */
    void start() throws IOException {
        save();
        if (replicated.index() == ReplicatedState.FOUNDING || Files.exists(folder.raft())) {
            voter();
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
        RaftVoter current = voter;
        FollowerFeed.LeaderStatus status = ifNewerThanRaft(current, feed.freshStatus());
        return status != null ? status.leader() : current == null ? null : current.leader();
    }

    Set<String> voters() {
        RaftVoter current = voter;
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
                        || (current.term() == status.term() && voterLastUsed - status.received() > 0));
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
        boolean slow = topic == Topic.ADMIT || topic == Topic.REMOVE || topic == Topic.INVITE;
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
            default -> CompletableFuture.completedFuture(voter().serve(topic, body));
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
        RaftVoter current = voter;
        if (current == null || !current.leads()) {
            throw new IOException(self() + " is not the leader");
        }
        return current;
    }

    /** The running voter, which is started now if necessary. */
    synchronized RaftVoter voter() throws IOException {
        if (closed) {
            throw new IOException("This member has left or stopped");
        }
        RaftVoter current = voter;
        if (current == null || !current.isAlive()) {
            if (current != null) {
                // The field keeps the closed voter until a new one has started, so that maintenance tries again.
                current.close();
            }
            current = RaftVoter.start(options, id, replicated, directory);
            voter = current;
        }
        voterLastUsed = System.nanoTime();
        return current;
    }

    private synchronized void stopVoter() throws IOException {
        RaftVoter current = voter;
        voter = null;
        if (current != null) {
            current.close();
        }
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
            RaftVoter current = voter;
            if (current != null && current.leads()) {
                feed.send(current);
            }
            logLeader();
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
            LOG.warn("Cannot open the group's log in {}: {}", folder.path(), e.toString());
        }
        try {
            save();
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot keep the group's files in {}: {}", folder.path(), e.toString());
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
        RaftVoter current = voter;
        if (current == null || closed) {
            return;
        }
        current.checkCandidacy();
        if (ifNewerThanRaft(current, feed.freshStatus()) != null
                && System.nanoTime() - voterLastUsed > VOTER_IDLE.toNanos()) {
            stopVoter();
        } else if (current.hasFailed()
                || (!current.isAlive() && current.voters().equals(Set.of(self())))) {
            // There may be no other voter whose request would restart this one.
            voter();
        }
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
            stopVoter();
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
