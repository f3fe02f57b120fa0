package io.mortise.rdb;

/** The bytes that start a record other than a key. A key starts with the code of its {@link RdbEncoding}. */
final class Opcode {

    /** A module's value from a pre-release of Redis 4.0, whose fields do not say their kinds. */
    static final int PRERELEASE_MODULE_VALUE = 6;

    /** In Redis, what a module has attached to a key; in Valkey, an unfinished import of slots. */
    static final int VENDOR_STATE = 243;

    static final int SLOT_SIZES = 244;
    static final int LIBRARY = 245;
    static final int PRERELEASE_FUNCTION = 246;
    static final int MODULE_DATA = 247;
    static final int IDLE_TIME = 248;
    static final int FREQUENCY = 249;
    static final int AUX_FIELD = 250;
    static final int DATABASE_SIZES = 251;
    static final int EXPIRY_MILLIS = 252;
    static final int EXPIRY_SECONDS = 253;
    static final int SELECT = 254;
    static final int END = 255;

    private Opcode() {}
}
