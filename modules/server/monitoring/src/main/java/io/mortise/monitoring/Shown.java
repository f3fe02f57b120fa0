package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;

/** A request as others may see it. */
final class Shown {

    private static final Bytes REDACTED = Bytes.of("(redacted)");

    private Shown() {}

    static Bytes word(Call call, int position) {
        return call.command().secrets().includes(call, position) ? REDACTED : call.bytes(position);
    }
}
