package io.mortise.core;

import io.mortise.core.bundle.Owner;
import io.mortise.core.bundle.Owners;
import io.mortise.core.bundle.SingleHook;
import io.mortise.core.connection.ClientMemory;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.memory.MemoryBudget;
import io.mortise.core.memory.UsageTracker;
import io.mortise.spi.memory.EvictionPolicy;
import io.mortise.spi.memory.Memory;
import io.mortise.spi.memory.UseCounter;
import org.jspecify.annotations.Nullable;

/** The kernel's parts that deal with memory, as bundles see them. */
final class KernelMemory implements Memory {

    private final MemoryBudget budget;
    private final JavaHeap heap;
    private final ClientMemory clients;
    private final Owners owners;
    private final SingleHook<Long> clientLimit;
    private final SingleHook<EvictionPolicy> policies;
    private final SingleHook<UseCounter> counters;
    private final SingleHook<Boolean> onlyWrites;

    KernelMemory(MemoryBudget budget, JavaHeap heap, UsageTracker usage, ClientMemory clients, Owners owners) {
        this.budget = budget;
        this.heap = heap;
        this.clients = clients;
        this.owners = owners;
        this.clientLimit = new SingleHook<>(bytes -> clients.setQuota(bytes == null ? 0 : bytes));
        this.policies = new SingleHook<>(policy -> budget.setPolicy(policy));
        this.counters = new SingleHook<>(counter -> usage.count(counter));
        this.onlyWrites = new SingleHook<>(wanted -> usage.trackOnlyWrites(wanted != null));
    }

    @Override
    public long bytesUsed() {
        return budget.bytesUsed();
    }

    @Override
    public long overhead() {
        return budget.overhead();
    }

    @Override
    public long peakBytesUsed() {
        return budget.peak();
    }

    @Override
    public long clientBytes() {
        return clients.total();
    }

    @Override
    public void limitClients(long bytes) {
        clientLimit.set(owners.caller(), bytes == 0 ? null : bytes);
    }

    @Override
    public long heapLimit() {
        return heap.dataLimit();
    }

    @Override
    public @Nullable String oomError() {
        return budget.refusal();
    }

    @Override
    public boolean isHeapExhausted() {
        return !heap.hasRoomForBuffer(0);
    }

    @Override
    public byte[] newBuffer(long length) {
        return heap.buffer(length, () -> new byte[(int) length]);
    }

    @Override
    public void collectGarbage() {
        heap.collectUnlessQuiet();
    }

    @Override
    public void setEvictionPolicy(@Nullable EvictionPolicy policy) {
        Owner owner = owners.caller();
        policies.set(
                owner,
                policy != null && owner.isPlugin()
                        ? PluginMemoryHooks.removedOnFailure(policy, () -> policies.set(owner, null))
                        : policy);
    }

    @Override
    public void setUseCounter(@Nullable UseCounter counter) {
        Owner owner = owners.caller();
        counters.set(
                owner,
                counter != null && owner.isPlugin()
                        ? PluginMemoryHooks.removedOnFailure(counter, () -> counters.set(owner, null))
                        : counter);
    }

    @Override
    public void trackOnlyWrites(boolean wanted) {
        onlyWrites.set(owners.caller(), wanted ? true : null);
    }
}
