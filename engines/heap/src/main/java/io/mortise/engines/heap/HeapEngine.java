package io.mortise.engines.heap;

import io.mortise.api.Extension;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.api.setting.Setting;
import io.mortise.engines.heap.packed.Thresholds;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The engine {@code heap}, with the settings that say how long a collection stays packed. */
@Component(service = {StorageEngine.class, Extension.class})
public final class HeapEngine implements StorageEngine, Extension {

    private final Thresholds thresholds = new Thresholds();

    @Override
    public String name() {
        return "heap";
    }

    @Override
    public Store open(StoreContext context) {
        return new HeapStore(context, thresholds);
    }

    @Override
    public List<Setting<?>> settings() {
        return thresholds.settings();
    }
}
