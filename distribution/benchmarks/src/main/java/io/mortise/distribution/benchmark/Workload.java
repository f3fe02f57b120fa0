package io.mortise.distribution.benchmark;

import java.util.List;
import java.util.Map;

/**
 * One line of the results.
 *
 * @param title what the report calls it
 * @param command words parted by spaces, in which {@code __rand_int__} is a random 12-digit number in the key space;
 *     or options that choose one of {@code redis-benchmark}'s own tests; or the {@link TransactionClient} of a transaction
 * @param peerCommand what the peers are sent for the same job
 * @param supply if not empty, is sent as often before each measurement, so that there is something to take
 * @param target the ratio to reach
 * @param engineTargets the ratios for those engines that have one of their own
 */
record Workload(
        String title,
        String command,
        String peerCommand,
        String supply,
        int pipeline,
        double target,
        Map<MeasuredProduct, Double> engineTargets) {
    Workload(String title, String command, int pipeline, double target, Map<MeasuredProduct, Double> engineTargets) {
        this(title, command, command, "", pipeline, target, engineTargets);
    }

    Workload(String title, String command, int pipeline, double target) {
        this(title, command, pipeline, target, Map.of());
    }

    /** Goes by the command's name. */
    Workload(String command, int pipeline, double target) {
        this(command.split(" ")[0], command, pipeline, target);
    }

    Workload suppliedBy(String source) {
        return new Workload(title, command, peerCommand, source, pipeline, target, engineTargets);
    }

    /** Returns this workload as the product gets it. */
    Workload on(MeasuredProduct product) {
        return product.isMortise() ? this : new Workload(title, peerCommand, pipeline, target);
    }

    double target(MeasuredProduct product) {
        return engineTargets.getOrDefault(product, target);
    }

    List<String> words() {
        return List.of(command.split(" "));
    }

    String name() {
        return title + (pipeline == 1 ? ", no pipeline" : ", pipeline " + pipeline);
    }
}
