package io.mortise.core;

import io.mortise.api.memory.Governor;
import io.mortise.api.memory.Memory;
import io.mortise.api.memory.UseCounter;
import io.mortise.core.bundle.Owner;
import io.mortise.core.bundle.SingleHook;
import io.mortise.core.dispatch.Dispatch;
import io.mortise.core.keyspace.Databases;
import org.jspecify.annotations.Nullable;

/** The kernel's parts that deal with memory, as bundles see them. */
final class KernelMemory implements Memory {

    private final Databases databases;
    private final Dispatch dispatch;
    private final SingleHook<Long> clientLimit;
    private final SingleHook<Governor> governors;
    private final SingleHook<UseCounter> counters;

    KernelMemory(Databases databases, Dispatch dispatch) {
        this.databases = databases;
        this.dispatch = dispatch;
        this.clientLimit = new SingleHook<>(bytes -> dispatch.limitClients(bytes == null ? 0 : bytes));
        this.governors = new SingleHook<>(governor -> databases.budget().govern(governor));
        this.counters = new SingleHook<>(counter -> databases.usage().count(counter));
    }

    @Override
    public long bytesUsed() {
        return databases.budget().bytesUsed();
    }

    @Override
    public long overhead() {
        return databases.budget().overhead();
    }

    @Override
    public long peakBytesUsed() {
        return databases.budget().peak();
    }

    @Override
    public long clientBytes() {
        return dispatch.clientBytes();
    }

    @Override
    public void limitClients(long bytes) {
        clientLimit.set(databases.owners().caller(), bytes == 0 ? null : bytes);
    }

    @Override
    public long heapLimit() {
        return databases.budget().heap().dataLimit();
    }

    @Override
    public @Nullable String refusal() {
        return databases.budget().refusal();
    }

    @Override
    public boolean isHeapExhausted() {
        return !databases.budget().heap().hasRoomForBuffer(0);
    }

    @Override
    public byte[] newBuffer(long length) {
        return databases.budget().heap().buffer(length, () -> new byte[(int) length]);
    }

    @Override
    public void collectGarbage() {
        databases.budget().heap().collectUnlessQuiet();
    }

    @Override
    public void govern(@Nullable Governor governor) {
        Owner owner = databases.owners().caller();
        governors.set(
                owner,
                governor != null && owner.isPlugin()
                        ? PluginMemoryHooks.removedOnFailure(governor, () -> governors.set(owner, null))
                        : governor);
    }

    @Override
    public void countUses(@Nullable UseCounter counter) {
        Owner owner = databases.owners().caller();
        counters.set(
                owner,
                counter != null && owner.isPlugin()
                        ? PluginMemoryHooks.removedOnFailure(counter, () -> counters.set(owner, null))
                        : counter);
    }
}
