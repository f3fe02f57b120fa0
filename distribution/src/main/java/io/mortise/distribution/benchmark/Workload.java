package io.mortise.distribution.benchmark;

import java.util.List;

/**
 * One line of the results.
 *
 * @param command words parted by spaces, in which {@code __rand_int__} is a random 12-digit number in the key space
 * @param target the ratio to reach
 */
record Workload(String command, int pipeline, double target) {
    List<String> words() {
        return List.of(command.split(" "));
    }

    String name() {
        return words().get(0) + (pipeline == 1 ? ", no pipeline" : ", pipeline " + pipeline);
    }
}
