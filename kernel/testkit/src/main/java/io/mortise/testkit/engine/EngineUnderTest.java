package io.mortise.testkit.engine;

import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What each part of the kit needs from an engine's test.
 *
 * @param engine supplies the engine, once in each test
 * @param invariantCheck throws if the internals of a store are inconsistent
 */
record EngineUnderTest(Supplier<StorageEngine> engine, Consumer<Store> invariantCheck) {}
