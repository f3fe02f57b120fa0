package io.mortise.testkit.table;

import java.math.BigInteger;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A reply's text form, in which {@code <any>} stands for any text and {@code <90..100>} for an integer in a range. */
record Expectation(String text) {
    private static final Pattern WILDCARD = Pattern.compile("<any>|<(-?\\d+)\\.\\.(-?\\d+)>");

    boolean matches(String reply) {
        List<MatchResult> wildcards = WILDCARD.matcher(text).results().toList();
        Matcher parts = pattern(wildcards).matcher(reply);
        if (!parts.matches()) {
            return false;
        }
        for (int index = 0; index < wildcards.size(); index++) {
            if (!allows(wildcards.get(index), parts.group(index + 1))) {
                return false;
            }
        }
        return true;
    }

    /** Returns a pattern with one group for each wildcard. */
    private Pattern pattern(List<MatchResult> wildcards) {
        StringBuilder pattern = new StringBuilder();
        int position = 0;
        for (MatchResult wildcard : wildcards) {
            pattern.append(Pattern.quote(text.substring(position, wildcard.start())));
            pattern.append(wildcard.group(1) == null ? "(.*)" : "(-?\\d+)");
            position = wildcard.end();
        }
        return Pattern.compile(pattern + Pattern.quote(text.substring(position)));
    }

    private static boolean allows(MatchResult wildcard, String found) {
        if (wildcard.group(1) == null) {
            return true;
        }
        BigInteger number = new BigInteger(found);
        return number.compareTo(new BigInteger(wildcard.group(1))) >= 0
                && number.compareTo(new BigInteger(wildcard.group(2))) <= 0;
    }
}
