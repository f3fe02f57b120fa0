package io.mortise.distribution.differential.families;

import io.mortise.distribution.differential.CommandFamily;

final class Scripts extends CommandFamily {
    Scripts() {
        super("scripts");
        include("strings");
        script("return redis.pcall(unpack(ARGV))", "(GET key:strings | INCRBY key:strings integer | LLEN anykey)");
        script("return redis.pcall('append', ARGV[1], ARGV[2] * 1)", "key:strings float");
        script(
                "return {tonumber(ARGV[1]), tostring(tonumber(ARGV[1])), bit.tohex(tonumber(ARGV[2]) or 0)}",
                "float index");
        script("return {cjson.encode(ARGV), cjson.decode(cjson.encode(ARGV))}", "value...");
        script("return {pcall(cjson.encode, tonumber(ARGV[1]))}", "(float | integer)");
        script(
                "return {cmsgpack.pack(tonumber(ARGV[1]), ARGV), cmsgpack.unpack(cmsgpack.pack(ARGV))}",
                "(float | integer) value");
        script("return struct.pack('>dLc0', tonumber(ARGV[1]) or 0, #ARGV[2], ARGV[2])", "index value");
    }

    private void script(String source, String arguments) {
        define("script", dice -> source);
        command("EVAL script 0 " + arguments).unmutated();
    }
}
