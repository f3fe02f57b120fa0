package io.mortise.geo;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import java.math.BigDecimal;

/** A unit of length. */
enum DistanceUnit {
    M(1),
    KM(1000),
    FT(0.3048),
    MI(1609.34);

    private static final int DECIMALS = 4;
    private static final double SCALE = 1e4;

    private final double metres;

    DistanceUnit(double metres) {
        this.metres = metres;
    }

    static DistanceUnit parse(Arguments arguments, int position) {
        for (DistanceUnit unit : values()) {
            if (arguments.is(position, unit.name())) {
                return unit;
            }
        }
        throw new CommandException("ERR unsupported unit provided. please use M, KM, FT, MI");
    }

    double toMetres(double length) {
        return length * metres;
    }

    double fromMetres(double length) {
        return length / metres;
    }

    /** A distance in metres as replies give it: in this unit, with four decimals. */
    String format(double distance) {
        return BigDecimal.valueOf((long) Math.rint(fromMetres(distance) * SCALE), DECIMALS)
                .toPlainString();
    }
}
