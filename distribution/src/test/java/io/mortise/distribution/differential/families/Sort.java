package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.Comparison;
import io.mortise.distribution.differential.Family;

final class Sort extends Family {
    /** After any number that was out of range, Redis may refuse good weights too. The tables cover the refusals. */
    private static final Comparison NUMERIC =
            (expected, actual) -> expected.equals(actual) || expected.toString().startsWith("-ERR One or more scores");

    Sort() {
        super("sort");

        define("number", dice -> dice.between(0, 9));
        define("weight", dice -> "sort:w" + dice.between(0, 9));
        define("row", dice -> "sort:h" + dice.between(0, 9));
        define("finder", "'sort:w*' | 'sort:h*->f' | 'sort:h*->' | 'sort:h*'");
        define("column", "GET (finder | '#' | 'fixed')");
        define("source", "key:sortlist | key:sortset | key:sortzset");
        define("window", "{[ASC | DESC] [LIMIT index index]}");

        command("RPUSH key:sortlist number...").weight(2).unmutated();
        command("RPUSH key:sortlist float").unmutated();
        command("SADD key:sortset number...").unmutated();
        command("ZADD key:sortzset (number number)...").unmutated();
        command("DEL source");
        command("SET weight (number | float)").unmutated();
        command("HSET row 'f' number").unmutated();

        // Ties between texts, and an unsorted set, come in any order, which a mutation could ask for.
        command("(SORT | SORT_RO) source {[BY finder] window [column...]}").weight(6).compare(NUMERIC).unmutated();
        command("SORT source {ALPHA window [column...]}").weight(3).compare(NUMERIC);
        command("SORT source (ALPHA | BY 'nosort') window [column...] STORE key:sorted").weight(3).unmutated();
    }
}
