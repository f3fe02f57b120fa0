package io.mortise.core;

import io.mortise.api.memory.Governor;
import io.mortise.api.memory.Memory;
import io.mortise.api.memory.UseCounter;
import io.mortise.core.dispatch.Dispatch;
import io.mortise.core.keyspace.Databases;
import org.jspecify.annotations.Nullable;

/** The kernel's parts that deal with memory, as bundles see them. */
record KernelMemory(Databases databases, Dispatch dispatch) implements Memory {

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
        dispatch.limitClients(bytes);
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
        databases.budget().govern(governor);
    }

    @Override
    public void countUses(@Nullable UseCounter counter) {
        databases.usage().count(counter);
    }
}
