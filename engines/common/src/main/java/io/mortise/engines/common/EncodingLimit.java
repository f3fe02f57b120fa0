package io.mortise.engines.common;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;

/** A limit on the size of a compact encoding, with Redis's name and default for its setting. */
public enum EncodingLimit {
    HASH_ENTRIES("hash-max-listpack-entries", 512, "The most fields that a packed hash has."),
    HASH_VALUE("hash-max-listpack-value", 64, "The longest field or value of a packed hash, in bytes."),
    INTSET_ENTRIES("set-max-intset-entries", 512, "The most members that a packed set of integers has."),
    SET_ENTRIES("set-max-listpack-entries", 128, "The most members that any other packed set has."),
    SET_VALUE("set-max-listpack-value", 64, "The longest member of a packed set, in bytes."),
    SORTED_SET_ENTRIES("zset-max-listpack-entries", 128, "The most members that a packed sorted set has."),
    SORTED_SET_VALUE("zset-max-listpack-value", 64, "The longest member of a packed sorted set, in bytes."),
    LIST_SIZE(
            "list-max-listpack-size",
            -2,
            "The most elements that a packed list has, or from -1 to -5 its most bytes: 4, 8, 16, 32 or 64 KB."),
    STREAM_BLOCK_ENTRIES(
            "stream-node-max-entries", 100, "The most entries in one block of a stream, or 0 for no limit."),
    STREAM_BLOCK_BYTES(
            "stream-node-max-bytes",
            4096,
            "The size at which a block of a stream is full, in bytes; 0 or anything above 1 MB means 1 MB.");

    private final String settingName;
    private final long defaultValue;
    private final String summary;

    EncodingLimit(String settingName, long defaultValue, String summary) {
        this.settingName = settingName;
        this.defaultValue = defaultValue;
        this.summary = summary;
    }

    public String settingName() {
        return settingName;
    }

    public long defaultValue() {
        return defaultValue;
    }

    /** Creates the setting for this limit. Only one engine of a server may publish it. */
    public Setting<Long> newSetting() {
        Setting<Long> setting =
                Setting.of(settingName, format(), Long.toString(defaultValue)).summary(summary);
        return switch (this) {
            case HASH_ENTRIES, HASH_VALUE, SORTED_SET_ENTRIES, SORTED_SET_VALUE, LIST_SIZE ->
                setting.alias(settingName.replace("listpack", "ziplist"));
            default -> setting;
        };
    }

    private Format<Long> format() {
        return switch (this) {
            case HASH_VALUE, SORTED_SET_VALUE, STREAM_BLOCK_BYTES -> Format.memory(0, Long.MAX_VALUE);
            case LIST_SIZE -> Format.integer(Integer.MIN_VALUE, Integer.MAX_VALUE);
            default -> Format.integer(0, Long.MAX_VALUE);
        };
    }
}
