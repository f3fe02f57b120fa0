package io.mortise.distribution.benchmark;

import java.util.List;

/**
 * One line of the results.
 *
 * @param title what the report calls it
 * @param command words parted by spaces, in which {@code __rand_int__} is a random 12-digit number in the key space
 * @param target the ratio to reach
 */
record Workload(String title, String command, int pipeline, double target) {
    /** Goes by the command's name. */
    Workload(String command, int pipeline, double target) {
        this(command.split(" ")[0], command, pipeline, target);
    }

    List<String> words() {
        return List.of(command.split(" "));
    }

    String name() {
        return title + (pipeline == 1 ? ", no pipeline" : ", pipeline " + pipeline);
    }
}
