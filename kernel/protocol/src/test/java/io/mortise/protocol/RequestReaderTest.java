package io.mortise.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestReaderTest {

    private final List<List<Bytes>> requests = new ArrayList<>();
    private final RequestReader reader = new RequestReader(() -> 1 << 20, 4 << 20, bytes -> true);

    @Test
    void findsTheSameRequestsWhereverReadsCutThem() throws ProtocolException {
        SplittableRandom random = new SplittableRandom(1);
        List<List<Bytes>> expected = new ArrayList<>();
        StringBuilder wire = new StringBuilder();
        for (int request = 0; request < 2000; request++) {
            List<String> arguments = random.ints(
                            1 + random.nextInt(request % 50 == 0 ? 300 : 4), 0, request % 97 == 0 ? 9000 : 60)
                    .mapToObj("\r\n"::repeat)
                    .toList();
            wire.append('*').append(arguments.size()).append("\r\n");
            arguments.forEach(argument -> wire.append('$')
                    .append(argument.length())
                    .append("\r\n")
                    .append(argument)
                    .append("\r\n"));
            expected.add(arguments.stream().map(Bytes::of).toList());
            if (random.nextInt(5) == 0) {
                wire.append("\r\n*0\r\n*-1\r\nGET 'a b'\n");
                expected.add(List.of(Bytes.of("GET"), Bytes.of("a b")));
            }
        }
        for (int from = 0, to; from < wire.length(); from = to) {
            to = Math.min(wire.length(), from + 1 + random.nextInt(random.nextBoolean() ? 5 : 500));
            feed(wire.substring(from, to));
        }
        assertThat(requests).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "*x~|invalid multibulk length",
                "*2147483648~|invalid multibulk length",
                "*1~:1~|expected '$', got ':'",
                "*1~$-1~|invalid bulk length",
                "*1~$01~|invalid bulk length",
                "*1~$1048577~|invalid bulk length",
                "GET \"a~|unbalanced quotes in request",
                "POST / HTTP/1.1~|this is not an HTTP server"
            })
    void refusesWhatIsNoRequest(String input, String fault) {
        assertThatThrownBy(() -> feed(input.replace("~", "\r\n"))).hasMessage("ERR Protocol error: " + fault);
    }

    @Test
    void refusesARequestOnceItsArgumentsPassTheLimit() {
        assertThatThrownBy(() -> feed("*2000000000\r\n" + "$0\r\n\r\n".repeat(200_000)))
                .hasMessageContaining("request is larger than the limit");
    }

    @ParameterizedTest
    @CsvSource({"*11~,multibulk", "*1~$16385~,bulk"})
    void tellsWhenAnUnfinishedRequestIsTooLargeBeforeAuthentication(String input, String part)
            throws ProtocolException {
        feed(input.replace("~", "\r\n"));
        assertThat(reader.incompleteBytes()).isPositive();
        assertThatThrownBy(reader::requireSmallRequest)
                .hasMessage("ERR Protocol error: unauthenticated " + part + " length");
    }

    private void feed(String text) throws ProtocolException {
        ByteBuffer input = ByteBuffer.wrap(text.getBytes(StandardCharsets.US_ASCII));
        for (int rest = input.remaining(); rest > 0; ) {
            rest -= reader.append(input::get, rest);
            for (int[] bounds = reader.next(); bounds != null; bounds = reader.next()) {
                List<Bytes> arguments = new ArrayList<>();
                for (int index = 0; index < bounds.length; index += 2) {
                    arguments.add(Bytes.wrap(reader.array(), bounds[index], bounds[index + 1]));
                }
                requests.add(arguments);
            }
        }
    }
}
