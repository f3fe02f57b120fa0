package io.mortise.rdb;

import io.mortise.api.value.HashValue;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import org.jspecify.annotations.Nullable;

/** The forms that a value takes in an RDB, each with its type code. */
enum RdbEncoding {
    STRING(0, ValueType.STRING),
    LIST(1, ValueType.LIST),
    SET(2, ValueType.SET),
    SORTED_SET_TEXT_SCORES(3, ValueType.SORTED_SET),
    HASH(4, ValueType.HASH),
    SORTED_SET(5, ValueType.SORTED_SET),
    MODULE(7, ValueType.MODULE),
    HASH_ZIPMAP(9, ValueType.HASH),
    LIST_ZIPLIST(10, ValueType.LIST),
    SET_INTSET(11, ValueType.SET),
    SORTED_SET_ZIPLIST(12, ValueType.SORTED_SET),
    HASH_ZIPLIST(13, ValueType.HASH),
    LIST_OF_ZIPLISTS(14, ValueType.LIST),
    STREAM_1(15, ValueType.STREAM),
    HASH_LISTPACK(16, ValueType.HASH),
    SORTED_SET_LISTPACK(17, ValueType.SORTED_SET),
    LIST_OF_LISTPACKS(18, ValueType.LIST),
    /** Adds the stream's history and each group's count of read entries. */
    STREAM_2(19, ValueType.STREAM),
    SET_LISTPACK(20, ValueType.SET),
    /** Adds each consumer's active time. */
    STREAM_3(21, ValueType.STREAM),
    EXPIRING_HASH_PRERELEASE(22, ValueType.HASH),
    EXPIRING_HASH_LISTPACK_PRERELEASE(23, ValueType.HASH),
    EXPIRING_HASH(24, ValueType.HASH),
    EXPIRING_HASH_LISTPACK(25, ValueType.HASH),
    /** Adds what idempotent producers have sent. */
    STREAM_4(26, ValueType.STREAM),
    /** Adds the pending entries that no consumer owns. */
    STREAM_5(27, ValueType.STREAM),
    ARRAY(28, ValueType.MODULE),
    /** From here on, Valkey's codes differ from Redis's. */
    VALKEY_EXPIRING_HASH(22, ValueType.HASH);

    /** The newest version that both Redis and Valkey load. */
    static final int PORTABLE_VERSION = 11;

    /** The version of Redis 7.4. */
    static final int REDIS_7_VERSION = 12;

    /** The version of Redis 8.8. */
    static final int NEWEST_VERSION = 14;

    /** The version of Valkey 9. */
    static final int VALKEY_VERSION = 80;

    private static final @Nullable RdbEncoding[] REDIS_CODES = new RdbEncoding[256];

    static {
        for (RdbEncoding encoding : values()) {
            if (encoding != VALKEY_EXPIRING_HASH) {
                REDIS_CODES[encoding.code] = encoding;
            }
        }
    }

    final int code;
    final ValueType type;

    RdbEncoding(int code, ValueType type) {
        this.code = code;
        this.type = type;
    }

    static @Nullable RdbEncoding of(int code, boolean valkey) {
        if (valkey && code >= VALKEY_EXPIRING_HASH.code) {
            return code == VALKEY_EXPIRING_HASH.code ? VALKEY_EXPIRING_HASH : null;
        }
        return REDIS_CODES[code];
    }

    /** The form in which Mortise writes the value. Redis packs a small one as it loads it. */
    static RdbEncoding toWrite(ValueType type, Value value, DataTypes types) {
        return switch (type) {
            case STRING -> STRING;
            case LIST -> LIST;
            case SET -> SET;
            case SORTED_SET -> SORTED_SET;
            case HASH -> ((HashValue) value).firstToExpire() == null ? HASH : EXPIRING_HASH;
            case STREAM -> StreamFormat.encodingOf((StreamValue) value);
            case MODULE -> ModuleValueFormat.isArray((ModuleValue) value, types) ? ARRAY : MODULE;
        };
    }

    /** The form in which Valkey 9 takes a value of this form, or null if it has none. It has no use for producers. */
    @Nullable
    RdbEncoding forValkey() {
        return switch (this) {
            case EXPIRING_HASH -> VALKEY_EXPIRING_HASH;
            case STREAM_4 -> STREAM_3;
            default -> version() == PORTABLE_VERSION ? this : null;
        };
    }

    /** The version to stamp on a value in this form. Valkey loads 11 and refuses 12; Redis 7.4 refuses 13. */
    int version() {
        return switch (this) {
            case STREAM_5, ARRAY -> 14;
            case STREAM_4 -> 13;
            case VALKEY_EXPIRING_HASH -> VALKEY_VERSION;
            default -> code < EXPIRING_HASH_PRERELEASE.code ? PORTABLE_VERSION : REDIS_7_VERSION;
        };
    }
}
