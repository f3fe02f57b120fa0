package io.mortise.probabilistic;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import java.util.List;

/** The shape of a cuckoo filter that is created without one, and the limit on its growth. */
final class CuckooSettings {

    static final long MAX_CAPACITY = 1L << 30;

    final Setting<Long> capacity = Setting.of("cf-initial-size", Format.integer(2, MAX_CAPACITY), "1024")
            .summary("The capacity of a cuckoo filter that is created without one.")
            .onChange(changed -> requireTwoBuckets());
    final Setting<Long> bucketSize = Setting.of("cf-bucket-size", Format.integer(1, CuckooHeader.MAX_BUCKET_SIZE), "2")
            .summary("The number of items in each bucket of a new cuckoo filter.")
            .onChange(changed -> requireTwoBuckets());
    final Setting<Long> maxIterations = Setting.of(
                    "cf-max-iterations", Format.integer(1, CuckooHeader.MAX_ITERATIONS), "20")
            .summary("How many items a new cuckoo filter moves to make room for one, before it grows.");
    final Setting<Long> expansion = Setting.of(
                    "cf-expansion-factor", Format.integer(0, CuckooHeader.MAX_EXPANSION), "1")
            .summary(
                    "How many times larger each further sub-filter of a new cuckoo filter is; with 0, the filter does not grow.");
    final Setting<Long> maxSubFilters = Setting.of("cf-max-expansions", Format.integer(1, 65_536), "32")
            .summary("The number of sub-filters at which a cuckoo filter refuses further items.");

    List<Setting<?>> all() {
        return List.of(capacity, bucketSize, maxIterations, expansion, maxSubFilters);
    }

    void requireTwoBuckets() {
        if (capacity.get() < 2 * bucketSize.get()) {
            throw new SettingException("cf-initial-size must be at least twice cf-bucket-size");
        }
    }
}
