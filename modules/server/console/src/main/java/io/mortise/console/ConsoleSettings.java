package io.mortise.console;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.List;

/** The declarations of the console's settings. */
final class ConsoleSettings {

    private static final long ANY_PORT = -1;

    final Setting<Long> port = Setting.of(
                    "console-port",
                    Format.of(ConsoleSettings::parsePort, value -> value == ANY_PORT ? "any" : value.toString()),
                    "0")
            .summary("The port of the web console, or `any` for a free one; 0 is none.")
            .fixed();

    final Setting<List<String>> bind = Setting.of("console-bind", Format.words(), "")
            .summary("The addresses that the console listens on; empty means those of `bind`.")
            .fixed();

    final Setting<List<String>> hostNames = Setting.of("console-host-names", Format.words(), "")
            .summary("The host names by which browsers may open the console, besides `localhost` and IP addresses.");

    private static Long parsePort(String text) {
        return text.equalsIgnoreCase("any")
                ? Long.valueOf(ANY_PORT)
                : Format.integer(0, 65535).parse(text);
    }
}
