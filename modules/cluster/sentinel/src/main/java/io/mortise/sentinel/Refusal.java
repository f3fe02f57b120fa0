package io.mortise.sentinel;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;

/** Why a directive, or the command that says the same, is refused. */
final class Refusal extends RuntimeException {

    private static final long serialVersionUID = 1;

    Refusal(String reason) {
        super(reason);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    static long number(String word, long least, long most) {
        Bytes digits = Bytes.of(word);
        long value = Numbers.parseOr(digits, 0);
        if (!Numbers.isInteger(digits) || value < least || value > most) {
            throw new Refusal("'" + word + "' is not a whole number from " + least + " to " + most);
        }
        return value;
    }

    static boolean yesOrNo(String word) {
        if (!word.equalsIgnoreCase("yes") && !word.equalsIgnoreCase("no")) {
            throw new Refusal("'" + word + "' is neither yes nor no");
        }
        return word.equalsIgnoreCase("yes");
    }
}
