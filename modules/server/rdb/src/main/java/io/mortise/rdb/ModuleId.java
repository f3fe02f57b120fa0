package io.mortise.rdb;

/**
 * What a module's value or auxiliary record starts with.
 *
 * <pre>
 * | the type's name: nine characters of 6 bits | encoding version: 10 bits |
 * </pre>
 */
record ModuleId(String typeName, int encodingVersion) {

    private static final String CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    private static final int NAME_LENGTH = 9;
    private static final int CHARACTER_BITS = 6;
    private static final int VERSION_BITS = 10;

    static ModuleId of(long bits) {
        StringBuilder name = new StringBuilder();
        for (int index = 1; index <= NAME_LENGTH; index++) {
            name.append(CHARACTERS.charAt(
                    (int) (bits >>> (Long.SIZE - CHARACTER_BITS * index)) & (CHARACTERS.length() - 1)));
        }
        return new ModuleId(name.toString(), (int) bits & ((1 << VERSION_BITS) - 1));
    }

    long bits() {
        long name = typeName.chars()
                .mapToLong(CHARACTERS::indexOf)
                .reduce(0, (earlier, character) -> earlier << CHARACTER_BITS | character);
        return name << VERSION_BITS | encodingVersion;
    }
}
