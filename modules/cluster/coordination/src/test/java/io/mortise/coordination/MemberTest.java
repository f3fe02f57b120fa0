package io.mortise.coordination;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.testkit.Await;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemberTest {

    @TempDir
    Path folder;

    private final List<TestMember> nodes = new ArrayList<>();

    @AfterEach
    void closeAll() {
        closeSideBySide(nodes);
    }

    private static void closeSideBySide(List<TestMember> some) {
        // Ratis takes a second to close, most of it asleep.
        some.stream()
                .map(node -> CompletableFuture.runAsync(node.member::close, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Test
    void directMessagesNeedNoGroupAndKeepTheirOrder() throws IOException {
        TestMember a = node("a");
        TestMember b = node("b");
        List<String> words = IntStream.range(0, 500).mapToObj(i -> "w" + i).toList();
        words.forEach(word -> a.member.tell(b.address, word.getBytes(UTF_8)));

        assertThat(a.member.ask(b.address, "end".getBytes(UTF_8)).join())
                .asString(UTF_8)
                .isEqualTo("a said end");
        assertThat(b.received).startsWith(words.toArray(String[]::new));
        assertThat(a.member.greet(b.address).join()).isEqualTo(new Peer("b", b.address, null));
        assertThatThrownBy(a.member.ask(b.address, new byte[0])::join).hasRootCauseMessage("Say something");
        assertThat(a.folder).doesNotExist();
    }

    @Test
    void aMemberWithoutTheSecretCanNeitherSendNorJoinNorRecruit() throws IOException {
        TestMember a = node("a");
        TestMember stranger = node("stranger");
        stranger.secret = "";
        assertThatThrownBy(stranger.member.ask(a.address, "hello".getBytes(UTF_8))::join)
                .hasMessageContaining("same password");
        stranger.member.found();
        assertThatThrownBy(stranger.member.admit(a.address)::join).hasMessageContaining("same password");
        stranger.member.reset();
        a.member.found();
        assertThatThrownBy(a.member.admit(stranger.address)::join).hasMessageContaining("same password");

        assertThat(a.received).isEmpty();
        assertThat(a.member.members()).containsOnlyKeys("a");
    }

    @Test
    void groupsDoNotMerge() throws IOException {
        TestMember a = group("a").get(0);
        TestMember b = group("b").get(0);
        assertThatThrownBy(a.member.admit(b.address)::join).hasMessageContaining("another group");
        assertThat(a.member.admit(a.address).join().group()).isEqualTo(a.member.group());
        assertThatThrownBy(a.member.remove("a")::join).hasMessageContaining("last member");
    }

    @Test
    void sevenAgreeThroughFiveVotersAndTheLossOfTheLeader() throws IOException {
        List<TestMember> all = group("a", "b", "c", "d", "e", "f", "g");
        all.forEach(node -> node.append(node.id));
        assertThat(all.get(6).text).isEqualTo(">abcdefg");
        assertThat(all.get(6).member.voters()).hasSize(5);

        TestMember leader = leaderOf(all);
        leader.member.close();
        all.stream().filter(node -> node != leader).forEach(node -> node.append("."));
        leader.open();
        awaitText(all, ">abcdefg......");
    }

    @Test
    void aFollowerTakesTheSeatOfASilentVoterAndCanVote() throws IOException {
        List<TestMember> all = group("a", "b", "c", "d");
        TestMember leader = leaderOf(all);
        TestMember silent = all.stream()
                .filter(node -> node != leader && leader.member.voters().contains(node.id))
                .findAny()
                .orElseThrow();
        List<TestMember> rest =
                all.stream().filter(node -> node != leader && node != silent).toList();
        silent.member.close();
        await(
                "it is replaced",
                () -> rest.stream().noneMatch(node -> node.member.voters().contains(silent.id)));

        leader.member.close();
        assertThat(rest.get(0).append("1")).isEqualTo(">1");
        silent.open();
        awaitText(List.of(silent), ">1");
    }

    @Test
    void theGroupOutlastsARestartOfEveryVoterAtANewAddress() throws IOException {
        List<TestMember> all = group("a", "b", "c", "d");
        all.get(1).append("1");
        awaitText(all, ">1");
        Set<String> voters = leaderOf(all).member.voters();
        closeAll();
        for (TestMember node : all) {
            if (voters.contains(node.id)) {
                node.openElsewhere();
            } else {
                node.open();
            }
        }
        await("there is a leader", () -> all.get(3).member.leader() != null);
        assertThat(all.get(3).append("2")).isEqualTo(">12");
        await(
                "all know the addresses",
                () -> all.stream()
                        .allMatch(node -> all.stream()
                                .allMatch(other -> other.address.equals(
                                        node.member.members().get(other.id)))));
    }

    @Test
    void membersLeaveDownToOneAndCanComeBack() throws IOException {
        List<TestMember> left = new ArrayList<>(group("a", "b", "c"));
        List<TestMember> gone = new ArrayList<>();
        while (left.size() > 1) {
            TestMember leader = leaderOf(left);
            leader.member.remove(leader.id).join();
            leader.member.reset();
            left.remove(leader);
            gone.add(leader);
            left.get(0).append("-");
        }
        Member last = left.get(0).member;
        assertThat(last.members()).containsOnlyKeys(last.id());
        gone.forEach(node -> last.admit(node.address).join());
        assertThat(gone.get(0).append("+")).isEqualTo(">--+");
        await("all three vote", () -> last.voters().size() == 3);
    }

    @Test
    void aVoterCanLeaveWhileAnotherIsDown() throws IOException {
        List<TestMember> others = new ArrayList<>(group("a", "b", "c"));
        TestMember leader = leaderOf(others);
        others.remove(leader);
        TestMember down = others.get(0);
        TestMember leaving = others.get(1);
        down.member.close();

        leader.member.remove(leaving.id).join();
        assertThat(leader.append("1")).isEqualTo(">1");
        assertThat(leader.member.members()).containsOnlyKeys(leader.id, down.id);
    }

    @Test
    void aVoterGoesOnOnceItsLogCanBeWrittenAgain() throws IOException {
        TestMember a = group("a").get(0);
        a.append("1");
        Path log = a.folder.resolve("raft").resolve(a.member.group()).resolve("current");
        List<Path> obstacles = new ArrayList<>();
        for (int index = 1; index < 10; index++) {
            obstacles.add(Files.createSymbolicLink(log.resolve("log_inprogress_" + index), folder.resolve("no/file")));
        }
        // Too much for one segment of the log, and the next cannot be created.
        byte[] blank = " ".repeat(200_000).getBytes(UTF_8);
        a.member.propose(blank).join();
        CompletableFuture<byte[]> unused = a.member.propose(blank);
        await("it gives up its office", () -> !a.member.isLeader());

        for (Path obstacle : obstacles) {
            Files.deleteIfExists(obstacle);
        }
        await("it leads again", a.member::isLeader);
        assertThat(a.append("2")).isEqualTo(">12");
    }

    @Test
    void theLogStaysShortAndThoseWhoWereAwayGetASnapshot() throws IOException {
        List<TestMember> all = group("a", "b", "c", "d");
        TestMember leader = leaderOf(all);
        List<TestMember> away = List.of(
                all.stream()
                        .filter(node -> node != leader && leader.member.voters().contains(node.id))
                        .findAny()
                        .orElseThrow(),
                all.stream()
                        .filter(node -> !leader.member.voters().contains(node.id))
                        .findAny()
                        .orElseThrow());
        away.forEach(node -> node.member.close());
        byte[] blank = " ".repeat(1000).getBytes(UTF_8);
        for (int batch = 0; batch < 30; batch++) {
            Stream.generate(() -> leader.member.propose(blank))
                    .limit(100)
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        leader.append("!");
        try (Stream<Path> files = Files.walk(leader.folder)) {
            assertThat(files.mapToLong(file -> file.toFile().length()).sum()).isLessThan(2_200_000);
        }
        for (TestMember node : away) {
            node.open();
        }
        awaitText(all, ">!");
    }

    @Test
    void nineThatJoinZoneByZoneOutlastTheFirstZone() throws IOException {
        List<TestMember> all = group("a1", "a2", "a3", "b1", "b2", "b3", "c1", "c2", "c3");

        closeSideBySide(all.subList(0, 3));

        assertThat(all.get(8).append("1")).isEqualTo(">1");
    }

    @Test
    void aVoterWhoseLogIsTornGetsANewOneAndVotesAgain() throws IOException {
        List<TestMember> all = group("a", "b", "c");
        all.get(0).append("1");
        awaitText(all, ">1");
        TestMember torn = all.get(2);
        torn.member.close();
        zeroTheEndOfTheLog(torn);

        torn.open();
        await(
                "it votes again",
                () -> torn.member.hasSettled() && torn.member.voters().contains(torn.id));
        all.get(0).member.close();

        assertThat(torn.append("2")).isEqualTo(">12");
    }

    @Test
    void aGroupOutlastsAPowerCutThatTearsEveryLog() throws IOException {
        List<TestMember> all = group("a", "b", "c");
        all.get(0).append("1");
        awaitText(all, ">1");
        closeAll();
        for (TestMember node : all) {
            // The beginning of an entry of 40 bytes.
            overwriteTheEndOfTheLog(node, 0, new byte[] {40, 8, 1});
            node.open();
        }

        await("there is a leader", () -> all.get(1).member.leader() != null);
        assertThat(all.get(1).append("2")).isEqualTo(">12");
    }

    @Test
    void aVoterWithALastingDiskFaultGivesItsVoteToAFollower() throws IOException {
        List<TestMember> all = group("a", "b", "c", "d");
        TestMember leader = leaderOf(all);
        TestMember faulty = all.stream()
                .filter(node -> node != leader && leader.member.voters().contains(node.id))
                .findAny()
                .orElseThrow();
        await("a file is in its folder's place", () -> replaceByFile(faulty.folder));

        await("it is replaced", () -> {
            leader.append(" ");
            return leader.member.voters().size() == 3 && !leader.member.voters().contains(faulty.id);
        });
        leader.append("1");
        awaitText(all, ">1");

        Files.delete(faulty.folder);
        await("it is fit again", () -> {
            leader.append(" ");
            return isChecked(leader, check -> check.present().contains(faulty.id));
        });
    }

    @Test
    void aMemberThatCannotReadAnEntryWaitsThereAndGoesOnVoting() throws IOException {
        List<TestMember> all = group("a", "b", "c");
        TestMember older = all.get(2);
        older.unreadable = "new";
        all.get(0).append("new");
        await("it has met the entry", () -> older.refusals.get() > 0);
        all.get(1).member.close();

        // Without the older member there is no majority.
        assertThat(all.get(0).append("!")).isEqualTo(">new!");
        assertThat(older.text).isEqualTo(">");
        assertThat(older.refusals).hasValue(1);

        older.member.close();
        older.unreadable = "none";
        older.open();
        awaitText(List.of(older), ">new!");
    }

    @Test
    void aLeaderThatIsAboutToStopPassesOnItsOfficeAndItsVote() throws IOException {
        List<TestMember> all = group("a", "b", "c", "d");
        TestMember leader = leaderOf(all);

        await("it has handed over", () -> {
            leader.member.handOver().join();
            return !leader.member.voters().contains(leader.id);
        });

        assertThat(leader.member.isLeader()).isFalse();
        assertThat(leader.member.voters()).hasSize(3);
    }

    /** Fails if the member creates the folder again in between. */
    private boolean replaceByFile(Path memberFolder) {
        try {
            Files.move(memberFolder, folder.resolve("lost-" + System.nanoTime()));
            Files.createFile(memberFolder);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static void awaitSettled(TestMember node) {
        await(
                "the voters have settled",
                () -> isChecked(
                        node,
                        check -> check.obstacle().isEmpty()
                                && check.present().size()
                                        == node.member.members().size()));
    }

    private static boolean isChecked(TestMember node, Predicate<VoterCheck> test) {
        return node.member
                .checkVoters()
                .thenApply(test::test)
                .exceptionally(noLeader -> false)
                .join();
    }

    private static void zeroTheEndOfTheLog(TestMember node) throws IOException {
        overwriteTheEndOfTheLog(node, 6, new byte[6]);
    }

    /** A closed log has no padding at its end. */
    private static void overwriteTheEndOfTheLog(TestMember node, int back, byte[] bytes) throws IOException {
        try (Stream<Path> files = Files.find(
                        node.folder,
                        4,
                        (file, attributes) -> file.getFileName().toString().startsWith("log_inprogress_"));
                FileChannel log = FileChannel.open(files.findFirst().orElseThrow(), StandardOpenOption.WRITE)) {
            log.write(ByteBuffer.wrap(bytes), log.size() - back);
        }
    }

    @Test
    void aDamagedFolderIsRefusedByName() throws IOException {
        TestMember a = group("a").get(0);
        a.member.close();
        Path file = a.folder.resolve("member");
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length - 1]++;
        Files.write(file, bytes);
        assertThatThrownBy(a::open).hasMessageContainingAll(file.toString(), "checksum");
    }

    private TestMember node(String id) throws IOException {
        TestMember node = new TestMember(id, folder).openElsewhere();
        nodes.add(node);
        return node;
    }

    /** The first founds the group with the text ">", and each of the others is admitted by the one before it. */
    private List<TestMember> group(String... ids) throws IOException {
        List<TestMember> group = new ArrayList<>();
        for (String id : ids) {
            TestMember node = node(id);
            if (group.isEmpty()) {
                node.text = ">";
                node.member.found();
            } else {
                group.get(group.size() - 1).member.admit(node.address).join();
            }
            group.add(node);
        }
        awaitSettled(group.get(0));
        return group;
    }

    private static TestMember leaderOf(List<TestMember> group) {
        List<TestMember> found = new ArrayList<>();
        await(
                "one leads",
                () -> found.addAll(
                        group.stream().filter(node -> node.member.isLeader()).toList()));
        return found.get(0);
    }

    private static void awaitText(List<TestMember> group, String text) {
        await("all have " + text, () -> group.stream().allMatch(node -> node.text.equals(text)));
    }

    private static void await(String description, BooleanSupplier condition) {
        Await.until(description, Duration.ofSeconds(40), condition);
    }
}
