package io.mortise.engines.chronicle;

import io.mortise.api.Extension;
import io.mortise.api.engine.StorageEngine;
import io.mortise.engines.paged.PagedEngine;
import io.mortise.engines.paged.RecordStore;
import java.io.IOException;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;

/** The engine {@code chronicle}. It loads nothing of Chronicle Map until it is chosen. */
@Component(service = {StorageEngine.class, Extension.class})
public final class ChronicleEngine extends PagedEngine {

    private boolean prepared;

    @Override
    public String name() {
        return "chronicle";
    }

    @Override
    protected synchronized void prepare() {
        if (!prepared) {
            requireJvmFlags();
            loadLibrary();
            prepared = true;
        }
    }

    /** Chronicle looks its own services up through the thread's class loader. */
    private static void loadLibrary() {
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(ChronicleEngine.class.getClassLoader());
        try {
            MapFiles.warmUp();
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    private static void requireJvmFlags() {
        Module base = Object.class.getModule();
        Module own = ChronicleEngine.class.getModule();
        if (!base.isOpen("java.lang.reflect", own)
                || !base.isExported("sun.nio.ch", own)
                || !base.isExported("jdk.internal.ref", own)) {
            throw new IllegalStateException("the engine chronicle needs the JVM flags"
                    + " --add-opens=java.base/java.lang.reflect=ALL-UNNAMED"
                    + " --add-exports=java.base/sun.nio.ch=ALL-UNNAMED"
                    + " --add-exports=java.base/jdk.internal.ref=ALL-UNNAMED");
        }
    }

    @Override
    protected RecordStore openRecords(Path folder) throws IOException {
        return ChronicleRecords.open(folder);
    }
}
