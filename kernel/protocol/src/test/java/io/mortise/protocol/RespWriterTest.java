package io.mortise.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Protocol;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A slash stands for CRLF. */
final class RespWriterTest {
    private static final Bytes LARGE = Bytes.of("x".repeat(2000));
    private static final Bytes FORMAT = Bytes.of("txt");

    private final RespWriter writer = new RespWriter(RespWriter.NO_LIMIT);

    static Stream<Arguments> values() {
        return Stream.of(
                value("+OK/", "+OK/", RespWriter::ok),
                value("+a  b/", "+a  b/", reply -> reply.status("a\r\nb")),
                value("-ERR a b/", "-ERR a b/", reply -> reply.error(Bytes.of("ERR a\nb\r\n"))),
                value("$4/a/b/", "$4/a/b/", reply -> reply.bulk(Bytes.of("a\r\nb"))),
                value("$0//", "$0//", reply -> reply.bulk(Bytes.EMPTY)),
                value("$3/1.5/", ",1.5/", reply -> reply.decimal(Bytes.of("1.5"))),
                value(":1/", "#t/", reply -> reply.bool(true)),
                value(":0/", "#f/", reply -> reply.bool(false)),
                value("$2/12/", "(12/", reply -> reply.bigNumber(Bytes.of("12"))),
                value("$1/a/", "=5/txt:a/", reply -> reply.verbatim(FORMAT, Bytes.of("a"))),
                value("$-1/", "_/", RespWriter::nil),
                value("*-1/", "_/", RespWriter::nilArray),
                value("*3/", "*3/", reply -> reply.array(3)),
                value("*3/", "~3/", reply -> reply.set(3)),
                value("*6/", "%3/", reply -> reply.map(3)),
                value("*3/", ">3/", reply -> reply.push(3)),
                value("*10/", "%5/", reply -> reply.endMap(reply.begin(), 5)));
    }

    /** The value is written at every distance from the end of the first buffer. */
    @ParameterizedTest
    @MethodSource("values")
    void writesEachValueInBothProtocols(String resp2, String resp3, Consumer<RespWriter> write) {
        for (int used = 0; used < 300; used++) {
            for (Protocol protocol : Protocol.values()) {
                RespWriter fresh = new RespWriter(RespWriter.NO_LIMIT);
                fresh.use(protocol);
                fresh.raw(LARGE.slice(0, used));
                write.accept(fresh);
                assertThat(text(fresh.written()))
                        .isEqualTo("x".repeat(used) + (protocol == Protocol.RESP2 ? resp2 : resp3));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 9, 10, 99, 100, -1, -10, Long.MAX_VALUE, Long.MIN_VALUE})
    void writesIntegersOfEveryWidth(long number) {
        writer.integer(number);

        assertThat(text(writer.written())).isEqualTo(":" + number + "/");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 9, 10, 100, 12_345})
    void aCountThatIsKnownLastMovesTheElements(int count) {
        int outer = writer.begin();
        int inner = writer.begin();
        for (int element = 0; element < count; element++) {
            writer.ok();
        }
        writer.endArray(inner, count);
        writer.nil();
        writer.endArray(outer, 2);

        assertThat(text(writer.written())).isEqualTo("*2/*" + count + "/" + "+OK/".repeat(count) + "$-1/");
    }

    @Test
    void findsAndRemovesWhatWasWrittenLast() {
        writer.push(0);
        int start = writer.size();
        writer.error(Bytes.of("ERR why"));

        assertThat(writer.hasPushSince(0)).isTrue();
        assertThat(writer.hasPushSince(start)).isFalse();
        assertThat(writer.errorAt(0)).isNull();
        assertThat(writer.errorAt(start)).hasToString("ERR why");
        Bytes taken = writer.takeFrom(start);
        writer.prepend(Bytes.of("+first\r\n"));
        assertThat(text(taken)).isEqualTo("-ERR why/");
        assertThat(text(writer.written())).isEqualTo("+first/*0/");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 5 << 20})
    void whatWasTakenIsNotOverwritten(int length) {
        Bytes content = Bytes.of("x".repeat(length));
        writer.raw(content);

        Bytes taken = writer.take();
        writer.ok();

        assertThat(taken.equals(content)).isTrue();
        assertThat(text(writer.written())).isEqualTo("+OK/");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplyThatDoesNotFitIsRefusedAndTheWriterGoesOn(boolean forRoom) {
        RespWriter small = new RespWriter(forRoom ? RespWriter.NO_LIMIT : 1000, size -> size <= 1000);
        String error = forRoom
                ? "OOM the Java heap has no room for the reply."
                : "ERR reply is larger than the limit of 1000 bytes";
        small.use(Protocol.RESP3);
        small.ok();

        assertThatThrownBy(() -> small.bulk(LARGE))
                .isInstanceOf(ReplyTooLargeException.class)
                .hasMessage(error);
        assertThatThrownBy(() -> small.verbatim(FORMAT, LARGE)).hasMessage(error);
        assertThat(small.makeRoomFor(2000)).isFalse();
        assertThat(small.makeRoomFor(500)).isTrue();
        small.errorOrTooLarge(LARGE);
        assertThat(text(small.written())).isEqualTo("+OK/-" + error + "/");
    }

    @Test
    void aWriterThatCannotRefuseRunsOutOfMemory() {
        assertThatThrownBy(() -> new RespWriter(1000).bulk(LARGE)).isInstanceOf(OutOfMemoryError.class);
    }

    @Test
    void encodesACommand() {
        byte[] encoded = RespWriter.encodeCommand(List.of(Bytes.of("SET"), Bytes.EMPTY, LARGE.slice(5, 105)));

        assertThat(text(Bytes.wrap(encoded))).isEqualTo("*3/$3/SET/$0//$100/" + "x".repeat(100) + "/");
    }

    private static Arguments value(String resp2, String resp3, Consumer<RespWriter> write) {
        return Arguments.of(resp2, resp3, write);
    }

    private static String text(Bytes wire) {
        return wire.toString().replace("\r\n", "/");
    }
}
