package io.mortise.engines.rocksdb;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class HeapBudgetTest {

    @Test
    void changesGetLittleRoomWhileAWriterWaitsForCompaction() {
        HeapBudget budget = new HeapBudget(32_000, 0);
        budget.buffered(8000);
        budget.frozen(4000);
        assertFalse(budget.isNearlyFull());

        budget.beginStall();
        assertTrue(budget.isNearlyFull());

        budget.endStall();
        assertFalse(budget.isNearlyFull());
    }
}
