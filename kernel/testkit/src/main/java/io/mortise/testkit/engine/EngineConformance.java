package io.mortise.testkit.engine;

import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * What every storage engine must do. An engine's test extends this class, and supplies the engine with its default
 * settings:
 *
 * <pre>{@code
 * class HeapEngineTest extends EngineConformance {
 *     @Override
 *     protected StorageEngine engine() {
 *         return new HeapEngine();
 *     }
 * }
 * }</pre>
 */
@ExtendWith(SeededRandomExtension.class)
public abstract class EngineConformance {

    private final EngineUnderTest subject = new EngineUnderTest(this::engine, this::checkInvariants);

    /** The engine. It is asked for once in each test. */
    protected abstract StorageEngine engine();

    /** Throws if the internals of one of the engine's stores are inconsistent. No partition is in use meanwhile. */
    protected void checkInvariants(Store store) {}

    @Nested
    final class Stores extends StoreConformance {
        Stores() {
            super(subject);
        }
    }

    @Nested
    final class Entries extends EntryConformance {
        Entries() {
            super(subject);
        }
    }

    @Nested
    final class Walks extends WalkConformance {
        Walks() {
            super(subject);
        }
    }

    @Nested
    final class Expiries extends ExpiryConformance {
        Expiries() {
            super(subject);
        }
    }

    @Nested
    final class Adoptions extends AdoptionConformance {
        Adoptions() {
            super(subject);
        }
    }

    @Nested
    final class Handles extends HandleConformance {
        Handles() {
            super(subject);
        }
    }

    @Nested
    final class Values extends ValueConformance {
        Values() {
            super(subject);
        }
    }

    @Nested
    final class Orders extends OrderConformance {
        Orders() {
            super(subject);
        }
    }

    @Nested
    final class Cursors extends CursorConformance {
        Cursors() {
            super(subject);
        }
    }

    @Nested
    final class KeptStores extends KeepConformance {
        KeptStores() {
            super(subject);
        }
    }

    @Nested
    final class Checkpoints extends CheckpointConformance {
        Checkpoints() {
            super(subject);
        }
    }

    @Nested
    final class FrozenValues extends FreezeConformance {
        FrozenValues() {
            super(subject);
        }
    }
}
