package io.mortise.distribution.benchmark;

import io.mortise.client.Request;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The requests that a workload sends. */
@FunctionalInterface
interface Traffic {

    /** In a template, a random number of the key space, with 12 digits. */
    String ANY = "<any>";

    /** In a template, such a number without leading zeros. */
    String NUMBER = "<number>";

    /** In a template, the number that the last {@link #ANY} stood for. */
    String SAME = "<same>";

    Pattern PLACEHOLDER = Pattern.compile(ANY + "|" + NUMBER + "|" + SAME);

    /** Returns the next few requests, each as it goes over the wire. */
    List<byte[]> next(RandomGenerator random, int keySpace);

    /** Commands that are separated by {@code "; "}, with arguments that are separated by spaces. */
    static Traffic of(String template) {
        String[] pieces = PLACEHOLDER.split(template, -1);
        List<String> placeholders =
                PLACEHOLDER.matcher(template).results().map(MatchResult::group).toList();
        return (random, keySpace) -> {
            StringBuilder text = new StringBuilder(pieces[0]);
            int number = 0;
            for (int index = 0; index < placeholders.size(); index++) {
                String placeholder = placeholders.get(index);
                number = placeholder.equals(SAME) ? number : random.nextInt(keySpace);
                text.append(placeholder.equals(NUMBER) ? Integer.toString(number) : digits(number))
                        .append(pieces[index + 1]);
            }
            return Arrays.stream(text.toString().split(";"))
                    .map(command ->
                            Request.of(List.of(command.strip().split(" "))).encode())
                    .toList();
        };
    }

    /** Single requests that the function makes. */
    static Traffic of(BiFunction<RandomGenerator, Integer, Request> requests) {
        return (random, keySpace) -> List.of(requests.apply(random, keySpace).encode());
    }

    /** Writes a number as {@link #ANY} does. */
    static String digits(int number) {
        return Long.toString(1_000_000_000_000L + number).substring(1);
    }

    /** This traffic, of which that share is replaced by the other, at random. */
    default Traffic mixedWith(double share, Traffic other) {
        return (random, keySpace) -> (random.nextDouble() < share ? other : this).next(random, keySpace);
    }
}
