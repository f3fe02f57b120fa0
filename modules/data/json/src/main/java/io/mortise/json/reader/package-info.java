/**
 * Lets other bundles read stored JSON documents. Parse a path once, and evaluate it on each document:
 *
 * <pre>{@code
 * JsonPath prices = JsonPath.parse(Bytes.of("$.items[*].price"));
 *
 * JsonValue document = JsonValue.ofStored(value); // In an Indexer. In a command: JsonValue.ofKey(keyspace, key).
 * if (document != null) {
 *     for (JsonValue price : prices.select(document)) {
 *         total += price.isNumber() ? price.asDouble() : 0;
 *     }
 * }
 * }</pre>
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.json.reader;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
