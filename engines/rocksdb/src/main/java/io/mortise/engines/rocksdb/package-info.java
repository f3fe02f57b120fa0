/**
 * The {@code rocksdb} engine. Changed records wait on the Java heap, and are added to RocksDB as whole sorted files. So
 * RocksDB needs neither a write-ahead log nor a memtable, and a checkpoint can stand for an exact moment.
 */
@NullMarked
package io.mortise.engines.rocksdb;

import org.jspecify.annotations.NullMarked;
