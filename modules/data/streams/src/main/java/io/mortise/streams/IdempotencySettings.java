package io.mortise.streams;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamValue;
import java.util.List;

/** The limits that a stream takes when it first remembers a producer's message. */
final class IdempotencySettings {
    static final long MAX_DURATION_SECONDS = 86_400;
    static final long MAX_SIZE = 10_000;

    private final Setting<Long> duration = Setting.of(
                    "stream-idmp-duration", Format.integer(1, MAX_DURATION_SECONDS), "100")
            .summary("For how many seconds a stream remembers a message of XADD IDMP, unless XCFGSET says otherwise.");

    private final Setting<Long> maxSize = Setting.of("stream-idmp-maxsize", Format.integer(1, MAX_SIZE), "100")
            .summary(
                    "How many messages of XADD IDMP a stream remembers for each producer, unless XCFGSET says otherwise.");

    List<Setting<?>> all() {
        return List.of(duration, maxSize);
    }

    /** The stream's limits and counters, or those that it would start with. */
    Idempotency of(StreamValue stream) {
        Idempotency own = stream.idempotency();
        return own != null ? own : new Idempotency(duration.get(), maxSize.get(), 0, 0);
    }
}
