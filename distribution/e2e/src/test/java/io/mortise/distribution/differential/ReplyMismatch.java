package io.mortise.distribution.differential;

import io.mortise.client.Request;
import java.util.Arrays;

/** The servers disagree about a request. */
final class ReplyMismatch extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int SHOWN_CHARACTERS = 400;

    private final transient Request request;

    ReplyMismatch(Request request, String expected, String actual) {
        super(describe(request, expected, actual));
        this.request = request;
    }

    Request request() {
        return request;
    }

    private static String describe(Request request, String expected, String actual) {
        int firstDifference = Arrays.mismatch(expected.toCharArray(), actual.toCharArray());
        int from = firstDifference < SHOWN_CHARACTERS ? 0 : firstDifference - SHOWN_CHARACTERS / 2;
        return "%s%n  expected: %s%n  actual:   %s"
                .formatted(excerpt(request.toString(), 0), excerpt(expected, from), excerpt(actual, from));
    }

    /** Returns as much of a long text, from a position on, as suits a report. */
    static String excerpt(String text, int from) {
        int to = Math.min(text.length(), from + SHOWN_CHARACTERS);
        return (from > 0 ? "..." : "") + text.substring(from, to) + (to < text.length() ? "..." : "");
    }
}
