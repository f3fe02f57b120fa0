package io.mortise.testkit.engine;

import io.mortise.api.value.ValueType;

/** Creates the {@link ValueModel} of each type. */
public final class ValueModels {

    private ValueModels() {}

    /** The model of an empty value of that type. */
    public static ValueModel<?> of(ValueType type, SeededRandom seeded, Elements elements) {
        return switch (type) {
            case STRING -> new StringModel(seeded, elements);
            case LIST -> new ListModel(seeded, elements);
            case SET -> new SetModel(seeded, elements);
            case SORTED_SET -> new SortedSetModel(seeded, elements);
            case HASH -> new HashModel(seeded, elements);
            case STREAM -> new StreamModel(seeded, elements);
            case MODULE -> new MapModel(seeded, elements);
        };
    }
}
