package io.mortise.coordination;

import io.mortise.coordination.raft.RaftMember;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One server's part in a group that agrees on a {@link Machine}, and its end of the bus. It is safe on any thread.
 *
 * <p>A member starts in no group, and then runs no Raft. It either {@linkplain #found founds} one or is {@linkplain
 * #admit admitted} to one, and is in it again after a restart. A few members vote, in different zones
 * and on different hosts where possible, and the others follow. A follower takes the place of a voter that stays silent.
 *
 * <p>Every future ends within seconds, and fails with an {@link IOException} that says why. A change that failed may
 * still take effect, and proposals that overlap may do so in any order, so commands should state what they expect.
 * Futures complete on the member's threads, where nothing may wait.
 */
public interface Member extends AutoCloseable {

    /**
     * Listens on the bus, and rejoins the group that the folder names, if any. The machine then has its last snapshot.
     *
     * @throws IOException if the port is taken, or the folder is damaged or another member's
     */
    static Member open(Options options, Machine machine, MessageHandler handler) throws IOException {
        return RaftMember.open(options, machine, handler);
    }

    /**
     * @param id lasts as long as the folder: letters, digits and hyphens
     * @param folder for this member alone; it is created when first needed
     * @param port the port to listen on
     * @param announced where the others reach it; with an empty host, they use the address that they see it at
     * @param electionTimeout a silent leader is replaced after one to three times this
     */
    record Options(
            String id,
            Path folder,
            int port,
            Address announced,
            Network network,
            VoterPlacement placement,
            Duration electionTimeout) {

        /** With an election timeout of 600 ms. */
        public Options(String id, Path folder, int port, Address announced, Network network, VoterPlacement placement) {
            this(id, folder, port, announced, network, placement, Duration.ofMillis(600));
        }
    }

    String id();

    /** The id of its group, or null if it is in none. */
    @Nullable
    String group();

    /** Starts a group of one, with the machine's current state. It blocks, and fails if this member is in a group. */
    void found() throws IOException;

    /**
     * Adds the member at that address to this group, and replaces the state of its machine. Succeeds if that member is
     * already in this group, and fails if it is in another. Concurrent admissions are safe.
     */
    CompletableFuture<Peer> admit(Address address);

    /**
     * Takes a member, which may be this one or a dead one, out of the group. It hears of no more changes, and has to be
     * {@linkplain #reset reset} before it can join a group. The last member cannot be removed.
     */
    CompletableFuture<Void> remove(String id);

    /**
     * Forgets the group and deletes its files, without telling the others. The machine is left as it is. Like {@link
     * #close}, it waits for a command that is being applied, so the caller must not hold a lock that the machine takes.
     */
    void reset() throws IOException;

    /** Has the group apply a command. It completes with the machine's answer, once this member has applied it too. */
    CompletableFuture<byte[]> propose(byte[] command);

    /** Completes when this member has applied all that was agreed before the call. */
    CompletableFuture<Void> catchUp();

    /** The id of the leader, as far as this member knows. */
    @Nullable
    String leader();

    default boolean isLeader() {
        return id().equals(leader());
    }

    /** The group's members, this one among them, with their latest known addresses. */
    Map<String, Address> members();

    /** The ids of the members that vote. */
    Set<String> voters();

    /** Asks every member for its availability zone, by id. Those that do not answer within a second are left out. */
    CompletableFuture<Map<String, String>> zones();

    /** Has the leader ask every member now. It fails if no leader answers. */
    CompletableFuture<VoterCheck> checkVoters();

    /**
     * Whether a {@linkplain #checkVoters check} has found no obstacle since this member started or joined. A rolling restart
     * can then go on to the next member. It is true outside a group.
     */
    boolean hasSettled();

    /**
     * Passes on the leadership and, if a follower can take it, the vote, because this member is about to stop. Completes
     * when that is done or within a few seconds, and never fails. If the member keeps running, it may soon vote again.
     */
    CompletableFuture<Void> handOver();

    /** Changes the announced address. The others learn a new one by themselves, as they do after a restart. */
    void announce(Address address);

    /** Tells this member where another is now. It is needed only if the two have both moved, and no third can tell. */
    void locate(String id, Address address);

    /** Asks who is at an address. Like all direct messages, it needs neither a group nor a leader. */
    CompletableFuture<Peer> greet(Address address);

    /** Sends a message to the {@link MessageHandler} at an address, and completes with the answer. It never blocks. */
    CompletableFuture<byte[]> ask(Address address, byte[] message);

    /**
     * Like {@link #ask} with no answer. Messages to one address keep their order. They are dropped if it cannot be
     * reached, or is far behind.
     */
    void tell(Address address, byte[] message);

    /** Stops the threads. The member stays in its group, and rejoins it when it is opened again. */
    @Override
    void close();
}
