package io.mortise.distribution.differential.families;

import static java.util.stream.Collectors.joining;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;
import io.mortise.testkit.Peer;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Each server builds its own graph, so the searches here ask for {@code TRUTH}. Redis names these commands in upper case
 * when their arity is wrong, so such requests are left out. The keys are none that other families use, since Redis
 * cannot {@code COPY} a vector set. {@code CAS} is left out, since Redis cannot load its own AOF with that option.
 */
final class VectorSets extends CommandFamily {

    /** Redis's scores for vectors that are not finite are NaN, and it keeps empty attributes only until it is restarted. */
    private static final Pattern ODD_IN_REDIS = Pattern.compile("(?i) [+-]?inf|e30|SETATTR \"\"|REDUCE \\d{10}");

    private static final Pattern FRESH_ELEMENT = Pattern.compile("(?i)(?<!SETATTR) new\\d");
    private static final int NAMES = 26;

    /** Elements with equal scores may come in any order. */
    private static final Comparison SAME_LEAVES = (expected, actual) ->
            expected.elements().size() == actual.elements().size()
                    && sorted(expected.leaves()).equals(sorted(actual.leaves()));

    VectorSets() {
        super("vector-sets", Peer.REDIS_8_8);
        storeNewerData();

        define("x", dice -> dice.percent(90) ? dice.real(-9, 9) : 0);
        define("vector", "(VALUES 5 x x x x x | VALUES 5 x x x x x | FP32 'aaa?bbb?ccc>ddd@eee?')");
        define("name", dice -> "e" + dice.between(0, NAMES - 1));
        define("n", dice -> dice.between(-2, 6));
        define(
                "json",
                dice -> dice.percent(10)
                        ? dice.oneOf("{}", "[1]", "{\"n\":", "text")
                        : "{\"o\":{\"n\":0},\"s\":\"%s\", \"n\": %s,\"l\":[%d,\"b\"],\"t\":%s}"
                                .formatted(
                                        dice.oneOf("", "ab", "b", "3"),
                                        dice.oneOf(0, 1, 2.5, -3, "null", "\"2\""),
                                        dice.between(0, 3),
                                        dice.percent(50)));
        define(
                "filter",
                dice -> "%s %s %s %s %s"
                        .formatted(
                                dice.oneOf(".n", ".s", "!.t", "(.n - 1)", "2", "'b'", ".n ** 2"),
                                dice.oneOf("==", "!=", "<", ">=", "in", "+", "%", "*", "and"),
                                dice.oneOf(".l", ".s", ".n", "[1, 'ab', 3]", "2", "-1", "null", ".gone"),
                                dice.oneOf("or", "&&", "==", ">", "/"),
                                dice.oneOf(".t", "not .s", "0", "1", ".n")));
        define("set", "('vector-sets:q8' | 'vector-sets:exact' | 'vector-sets:binary' | 'vector-sets:reduced')");
        define("end", dice -> dice.oneOf("-", "+", "[e1", "(e1", "[e2", "(e23", "(", "e"));

        define(
                "known",
                IntStream.range(0, NAMES).mapToObj(VectorSets::knownElement).collect(joining(" | ", "(", ")")));
        define("fresh", dice -> "new" + dice.between(0, Long.MAX_VALUE - 1));
        for (String shape : List.of(
                "'vector-sets:q8' %s {[Q8]",
                "'vector-sets:exact' %s {NOQUANT",
                "'vector-sets:binary' %s {BIN (M 4)",
                "'vector-sets:reduced' REDUCE 3 %s {")) {
            command("VADD " + shape.formatted("known") + " [EF 20]}")
                    .unmutated()
                    .weight(2);
            command("VADD " + shape.formatted("vector fresh") + " [EF 20] [SETATTR json]}")
                    .except(request -> request.arguments().size() < 5
                            || isOdd(request)
                            || !FRESH_ELEMENT.matcher(request.toString()).find());
        }
        command("VREM set name").unmutated().weight(4).ignoringEvents();
        command("VSETATTR set name (json | json | value)").unmutated().weight(2);
        command("(VGETATTR | VISMEMBER | VEMB) set name").unmutated().weight(3);
        command("VEMB set name (RAW | RAW | COOKED)").unmutated();
        command("(VCARD | VDIM | TYPE) set").unmutated();
        command("(VCARD | VRANDMEMBER) 'lists:0'").unmutated();
        command("VINFO set").unmutated().compare(Comparison.SHAPE);
        command("VRANDMEMBER set [n | X]").unmutated().compare(Comparison.SHAPE);
        command("VRANGE set end end [n]")
                .except(request -> request.arguments().size() < 4)
                .weight(2);
        command(
                        "VSIM set (ELE name | vector) {[WITHSCORES] [WITHATTRIBS] [FILTER filter] [EPSILON 0.3]} COUNT 1000 TRUTH")
                .unmutated()
                .compare(SAME_LEAVES)
                .weight(8);
        command("VSIM set (ELE name | vector) {[WITHSCORES] [COUNT n] [EF n] [FILTER-EF n] [NOTHREAD]} TRUTH")
                .except(request ->
                        request.arguments().size() < 4 || !request.toString().endsWith(" TRUTH") || isOdd(request))
                .compare(Comparison.SHAPE)
                .weight(2);
    }

    /** Redis 8.8 does not tell its replicas of a replaced vector, so a name always has the same. */
    private static String knownElement(int number) {
        String values = new Random(number)
                .doubles(5, -9, 9)
                .mapToObj(x -> "'" + x + "'")
                .collect(joining(" "));
        return "VALUES 5 " + values + " 'e" + number + "'";
    }

    private static boolean isOdd(Request request) {
        return ODD_IN_REDIS.matcher(request.toString()).find();
    }

    private static List<ByteString> sorted(List<ByteString> leaves) {
        return leaves.stream().sorted().toList();
    }
}
