package io.mortise.coordination.raft;

import io.mortise.coordination.bus.Topic;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.function.Predicate;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RaftPeerProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.util.ProtoUtils;
import org.jspecify.annotations.Nullable;

/**
 * Carries Ratis's requests on the bus, in place of gRPC. Ratis then knows members by id alone, so an address can change
 * without a new configuration, and there is only one port to protect.
 */
record BusRpc(MemberDirectory directory, Elections elections, RaftServer server) implements RaftServerRpc {

    record Factory(MemberDirectory directory, Elections elections) implements ServerFactory {
        @Override
        public RaftServerRpc newRaftServerRpc(RaftServer server) {
            return new BusRpc(directory, elections, server);
        }

        @Override
        public RpcType getRpcType() {
            return new Type();
        }
    }

    /** Ratis creates this by its name. */
    static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return parameters.get(name(), Factory.class);
        }
    }

    /** Hands a request that came on the bus to the server. */
    static byte[] serve(RaftServer server, Topic topic, byte[] body) throws IOException {
        MessageLite reply = switch (topic) {
            case REQUEST_VOTE -> server.requestVote(RequestVoteRequestProto.parseFrom(body));
            case APPEND_ENTRIES -> server.appendEntries(AppendEntriesRequestProto.parseFrom(body));
            case INSTALL_SNAPSHOT -> server.installSnapshot(InstallSnapshotRequestProto.parseFrom(body));
            case START_ELECTION -> server.startLeaderElection(StartLeaderElectionRequestProto.parseFrom(body));
            default -> throw new IOException(topic + " is no request of Raft's");
        };
        return reply.toByteArray();
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        if (!request.getPreVote()) {
            elections.calling(request.getCandidateTerm());
        }
        return RequestVoteReplyProto.parseFrom(call(request.getServerRequest(), Topic.REQUEST_VOTE, request));
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        requireRemovalWritten(request);
        elections.ledBy(server.getId().toString());
        return AppendEntriesReplyProto.parseFrom(call(request.getServerRequest(), Topic.APPEND_ENTRIES, request));
    }

    /**
     * Keeps a voter from receiving its own removal before the leader has written that entry. Ratis sends an entry while
     * it is still writing it. If only the removed voter held the entry, that voter could not be a candidate, and would
     * vote for none of the shorter logs. Ratis repeats the failed request.
     */
    private void requireRemovalWritten(AppendEntriesRequestProto request) throws IOException {
        RaftRpcRequestProto header = request.getServerRequest();
        Predicate<RaftPeerProto> isTarget = peer -> peer.getId().equals(header.getReplyId());
        for (LogEntryProto entry : request.getEntriesList()) {
            RaftConfigurationProto voters = entry.getConfigurationEntry();
            if (voters.getOldPeersList().stream().anyMatch(isTarget)
                    && voters.getPeersList().stream().noneMatch(isTarget)
                    && entry.getIndex() > lastWritten(header)) {
                throw new IOException("The leader has yet to write the change of the voters");
            }
        }
    }

    private long lastWritten(RaftRpcRequestProto header) throws IOException {
        return server.getDivision(ProtoUtils.toRaftGroupId(header.getRaftGroupId()))
                .getRaftLog()
                .getFlushIndex();
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        return InstallSnapshotReplyProto.parseFrom(call(request.getServerRequest(), Topic.INSTALL_SNAPSHOT, request));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(call(request.getServerRequest(), Topic.START_ELECTION, request));
    }

    private byte[] call(RaftRpcRequestProto header, Topic topic, MessageLite request) throws IOException {
        return directory.call(header.getReplyId().toStringUtf8(), topic, request.toByteArray());
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public @Nullable InetSocketAddress getInetSocketAddress() {
        return null;
    }

    // The bus outlives Ratis, and opens and reopens its connections itself.

    @Override
    public void start() {}

    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {}

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

    @Override
    public void close() {}
}
