package io.mortise.rdb;

import io.mortise.api.keyspace.DataType;
import io.mortise.spi.SystemServer;
import org.jspecify.annotations.Nullable;

/** Finds the data types of the bundles that are loaded now, as {@link SystemServer#dataType} does. */
@FunctionalInterface
public interface DataTypes {

    /** For a reader with no server. It keeps every module value as it came. */
    DataTypes NONE = name -> null;

    @Nullable
    DataType named(String name);
}
