package io.mortise.distribution.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The client for transactions, which {@code redis-benchmark} cannot send. A workload's commands are parted by
 * semicolons, and each of them counts as a request. Those between {@code MULTI} and {@code EXEC} must answer {@code OK}.
 */
final class TransactionClient {
    private static final Pattern RANDOM = Pattern.compile("__rand_int__");

    private final int keySpace;
    private final int pipeline;
    private final byte[] requests;
    private final byte[] replies;
    private final int[] numberEnds;
    private final SplittableRandom random = new SplittableRandom(1);

    TransactionClient(Workload workload, int keySpace) {
        this.keySpace = keySpace;
        this.pipeline = workload.pipeline();
        List<String> commands = List.of(workload.command().split("; "));
        int blocks = pipeline / commands.size();
        int inner = commands.size() - 2;
        String wire = commands.stream()
                .map(command ->
                        new String(Request.of(List.of(command.split(" "))).encode(), US_ASCII))
                .collect(Collectors.joining())
                .repeat(blocks);
        this.requests = wire.getBytes(US_ASCII);
        this.numberEnds =
                RANDOM.matcher(wire).results().mapToInt(MatchResult::end).toArray();
        this.replies = ("+OK\r\n" + "+QUEUED\r\n".repeat(inner) + "*" + inner + "\r\n" + "+OK\r\n".repeat(inner))
                .repeat(blocks)
                .getBytes(US_ASCII);
    }

    static boolean isBlock(Workload workload) {
        return workload.command().startsWith("MULTI;");
    }

    /** Keeps one pipeline under way on each connection. */
    RedisBenchmark.Result run(ServerProcess server, long requestCount) {
        List<RespClient> clients = Stream.generate(server::connect)
                .limit(RedisBenchmark.CONNECTIONS)
                .toList();
        long[] latencies = new long[Math.toIntExact(requestCount / pipeline)];
        long start = System.nanoTime();
        try {
            for (int turn = 0; turn < latencies.length + clients.size(); turn++) {
                RespClient client = clients.get(turn % clients.size());
                if (turn >= clients.size()) {
                    awaitReplies(client);
                    latencies[turn - clients.size()] += System.nanoTime();
                }
                if (turn < latencies.length) {
                    latencies[turn] = -System.nanoTime();
                    client.sendRaw(withNewNumbers());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            clients.forEach(RespClient::close);
        }
        double perSecond = requestCount * 1e9 / (System.nanoTime() - start);
        Arrays.sort(latencies);
        return new RedisBenchmark.Result(perSecond, latencies[(int) (latencies.length * 0.99)] / 1e6);
    }

    private void awaitReplies(RespClient client) throws IOException {
        byte[] actual = client.input().readNBytes(replies.length);
        if (!Arrays.equals(actual, replies)) {
            throw new IllegalStateException("A transaction failed: " + new String(actual, US_ASCII));
        }
    }

    private byte[] withNewNumbers() {
        for (int end : numberEnds) {
            int number = random.nextInt(keySpace);
            for (int digit = 1; digit <= RANDOM.pattern().length(); digit++, number /= 10) {
                requests[end - digit] = (byte) ('0' + number % 10);
            }
        }
        return requests;
    }
}
