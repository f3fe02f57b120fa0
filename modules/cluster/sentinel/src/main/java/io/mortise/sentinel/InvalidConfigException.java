package io.mortise.sentinel;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;

/** A config directive, or the equivalent command, has an invalid value. */
final class InvalidConfigException extends RuntimeException {

    private static final long serialVersionUID = 1;

    InvalidConfigException(String reason) {
        super(reason);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    static long number(String argument, long least, long most) {
        Bytes digits = Bytes.of(argument);
        long value = Numbers.parseOr(digits, 0);
        if (!Numbers.isInteger(digits) || value < least || value > most) {
            throw new InvalidConfigException("'" + argument + "' is not a whole number from " + least + " to " + most);
        }
        return value;
    }

    static boolean yesOrNo(String argument) {
        if (!argument.equalsIgnoreCase("yes") && !argument.equalsIgnoreCase("no")) {
            throw new InvalidConfigException("'" + argument + "' is neither yes nor no");
        }
        return argument.equalsIgnoreCase("yes");
    }
}
