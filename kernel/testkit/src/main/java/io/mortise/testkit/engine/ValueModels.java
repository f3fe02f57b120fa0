package io.mortise.testkit.engine;

import io.mortise.api.value.ValueType;

/** Creates the {@link ValueModel} of each type. */
public final class ValueModels {

    private ValueModels() {}

    /** The model of an empty value of that type. */
    public static ValueModel<?> of(ValueType type, Trial trial, Elements elements) {
        return switch (type) {
            case STRING -> new StringModel(trial, elements);
            case LIST -> new ListModel(trial, elements);
            case SET -> new SetModel(trial, elements);
            case SORTED_SET -> new SortedSetModel(trial, elements);
            case HASH -> new HashModel(trial, elements);
            case STREAM -> new StreamModel(trial, elements);
        };
    }
}
