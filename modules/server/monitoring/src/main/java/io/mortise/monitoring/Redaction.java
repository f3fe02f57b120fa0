package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;

/** Hides passwords and other secret arguments from {@code MONITOR} and the slow log. */
final class Redaction {

    private static final Bytes REDACTED = Bytes.of("(redacted)");

    private Redaction() {}

    static Bytes argument(Call call, int position) {
        return call.command().secrets().includes(call, position) ? REDACTED : call.bytes(position);
    }
}
