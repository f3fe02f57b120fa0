package io.mortise.coordination.raft;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.mortise.coordination.Member;
import io.mortise.coordination.bus.Bus;
import io.mortise.coordination.bus.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.ServerRpcProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Ratis server that a voting member runs. Its files stay on disk when it is closed. */
final class RaftVoter implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(RaftVoter.class);
    private static final int ENTRIES_BETWEEN_SNAPSHOTS = 1024;
    private static final long HANDOVER_MILLIS = 3_000;
    private static final int CANDIDACY_TIMEOUTS = 25;

    private final RaftServer server;
    private final RaftServer.Division division;
    private final RaftGroupId group;
    private final Elections elections;
    private final ClientId client = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();

    /** A request that timed out may still be served while its repeat arrives on a new connection. */
    private final Object appending = new Object();

    /** The state's index when this voter started. It is at or after this member's admission. */
    private final long startIndex;

    private volatile boolean stalled;

    private RaftVoter(RaftServer server, RaftGroupId group, Elections elections, long startIndex) throws IOException {
        this.elections = elections;
        this.server = server;
        this.group = group;
        this.startIndex = startIndex;
        this.division = server.getDivision(group);
    }

    /**
     * Starts Ratis on the existing log. Without a log, it founds the group if the state is new, and otherwise waits for
     * the leader.
     */
    static RaftVoter start(
            Member.Options options, String groupId, ReplicatedState replicated, MemberDirectory directory)
            throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        // Ratis looks up its own classes there.
        thread.setContextClassLoader(RaftVoter.class.getClassLoader());
        try {
            RaftGroupId group = RaftGroupId.valueOf(UUID.fromString(groupId));
            Elections elections = new Elections(options.id(), new MemberFiles(options.folder()).segments(groupId));
            Parameters parameters = new Parameters();
            parameters.put(BusRpc.Type.class.getName(), new BusRpc.Factory(directory, elections), BusRpc.Factory.class);
            RaftServer server = RaftServer.newBuilder()
                    .setServerId(RaftPeerId.valueOf(options.id()))
                    .setGroup(RaftGroup.valueOf(
                            group,
                            peers(replicated.index() == ReplicatedState.FOUNDING ? Set.of(options.id()) : Set.of())))
                    .setOption(RaftStorage.StartupOption.RECOVER)
                    .setStateMachine(new RatisStateMachine(replicated))
                    .setProperties(properties(options))
                    .setParameters(parameters)
                    .build();
            return start(server, group, elections, replicated.index());
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    private static RaftVoter start(RaftServer server, RaftGroupId group, Elections elections, long startIndex)
            throws IOException {
        try {
            server.start();
            return new RaftVoter(server, group, elections, startIndex);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw new IOException("Cannot start Raft: " + e.getMessage(), e);
        }
    }

    private static RaftProperties properties(Member.Options options) {
        RaftProperties all = new RaftProperties();
        RaftConfigKeys.Rpc.setType(all, new BusRpc.Type());
        RaftServerConfigKeys.setStorageDir(
                all,
                List.of(new MemberFiles(options.folder())
                        .raft()
                        .toAbsolutePath()
                        .toFile()));

        long timeout = options.electionTimeout().toMillis();
        RaftServerConfigKeys.Rpc.setTimeoutMin(all, millis(timeout));
        RaftServerConfigKeys.Rpc.setTimeoutMax(all, millis(timeout * 3 / 2));
        RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(all, millis(timeout / 6));
        RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(all, millis(timeout / 2));
        RaftServerConfigKeys.Rpc.setSleepTime(all, millis(timeout / 4));
        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(all, millis(timeout * 2));
        RaftServerConfigKeys.setStagingTimeout(all, TimeDuration.valueOf(10, SECONDS));
        // By default a server that was paused for a minute closes for good.
        RaftServerConfigKeys.setCloseThreshold(all, TimeDuration.valueOf(3650, DAYS));

        // The defaults suit logs of gigabytes.
        RaftServerConfigKeys.Log.setSegmentSizeMax(all, SizeInBytes.valueOf("256KB"));
        RaftServerConfigKeys.Log.setPreallocatedSize(all, SizeInBytes.valueOf("64KB"));
        RaftServerConfigKeys.Log.Appender.setBufferByteLimit(
                all, SizeInBytes.valueOf(PendingProposals.MAX_BYTES + 4096));
        RaftServerConfigKeys.Log.setWriteBufferSize(all, SizeInBytes.valueOf(PendingProposals.MAX_BYTES + 8192));
        RaftServerConfigKeys.Log.setPurgeUptoSnapshotIndex(all, true);
        RaftServerConfigKeys.Snapshot.setAutoTriggerEnabled(all, true);
        RaftServerConfigKeys.Snapshot.setAutoTriggerThreshold(all, ENTRIES_BETWEEN_SNAPSHOTS);
        RaftServerConfigKeys.Snapshot.setTriggerWhenStopEnabled(all, false);
        RaftServerConfigKeys.Snapshot.setRetentionFileNum(all, 2);
        return all;
    }

    private static TimeDuration millis(long count) {
        return TimeDuration.valueOf(count, MILLISECONDS);
    }

    private static List<RaftPeer> peers(Set<String> ids) {
        return ids.stream().map(id -> RaftPeer.newBuilder().setId(id).build()).toList();
    }

    /** False once it has failed, or Ratis has closed itself, as it does when it finds that it is no voter. */
    boolean isAlive() {
        return division.getInfo().isAlive() && !hasFailed();
    }

    /** Whether Ratis must be restarted. The answer stays true after {@link #close}. */
    boolean hasFailed() {
        return stalled || logFailure() != null;
    }

    /** Why the log cannot be written, or null. */
    @Nullable
    String logFailure() {
        return ((RatisStateMachine) division.getStateMachine()).logFailure();
    }

    /** Whether it knows the leader, and would take part in an election. */
    boolean isInRaft() {
        return leader() != null && division.getInfo().getLifeCycleState() == LifeCycle.State.RUNNING;
    }

    /** A candidate that cannot write its term stops asking for votes, and shows that only by remaining a candidate. */
    void checkCandidacy() {
        DivisionInfo info = division.getInfo();
        long longest = (long) CANDIDACY_TIMEOUTS * division.properties().minRpcTimeoutMs();
        if (info.isAlive() && info.isCandidate() && info.getRoleInfoProto().getRoleElapsedTimeMs() > longest) {
            stalled = true;
        }
    }

    boolean leads() {
        return isAlive() && division.getInfo().isLeaderReady();
    }

    long term() {
        return division.getInfo().getCurrentTerm();
    }

    @Nullable
    String leader() {
        RaftPeerId leader = division.getInfo().getLeaderId();
        return leader == null || !isAlive() ? null : leader.toString();
    }

    Set<String> voters() {
        return division.getRaftConf().getAllPeers().stream()
                .map(peer -> peer.getId().toString())
                .collect(toUnmodifiableSet());
    }

    /** The voters whose Raft has answered this leader within the time, and the leader itself. */
    Set<String> answeredWithin(Duration time) {
        Set<String> ids = new HashSet<>(Set.of(server.getId().toString()));
        for (ServerRpcProto voter :
                division.getInfo().getRoleInfoProto().getLeaderInfo().getFollowerInfoList()) {
            if (voter.getLastRpcElapsedTimeMs() < time.toMillis()) {
                ids.add(voter.getId().getId().toStringUtf8());
            }
        }
        return ids;
    }

    byte[] serve(Topic topic, byte[] body) throws IOException {
        long term = term();
        boolean writes = false;
        if (topic == Topic.REQUEST_VOTE) {
            RequestVoteRequestProto request = RequestVoteRequestProto.parseFrom(body);
            wakeFor(request.getServerRequest());
            writes = !request.getPreVote();
        } else if (topic == Topic.APPEND_ENTRIES) {
            AppendEntriesRequestProto request = AppendEntriesRequestProto.parseFrom(body);
            elections.ledBy(request.getServerRequest().getRequestorId().toStringUtf8());
            writes = request.getEntriesCount() > 0;
        } else if (topic == Topic.START_ELECTION) {
            elections.handedOverBy(String.valueOf(leader()));
        }
        byte[] answer = pass(topic, body);
        if (writes || term() != term) {
            elections.sync();
        }
        return answer;
    }

    private byte[] pass(Topic topic, byte[] body) throws IOException {
        if (topic == Topic.REQUEST_VOTE || topic == Topic.START_ELECTION) {
            return BusRpc.serve(server, topic, body);
        }
        synchronized (appending) {
            return BusRpc.serve(server, topic, body);
        }
    }

    /**
     * Ratis refuses to vote on a server that is joining or leaving the voters, until a leader appends to it. After an
     * interrupted change there may be no leader without that vote. So it is sent an empty append of its own term, which
     * changes nothing on disk, and then judges the candidate by Raft's usual rules.
     *
     * <p>Those rules need a log that has lost nothing. A member that was reset has one again once it reaches its new
     * admission, and is not woken before.
     */
    private void wakeFor(RaftRpcRequestProto candidacy) throws IOException {
        DivisionInfo info = division.getInfo();
        RaftPeerId candidate = RaftPeerId.valueOf(candidacy.getRequestorId());
        if (info.getLifeCycleState() != LifeCycle.State.STARTING
                || division.getRaftConf().getPeer(candidate) == null
                || Math.max(division.getRaftLog().getFlushIndex(), info.getLastAppliedIndex()) < startIndex) {
            return;
        }
        RaftPeerId sender = requireNonNullElse(info.getLeaderId(), candidate);
        server.appendEntries(AppendEntriesRequestProto.newBuilder()
                .setServerRequest(candidacy.toBuilder().setRequestorId(sender.toByteString()))
                .setLeaderTerm(info.getCurrentTerm())
                .setLeaderCommit(RaftLog.INVALID_LOG_INDEX)
                .setInitializing(false)
                .build());
    }

    /** Appends a proposal, if this is the leader. */
    CompletableFuture<byte[]> append(byte[] proposal) throws IOException {
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(client)
                .setServerId(server.getId())
                .setGroupId(group)
                .setCallId(calls.incrementAndGet())
                .setType(RaftClientRequest.writeRequestType())
                .setMessage(Message.valueOf(ByteString.copyFrom(proposal)))
                .build();
        return outcome(server.submitClientRequestAsync(request));
    }

    /** Changes the voters, and waits. A new one is brought up to date first. */
    void setVoters(Set<String> ids) throws IOException {
        SetConfigurationRequest request =
                new SetConfigurationRequest(client, server.getId(), group, calls.incrementAndGet(), peers(ids));
        Bus.await(outcome(server.setConfigurationAsync(request)));
    }

    /** Transfers the leadership to another voter, and waits. */
    void handOver(String successor, String reason) throws IOException {
        LOG.info("Handing the leadership to {}, because {}", successor, reason);
        TransferLeadershipRequest request = new TransferLeadershipRequest(
                client, server.getId(), group, calls.incrementAndGet(), RaftPeerId.valueOf(successor), HANDOVER_MILLIS);
        Bus.await(outcome(server.transferLeadershipAsync(request)));
    }

    private static CompletableFuture<byte[]> outcome(CompletableFuture<RaftClientReply> reply) {
        return reply.thenCompose(it -> it.isSuccess()
                        ? CompletableFuture.completedFuture(new byte[0])
                        : CompletableFuture.failedFuture(it.getException()))
                .orTimeout(15, SECONDS);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
