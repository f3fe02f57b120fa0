package io.mortise.sentinel;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The options for one primary and its replicas. It is immutable, so a change of several options is all or nothing. */
record PrimaryOptions(Map<String, String> values, Map<String, String> renames) {

    static final String RENAME = "rename-command";
    static final String QUORUM = "quorum";
    static final String NOTIFICATION_SCRIPT = "notification-script";
    static final String RECONFIG_SCRIPT = "client-reconfig-script";
    static final String PASSWORD = "auth-pass";

    private static final String USER = "auth-user";
    private static final String DOWN_AFTER = "down-after-milliseconds";
    private static final String FAILOVER_TIMEOUT = "failover-timeout";
    private static final String PARALLEL_SYNCS = "parallel-syncs";
    private static final String REBOOT_DOWN_AFTER = "master-reboot-down-after-period";

    /** The option in lower case, and by Redis's name where Valkey has another. */
    static String optionName(String typed) {
        String option = typed.toLowerCase(Locale.ROOT);
        return option.equals("primary-reboot-down-after-period") ? REBOOT_DOWN_AFTER : option;
    }

    /** How many values an option takes, which is 0 if there is no such option. */
    static int valueCount(String option) {
        return switch (option) {
            case RENAME -> 2;
            case QUORUM, NOTIFICATION_SCRIPT, RECONFIG_SCRIPT, USER, PASSWORD -> 1;
            case DOWN_AFTER, FAILOVER_TIMEOUT, PARALLEL_SYNCS, REBOOT_DOWN_AFTER -> 1;
            default -> 0;
        };
    }

    static PrimaryOptions of(String quorum) {
        return new PrimaryOptions(Map.of(), Map.of()).with(QUORUM, List.of(quorum));
    }

    PrimaryOptions with(String option, List<String> arguments) {
        String value = arguments.get(0);
        switch (option) {
            case RENAME -> {
                String renamed = value.equalsIgnoreCase(arguments.get(1)) ? "" : arguments.get(1);
                return new PrimaryOptions(values, changed(renames, value.toUpperCase(Locale.ROOT), renamed));
            }
            case QUORUM, DOWN_AFTER, FAILOVER_TIMEOUT, PARALLEL_SYNCS ->
                InvalidConfigException.number(value, 1, Integer.MAX_VALUE);
            case REBOOT_DOWN_AFTER -> InvalidConfigException.number(value, 0, Integer.MAX_VALUE);
            case NOTIFICATION_SCRIPT, RECONFIG_SCRIPT -> requireProgram(value);
            default -> {}
        }
        return new PrimaryOptions(changed(values, option, value), renames);
    }

    private static Map<String, String> changed(Map<String, String> old, String key, String value) {
        Map<String, String> copy = new TreeMap<>(old);
        copy.compute(key, (same, before) -> value.isEmpty() ? null : value);
        return copy;
    }

    private static void requireProgram(String path) {
        try {
            if (!path.isEmpty() && !(Files.isRegularFile(Path.of(path)) && Files.isExecutable(Path.of(path)))) {
                throw new InvalidConfigException("the script " + path + " is missing or not executable");
            }
        } catch (InvalidPathException e) {
            throw new InvalidConfigException("'" + path + "' is no path");
        }
    }

    /** The directives for all but the quorum, which goes on the line that names the primary. */
    List<List<String>> directives(String name) {
        List<List<String>> lines = new ArrayList<>();
        values.forEach((option, value) -> lines.add(List.of(option, name, value)));
        lines.removeIf(line -> line.get(0).equals(QUORUM));
        renames.forEach((command, renamed) -> lines.add(List.of(RENAME, name, command, renamed)));
        return lines;
    }

    /** The command's name on the monitored servers, after {@code rename-command}. */
    String command(String name) {
        return renames.getOrDefault(name, name);
    }

    long quorum() {
        return number(QUORUM, 1);
    }

    long downAfter() {
        return number(DOWN_AFTER, 30_000);
    }

    long failoverTimeout() {
        return number(FAILOVER_TIMEOUT, 180_000);
    }

    long parallelSyncs() {
        return number(PARALLEL_SYNCS, 1);
    }

    long rebootDownAfter() {
        return number(REBOOT_DOWN_AFTER, 0);
    }

    String user() {
        return text(USER);
    }

    /** The value of an option that is text, or else empty. */
    String text(String option) {
        return values.getOrDefault(option, "");
    }

    private long number(String option, long usual) {
        String value = values.get(option);
        return value == null ? usual : Long.parseLong(value);
    }

    @Override
    public String toString() {
        return "Policy" + values.keySet();
    }
}
