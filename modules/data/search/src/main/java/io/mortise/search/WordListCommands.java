package io.mortise.search;

import static io.mortise.search.SearchFamily.defining;
import static io.mortise.search.SearchFamily.describing;
import static io.mortise.search.SearchFamily.text;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;

/** The commands on an index's synonyms, and on the dictionaries of {@code FT.SPELLCHECK}. */
final class WordListCommands {

    private final Catalog catalog;
    private final ClusterDefinitions definitions;

    WordListCommands(Catalog catalog, ClusterDefinitions definitions) {
        this.catalog = catalog;
        this.definitions = definitions;
    }

    List<Command> commands() {
        return List.of(
                defining(
                                "FT.SYNUPDATE",
                                "index group [SKIPINITIALSCAN] word...",
                                -4,
                                "Adds words to a group of synonyms.")
                        .flags(Flag.DENY_OOM)
                        .handler(definitions.changing(this::addSynonyms)),
                describing("FT.SYNDUMP", "index", 2, "Returns each word that has synonyms, with its groups.")
                        .handler(definitions.reading(this::listSynonyms)),
                defining(
                                "FT.DICTADD",
                                "dictionary word...",
                                -3,
                                "Adds words to a dictionary, and returns how many are new.")
                        .flags(Flag.DENY_OOM)
                        .handler(definitions.changing(call -> changeDictionary(call, Set::add))),
                defining(
                                "FT.DICTDEL",
                                "dictionary word...",
                                -3,
                                "Removes words from a dictionary, and returns how many it had.")
                        .handler(definitions.changing(call -> changeDictionary(call, Set::remove))),
                describing("FT.DICTDUMP", "dictionary", 2, "Returns the words of a dictionary.")
                        .handler(definitions.reading(
                                call -> Replies.set(call.reply(), catalog.get(Entry.DICTIONARY, text(call, 1))))));
    }

    private void addSynonyms(Call call) {
        LiveIndex index = catalog.index(call);
        String group = text(call, 2);
        List<String> pairs = new ArrayList<>(catalog.get(Entry.SYNONYMS, index.name()));
        SearchFamily.reader(call, call.is(3, "SKIPINITIALSCAN") ? 4 : 3).texts().stream()
                .map(Text::lower)
                .distinct()
                .filter(word -> !index.synonyms()
                        .groupsByWord()
                        .getOrDefault(word, Set.of())
                        .contains(group))
                .forEach(word -> pairs.addAll(List.of(word, group)));
        catalog.put(call, Entry.SYNONYMS, index.name(), pairs);
        call.reply().ok();
    }

    private void listSynonyms(Call call) {
        List<Object> pairs = new ArrayList<>();
        catalog.index(call)
                .synonyms()
                .groupsByWord()
                .forEach((word, groups) -> pairs.addAll(List.of(word, List.copyOf(groups))));
        Replies.pairs(call.reply(), pairs);
    }

    private void changeDictionary(Call call, BiPredicate<Set<String>, String> change) {
        Set<String> words = new TreeSet<>(catalog.get(Entry.DICTIONARY, text(call, 1)));
        int changed = call.countFrom(2, word -> change.test(words, Text.decode(word)));
        if (changed > 0) {
            catalog.put(call, Entry.DICTIONARY, text(call, 1), List.copyOf(words));
        }
        call.reply().integer(changed);
    }
}
