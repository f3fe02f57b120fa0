package io.mortise.coordination.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import io.mortise.coordination.TestMember;
import io.mortise.coordination.bus.Topic;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RaftPeerProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.exceptions.ServerNotReadyException;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.ProtoUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A member's id is a letter. A log is written as its configurations: "ab ab>a" has begun to go from a and b to a. */
class RaftVoterTest {

    private static final UUID GROUP = UUID.randomUUID();

    @TempDir
    Path folder;

    private final List<TestMember> running = new ArrayList<>();

    @AfterEach
    void closeAll() {
        running.stream()
                .map(node -> CompletableFuture.runAsync(node.member::close, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** The groups run side by side, since most of the time goes in waiting for Ratis to close. */
    @Test
    void aLeaderIsElectedAfterAnInterruptedChangeOfTheVoters() throws IOException {
        Map<String, Map<String, String>> logsByCase = Map.of(
                "one leaves", Map.of("a", "ab ab>a", "b", "ab ab>a"),
                "one joins", Map.of("a", "a a>ab ab", "b", "a a>ab"),
                "one succeeds the dead c", Map.of("a", "abc abc>abcd", "b", "abc abc>abcd", "d", "abc"));
        List<CompletableFuture<Void>> written = new ArrayList<>();
        for (Map.Entry<String, Map<String, String>> logs : logsByCase.entrySet()) {
            List<TestMember> group = new ArrayList<>();
            for (String id : logs.getValue().keySet()) {
                group.add(new TestMember(id, folder.resolve(logs.getKey())).openElsewhere());
            }
            running.addAll(group);
            for (TestMember node : group) {
                ReplicatedState replicated = ledgerOf(node, group);
                new MemberFiles(node.folder)
                        .write(new MemberFiles.Membership(node.id, GROUP.toString(), replicated.snapshot()));
                written.add(
                        closeLater(seatWith(node, replicated, logs.getValue().get(node.id))));
            }
        }
        written.forEach(CompletableFuture::join);
        for (TestMember node : running) {
            node.member.close();
            node.open();
        }

        for (TestMember node : running) {
            Await.until(node.folder + " has a leader", Duration.ofSeconds(40), () -> node.member.leader() != null);
        }
        for (TestMember node : running) {
            assertThat(node.append(node.id)).as("%s", node.folder).endsWith(node.id);
        }
    }

    @Test
    void aMemberThatWasResetDoesNotVoteOnThePartOfTheLogThatItHasAgain() throws IOException {
        TestMember c = new TestMember("c", folder);
        ReplicatedState replicated = new ReplicatedState(c, () -> {});
        replicated.apply(
                9,
                ReplicatedState.proposal(
                        "again", ReplicatedState.Action.JOIN, ReplicatedState.member("c", new Address("", 1))));
        RequestVoteRequestProto outdated = RequestVoteRequestProto.newBuilder()
                .setServerRequest(header("b", "c"))
                .setCandidateTerm(2)
                .setCandidateLastEntry(TermIndex.valueOf(1, 2).toProto())
                .build();
        try (RaftVoter seat = seatWith(c, replicated, "ab ab>abc abc")) {
            assertThatThrownBy(() -> seat.serve(Topic.REQUEST_VOTE, outdated.toByteArray()))
                    .isInstanceOf(ServerNotReadyException.class);
        }
    }

    /** Ratis renames a new file over the old, which a power cut undoes unless the folder is synced. */
    @Test
    void aVoteIsAnsweredOnlyOnceItsFolderIsSynced() throws IOException {
        TestMember c = new TestMember("c", folder);
        RequestVoteRequestProto request = RequestVoteRequestProto.newBuilder()
                .setServerRequest(header("b", "c"))
                .setCandidateTerm(2)
                .setCandidateLastEntry(TermIndex.valueOf(1, 0).toProto())
                .build();
        Path events = folder.resolve("events.jfr");

        try (RaftVoter voter = seatWith(c, new ReplicatedState(c, () -> {}), "abc");
                Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            byte[] reply = voter.serve(Topic.REQUEST_VOTE, request.toByteArray());
            recording.dump(events);
            assertThat(RequestVoteReplyProto.parseFrom(reply).getServerReply().getSuccess())
                    .isTrue();
        }

        assertThat(RecordingFile.readAllEvents(events))
                .map(event -> event.getString("path"))
                .contains(new MemberFiles(c.folder).segments(GROUP.toString()).toString());
    }

    /** A state at index 0 that lists the group. */
    private static ReplicatedState ledgerOf(TestMember node, List<TestMember> group) {
        ReplicatedState replicated = new ReplicatedState(node, () -> {});
        int index = -group.size();
        for (TestMember listed : group) {
            replicated.apply(
                    ++index,
                    ReplicatedState.proposal(
                            listed.id, ReplicatedState.Action.JOIN, ReplicatedState.member(listed.id, listed.address)));
        }
        return replicated;
    }

    /** A voter that reaches nobody, to which a has sent the log in term 1 as to one that does not vote yet. */
    private static RaftVoter seatWith(TestMember node, ReplicatedState replicated, String log) throws IOException {
        AppendEntriesRequestProto.Builder request = AppendEntriesRequestProto.newBuilder()
                .setServerRequest(header("a", node.id))
                .setLeaderTerm(1)
                .setInitializing(true);
        for (String configuration : log.split(" ")) {
            int arrow = configuration.indexOf('>');
            request.addEntries(LogEntryProto.newBuilder()
                    .setTerm(1)
                    .setIndex(request.getEntriesCount())
                    .setConfigurationEntry(RaftConfigurationProto.newBuilder()
                            .addAllOldPeers(peers(configuration.substring(0, Math.max(arrow, 0))))
                            .addAllPeers(peers(configuration.substring(arrow + 1)))));
        }
        Member.Options options = new Member.Options(node.id, node.folder, 1, new Address("", 1), node, node);
        RaftVoter seat = RaftVoter.start(options, GROUP.toString(), replicated, new MemberDirectory(null, Map::of));
        seat.serve(Topic.APPEND_ENTRIES, request.build().toByteArray());
        return seat;
    }

    private static List<RaftPeerProto> peers(String letters) {
        return letters.chars()
                .mapToObj(id -> RaftPeer.newBuilder()
                        .setId(Character.toString(id))
                        .build()
                        .getRaftPeerProto())
                .toList();
    }

    private static RaftRpcRequestProto.Builder header(String from, String to) {
        return RaftRpcRequestProto.newBuilder()
                .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(RaftGroupId.valueOf(GROUP)))
                .setRequestorId(ByteString.copyFromUtf8(from))
                .setReplyId(ByteString.copyFromUtf8(to));
    }

    private static CompletableFuture<Void> closeLater(RaftVoter seat) {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        new Thread(() -> {
                    try {
                        seat.close();
                        closed.complete(null);
                    } catch (IOException | RuntimeException e) {
                        closed.completeExceptionally(e);
                    }
                })
                .start();
        return closed;
    }
}
