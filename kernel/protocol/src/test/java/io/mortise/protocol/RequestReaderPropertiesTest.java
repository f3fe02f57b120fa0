package io.mortise.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Feeds the reader seeded streams in every kind of cut. Memory and time are judged by the buffers that the reader asks
 * for: it copies only into a new buffer, so their total size bounds its copying.
 */
final class RequestReaderPropertiesTest {
    private static final int MAX_BULK = 8 << 20;
    private static final int MEGABYTE = 1 << 20;
    private static final int READ = 16 << 10;
    private static final String PING = command("PING");
    private static final String ERROR = "ERR Protocol error: ";

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void twoCutsAnywhereChangeNothing() {
        String wire = command("SET", "", "\r\n".repeat(6)) + "\r\n*0\r\nGET 'a b'\n*-1\r\n" + command("x".repeat(100));
        Outcome expected = reference(wire);
        assertThat(expected.requests).hasSize(3);

        for (int first = 0; first <= wire.length(); first++) {
            for (int second = first; second <= wire.length(); second++) {
                Client client = new Client();
                client.send(wire.substring(0, first));
                client.send(wire.substring(first, second));
                client.send(wire.substring(second));
                assertThat(client.outcome()).as("cuts %d, %d", first, second).isEqualTo(expected);
            }
        }
    }

    @Test
    void damagedInputGivesTheSameRequestsAndErrorAsASimpleParser() {
        int failures = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            String wire = damage(randomRequests(1 + random.nextInt(4), 5, 120));
            Outcome expected = reference(wire);
            int longestRead = 1 << random.nextInt(10);
            Client client = new Client();

            client.send(wire, () -> 1 + random.nextInt(longestRead), () -> random.nextInt(3));

            assertThat(client.outcome()).as("trial %d: %s", trial, wire).isEqualTo(expected);
            failures += expected.error == null ? 0 : 1;
        }
        assertThat(failures).isBetween(2000, 18_000);
    }

    /** The requests are compared at the end, so this also shows that later input never overwrites a request. */
    @ParameterizedTest
    @CsvSource({"3000, 4, 100", "8, 3, 900000", "4, 40000, 20", "10, 80, 30000"})
    void requestsOfAnyShapeSurviveAnyReadsAndAnyDelayInParsing(int requests, int arguments, int length) {
        String wire = randomRequests(requests, arguments, length);
        Outcome expected = reference(wire);
        assertThat(expected.requests).hasSize(requests);

        for (int trial = 0; trial < 12; trial++) {
            int longestRead = 1 << (7 + trial);
            int parseOneIn = 1 << random.nextInt(8);
            Client client = new Client();
            client.send(
                    wire,
                    () -> 1 + random.nextInt(longestRead),
                    () -> random.nextInt(parseOneIn) == 0 ? 1 + random.nextInt(20) : 0);

            assertThat(client.outcome().equals(expected)).as("trial %d", trial).isTrue();
            assertThat(client.allocated).as("trial %d", trial).isLessThan(12L * wire.length());
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 4000000", "4, 1000000", "400, 10000", "400000, 3"})
    void oneLargeRequestInTinyReadsIsCopiedOnlyAFewTimes(int arguments, int length) {
        String wire = "*" + arguments + "\r\n" + bulk("x".repeat(length)).repeat(arguments);
        Client client = new Client();

        client.send(wire, () -> 7, () -> Integer.MAX_VALUE);

        assertThat(client.requests).hasSize(1);
        assertThat(client.requests.get(0)).hasSize(arguments);
        assertThat(client.allocated).isLessThan((arguments == 1 ? 2L : 5L) * wire.length());
    }

    @Test
    void aBacklogIsCopiedOnlyAFewTimesAndIsCounted() {
        String wire = PING.repeat(200_000);
        Client client = new Client();

        client.append(wire, () -> 10, () -> 0);

        assertThat(client.reader.unparsedBytes()).isEqualTo(wire.length());
        assertThat(client.allocated).isLessThan(5L * wire.length());
        client.parse(Integer.MAX_VALUE);
        assertThat(client.requests).hasSize(200_000);
        assertThat(client.reader.unparsedBytes()).isZero();
        assertThat(client.reader.array()).as("an idle reader's buffer").isEmpty();
    }

    @Test
    void memoryFollowsTheBytesThatHaveArrived() {
        Client client = new Client();
        client.send("*2000000000\r\n$" + MAX_BULK + "\r\n");
        assertThat(client.allocated).isLessThan(100);

        for (long sent = 1000; sent < MAX_BULK; sent += 1000) {
            client.send("x".repeat(1000));
            assertThat(client.reader.incompleteBytes()).isBetween(sent, 9 * sent);
            assertThat((long) client.reader.array().length).isLessThan(client.reader.incompleteBytes() + 2000);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theStartOfARequestDoesNotKeepTheBufferOfEarlierRequests(boolean asBacklog) {
        String earlier = asBacklog ? PING.repeat(100_000) : command("SET", "key", "x".repeat(MEGABYTE));
        Client client = new Client();

        client.send(earlier + "*2\r\n$3\r\nGET\r\n$3\r\nk", () -> READ, () -> asBacklog ? 0 : Integer.MAX_VALUE);

        assertThat(client.reader.array().length).isLessThan(2000);
        client.send("ey\r\n");
        assertThat(client.requests).last().isEqualTo(List.of(Bytes.of("GET"), Bytes.of("key")));
    }

    @Test
    void aSmallRequestDoesNotShareTheArrayOfALargeOne() {
        Client client = new Client();

        client.send(command("SET", "key", "x".repeat(MEGABYTE)) + command("BLPOP", "list", "0"));

        assertThat(client.requests).hasSize(2);
        assertThat(client.requests.get(1).get(0).array().length).isLessThan(2 * READ);
    }

    /** A client that is still sending would not read the error, so it comes at the end of the refused argument. */
    @ParameterizedTest
    @CsvSource({
        "1000000, 100000000, request is larger than the limit of 1000000 bytes",
        "100000000, 500000, the Java heap has no room for the request"
    })
    void aLargeArgumentIsDroppedAndRefusedAtItsEnd(long maxRequestSize, long room, String reason) {
        String wire = PING + command("SET", "key", "x".repeat(2 * MEGABYTE));
        for (int trial = 0; trial < 10; trial++) {
            int longestRead = 1 << (7 + trial);
            Client client = new Client(maxRequestSize, room);

            client.send(wire.substring(0, wire.length() - 1), () -> 1 + random.nextInt(longestRead), () -> 100);
            assertThat(client.error).isNull();
            assertThat(client.reader.array()).isEmpty();
            client.send("\n" + PING);

            assertThat(client.outcome()).isEqualTo(new Outcome(List.of(List.of(Bytes.of("PING"))), ERROR + reason));
            assertThat(client.allocated).isLessThan(MEGABYTE);
        }
    }

    @Test
    void aBacklogWithoutRoomEndsInAnErrorAfterItsWholeRequests() {
        Client client = new Client(Long.MAX_VALUE, 100_000);

        client.send(PING.repeat(20_000), () -> 1000, () -> 0);

        assertThat(client.error).isEqualTo(ERROR + "the Java heap has no room for the request");
        assertThat(client.requests).hasSizeBetween(3000, 100_000 / PING.length());
        assertThat(client.requests).containsOnly(List.of(Bytes.of("PING")));
    }

    @Test
    void aClientThatHasNotAuthenticatedCannotSendAnArgumentThatIsBeingDropped() {
        Client client = new Client(MEGABYTE, Long.MAX_VALUE);
        client.send("*1\r\n$" + MAX_BULK + "\r\n");

        assertThatThrownBy(client.reader::requireSmallRequest).hasMessage(ERROR + "unauthenticated bulk length");
    }

    @ParameterizedTest
    @CsvSource({"'', too big inline request", "*, too big mbulk count string", "*1~$, too big bulk count string"})
    void aLineWithoutAnEndIsRefusedPast64Kilobytes(String start, String reason) {
        Client client = new Client();

        client.send(start.replace("~", "\r\n") + "1".repeat((64 << 10) - 1));
        assertThat(client.error).isNull();
        client.send("11");

        assertThat(client.error).isEqualTo(ERROR + reason);
    }

    @Test
    void aHugeInlineCommandIsRefusedAlsoWhenItHasArrivedWhole() {
        Client client = new Client();

        client.send("a ".repeat(MEGABYTE) + "\n", () -> READ, () -> 0);

        assertThat(client.requests.size()).isZero();
        assertThat(client.error).isEqualTo(ERROR + "too big inline request");
    }

    private String randomRequests(int count, int maxArguments, int maxLength) {
        StringBuilder wire = new StringBuilder();
        for (int request = 0; request < count; request++) {
            wire.append(
                    random.nextInt(8) == 0
                            ? "GET \"a\\x41\" 'b c'\r\n"
                            : command(Stream.generate(() -> randomText(random.nextInt(maxLength)))
                                    .limit(1 + random.nextInt(maxArguments))
                                    .toArray(String[]::new)));
        }
        return wire.toString();
    }

    private String randomText(int length) {
        String alphabet = "\r\n\r\n**$$--0011239 \"'a\0\377";
        char[] text = new char[length];
        for (int index = 0; index < length; index++) {
            text[index] = alphabet.charAt(random.nextInt(alphabet.length()));
        }
        return new String(text);
    }

    private String damage(String wire) {
        StringBuilder damaged = new StringBuilder(wire);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(1 + Math.min(damaged.length(), random.nextBoolean() ? 12 : 10_000));
            String inserted = random.nextInt(10) == 0 ? "9".repeat(random.nextInt(25)) : randomText(random.nextInt(3));
            damaged.replace(at, at + random.nextInt(3), inserted);
        }
        return damaged.toString();
    }

    private static String command(String... arguments) {
        StringBuilder wire = new StringBuilder("*" + arguments.length + "\r\n");
        Stream.of(arguments).forEach(argument -> wire.append(bulk(argument)));
        return wire.toString();
    }

    private static String bulk(String text) {
        return "$" + text.length() + "\r\n" + text + "\r\n";
    }

    private static Bytes bytes(String text) {
        return Bytes.wrap(text.getBytes(ISO_8859_1));
    }

    /** Parses a whole stream in the plainest way. */
    private static Outcome reference(String wire) {
        List<List<Bytes>> requests = new ArrayList<>();
        Outcome cut = new Outcome(requests, null);
        for (int at = 0; at < wire.length(); ) {
            List<Bytes> request = new ArrayList<>();
            if (wire.charAt(at) == '*') {
                int end = headerEnd(wire, at);
                if (end < 0) {
                    return cut;
                }
                long count = number(wire.substring(at + 1, end));
                if (count > Integer.MAX_VALUE) {
                    return new Outcome(requests, ERROR + "invalid multibulk length");
                }
                for (at = end + 2; request.size() < count; ) {
                    end = headerEnd(wire, at);
                    if (end < 0) {
                        return cut;
                    }
                    if (wire.charAt(at) != '$') {
                        return new Outcome(requests, ERROR + "expected '$', got '" + wire.charAt(at) + "'");
                    }
                    long length = number(wire.substring(at + 1, end));
                    if (length < 0 || length > MAX_BULK) {
                        return new Outcome(requests, ERROR + "invalid bulk length");
                    }
                    at = end + 2 + (int) length + 2;
                    if (at > wire.length()) {
                        return cut;
                    }
                    request.add(bytes(wire.substring(end + 2, at - 2)));
                }
            } else {
                int end = wire.indexOf('\n', at);
                if (end < 0) {
                    return cut;
                }
                request = Words.split(bytes(wire.substring(at, end)));
                if (request == null) {
                    return new Outcome(requests, ERROR + "unbalanced quotes in request");
                }
                at = end + 1;
            }
            if (!request.isEmpty()) {
                requests.add(request);
            }
        }
        return cut;
    }

    private static int headerEnd(String wire, int start) {
        int end = wire.indexOf('\r', start);
        return end + 1 < wire.length() ? end : -1;
    }

    /** Text that is not a canonical 64-bit integer counts as too large. */
    private static long number(String text) {
        try {
            long number = Long.parseLong(text);
            return Long.toString(number).equals(text) ? number : Long.MAX_VALUE;
        } catch (NumberFormatException e) {
            return Long.MAX_VALUE;
        }
    }

    private record Outcome(
            List<List<Bytes>> requests, @Nullable String error) {}

    /** Drives a reader as a connection does. */
    private static final class Client {
        final List<List<Bytes>> requests = new ArrayList<>();
        final RequestReader reader;

        @Nullable
        String error;

        long allocated;

        Client() {
            this(Long.MAX_VALUE, Long.MAX_VALUE);
        }

        Client(long maxRequestSize, long room) {
            reader = new RequestReader(() -> MAX_BULK, maxRequestSize, size -> {
                allocated += size <= room ? size : 0;
                return size <= room;
            });
        }

        void send(String wire) {
            send(wire, () -> READ, () -> Integer.MAX_VALUE);
        }

        void send(String wire, IntSupplier readSize, IntSupplier requestsPerRead) {
            append(wire, readSize, requestsPerRead);
            parse(Integer.MAX_VALUE);
        }

        void append(String wire, IntSupplier readSize, IntSupplier requestsPerRead) {
            byte[] all = wire.getBytes(ISO_8859_1);
            for (int sent = 0; sent < all.length && error == null; ) {
                int rest = Math.min(readSize.getAsInt(), all.length - sent);
                ByteBuffer read = ByteBuffer.wrap(all, sent, rest);
                sent += rest;
                while (rest > 0 && error == null) {
                    rest -= reader.append(read::get, rest);
                    parse(requestsPerRead.getAsInt());
                }
            }
        }

        void parse(int most) {
            try {
                int[] bounds;
                for (int count = 0; count < most && error == null && (bounds = reader.next()) != null; count++) {
                    List<Bytes> arguments = new ArrayList<>();
                    for (int index = 0; index < bounds.length; index += 2) {
                        arguments.add(Bytes.wrap(reader.array(), bounds[index], bounds[index + 1]));
                    }
                    requests.add(arguments);
                }
            } catch (ProtocolException e) {
                error = e.getMessage();
            }
        }

        Outcome outcome() {
            return new Outcome(requests, error);
        }
    }
}
