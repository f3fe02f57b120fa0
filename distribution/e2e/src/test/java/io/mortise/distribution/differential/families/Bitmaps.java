package io.mortise.distribution.differential.families;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.distribution.differential.CommandFamily;
import java.util.Arrays;

final class Bitmaps extends CommandFamily {
    Bitmaps() {
        super("bitmaps");

        define("offset", dice -> dice.percent(99) ? dice.between(0, 300) : dice.oneOf(40_000, 1_100_000, 1L << 32));
        define("place", dice -> dice.percent(70) ? dice.between(0, 100) : "#" + dice.between(0, 5));
        define(
                "type",
                dice -> dice.oneOf("i", "u") + "" + (dice.percent(70) ? dice.between(1, 9) : dice.between(30, 65)));
        define("edge", dice -> dice.percent(70) ? dice.between(-12, 12) : dice.between(-400, 400));
        define("ones", dice -> ByteString.of(filled(dice.between(0, 70))));
        define("low", dice -> dice.oneOf(-1, -128, -129, -(1L << 32), 255, 256, 1L << 62, Long.MAX_VALUE));
        define("change", "SET type place (count | low) | INCRBY type place integer");

        command("SET key (value | ones)").weight(2);
        command("DEL key");
        command("GET key");
        command("SETBIT key offset (0 | 1)").weight(4).avoiding(2e6, 4_294_967_295.0);
        command("GETBIT key offset").weight(2);
        command("BITCOUNT key [(edge | index) (edge | index) [BYTE | BIT]]").weight(4);
        command("BITPOS key (0 | 1) [(edge | index) [(edge | index) [BYTE | BIT]]]")
                .weight(4);
        command("BITOP (AND | OR | XOR) key key...").weight(2);
        command("BITOP NOT key key");
        // Redis saturates a SET of a number near the least long upwards.
        command("BITFIELD key (GET type place | [OVERFLOW (WRAP | SAT | FAIL)] change)...")
                .weight(6)
                .avoiding(-1e19, 4_294_967_295.0)
                .except(Bitmaps::mayFail);
        // A write that fails can still lengthen the string. That is a change, for which Redis raises no event.
        command("BITFIELD key (GET type place | [OVERFLOW (WRAP | SAT | FAIL)] change)...")
                .avoiding(-1e19, 4_294_967_295.0)
                .ignoringEvents();
        command("BITFIELD_RO key (GET type place)...");
    }

    private static byte[] filled(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) 0xff);
        return bytes;
    }

    private static boolean mayFail(Request request) {
        return request.arguments().stream().anyMatch(word -> word.text().equalsIgnoreCase("FAIL"));
    }
}
