package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import java.util.List;
import java.util.function.Supplier;

/** The shape of a Bloom filter that is created without one. */
final class BloomSettings {

    static final long MAX_CAPACITY = 1L << 30;
    static final int MAX_EXPANSION = 32_768;

    /** A higher error rate is lowered to this one. */
    private static final double MAX_ERROR_RATE = 0.25;

    final Setting<Double> errorRate = Setting.of(
                    "bf-error-rate",
                    Format.of(
                            BloomSettings::parseRate,
                            rate -> Doubles.format(rate).toString()),
                    "0.01")
            .summary("The error rate of a Bloom filter that is created without one.");
    final Setting<Long> capacity = Setting.of("bf-initial-size", Format.integer(1, MAX_CAPACITY), "100")
            .summary("The capacity of a Bloom filter that is created without one.");
    final Setting<Long> expansion = Setting.of("bf-expansion-factor", Format.integer(0, MAX_EXPANSION), "2")
            .summary(
                    "How many times larger each further sub-filter of a new Bloom filter is; with 0, the filter does not grow.");

    List<Setting<?>> all() {
        return List.of(errorRate, capacity, expansion);
    }

    /** Returns the error rate to use in place of the given one, or throws the error if that is no rate. */
    static double usableRate(double rate, Supplier<RuntimeException> error) {
        if (!(rate > 0 && rate < 1)) {
            throw error.get();
        }
        return Math.min(rate, MAX_ERROR_RATE);
    }

    private static double parseRate(String text) {
        return usableRate(
                Doubles.parse(Bytes.of(text)),
                () -> new SettingException("argument must be a number above 0 and below 1"));
    }
}
