package io.mortise.engines.heap;

import io.mortise.api.Extension;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.api.setting.Setting;
import io.mortise.engines.common.EncodingLimit;
import io.mortise.engines.common.EncodingRules;
import java.util.Arrays;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The engine {@code heap}, with the settings that say how long a collection stays packed. */
@Component(service = {StorageEngine.class, Extension.class})
public final class HeapEngine implements StorageEngine, Extension {

    /** The setting of each {@link EncodingLimit}, by its ordinal. */
    private final List<Setting<Long>> limits =
            Arrays.stream(EncodingLimit.values()).map(EncodingLimit::newSetting).toList();

    private final EncodingRules encodingRules =
            new EncodingRules(limit -> limits.get(limit.ordinal()).get());

    @Override
    public String name() {
        return "heap";
    }

    @Override
    public Store open(StoreContext context) {
        return new HeapStore(context, encodingRules);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.copyOf(limits);
    }
}
