package io.mortise.distribution.differential.families;

import io.mortise.client.Request;
import io.mortise.distribution.differential.CommandFamily;
import io.mortise.distribution.differential.Comparison;

final class Keys extends CommandFamily {
    Keys() {
        super("keys");
        include("strings", "lists", "hashes", "sets", "sorted-sets");
        define("condition", "NX | XX | GT | LT");
        define("type", "'string' | 'list' | 'set' | 'zset' | 'hash' | LIST | 'none'");

        command("(EXISTS | TOUCH) anykey...").weight(6);
        command("(DEL | UNLINK) anykey...").weight(2);
        command("TYPE anykey").weight(4);
        command("OBJECT (IDLETIME | REFCOUNT | FREQ | ENCODING) anykey")
                .weight(4)
                .compare(Comparison.SHAPE)
                .except(Keys::quotesBinaryWord);

        command("(RENAME | RENAMENX) anykey anykey").weight(4);
        command("COPY anykey anykey {[DB db] [REPLACE]}").weight(6);
        command("MOVE anykey db").weight(3);

        command("(EXPIRE anykey seconds | PEXPIRE anykey millis) [condition] [condition]")
                .weight(8)
                .expiring()
                .except(Keys::quotesBinaryWord);
        command("(EXPIREAT anykey unixtime | PEXPIREAT anykey unixmillis) [condition] [condition]")
                .weight(8)
                .expiring()
                .except(Keys::quotesBinaryWord);
        command("(TTL | EXPIRETIME) anykey").weight(4).compare(Comparison.SECONDS);
        command("(PTTL | PEXPIRETIME) anykey").weight(4).compare(Comparison.MILLIS);
        command("PERSIST anykey").weight(3);

        command("KEYS pattern").weight(4).compare(Comparison.UNORDERED);
        // Cursors differ, so only a scan that ends in one step can be compared.
        command("SCAN 0 {(COUNT 100000) [MATCH pattern] [TYPE type]}")
                .weight(4)
                .compare(Comparison.UNORDERED)
                .unmutated();
        command("RANDOMKEY").compare(Comparison.SHAPE);
        command("DBSIZE").weight(2);
        command("SWAPDB db db | SWAPDB db db | (FLUSHDB | FLUSHALL) [ASYNC | SYNC]");
    }

    /** An error that quotes a word is text in Mortise, where Redis sends raw bytes and stops at a zero. */
    private static boolean quotesBinaryWord(Request request) {
        return request.arguments().stream().anyMatch(word -> !word.text().matches("[ -~]*"));
    }
}
