package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;

final class Geo extends CommandFamily {
    Geo() {
        super("geo");

        define("longitude", dice -> dice.percent(80) ? dice.real(13, 14) : dice.real(-181, 181));
        define("latitude", dice -> dice.percent(80) ? dice.real(38, 39) : dice.real(-60, 60));
        define("length", dice -> dice.percent(80) ? dice.real(0, 150) : dice.real(0, 2000));
        define("unit", "M | KM | KM | 'km' | FT | MI");
        define("name", dice -> "p" + dice.between(0, 20));
        define("centre", "FROMMEMBER name | FROMLONLAT longitude latitude");
        define("shape", "BYRADIUS length unit | BYBOX length length unit");
        define("details", "{[WITHCOORD] [WITHDIST] [WITHHASH]}");

        // Redis's searches miss places on the map's edge, and ties come in any order, so no mutation moves a place.
        command("GEOADD key {[NX | XX] [CH]} (longitude latitude name)...")
                .weight(8)
                .unmutated();
        command("ZREM key name").unmutated();
        command("(GEOPOS | GEOHASH) key [name...]").weight(2);
        command("GEODIST key name name [unit]").weight(2);
        command("GEOSEARCH key {centre shape details}").weight(3).compare(Comparison.UNORDERED);
        command("GEOSEARCH key {centre shape (ASC | DESC | COUNT count | DESC COUNT count)} details")
                .weight(3)
                .unmutated();
        command("GEOSEARCH key centre shape COUNT count ANY").compare(Comparison.SHAPE);
        command("GEOSEARCHSTORE key key {centre shape [COUNT count]}");
        command("(GEORADIUS | GEORADIUS_RO) key longitude latitude length unit details [COUNT count] [STORE key]")
                .compare(Comparison.UNORDERED);
        command("(GEORADIUSBYMEMBER | GEORADIUSBYMEMBER_RO) key name length unit details [(STORE key)...]")
                .compare(Comparison.UNORDERED);
    }
}
