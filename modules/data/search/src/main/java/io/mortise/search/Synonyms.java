package io.mortise.search;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The groups of synonyms of one index. They are applied to a query's words, so a change needs no new index. */
final class Synonyms {

    private final Map<String, Set<String>> groupsByWord = new TreeMap<>();
    private final Map<String, Set<String>> wordsByGroup = new HashMap<>();

    /** @param pairs a word and its group in turn */
    Synonyms(List<String> pairs) {
        for (int index = 0; index + 1 < pairs.size(); index += 2) {
            groupsByWord
                    .computeIfAbsent(pairs.get(index), unused -> new LinkedHashSet<>())
                    .add(pairs.get(index + 1));
            wordsByGroup
                    .computeIfAbsent(pairs.get(index + 1), unused -> new HashSet<>())
                    .add(pairs.get(index));
        }
    }

    Map<String, Set<String>> groupsByWord() {
        return groupsByWord;
    }

    Set<String> of(String word) {
        return groupsByWord.getOrDefault(word, Set.of()).stream()
                .flatMap(group -> wordsByGroup.getOrDefault(group, Set.of()).stream())
                .collect(Collectors.toSet());
    }
}
