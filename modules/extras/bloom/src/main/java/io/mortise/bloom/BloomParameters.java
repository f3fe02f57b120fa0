package io.mortise.bloom;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;

/**
 * What a filter is created with.
 *
 * @param errorRate the highest share of absent items that may be reported as present
 * @param capacity the number of items that the first layer takes
 * @param expansion how many times larger each further layer is, or {@link #NON_SCALING}
 */
record BloomParameters(double errorRate, long capacity, int expansion) {

    static final int NON_SCALING = 0;
    static final BloomParameters DEFAULT = new BloomParameters(0.01, 100, 2);

    private static final long MAX_CAPACITY = 1L << 30;
    private static final int MAX_EXPANSION = 32_768;

    /** Reads the arguments of {@code BF.RESERVE}. */
    static BloomParameters reserved(Arguments request) {
        double errorRate = request.decimal(2, "ERR bad error rate");
        if (!isRate(errorRate)) {
            throw new CommandException("ERR error rate must be in the range (0.000000, 1.000000)");
        }
        long capacity = bounded(request, 3, "capacity", 1, MAX_CAPACITY);
        boolean scaling = true;
        long expansion = -1;
        for (Options options = request.options(4); options.hasNext(); ) {
            if (options.accept("NONSCALING")) {
                scaling = false;
            } else if (options.accept("EXPANSION", 1)) {
                expansion = bounded(request, options.next(), "expansion", 0, MAX_EXPANSION);
            } else {
                throw options.accept("EXPANSION")
                        ? new CommandException("ERR no expansion")
                        : CommandException.syntax();
            }
        }
        if (!scaling && expansion > 0) {
            throw new CommandException("Nonscaling filters cannot expand");
        }
        int chosen = expansion < 0 ? DEFAULT.expansion : (int) expansion;
        return new BloomParameters(errorRate, capacity, scaling ? chosen : NON_SCALING);
    }

    /** Returns these parameters with the next option of {@code BF.INSERT} applied. */
    BloomParameters with(Arguments request, Options options) {
        if (options.accept("CAPACITY", 1)) {
            return new BloomParameters(
                    errorRate, request.integerIn(options.next(), 1, MAX_CAPACITY, "Bad capacity"), expansion);
        }
        if (options.accept("ERROR", 1)) {
            double rate = request.decimal(options.next(), "Bad error rate");
            if (!isRate(rate)) {
                throw new CommandException("Bad error rate");
            }
            return new BloomParameters(rate, capacity, expansion);
        }
        if (options.accept("EXPANSION", 1)) {
            int factor = (int) request.integerIn(options.next(), 0, MAX_EXPANSION, "Bad expansion");
            return new BloomParameters(errorRate, capacity, expansion == NON_SCALING ? NON_SCALING : factor);
        }
        if (options.accept("NONSCALING")) {
            return new BloomParameters(errorRate, capacity, NON_SCALING);
        }
        throw new CommandException("Unknown argument received");
    }

    private static boolean isRate(double rate) {
        return rate > 0 && rate < 1;
    }

    private static long bounded(Arguments request, int position, String name, long least, long most) {
        long value = request.integer(position, "ERR bad " + name);
        if (value < least || value > most) {
            throw new CommandException("ERR " + name + " must be in the range [" + least + ", " + most + "]");
        }
        return value;
    }
}
