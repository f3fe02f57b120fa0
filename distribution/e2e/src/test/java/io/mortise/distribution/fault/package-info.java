/**
 * What the fault tests share: a {@link io.mortise.distribution.fault.Testbed} of servers behind proxies, a seeded
 * {@link io.mortise.distribution.fault.Nemesis} that kills, pauses and partitions them, and the
 * {@link io.mortise.distribution.fault.History} of what their clients saw. It needs Linux, but no privileges.
 */
@NullMarked
package io.mortise.distribution.fault;

import org.jspecify.annotations.NullMarked;
