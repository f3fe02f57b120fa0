package io.mortise.engines.rocksdb;

import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.EnvOptions;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** How RocksDB is set up. All stores share these native objects, which live as long as the process. */
final class RocksDbOptions {

    /** Lookups slow down with each file at level 0, so writes are slowed when there are this many. */
    static final int MAX_LEVEL_0_FILES = 16;

    private static final int BLOCK_BYTES = 4 << 10;

    final Options database;

    /** For the small files at level 0. Most lookups ask each of them, which is quicker if its filter is in one piece. */
    final Options incomingFile = new Options()
            .setTableFormatConfig(new BlockBasedTableConfig()
                    .setNoBlockCache(true)
                    .setFilterPolicy(new BloomFilter(16))
                    .setBlockSize(BLOCK_BYTES))
            .setCompressionType(CompressionType.LZ4_COMPRESSION);

    final EnvOptions environment = new EnvOptions();
    final IngestExternalFileOptions ingestion = new IngestExternalFileOptions()
            .setMoveFiles(true)
            .setSnapshotConsistency(false)
            .setWriteGlobalSeqno(false);

    /** Indexes and filters are in the block cache too, in small pieces, so that its size bounds RocksDB's memory. */
    RocksDbOptions(long blockCacheBytes) {
        BlockBasedTableConfig table = new BlockBasedTableConfig()
                .setBlockCache(new LRUCache(blockCacheBytes, 4, false, 0.8))
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true)
                .setPinL0FilterAndIndexBlocksInCache(true)
                .setPinTopLevelIndexAndFilter(true)
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setFilterPolicy(new BloomFilter(10))
                .setBlockSize(BLOCK_BYTES);
        database = new Options()
                .setCreateIfMissing(true)
                .setTableFormatConfig(table)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setLevelCompactionDynamicLevelBytes(true)
                .setLevel0FileNumCompactionTrigger(8)
                .setMaxBytesForLevelBase(64 << 20)
                .setTargetFileSizeBase(128 << 20)
                // One of these is for memtables. With two compactions, level 0 need not wait for a long one further
                // down.
                .setMaxBackgroundJobs(3)
                .setMaxOpenFiles(1024)
                // No memtable is used, but RocksDB wants this much free on the disk before it resumes after an error.
                .setWriteBufferSize(1 << 20)
                .setAllowFAllocate(false)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(1)
                .setMaxLogFileSize(1 << 20)
                .setMaxManifestFileSize(4 << 20)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0);
    }
}
