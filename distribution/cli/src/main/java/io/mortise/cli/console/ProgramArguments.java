package io.mortise.cli.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.client.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The program's arguments, as text and as bytes. Java decodes them by the locale, which destroys binary keys, and in the
 * C locale of a container all but ASCII. So where the system keeps the original bytes, those are used.
 */
public record ProgramArguments(List<String> texts, List<ByteString> bytes) {
    private static final Path ORIGINALS = Path.of("/proc/self/cmdline");

    /** Takes the texts as UTF-8. */
    public static ProgramArguments of(List<String> texts) {
        return new ProgramArguments(texts, texts.stream().map(ByteString::of).toList());
    }

    /** Takes what {@code main} was given. */
    public static ProgramArguments ofThisProcess(String[] arguments) throws IOException {
        List<String> texts = List.of(arguments);
        if (String.join("", texts).chars().allMatch(each -> each < 0x80) || !Files.isReadable(ORIGINALS)) {
            return of(texts);
        }
        // Each ends in a zero byte, and the JVM's own come first.
        String[] all = Files.readString(ORIGINALS, ISO_8859_1).split("\0", -1);
        List<ByteString> bytes = Stream.of(all)
                .limit(all.length - 1L)
                .skip(all.length - 1L - texts.size())
                .map(each -> ByteString.of(each.getBytes(ISO_8859_1)))
                .toList();
        return new ProgramArguments(texts, bytes);
    }

    /** Returns the bytes of the last {@code count} arguments. */
    public List<ByteString> last(int count) {
        return bytes.subList(bytes.size() - count, bytes.size());
    }

    /** Returns the bytes of an option's value. */
    public ByteString bytesOf(String value) {
        int index = texts.indexOf(value);
        return index < 0 ? ByteString.of(value) : bytes.get(index);
    }
}
