package io.mortise.core.setting;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.List;

/** The settings that limit clients. */
public final class ClientSettings {

    public final Setting<Long> maxClients = Setting.of("maxclients", Format.integer(1, 0xFFFF_FFFFL), "10000")
            .summary("The most clients that may be connected at once.");

    public final Setting<Long> timeout = Setting.of("timeout", Format.integer(0, Integer.MAX_VALUE), "0")
            .summary("The seconds after which an idle client is closed; 0 is never.");

    public final Setting<Long> queryLimit = Setting.of(
                    "client-query-buffer-limit", Format.memory(1 << 20, Long.MAX_VALUE), "1gb")
            .summary("The most that a client's requests may take while they wait to run.");

    public final Setting<OutputLimits> outputLimits = Setting.of(
                    "client-output-buffer-limit",
                    new Format<>(OutputLimits::parse, OutputLimits::text, Format.Shape.LINES),
                    OutputLimits.DEFAULT.text())
            .summary(
                    "For each class of client, the unread bytes at which it is closed: at once, and after some seconds.")
            .partial();

    List<Setting<?>> all() {
        return List.of(maxClients, timeout, queryLimit, outputLimits);
    }
}
