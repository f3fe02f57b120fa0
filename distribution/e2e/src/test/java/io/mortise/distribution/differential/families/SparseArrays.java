package io.mortise.distribution.differential.families;

import io.mortise.client.Request;
import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.CommandTemplate;
import io.mortise.distribution.differential.Comparison;
import io.mortise.testkit.Peer;
import java.util.regex.Pattern;

final class SparseArrays extends CommandFamily {

    /** Redis's {@code DEBUG DIGEST} visits every position of an array, so no array here may be long. */
    private static final Pattern LARGE_NUMBER = Pattern.compile("\\d{5,}");

    /** Redis reads an index as C does: it stops at a zero byte, and wraps a huge negative number around. */
    private static final Pattern INDEX_ONLY_TO_C = Pattern.compile("1\0|-9223372036854775809");

    SparseArrays() {
        super("arrays", Peer.REDIS_8_8);
        storeNewerData();

        define("slot", dice -> dice.percent(95) ? dice.between(0, 70) : dice.between(4080, 4100));
        define("bound", "(slot | slot | '-' | '+')");
        define("long", dice -> "v".repeat(dice.between(250, 256)));
        define("item", "(value | value | member | float | long)");
        define("quarter", dice -> dice.between(-400, 400) / 4.0);
        define("size", dice -> dice.oneOf(1, 3, 3, 3, 8, 40));
        define(
                "expression",
                dice -> dice.oneOf("^v[0-9]$", "M|X{3}", "^-?[[:digit:]]+\\.5", "\\d\\d", "[^a-z0-9]", "^$"));
        define("predicate", "(EXACT member | MATCH member | MATCH V | GLOB pattern | RE expression)");

        indexed("ARSET key slot item...").weight(6).except(request -> has(request, LARGE_NUMBER));
        indexed("ARMSET key (slot item)...").weight(3).except(request -> has(request, LARGE_NUMBER));
        indexed("ARSEEK key (slot | 0)").except(request -> has(request, LARGE_NUMBER));
        command("ARINSERT key item...").weight(3);
        command("ARRING key size item...").weight(3);
        indexed("ARDEL key slot...").weight(2);
        indexed("ARDELRANGE key (slot slot)...");
        indexed("ARGET key slot").weight(2);
        indexed("ARMGET key slot...");
        indexed("ARGETRANGE key slot slot").avoiding(5000, 1_000_000);
        indexed("ARSCAN key slot slot [LIMIT count]").weight(2);
        command("ARLASTITEMS key count [REV]").weight(3);
        command("(ARLEN | ARCOUNT | ARNEXT | OBJECT ENCODING) key").unmutated().weight(3);
        command("ARINFO key [FULL]").compare(Comparison.SHAPE);
        command("ARGREP key bound bound predicate... {[AND | OR] [LIMIT count] [WITHVALUES] [NOCASE]}")
                .unmutated()
                .weight(3);
        indexed("ARGREP key bound bound (EXACT | MATCH | GLOB) member [LIMIT count]");
        indexed("AROP key slot slot (AND | OR | XOR | USED | MATCH member)").weight(2);
        indexed("AROP key slot slot (MIN | MAX)").compare(Comparison.within(1e-9));

        // Redis sums in binary, and so rounds other numbers differently.
        command("ARSET 'arrays:quarters' slot quarter...").unmutated();
        command("AROP 'arrays:quarters' slot slot SUM").unmutated();
    }

    private CommandTemplate indexed(String syntax) {
        return command(syntax).except(request -> has(request, INDEX_ONLY_TO_C));
    }

    private static boolean has(Request request, Pattern argument) {
        return request.arguments().stream()
                .anyMatch(word -> argument.matcher(word.text()).matches());
    }
}
