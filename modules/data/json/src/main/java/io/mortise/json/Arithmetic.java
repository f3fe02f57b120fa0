package io.mortise.json;

import io.mortise.api.command.CommandException;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import io.mortise.json.tree.ValueBuilder;
import java.math.BigInteger;

/**
 * The operations on a stored number, with RedisJSON's rules. Two integers give an integer, and anything else a double. An
 * integer has 64 bits and a sign, but in an array it may also reach 2^64 - 1.
 */
enum Arithmetic {
    ADD,
    MULTIPLY,
    POWER;

    /** Returns the result as a document of its own. */
    Document apply(Node stored, Node operand) {
        ValueBuilder result = new ValueBuilder(0, Limits.NONE);
        boolean inArray = stored.parent() != null && !stored.isMember();
        if (!isInteger(stored, inArray) || !isInteger(operand, inArray)) {
            double number = onDoubles(stored.asDouble(), operand.asDouble());
            if (!Double.isFinite(number)) {
                throw inArray ? overflow() : new CommandException("ERR result is not a number");
            }
            return result.number(number).toDocument();
        }
        BigInteger exact = onIntegers(toBigInteger(stored), toBigInteger(operand));
        if (exact.bitLength() < Long.SIZE) {
            return result.integer(exact.longValue()).toDocument();
        }
        if (inArray && exact.signum() > 0 && exact.bitLength() == Long.SIZE) {
            return result.unsigned(exact.longValue()).toDocument();
        }
        throw overflow();
    }

    private double onDoubles(double left, double right) {
        return switch (this) {
            case ADD -> left + right;
            case MULTIPLY -> left * right;
            case POWER -> StrictMath.pow(left, right);
        };
    }

    private BigInteger onIntegers(BigInteger left, BigInteger right) {
        return switch (this) {
            case ADD -> left.add(right);
            case MULTIPLY -> left.multiply(right);
            case POWER -> power(left, right);
        };
    }

    private static BigInteger power(BigInteger base, BigInteger exponent) {
        if (exponent.signum() < 0 || exponent.bitLength() > Integer.SIZE) {
            throw overflow();
        }
        // From 64 on, every base but -1, 0 and 1 overflows. For those three, only the exponent's parity matters.
        return base.pow((int) Math.min(exponent.longValue(), Long.SIZE + exponent.longValue() % 2));
    }

    private static boolean isInteger(Node number, boolean inArray) {
        return number.kind() == Kind.INTEGER || (inArray && number.kind() == Kind.UNSIGNED);
    }

    private static BigInteger toBigInteger(Node integer) {
        return integer.kind() == Kind.INTEGER
                ? BigInteger.valueOf(integer.asLong())
                : new BigInteger(Long.toUnsignedString(integer.asLong()));
    }

    private static CommandException overflow() {
        return new CommandException("ERR numeric overflow");
    }
}
