package io.mortise.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.mortise.api.bytes.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the reader together with its {@link InputBuffer}. A slash stands for CRLF. */
final class RespReaderTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            +OK/        ; STATUS     ; OK
            +/          ; STATUS     ; ''
            -ERR why/   ; ERROR      ; ERR why
            :-1/        ; INTEGER    ; -1
            ,1e+30/     ; DOUBLE     ; 1e+30
            '#t/'       ; BOOLEAN    ; t
            (123/       ; BIG_NUMBER ; 123
            $4/a/b/     ; BULK       ; a/b
            $0//        ; BULK       ; ''
            =5/txt:a/   ; VERBATIM   ; txt:a
            !3/ERR/     ; BULK_ERROR ; ERR
            _/          ; NULL       ; ''
            $-1/        ; NIL        ; ''
            *-1/        ; NIL_ARRAY  ; ''
            """)
    void readsAScalarAndNoMore(String wire, RespType type, String content) throws IOException {
        Bytes twice = wire("junk" + wire + wire);
        for (InputBuffer input :
                List.of(InputBuffer.of(twice.slice(4, twice.length())), stream(wire(wire + wire), 1))) {
            RespReader reader = new RespReader(input);

            assertThat(reader.next()).isEqualTo(type);
            assertThat(reader.content()).isEqualTo(wire(content));
            assertThat(input.offset()).isEqualTo(wire(wire).length());
            assertThat(reader.next()).isEqualTo(type);
            assertThat(reader.contentAsArray()).isEqualTo(wire(content).toArray());
            assertThat(input.hasMore()).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({"*0/, ARRAY, 0", "%12/, MAP, 12", "~2000000000/, SET, 2000000000", ">1/, PUSH, 1", "|3/, ATTRIBUTES, 3"
    })
    void readsTheHeaderOfAnAggregate(String wire, RespType type, int count) throws IOException {
        RespReader reader = new RespReader(InputBuffer.of(wire(wire)));

        assertThat(reader.next()).isEqualTo(type);
        assertThat(reader.count()).isEqualTo(count);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"?/", "_x/", "+a\nb/", "+\n", "+a\rb/", "$/", "$01/a/", "$-2/", "%-1/", "$1/ab/", "$4294967297/"
            })
    void refusesAMalformedReply(String wire) {
        RespReader reader = new RespReader(InputBuffer.of(wire(wire)));

        assertThatExceptionOfType(MalformedRespException.class).isThrownBy(() -> {
            reader.next();
            reader.content();
        });
    }

    @ParameterizedTest
    @CsvSource({
        "PING/, 0, found the byte 0x50 where 0x2a belongs",
        "*0/, 4, a command has no words",
        "*-1/, 1, a length is not a valid number",
        "*1x, 2, a length is not a valid number",
        "*1/:1/, 4, found the byte 0x3a where 0x24 belongs",
        "*1/$/, 5, a length is not a valid number",
        "*1/$99999999999, 14, a length is not a valid number",
        "*1/$1/ab, 9, found the byte 0x62 where 0x0d belongs"
    })
    void namesTheFirstWrongByteOfACommand(String wire, long offset, String message) {
        assertThatExceptionOfType(MalformedRespException.class)
                .isThrownBy(new RespReader(stream(wire(wire), 2))::readCommand)
                .withMessage(message)
                .satisfies(e -> assertThat(e.offset()).isEqualTo(offset));
    }

    @Test
    void aCutAnywhereInACommandIsAnEndAndNoFault() {
        Bytes whole = wire("*2/$3/GET/$10/0123456789/");
        for (int length = 0; length < whole.length(); length++) {
            RespReader reader = new RespReader(stream(whole.slice(0, length), 3));
            assertThatExceptionOfType(EOFException.class).isThrownBy(reader::readCommand);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 13, 1000, 100_000})
    void commandsAndTheirRawBytesStayValidHoweverTheyArrive(int readSize) throws IOException {
        List<List<Bytes>> commands = randomCommands();
        InputBuffer input = stream(encode(commands), readSize);
        RespReader reader = new RespReader(input);
        List<List<Bytes>> read = new ArrayList<>();
        List<Bytes> raw = new ArrayList<>();

        while (input.hasMore()) {
            input.mark();
            read.add(reader.readCommand());
            raw.add(input.takeSinceMark());
        }

        assertThat(read).isEqualTo(commands);
        assertThat(raw)
                .isEqualTo(commands.stream()
                        .map(command -> encode(List.of(command)))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 13, 1000, 100_000})
    void aFileHasOffsetsAndAChecksumOfWhatWasConsumed(int readSize) throws IOException {
        List<List<Bytes>> commands = randomCommands();
        Bytes file = encode(commands);
        CRC32C checksum = new CRC32C();
        InputBuffer input = InputBuffer.ofFile(source(file), readSize, 1000, 1000L + file.length(), checksum);
        RespReader reader = new RespReader(input);
        CRC32C expected = new CRC32C();
        long offset = 1000;

        for (List<Bytes> command : commands) {
            assertThat(reader.readCommand()).isEqualTo(command);
            byte[] encoded = RespWriter.encodeCommand(command);
            expected.update(encoded);
            offset += encoded.length;
            input.updateChecksum();
            assertThat(input.offset()).isEqualTo(offset);
            assertThat(checksum.getValue()).isEqualTo(expected.getValue());
        }
        assertThat(input.hasMore()).isFalse();
    }

    @Test
    void aDeclaredLengthTakesNoMemoryInAStreamOrAFile() {
        Bytes wire = wire("*1/$2000000000/" + "x".repeat(1000));
        assertThatExceptionOfType(EOFException.class)
                .isThrownBy(new RespReader(InputBuffer.ofStream(limited(source(wire), 5000), 100))::readCommand);
        InputBuffer file = InputBuffer.ofFile(limited(source(wire), 100), 100, 0, wire.length(), new CRC32C());
        assertThatExceptionOfType(EOFException.class).isThrownBy(new RespReader(file)::readCommand);
    }

    @Test
    void aLineHasALimit() throws IOException {
        InputBuffer input = stream(wire("abc/"), 1);

        assertThat(input.readLine(4)).isNull();
        assertThat(input.readLine(5)).isEqualTo(wire("abc/"));
    }

    @Test
    void bytesThatAreGivenBackComeBeforeTheBufferedOnes() throws IOException {
        InputBuffer input = stream(wire("x".repeat(50_000) + "*1/$1/a/"), 10);
        byte[] read = input.readArray(50_003);

        input.unread(Bytes.wrap(read, 50_000, 3));

        assertThat(input.offset()).isEqualTo(50_000);
        assertThat(new RespReader(input).readCommand()).containsExactly(Bytes.of("a"));
    }

    private List<List<Bytes>> randomCommands() {
        return Stream.generate(() -> Stream.generate(this::randomArgument)
                        .limit(1 + random.nextInt(random.nextInt(20) == 0 ? 300 : 4))
                        .toList())
                .limit(200)
                .toList();
    }

    private Bytes randomArgument() {
        byte[] argument = new byte[random.nextInt(random.nextInt(100) == 0 ? 50_000 : 30)];
        random.nextBytes(argument);
        return Bytes.wrap(argument);
    }

    private static Bytes encode(List<List<Bytes>> commands) {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        commands.forEach(command -> wire.writeBytes(RespWriter.encodeCommand(command)));
        return Bytes.wrap(wire.toByteArray());
    }

    private InputBuffer stream(Bytes bytes, int readSize) {
        return InputBuffer.ofStream(source(bytes), readSize);
    }

    private InputBuffer.Source source(Bytes bytes) {
        ByteArrayInputStream stream = new ByteArrayInputStream(bytes.toArray());
        return (target, offset, length) -> stream.read(target, offset, 1 + random.nextInt(length));
    }

    private static InputBuffer.Source limited(InputBuffer.Source source, int largestBuffer) {
        return (target, offset, length) -> {
            assertThat(target.length).isLessThanOrEqualTo(largestBuffer);
            return source.read(target, offset, length);
        };
    }

    private static Bytes wire(String text) {
        return Bytes.of(text.replace("/", "\r\n"));
    }
}
