package io.mortise.engines.paged;

import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import java.io.IOException;
import java.nio.file.Path;

/** An engine over record stores. Its stores share one page cache, and each opens its records at its first write. */
public abstract class PagedEngine implements StorageEngine {

    /** Opens the records in a folder that exists: new ones if the folder is empty, and otherwise the kept ones. */
    protected abstract RecordStore openRecords(Path folder) throws IOException;

    @Override
    public final Store open(StoreContext context) {
        throw new UnsupportedOperationException("the paged store is not part of this build");
    }

    @Override
    public final boolean isPersistent() {
        return true;
    }
}
