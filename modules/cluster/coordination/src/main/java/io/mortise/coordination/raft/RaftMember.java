package io.mortise.coordination.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.api.command.Options;
import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import io.mortise.coordination.Machine;
import io.mortise.coordination.Member;
import io.mortise.coordination.MessageHandler;
import io.mortise.coordination.Peer;
import io.mortise.coordination.VoterCheck;
import io.mortise.coordination.bus.Bus;
import io.mortise.coordination.bus.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Implements {@link Member} with a bus, and with a {@link RaftMembership} while the member is in one. */
public final class RaftMember implements Member {

    private static final Logger LOG = LoggerFactory.getLogger(RaftMember.class);

    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration CHANGE_TIMEOUT = Duration.ofSeconds(20);

    private final Options options;
    private final Machine machine;
    private final MessageHandler handler;
    private final MemberFiles folder;
    private final ExecutorService threads = Executors.newCachedThreadPool(daemons("mortise-bus"));
    private final Bus bus;
    private volatile Address announced;
    private volatile @Nullable RaftMembership group;
    private boolean closed;

    private RaftMember(Options options, Machine machine, MessageHandler handler) {
        this.options = options;
        this.machine = machine;
        this.handler = handler;
        folder = new MemberFiles(options.folder());
        announced = options.announced();
        bus = new Bus(options.network(), new BusHandler(), threads);
    }

    public static Member open(Options options, Machine machine, MessageHandler handler) throws IOException {
        RaftMember member = new RaftMember(options, machine, handler);
        try {
            member.bus.bind(options.port());
            member.rejoin();
        } catch (IOException | RuntimeException e) {
            member.close();
            throw e;
        }
        member.bus.start();
        return member;
    }

    static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    private void rejoin() throws IOException {
        try {
            MemberFiles.Membership saved = folder.read();
            if (saved == null) {
                return;
            }
            if (!saved.id().equals(id())) {
                throw new IllegalArgumentException("it belongs to " + saved.id() + ", and this is " + id());
            }
            enter(saved.group(), saved.replicated());
        } catch (IllegalArgumentException e) {
            throw new IOException("Cannot use " + folder.file() + ": " + e.getMessage(), e);
        }
    }

    /** @param replicated the group's state, or null to found it */
    private synchronized RaftMembership enter(String groupId, byte @Nullable [] replicated) throws IOException {
        if (closed) {
            throw new IOException("This member has stopped");
        }
        RaftMembership entered = new RaftMembership(this, options, groupId, machine);
        if (replicated == null) {
            entered.replicated().found(id(), announced);
        } else {
            entered.replicated().restore(replicated);
        }
        group = entered;
        entered.start();
        return entered;
    }

    /** Enters a group for the first time. If that fails, no files are left behind. */
    private synchronized RaftMembership enterFirstTime(String groupId, byte @Nullable [] replicated)
            throws IOException {
        folder.clear();
        try {
            return enter(groupId, replicated);
        } catch (IOException e) {
            reset();
            throw e;
        }
    }

    @Override
    public synchronized void found() throws IOException {
        if (group != null) {
            throw new IOException("This member is in a group already");
        }
        enterFirstTime(UUID.randomUUID().toString(), null);
    }

    /** @return an empty array, or the id of the other group that this member is already in */
    private synchronized byte[] acceptInvitation(String groupId, byte[] replicated) throws IOException {
        RaftMembership current = group;
        if (current != null) {
            return current.id().equals(groupId) ? new byte[0] : current.id().getBytes(UTF_8);
        }
        RaftMembership entered = enterFirstTime(groupId, replicated);
        if (entered.replicated().roster().size() <= VoterSelection.USUAL_VOTERS) {
            // It is likely to vote soon. Voters are added in turn, but Ratis can load on all of them at once.
            Future<?> unused = runAsync(entered.voter()::require);
        }
        return new byte[0];
    }

    @Override
    public CompletableFuture<Peer> admit(Address address) {
        return runAsync(() -> {
            RaftMembership current = requireGroup();
            current.identify(address);
            askLeader(current, Topic.ADMIT, new Encoder().address(address));
            Bus.await(catchUp());
            return current.identify(address);
        });
    }

    @Override
    public CompletableFuture<Void> remove(String id) {
        return runAsync(() -> {
                    RaftMembership current = requireGroup();
                    if (current.members().keySet().equals(Set.of(id))) {
                        throw new IOException("The last member cannot be removed");
                    }
                    askLeader(current, Topic.REMOVE, new Encoder().text(id));
                    return id;
                })
                .thenCompose(removed -> removed.equals(id()) ? CompletableFuture.completedFuture(null) : catchUp());
    }

    /** Repeats a request to the current leader until it succeeds or times out. */
    private void askLeader(RaftMembership current, Topic topic, Encoder body) throws IOException {
        long start = System.nanoTime();
        IOException failure = new IOException("Most of the voters cannot be reached");
        while (System.nanoTime() - start < CHANGE_TIMEOUT.toNanos() && current.equals(group)) {
            String leader = current.leader();
            try {
                if (leader != null) {
                    Bus.await(current.request(leader, topic, body.toArray()));
                    return;
                }
            } catch (IOException e) {
                failure = e;
            }
            RaftMembership.pause();
        }
        throw failure;
    }

    @Override
    public synchronized void reset() throws IOException {
        leave();
        folder.clear();
    }

    private synchronized void leave() {
        RaftMembership current = group;
        group = null;
        try {
            if (current != null) {
                current.close();
            }
        } catch (IOException e) {
            LOG.warn("Cannot close the group's files in {}: {}", folder.path(), e.toString());
        }
    }

    @Override
    public CompletableFuture<byte[]> propose(byte[] command) {
        return propose(ReplicatedState.Action.COMMAND, command);
    }

    @Override
    public CompletableFuture<Void> catchUp() {
        return propose(ReplicatedState.Action.BARRIER, new byte[0]).thenAccept(nothing -> {});
    }

    private CompletableFuture<byte[]> propose(ReplicatedState.Action action, byte[] body) {
        try {
            return requireGroup().propose(action, body);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private RaftMembership requireGroup() throws IOException {
        RaftMembership current = group;
        if (current == null) {
            throw new IOException(id() + " is in no group");
        }
        return current;
    }

    @Override
    public String id() {
        return options.id();
    }

    @Override
    public @Nullable String group() {
        RaftMembership current = group;
        return current == null ? null : current.id();
    }

    @Override
    public @Nullable String leader() {
        RaftMembership current = group;
        return current == null ? null : current.leader();
    }

    @Override
    public Map<String, Address> members() {
        RaftMembership current = group;
        return current == null ? Map.of() : current.members();
    }

    @Override
    public Set<String> voters() {
        RaftMembership current = group;
        return current == null ? Set.of() : current.voters();
    }

    @Override
    public CompletableFuture<Map<String, String>> zones() {
        RaftMembership current = group;
        if (current == null) {
            return CompletableFuture.completedFuture(
                    Map.of(id(), options.placement().zone()));
        }
        return runAsync(() -> new MemberSurvey(current).zones());
    }

    @Override
    public CompletableFuture<VoterCheck> checkVoters() {
        RaftMembership current = group;
        return current == null
                ? CompletableFuture.failedFuture(new IOException(id() + " is in no group"))
                : current.checkVoters();
    }

    @Override
    public boolean hasSettled() {
        RaftMembership current = group;
        return current == null || current.hasSettled();
    }

    @Override
    public CompletableFuture<Void> handOver() {
        RaftMembership current = group;
        if (current == null || current.members().size() < 2) {
            return CompletableFuture.completedFuture(null);
        }
        return runAsync(current::handOver)
                .orTimeout(RaftMembership.HANDOVER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .handle((done, failure) -> null);
    }

    @Override
    public void announce(Address address) {
        announced = address;
    }

    /** The announced address. If it has no host, the host comes from the roster, or else from a local socket. */
    Address ownAddress(Address listed) {
        Address own = announced;
        return own.host().isEmpty()
                ? new Address(listed.host().isEmpty() ? bus.localHost() : listed.host(), own.port())
                : own;
    }

    @Override
    public void locate(String id, Address address) {
        RaftMembership current = group;
        if (current != null) {
            current.directory().locate(id, address);
        }
    }

    @Override
    public CompletableFuture<Peer> greet(Address address) {
        return sendGreeting(address).thenApply(Bus.Answer::sender);
    }

    /** The answer's body is that of {@link RaftMembership#greeted}. */
    CompletableFuture<Bus.Answer> sendGreeting(Address address) {
        return bus.ask(address, Topic.GREET, new byte[0], ANSWER_TIMEOUT);
    }

    @Override
    public CompletableFuture<byte[]> ask(Address address, byte[] message) {
        return bus.ask(address, Topic.MESSAGE, message, ANSWER_TIMEOUT).thenApply(Bus.Answer::body);
    }

    @Override
    public void tell(Address address, byte[] message) {
        bus.tell(address, Topic.MESSAGE, message);
    }

    Bus bus() {
        return bus;
    }

    interface Task<T> {
        T run() throws IOException;
    }

    /** Runs a task that may block, on another thread. */
    <T> CompletableFuture<T> runAsync(Task<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            threads.execute(() -> {
                try {
                    result.complete(task.run());
                } catch (IOException | RuntimeException e) {
                    result.completeExceptionally(e);
                }
            });
        } catch (RejectedExecutionException e) {
            result.completeExceptionally(new IOException("This member has stopped", e));
        }
        return result;
    }

    @Override
    public synchronized void close() {
        closed = true;
        bus.close();
        leave();
        threads.shutdownNow();
    }

    private final class BusHandler implements Bus.Handler {

        @Override
        public Peer self() {
            return new Peer(id(), announced, group());
        }

        @Override
        public void heard(Peer peer) {
            RaftMembership current = group;
            if (current != null && current.id().equals(peer.group())) {
                current.directory().heard(peer.id(), peer.address());
            }
        }

        @Override
        public CompletableFuture<byte[]> serve(Peer sender, Topic topic, byte[] body) throws IOException {
            RaftMembership present = group;
            if (topic == Topic.GREET) {
                return CompletableFuture.completedFuture(present == null ? new byte[0] : present.greeted(sender));
            }
            if (topic == Topic.MESSAGE) {
                return CompletableFuture.completedFuture(handler.receive(sender, body));
            }
            Decoder addressed = new Decoder(body);
            String target = addressed.text();
            String senderGroup = sender.group();
            if (!target.equals(id()) || senderGroup == null) {
                throw new IOException("The request is for " + target + ", and this is " + id());
            }
            if (topic == Topic.INVITE) {
                return CompletableFuture.completedFuture(acceptInvitation(senderGroup, addressed.bytes()));
            }
            RaftMembership current = requireGroup();
            if (!current.id().equals(senderGroup)) {
                throw new IOException(id() + " is in another group");
            }
            return current.serve(sender.id(), topic, addressed.bytes());
        }
    }
}
