package io.mortise.distribution.benchmark;

import java.nio.charset.StandardCharsets;

/**
 * Counts the replies in RESP2 or RESP3, wherever the reads cut them. It builds no reply, because the client has to be
 * faster than the server.
 */
final class ReplyCounter {

    private static final byte BETWEEN_VALUES = 0;

    /** The values that the current reply still lacks. */
    private long values;

    private long bytesToSkip;
    private byte type = BETWEEN_VALUES;
    private long number;
    private boolean negative;

    /** Takes the next bytes, and returns how many replies have ended in them. It throws at an error reply. */
    int count(byte[] bytes, int length) {
        int replies = 0;
        int at = 0;
        while (at < length) {
            if (bytesToSkip > 0) {
                int skipped = (int) Math.min(bytesToSkip, length - at);
                at += skipped;
                bytesToSkip -= skipped;
            } else {
                if (type == BETWEEN_VALUES) {
                    begin(bytes, at++, length);
                }
                for (; at < length && bytes[at] != '\n'; at++) {
                    negative |= bytes[at] == '-';
                    number = bytes[at] == '\r' ? number : 10 * number + bytes[at] - '0';
                }
                if (at++ == length) {
                    break;
                }
                endLine();
            }
            replies += bytesToSkip == 0 && --values == 0 ? 1 : 0;
        }
        return replies;
    }

    private void begin(byte[] bytes, int at, int length) {
        type = bytes[at];
        if (type == '-') {
            throw new IllegalStateException("The server replied "
                    + new String(bytes, at, length - at, StandardCharsets.UTF_8)
                            .lines()
                            .findFirst()
                            .orElse(""));
        }
        number = 0;
        negative = false;
        values = Math.max(values, 1);
    }

    private void endLine() {
        if (!negative) {
            switch (type) {
                case '$', '=' -> bytesToSkip = number + 2;
                case '*', '~' -> values += number;
                case '%' -> values += 2 * number;
                default -> {}
            }
        }
        type = BETWEEN_VALUES;
    }
}
