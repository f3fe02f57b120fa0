package io.mortise.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TransfersTest {
    private static final int ACCOUNTS = 20_000;

    @Test
    void dumpsSavedDuringTransfersHoldTheRightTotal(@TempDir Path folder, @TempDir Path copy) throws Exception {
        List<String> accounts = IntStream.range(0, ACCOUNTS)
                .mapToObj(index -> "account:" + index)
                .toList();
        AtomicBoolean over = new AtomicBoolean();
        Set<Reply> states = new HashSet<>();
        try (Node bank = Node.start(folder, "--appendonly no")) {
            bank.client()
                    .require(
                            "MSET",
                            accounts.stream()
                                    .flatMap(name -> Stream.of(name, "100"))
                                    .toList());
            CompletableFuture<Void> transfers = CompletableFuture.runAsync(() -> transfer(bank, accounts, over));
            for (int round = 0; round < 8; round++) {
                bank.client().require("BGSAVE");
                bank.settle();
                Files.move(folder.resolve("dump.rdb"), copy.resolve("dump.rdb"), StandardCopyOption.REPLACE_EXISTING);
                try (Node audit = Node.start(copy, "--appendonly no")) {
                    Reply balances = audit.client().require("MGET", accounts);
                    assertThat(balances.elements().stream()
                                    .mapToLong(Reply::integer)
                                    .sum())
                            .isEqualTo(100L * ACCOUNTS);
                    states.add(balances);
                }
            }
            over.set(true);
            transfers.join();
        }
        assertThat(states.size()).isGreaterThan(1);
    }

    private static void transfer(Node bank, List<String> accounts, AtomicBoolean over) {
        RandomGenerator random = new SplittableRandom(1);
        try (RespClient teller = bank.server().connect()) {
            while (!over.get()) {
                List<Request> requests = new ArrayList<>();
                for (int amount = 1; amount <= 100; amount++) {
                    requests.add(Request.of("MULTI"));
                    requests.add(Request.of("DECRBY", accounts.get(random.nextInt(ACCOUNTS)), amount));
                    requests.add(Request.of("INCRBY", accounts.get(random.nextInt(ACCOUNTS)), amount));
                    requests.add(Request.of("EXEC"));
                }
                teller.pipeline(requests);
            }
        }
    }
}
