package io.mortise.distribution.concurrency;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import io.mortise.testkit.ConcurrentClients;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Producers, blocked consumers that come and go, and transfers between accounts, all on one server at once. */
@WithServers
final class StressIT {

    private static final int CONSUMERS = 200;
    private static final int TURNS = 25;
    private static final int OPENING_BALANCE = 1000;
    private static final List<String> QUEUES = names("queue:", 6);
    private static final List<String> ACCOUNTS = names("account:", 4);

    private final AtomicInteger produced = new AtomicInteger();
    private final Queue<Long> received = new ConcurrentLinkedQueue<>();
    private final Map<String, Long> balances = new ConcurrentHashMap<>();

    @ParameterizedTest
    @EnumSource(Engine.class)
    void nothingIsLostDuplicatedOrMiscounted(Engine engine, Servers servers) throws Exception {
        ServerProcess server = servers.mortise(engine);
        try (RespClient observer = server.connect()) {
            for (String account : ACCOUNTS) {
                observer.require("SET", account, OPENING_BALANCE);
                balances.put(account, (long) OPENING_BALANCE);
            }

            new ConcurrentClients(server, TURNS)
                    .add(CONSUMERS, (client, random) -> consume(server, client, random))
                    .add(20, this::produce)
                    .add(12, this::transfer)
                    .add(2, (client, random) -> audit(client))
                    .run();

            Await.until(
                    "all waiters have gone",
                    Duration.ofSeconds(10),
                    () -> server.info("clients", "blocked_clients").equals("0"));
            assertThat(received).isNotEmpty();
            Stream.concat(QUEUES.stream(), Stream.of("moved"))
                    .flatMap(list -> observer.call("LRANGE", list, 0, -1).elements().stream())
                    .forEach(job -> received.add(job.integer()));
            assertThat(received.stream().sorted().toList())
                    .isEqualTo(LongStream.rangeClosed(1, produced.get()).boxed().toList());
            balances.forEach((account, balance) ->
                    assertThat(observer.call("GET", account).integer()).isEqualTo(balance));
        }
    }

    private void produce(RespClient client, Random random) {
        List<Request> pushes = Stream.generate(
                        () -> Request.of("RPUSH", any(QUEUES, random), produced.incrementAndGet()))
                .limit(1 + random.nextInt(8))
                .toList();
        if (random.nextBoolean()) {
            client.pipeline(pushes);
        } else {
            transact(client, pushes);
        }
        Await.elapsed(Duration.ofMillis(random.nextInt(80)));
    }

    /** A consumer that leaves without its reply moves its job, since one that it popped would go with it. */
    private void consume(ServerProcess server, RespClient client, Random random) {
        String queue = any(QUEUES, random);
        double timeout = (1 + random.nextInt(100)) / 1000.0;
        switch (random.nextInt(8)) {
            case 0 -> {
                try (RespClient passing = server.connect()) {
                    passing.send(Request.of("BLMOVE", queue, "moved", "LEFT", "RIGHT", 0));
                    Await.elapsed(Duration.ofMillis(random.nextInt(50)));
                }
            }
            case 1 -> client.require("BLMOVE", queue, any(QUEUES, random), "LEFT", "RIGHT", timeout);
            case 2, 3 -> keep(client.require("BRPOP", queue, any(QUEUES, random), "moved", timeout));
            case 4 -> keep(client.require("BLMPOP", timeout, 2, queue, any(QUEUES, random), "LEFT", "COUNT", 2));
            default -> keep(client.require("BLPOP", queue, timeout));
        }
    }

    private void keep(Reply popped) {
        popped.leaves().stream().skip(1).forEach(job -> received.add(Long.valueOf(job.text())));
    }

    private void transfer(RespClient client, Random random) {
        List<String> accounts = new ArrayList<>(ACCOUNTS);
        Collections.shuffle(accounts, random);
        String from = accounts.get(0);
        String to = accounts.get(1);
        long amount = 1L + random.nextInt(50);
        Reply outcome;
        do {
            client.require("WATCH", from, to);
            outcome = transact(
                    client,
                    List.of(
                            Request.of("SET", from, client.call("GET", from).integer() - amount),
                            Request.of("SET", to, client.call("GET", to).integer() + amount)));
        } while (outcome == Reply.Absent.NIL_ARRAY);
        balances.merge(from, -amount, Long::sum);
        balances.merge(to, amount, Long::sum);
    }

    private static void audit(RespClient client) {
        Reply all = transact(
                client,
                ACCOUNTS.stream().map(account -> Request.of("GET", account)).toList());
        assertThat(all.elements().stream().mapToLong(Reply::integer).sum())
                .isEqualTo((long) ACCOUNTS.size() * OPENING_BALANCE);
        Await.elapsed(Duration.ofMillis(10));
    }

    private static Reply transact(RespClient client, List<Request> requests) {
        client.require("MULTI");
        client.pipeline(requests);
        return client.require("EXEC");
    }

    private static String any(List<String> names, Random random) {
        return names.get(random.nextInt(names.size()));
    }

    private static List<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(index -> prefix + index).toList();
    }
}
