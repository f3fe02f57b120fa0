package io.mortise.client;

import static java.util.stream.Collectors.joining;

import io.mortise.protocol.RespWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** A command's name and arguments. */
public record Request(List<ByteString> arguments) {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w:.+*(\\[$-]{1,31}");

    public Request {
        arguments = List.copyOf(arguments);
    }

    /**
     * Builds a request. An argument is {@link ByteString}, a {@code byte[]}, or an {@link Iterable} of further arguments. Any
     * other object stands for its {@code toString()}.
     */
    public static Request of(Object... arguments) {
        List<ByteString> flat = new ArrayList<>();
        flatten(Arrays.asList(arguments), flat);
        return new Request(flat);
    }

    private static void flatten(Iterable<?> arguments, List<ByteString> flat) {
        for (Object argument : arguments) {
            if (argument instanceof Iterable<?> nested) {
                flatten(nested, flat);
            } else if (argument instanceof ByteString bytes) {
                flat.add(bytes);
            } else if (argument instanceof byte[] array) {
                flat.add(ByteString.of(array));
            } else {
                flat.add(ByteString.of(argument.toString()));
            }
        }
    }

    /** Returns one argument; the command's name has index 0. */
    public ByteString argument(int index) {
        return arguments.get(index);
    }

    /** Returns the request as it goes on the wire: an array of bulk strings. */
    public byte[] encode() {
        return RespWriter.encodeCommand(arguments.stream().map(ByteString::view).toList());
    }

    /** Returns the arguments on one line of ASCII, in quotes where they need them. */
    @Override
    public String toString() {
        return arguments.stream()
                .map(argument ->
                        NEEDS_NO_QUOTES.matcher(argument.text()).matches() ? argument.text() : argument.toString())
                .collect(joining(" "));
    }
}
