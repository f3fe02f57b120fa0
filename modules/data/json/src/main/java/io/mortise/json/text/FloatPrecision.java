package io.mortise.json.text;

import com.fasterxml.jackson.core.io.schubfach.FloatToDecimal;
import io.mortise.api.command.CommandException;
import io.mortise.json.tree.ValueBuilder;
import java.math.BigDecimal;

/**
 * A format in which RedisJSON can keep an array of floats. Here such a float becomes the double with the fewest digits that
 * rounds to it, which is also what RedisJSON prints.
 */
public enum FloatPrecision {
    FP16(11, 15),
    BF16(8, 127),
    FP32(24, 127),
    FP64(53, 1023);

    private final int significandBits;
    private final int maxExponent;

    FloatPrecision(int significandBits, int maxExponent) {
        this.significandBits = significandBits;
        this.maxExponent = maxExponent;
    }

    /** The value of a 16-bit float of this format. */
    public double fromBits(int bits) {
        int fractionBits = significandBits - 1;
        int exponent = (bits & 0x7fff) >>> fractionBits;
        int significand = (bits & ((1 << fractionBits) - 1)) | Math.min(exponent, 1) << fractionBits;
        double magnitude = exponent > 2 * maxExponent
                ? Double.NaN
                : Math.scalb((double) significand, Math.max(exponent, 1) - maxExponent - fractionBits);
        return (bits & 0x8000) == 0 ? magnitude : -magnitude;
    }

    /** Rounds the number to this format, and adds it. */
    public void add(double number, ValueBuilder builder) {
        double rounded = this == FP64 ? number : round(number);
        if (Math.getExponent(rounded) > maxExponent) {
            throw new CommandException("ERR value out of range for " + this);
        }
        if (this == FP64 || rounded == 0 || (this != FP32 && rounded == Math.rint(rounded))) {
            builder.number(rounded);
            return;
        }
        BigDecimal digits = this == FP32 ? new BigDecimal(FloatToDecimal.toString((float) rounded)) : shortest(rounded);
        if (!builder.tryDecimal(digits.unscaledValue().longValue(), digits.scale())) {
            builder.number(digits.doubleValue());
        }
    }

    private double round(double number) {
        int lastBit = Math.max(Math.getExponent(number), 1 - maxExponent) - significandBits + 1;
        return Math.scalb(Math.rint(Math.scalb(number, -lastBit)), lastBit);
    }

    private BigDecimal shortest(double rounded) {
        double magnitude = Math.abs(rounded);
        for (int scale = -(int) Math.floor(Math.log10(magnitude)); ; scale++) {
            BigDecimal digits = BigDecimal.valueOf(Math.round(magnitude * Math.pow(10, scale)), scale);
            if (round(digits.doubleValue()) == magnitude) {
                return rounded < 0 ? digits.negate() : digits;
            }
        }
    }
}
