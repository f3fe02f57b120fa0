package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;

/**
 * Once any command has met a number that is out of range, Redis may refuse good weights too, unless it stores them as
 * integers. So only those are sorted as numbers here, and the tables cover the rest.
 */
final class Sort extends CommandFamily {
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
        command("SADD key:sortset number...").unmutated();
        command("ZADD key:sortzset (number number)...").unmutated();
        command("DEL source");
        command("SET weight number").unmutated();
        command("HSET row 'f' number").unmutated();

        command("SORT source {BY 'sort:w*' window [column...] [STORE key:sorted]}")
                .weight(4)
                .unmutated();
        command("SORT_RO source {BY 'sort:w*' window [column...]}").unmutated();
        command("(SORT | SORT_RO) source ALPHA {window [column...] [STORE key:sorted]}")
                .weight(4)
                .except(request -> request.arguments().size() < 3
                        || !request.argument(2).text().equals("ALPHA"));
        command("SORT source BY 'nosort' window [column] STORE key:sorted")
                .weight(2)
                .unmutated();
    }
}
