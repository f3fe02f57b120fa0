package io.mortise.engines.mapdb;

import io.mortise.api.Extension;
import io.mortise.api.engine.StorageEngine;
import io.mortise.engines.paged.PagedEngine;
import io.mortise.engines.paged.RecordStore;
import java.io.IOException;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;

/** The engine {@code mapdb}. It loads nothing of MapDB until it is used. */
@Component(service = {StorageEngine.class, Extension.class})
public final class MapDbEngine extends PagedEngine {

    @Override
    public String name() {
        return "mapdb";
    }

    @Override
    public boolean waitsForDisk() {
        return true;
    }

    @Override
    protected RecordStore openRecords(Path folder) throws IOException {
        return MapDbRecords.open(folder);
    }
}
