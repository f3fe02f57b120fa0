package io.mortise.access;

import io.mortise.api.bytes.Bytes;
import java.nio.charset.StandardCharsets;

/** Converts between bytes and strings of one character per byte, because rules may hold any bytes. */
final class Latin1 {

    private Latin1() {}

    static String of(Bytes bytes) {
        return new String(bytes.array(), bytes.offset(), bytes.length(), StandardCharsets.ISO_8859_1);
    }

    static Bytes bytes(String latin1) {
        return Bytes.wrap(latin1.getBytes(StandardCharsets.ISO_8859_1));
    }

    static String fromText(String text) {
        return of(Bytes.of(text));
    }

    static String toText(String latin1) {
        return bytes(latin1).toString();
    }

    /** Leaves bytes beyond ASCII as they are. */
    static String lowerCase(String latin1) {
        char[] characters = latin1.toCharArray();
        for (int index = 0; index < characters.length; index++) {
            if (characters[index] >= 'A' && characters[index] <= 'Z') {
                characters[index] = Character.toLowerCase(characters[index]);
            }
        }
        return new String(characters);
    }

    /** Whether the text holds a character at which a line of rules would be split. */
    static boolean hasSpace(String latin1) {
        return latin1.chars().anyMatch(next -> next == 0 || next == ' ' || (next >= '\t' && next <= '\r'));
    }
}
