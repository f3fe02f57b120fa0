package io.mortise.spi;

import java.util.Set;

/**
 * A bundle that stands in for a Redis module. Tools look for a module's name to decide which commands they can send. A
 * bundle gives that name in its manifest, as in {@code Redis-Module: ReJSON;version=80800}.
 *
 * @param version the module's version as Redis gives it: 80800 means 8.8.0
 * @param bundleName the bundle's symbolic name
 * @param commands the names of the bundle's commands
 */
public record RedisModule(String name, int version, String bundleName, Set<String> commands) {}
