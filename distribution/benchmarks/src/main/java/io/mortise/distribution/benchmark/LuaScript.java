package io.mortise.distribution.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.client.Request;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Lua that a workload calls by its digest. */
record LuaScript(String source) {
    Request load() {
        return Request.of("SCRIPT", "LOAD", source);
    }

    String call(String keysAndArguments) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8));
            return "EVALSHA " + HexFormat.of().formatHex(digest) + " " + keysAndArguments;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
