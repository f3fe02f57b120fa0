package io.mortise.resp;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import java.util.List;

/** The declarations of the settings for sockets and their threads. */
final class NetworkSettings {

    private static final int MAX_THREADS = 256;

    final Setting<Long> port =
            Setting.of("port", Listeners.PORT, "6379").summary("The TCP port, or `any` for a free one; 0 is none.");

    final Setting<List<String>> bind = Setting.of("bind", Format.words(), "127.0.0.1 -::1")
            .summary("The addresses to listen on. One that starts with a hyphen may be missing from the machine.");

    final Setting<String> sourceAddress = Setting.of("bind-source-addr", Format.text(), "")
            .summary("The address from which the server connects to others.");

    final Setting<String> unixSocket = Setting.of("unixsocket", Format.text(), "")
            .summary("The path of a Unix socket to listen on.")
            .fixed();

    final Setting<Integer> unixSocketMode = Setting.of(
                    "unixsocketperm", Format.of(NetworkSettings::parseMode, Integer::toOctalString), "0")
            .summary("The permissions of that socket, in octal; 0 leaves them to the umask.")
            .fixed();

    final Setting<String> unixSocketGroup = Setting.of("unixsocketgroup", Format.text(), "")
            .summary("The group that owns the Unix socket; empty leaves it the server's.")
            .fixed();

    final Setting<Long> backlog = Setting.of("tcp-backlog", Format.integer(0, Integer.MAX_VALUE), "511")
            .summary("How many connections may wait to be accepted.")
            .fixed();

    /** The default is {@code auto} and not a number, so the docs and a rewritten config file fit every machine. */
    final Setting<Long> ioThreads = Setting.of(
                    "io-threads", Format.of(NetworkSettings::parseThreads, String::valueOf), "auto")
            .summary("The threads that read, run and answer commands; `auto` is one for each core.")
            .fixed();

    final Setting<Long> keepAlive = Setting.of("tcp-keepalive", Format.integer(0, Integer.MAX_VALUE), "300")
            .summary("The seconds of silence after which a new connection is probed for a dead peer; 0 is never.");

    List<Setting<?>> all() {
        return List.of(
                port, bind, sourceAddress, unixSocket, unixSocketMode, unixSocketGroup, backlog, keepAlive, ioThreads);
    }

    private static Long parseThreads(String text) {
        return text.equalsIgnoreCase("auto")
                ? Long.valueOf(Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS))
                : Format.integer(1, MAX_THREADS).parse(text);
    }

    private static int parseMode(String text) {
        if (!text.matches("0*[0-7]{1,3}")) {
            throw new SettingException("argument must be an octal number between 0 and 777 inclusive");
        }
        return Integer.parseInt(text, 8);
    }
}
