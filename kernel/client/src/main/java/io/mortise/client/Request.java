package io.mortise.client;

import static java.util.stream.Collectors.joining;

import io.mortise.protocol.RespWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** A command's name and arguments. */
public record Request(List<Bytes> words) {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w:.+*(\\[$-]{1,31}");

    public Request {
        words = List.copyOf(words);
    }

    /**
     * Builds a request. An argument is {@link Bytes}, a {@code byte[]}, or an {@link Iterable} of further arguments. Any
     * other object stands for its {@code toString()}.
     */
    public static Request of(Object... words) {
        List<Bytes> flat = new ArrayList<>();
        flatten(Arrays.asList(words), flat);
        return new Request(flat);
    }

    private static void flatten(Iterable<?> words, List<Bytes> flat) {
        for (Object word : words) {
            if (word instanceof Iterable<?> nested) {
                flatten(nested, flat);
            } else if (word instanceof Bytes bytes) {
                flat.add(bytes);
            } else if (word instanceof byte[] array) {
                flat.add(Bytes.of(array));
            } else {
                flat.add(Bytes.of(word.toString()));
            }
        }
    }

    /** Returns one argument; the command's name has index 0. */
    public Bytes word(int index) {
        return words.get(index);
    }

    /** Returns the request as it goes on the wire: an array of bulk strings. */
    public byte[] encode() {
        return RespWriter.encodeCommand(words.stream().map(Bytes::view).toList());
    }

    /** Returns the arguments on one line of ASCII, in quotes where they need them. */
    @Override
    public String toString() {
        return words.stream()
                .map(word -> NEEDS_NO_QUOTES.matcher(word.text()).matches() ? word.text() : word.toString())
                .collect(joining(" "));
    }
}
