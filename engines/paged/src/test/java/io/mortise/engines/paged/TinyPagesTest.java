package io.mortise.engines.paged;

/** The kit again, with deep trees and a cache that holds almost nothing. */
class TinyPagesTest extends PagedEngineTest {

    @Override
    MemoryEngine newEngine() {
        return new MemoryEngine(MemoryEngine.TINY, 64 * 1024);
    }
}
