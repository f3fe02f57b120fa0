package io.mortise.cli.cluster;

import java.util.List;

/** A way to bring a cluster's data, and its later writes, to another cluster. */
interface DataTransfer extends AutoCloseable {

    /** Checks the target, and begins the transfer or takes up an earlier one. */
    void start();

    /** Does a short piece of work, and returns whether the target is near enough for a cut-over. */
    boolean advance();

    /** Whether {@link #advance} should be called again without a rest. */
    default boolean hasWork() {
        return false;
    }

    /** One line for each shard. */
    List<String> progress();

    /** Works towards a target that has every write which the source acknowledged before this call, and says if it has. */
    boolean hasEveryWrite();

    /** Lets the target serve. The last {@link #hasEveryWrite} came after the source's last write. */
    void finish();

    /** Gives the transfer up. Throws if the source may not take writes again, because the target may have taken some. */
    void abort();

    @Override
    default void close() {}
}
