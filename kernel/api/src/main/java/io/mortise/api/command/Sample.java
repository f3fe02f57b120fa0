package io.mortise.api.command;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * Picks random elements of a collection, as {@code SRANDMEMBER}, {@code HRANDFIELD} and {@code ZRANDMEMBER} do. A
 * positive count picks distinct elements, and a negative count allows repeats. Apart from the output, time and memory
 * grow with the count or the collection's size, whichever is smaller.
 */
public final class Sample {
    /**
     * If a sample is at least a third of the collection, visiting every element is cheaper than picking one at a time.
     */
    private static final int LARGE_FRACTION = 3;

    private final long count;
    private final boolean detailed;

    private Sample(long count, boolean detailed) {
        this.count = count;
        this.detailed = detailed;
    }

    /** Returns a sample of at most that many distinct elements. */
    public static Sample distinct(long count) {
        return new Sample(count, false);
    }

    /** Parses the count at the position. */
    public static Sample parse(Arguments arguments, int position) {
        return new Sample(arguments.integerIn(position, -Long.MAX_VALUE, Long.MAX_VALUE), false);
    }

    /** Parses the count at the position, and an optional token after it, such as {@code WITHSCORES}. */
    public static Sample parse(Arguments arguments, int position, String detailToken) {
        long count = parse(arguments, position).count;
        Options options = arguments.options(position + 1);
        boolean detailed = options.accept(detailToken);
        if (options.hasNext()) {
            throw CommandException.syntax();
        }
        if (detailed && Math.abs(count) > Long.MAX_VALUE / 2) {
            throw new CommandException("ERR value is out of range");
        }
        return new Sample(count, detailed);
    }

    /**
     * Replies with the sample as an array.
     *
     * @param detail writes the value or score that follows an element, if the request asked for those
     */
    public void reply(Call call, Population population, Consumer<Bytes> detail) {
        Reply reply = call.reply();
        boolean nested = detailed && reply.protocol() == Protocol.RESP3;
        reply.array(sizeIn(population) * (detailed && !nested ? 2 : 1));
        draw(population, call.random(), element -> {
            if (nested) {
                reply.array(2);
            }
            reply.bulk(element);
            if (detailed) {
                detail.accept(element);
            }
        });
    }

    /** The number of elements that {@link #draw} gives. */
    public long sizeIn(Population population) {
        return count < 0 && population.size() > 0 ? -count : Math.min(Math.abs(count), population.size());
    }

    /** Passes each picked element to the visitor, which must not change the collection. */
    public void draw(Population population, RandomGenerator random, Consumer<Bytes> visitor) {
        long wanted = sizeIn(population);
        if (wanted == 0) {
            return;
        }
        if (wanted < population.size() / LARGE_FRACTION) {
            drawOneByOne(population, wanted, random, visitor);
        } else if (count < 0) {
            List<Bytes> all = new ArrayList<>();
            population.all().accept(all::add);
            for (long drawn = 0; drawn < wanted; drawn++) {
                visitor.accept(all.get(random.nextInt(all.size())));
            }
        } else {
            population.all().accept(new Selection(wanted, population.size(), random, visitor));
        }
    }

    private void drawOneByOne(Population population, long wanted, RandomGenerator random, Consumer<Bytes> visitor) {
        Set<Bytes> seen = new HashSet<>();
        for (long drawn = 0; drawn < wanted; ) {
            Bytes element = population.any().apply(random);
            if (count < 0 || seen.add(element)) {
                visitor.accept(element);
                drawn++;
            }
        }
    }

    /**
     * The collection that is sampled.
     *
     * @param size the number of its elements, which are distinct
     * @param any picks one element at random
     * @param all visits every element
     */
    public record Population(long size, Function<RandomGenerator, Bytes> any, Consumer<Consumer<Bytes>> all) {}

    /** Selects each element with probability {@code wanted / unseen}, which makes every subset equally likely. */
    private static final class Selection implements Consumer<Bytes> {
        private final RandomGenerator random;
        private final Consumer<Bytes> visitor;
        private long wanted;
        private long unseen;

        Selection(long wanted, long unseen, RandomGenerator random, Consumer<Bytes> visitor) {
            this.wanted = wanted;
            this.unseen = unseen;
            this.random = random;
            this.visitor = visitor;
        }

        @Override
        public void accept(Bytes element) {
            if (random.nextLong(unseen--) < wanted) {
                wanted--;
                visitor.accept(element);
            }
        }
    }
}
