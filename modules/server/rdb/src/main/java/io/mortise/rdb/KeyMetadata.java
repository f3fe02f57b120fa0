package io.mortise.rdb;

import java.io.IOException;

/**
 * What the modules of Redis 8 attach to a key of another type, such as its number in a search index. It precedes the value.
 *
 * <pre>
 * count (class:4 field... end)...      the fields are those of a module value
 * </pre>
 */
final class KeyMetadata {
    /** The bit of a class with which its module allows a server to load the key without the module. */
    private static final int MAY_BE_IGNORED = 1;

    private KeyMetadata() {}

    /** Reads past the data, and tells whether its modules allow that. */
    static boolean skip(RdbInput input) throws IOException {
        boolean allowed = true;
        for (long left = input.length(); left > 0; left--) {
            allowed &= (input.signed(Integer.BYTES) & MAY_BE_IGNORED) != 0;
            ModuleInput.skipFields(input);
        }
        return allowed;
    }
}
