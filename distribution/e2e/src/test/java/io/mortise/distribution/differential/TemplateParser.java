package io.mortise.distribution.differential;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Compiles the notation that {@link CommandFamily} describes into a rule that writes random requests. */
final class TemplateParser {
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|\\.\\.\\.|-?\\w+(?:[.:-]\\w+)*|\\S");
    private static final Set<String> ENDS = Set.of("|", ")", "]", "}");

    /** Adds words to a request. */
    @FunctionalInterface
    interface Rule {
        void write(RequestBuilder draft);
    }

    private final String text;
    private final String family;
    private final Map<String, Rule> placeholders;
    private final Deque<String> tokens;

    private TemplateParser(String text, String family, Map<String, Rule> placeholders) {
        this.text = text;
        this.family = family;
        this.placeholders = placeholders;
        tokens = new ArrayDeque<>(
                TOKEN.matcher(text).results().map(MatchResult::group).toList());
    }

    static Rule compile(String text, String family, Map<String, Rule> placeholders) {
        TemplateParser syntax = new TemplateParser(text, family, placeholders);
        Rule rule = syntax.choice();
        if (!syntax.tokens.isEmpty()) {
            throw syntax.error("Unexpected " + syntax.tokens.peek());
        }
        return rule;
    }

    private Rule choice() {
        List<Rule> alternatives = new ArrayList<>();
        do {
            List<Rule> terms = terms();
            alternatives.add(draft -> terms.forEach(term -> term.write(draft)));
        } while (skip("|"));
        return draft -> draft.dice().pick(alternatives).write(draft);
    }

    private List<Rule> terms() {
        List<Rule> terms = new ArrayList<>();
        while (!tokens.isEmpty() && !ENDS.contains(tokens.peek())) {
            terms.add(term());
        }
        return terms;
    }

    private Rule term() {
        if (skip("#")) {
            Rule items = repeated(atom(), RequestBuilder::lastCount);
            return draft -> {
                draft.addCount();
                items.write(draft);
            };
        }
        Rule atom = atom();
        if (skip("...")) {
            return repeated(atom, draft -> draft.dice().between(1, draft.dice().percent(90) ? 3 : 12));
        }
        return skip("*") ? repeated(atom, RequestBuilder::lastCount) : atom;
    }

    private Rule atom() {
        if (tokens.isEmpty()) {
            throw error("Unexpected end");
        }
        String token = tokens.pop();
        return switch (token) {
            case "(" -> closed(choice(), ")");
            case "[" -> repeated(closed(choice(), "]"), draft -> draft.dice().percent(40) ? 1 : 0);
            case "{" -> closed(shuffled(terms()), "}");
            case "key" -> draft -> draft.addKey(family);
            case "anykey" -> RequestBuilder::addAnyKey;
            default -> word(token);
        };
    }

    private Rule word(String token) {
        if (token.startsWith("key:")) {
            return draft -> draft.addKey(token.substring("key:".length()));
        }
        if (!Character.isLowerCase(token.charAt(0))) {
            return draft -> draft.add(token.replace("'", ""));
        }
        Rule placeholder = placeholders.get(token);
        if (placeholder == null) {
            throw error("Undefined placeholder " + token);
        }
        return placeholder;
    }

    private static Rule repeated(Rule rule, ToIntFunction<RequestBuilder> times) {
        return draft -> {
            for (int left = times.applyAsInt(draft); left > 0; left--) {
                rule.write(draft);
            }
        };
    }

    private static Rule shuffled(List<Rule> terms) {
        return draft -> {
            List<Rule> order = new ArrayList<>(terms);
            draft.dice().shuffle(order);
            order.forEach(term -> term.write(draft));
        };
    }

    private Rule closed(Rule rule, String bracket) {
        if (!skip(bracket)) {
            throw error("Missing " + bracket);
        }
        return rule;
    }

    private boolean skip(String token) {
        return token.equals(tokens.peek()) && tokens.remove(token);
    }

    private IllegalArgumentException error(String problem) {
        return new IllegalArgumentException(problem + " in: " + text);
    }
}
