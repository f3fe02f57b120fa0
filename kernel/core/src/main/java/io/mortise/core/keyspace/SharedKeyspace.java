package io.mortise.core.keyspace;

import io.mortise.core.bundle.Owners;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.lock.Gate;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.memory.MemoryBudget;
import io.mortise.core.memory.UsageTracker;
import io.mortise.core.statistics.ServerCounters;
import io.mortise.core.store.KeyHasher;

/**
 * One set of databases, with the objects that all threads share to use it. A server has one; a replica that loads a
 * full sync has a second. Only the classes that assemble others see this record.
 */
public record SharedKeyspace(
        Databases databases,
        Gate gate,
        KernelJournal journal,
        MemoryBudget budget,
        ServerCounters counters,
        KeyListeners listeners,
        ExpirySuspension expirySuspension,
        KeyHasher hasher,
        UsageTracker usage,
        ServerClock clock,
        JavaHeap heap) {

    /** Gives the databases a gate, a journal and counters of their own. */
    public static SharedKeyspace of(
            Databases databases,
            Owners owners,
            KeyHasher hasher,
            UsageTracker usage,
            ServerClock clock,
            JavaHeap heap) {
        ExpirySuspension expirySuspension = new ExpirySuspension();
        return new SharedKeyspace(
                databases,
                new Gate(),
                new KernelJournal(owners),
                new MemoryBudget(heap, databases::stores, databases::indexBytes, expirySuspension::isActive),
                new ServerCounters(),
                new KeyListeners(),
                expirySuspension,
                hasher,
                usage,
                clock,
                heap);
    }

    /** A second set with empty databases on the same engines, whose stores this one can take over. */
    public SharedKeyspace emptyCopy() {
        return of(databases.emptyCopy(), new Owners(), hasher, usage, clock, heap);
    }
}
