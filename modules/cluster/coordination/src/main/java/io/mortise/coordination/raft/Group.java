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
 * A member's life in one group, from founding, invitation or restart until it stops or is reset.
 *
 * <p>Whether it votes is decided by Raft's configuration alone. It takes its {@link Seat} as soon as a request of Raft's
 * arrives, and gives it up when the leader has been feeding it as a follower for a while. The log stays on disk
 * meanwhile, so no mistake about that can make a voter forget.
 *
 * <p>One thread sends proposals and the feed, and never waits. Another does the chores, which may.
 */
final class Group {

    private static final Logger LOG = LoggerFactory.getLogger(Group.class);

    private static final long TICK_MILLIS = 100;
    private static final long CHORE_MILLIS = 1_000;
    private static final Duration SEAT_IDLE = Duration.ofSeconds(15);
    private static final Duration SLOW_REQUEST = Duration.ofSeconds(20);

    private final RaftMember member;
    private final Member.Options options;
    private final String id;
    private final Folder folder;
    private final Ledger ledger;
    private final Directory directory;
    private final Feed feed;
    private final Proposals proposals = new Proposals(this);
    private final Steward steward;
    private final ScheduledThreadPoolExecutor sender;
    private final ScheduledThreadPoolExecutor chores;
    private final AtomicBoolean nudged = new AtomicBoolean();

    private volatile @Nullable Seat seat;
    private volatile long seatLastUsed;
    private volatile boolean closed;
    private long savedIndex = Long.MIN_VALUE;
    private @Nullable String loggedLeader;

    Group(RaftMember member, Member.Options options, String id, Machine machine) {
        this.member = member;
        this.options = options;
        this.id = id;
        folder = new Folder(options.folder());
        ledger = new Ledger(machine, this::nudge);
        directory = new Directory(member.bus(), ledger::roster);
        feed = new Feed(this, options.electionTimeout());
        steward = new Steward(this, options.electionTimeout());
        sender = executor("mortise-group");
        chores = executor("mortise-group-chores");
    }

    private static ScheduledThreadPoolExecutor executor(String name) {
        return new ScheduledThreadPoolExecutor(1, RaftMember.daemons(name), new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Begins, with a ledger that has been founded or restored. */
    void start() throws IOException {
        save();
        if (ledger.index() == Ledger.FOUNDING || Files.exists(folder.raft())) {
            seat();
        }
        Future<?> unused = sender.scheduleWithFixedDelay(() -> send(true), 0, TICK_MILLIS, MILLISECONDS);
        Future<?> unusedChores = chores.scheduleWithFixedDelay(this::doChores, 0, CHORE_MILLIS, MILLISECONDS);
    }

    String id() {
        return id;
    }

    String self() {
        return options.id();
    }

    Ledger ledger() {
        return ledger;
    }

    Directory directory() {
        return directory;
    }

    Map<String, Address> members() {
        Map<String, Address> members = directory.all();
        members.computeIfPresent(self(), (key, listed) -> member.ownAddress(listed));
        return members;
    }

    @Nullable
    String leader() {
        Seat current = seat;
        Feed.News news = newsBeyond(current, feed.freshNews());
        return news != null ? news.leader() : current == null ? null : current.leader();
    }

    Set<String> voters() {
        Seat current = seat;
        Feed.News news = newsBeyond(current, current == null ? feed.lastNews() : feed.freshNews());
        return news != null ? news.voters() : current == null ? Set.of() : current.voters();
    }

    /** The feed's news, unless Raft has been heard from since. */
    private Feed.@Nullable News newsBeyond(@Nullable Seat current, Feed.@Nullable News news) {
        boolean overtaken = news != null
                && current != null
                && current.isAlive()
                && (current.term() > news.term()
                        || (current.term() == news.term() && seatLastUsed - news.received() > 0));
        return overtaken ? null : news;
    }

    CompletableFuture<byte[]> propose(Ledger.Action action, byte[] body) {
        CompletableFuture<byte[]> answer = proposals.add(action, body);
        if (closed) {
            proposals.abandon();
        }
        return answer;
    }

    /** Sends a request to a member, which may be this one. */
    CompletableFuture<byte[]> request(String target, Topic topic, byte[] body) {
        if (target.equals(self())) {
            return member.later(() -> Bus.await(serve(target, topic, body)));
        }
        boolean slow = topic == Topic.ADMIT || topic == Topic.REMOVE || topic == Topic.INVITE;
        return slow ? directory.ask(target, topic, body, SLOW_REQUEST) : directory.ask(target, topic, body);
    }

    /** Serves a request of a member of this group. */
    CompletableFuture<byte[]> serve(String from, Topic topic, byte[] body) throws IOException {
        Decoder fields = new Decoder(body);
        return switch (topic) {
            case PROPOSE -> leadingSeat().append(body);
            case FEED -> CompletableFuture.completedFuture(feed.receive(from, body));
            case ADMIT ->
                member.later(() -> {
                    steward.admit(identify(fields.address()));
                    return new byte[0];
                });
            case REMOVE ->
                member.later(() -> {
                    steward.remove(fields.text());
                    return new byte[0];
                });
            default -> CompletableFuture.completedFuture(seat().serve(topic, body));
        };
    }

    /** Who is at the address, if it could be a member of this group. */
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

    Seat leadingSeat() throws IOException {
        Seat current = seat;
        if (current == null || !current.leads()) {
            throw new IOException(self() + " is not the leader");
        }
        return current;
    }

    /** The seat, which is taken now if need be. */
    synchronized Seat seat() throws IOException {
        if (closed) {
            throw new IOException("This member has left or stopped");
        }
        Seat current = seat;
        if (current == null || !current.isAlive()) {
            if (current != null) {
                // It stays until another has been taken, so that the chores try again.
                current.close();
            }
            current = Seat.take(options, id, ledger, directory);
            seat = current;
        }
        seatLastUsed = System.nanoTime();
        return current;
    }

    private synchronized void vacate() throws IOException {
        Seat current = seat;
        seat = null;
        if (current != null) {
            current.close();
        }
    }

    /** Has the group's thread look at once for something to send or complete. */
    void nudge() {
        if (nudged.compareAndSet(false, true)) {
            sender.execute(() -> {
                nudged.set(false);
                send(false);
            });
        }
    }

    private void send(boolean retry) {
        try {
            proposals.advance(retry);
            Seat current = seat;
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

    private void doChores() {
        try {
            tendSeat();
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
                steward.review();
            } else {
                introduceIfLost();
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("The review of the members is put off", e);
        }
    }

    private void tendSeat() throws IOException {
        Seat current = seat;
        if (current == null || closed) {
            return;
        }
        current.checkCandidacy();
        if (newsBeyond(current, feed.freshNews()) != null && System.nanoTime() - seatLastUsed > SEAT_IDLE.toNanos()) {
            vacate();
        } else if (current.hasFailed()
                || (!current.isAlive() && current.voters().equals(Set.of(self())))) {
            // There may be no other voter to wake it.
            seat();
        }
    }

    /** The leader may be calling at an address that this member has left. A greeting tells everyone the new one. */
    private void introduceIfLost() {
        Address listed = ledger.roster().get(self());
        if (listed != null && leader() == null) {
            directory.all().forEach((other, address) -> {
                if (!other.equals(self()) && !address.host().isEmpty()) {
                    Future<?> unused = member.sendGreeting(address).thenAccept(this::followUp);
                }
            });
        }
    }

    /** Greets the members that another knows at other addresses. It may be wrong, so only their own answers count. */
    private void followUp(Bus.Answer answer) {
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
     * Passes on the address of a member that is lost, since the leader may not be among those it can reach.
     *
     * @return where the members are, since there may be no leader until they meet; or nothing, for a stranger
     */
    byte[] greeted(Peer peer) {
        if (!id.equals(peer.group())) {
            return new byte[0];
        }
        Address listed = ledger.roster().get(peer.id());
        if (listed != null && !listed.equals(peer.address())) {
            Future<?> unused = propose(Ledger.Action.MOVE, Ledger.member(peer.id(), peer.address()));
        }
        Encoder known = new Encoder();
        return known.each(
                        directory.all().entrySet(),
                        it -> known.text(it.getKey()).address(it.getValue()))
                .toArray();
    }

    private void save() throws IOException {
        synchronized (folder) {
            long index = ledger.index();
            if (index != savedIndex && !closed) {
                folder.write(new Folder.Membership(self(), id, ledger.snapshot()));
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
            ledger.close();
            sender.shutdownNow();
            chores.shutdownNow();
            proposals.abandon();
            vacate();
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
