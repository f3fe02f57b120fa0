/**
 * The conformance kit for storage engines. An engine's test extends {@link io.mortise.testkit.engine.EngineConformance},
 * which compares it with simple models under seeded random operations. The models also serve tests of single values.
 */
@NullMarked
package io.mortise.testkit.engine;

import org.jspecify.annotations.NullMarked;
