package io.mortise.admin;

import io.mortise.admin.SyntaxNode.ArgumentType;
import io.mortise.api.command.Family;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads the notation of {@link Family#command} by recursive descent.
 *
 * <pre>
 * sequence = term*
 * term     = (word | "[" choices "]" | "&lt;" choices "&gt;") ["..."]
 * choices  = sequence ("|" sequence)*
 * </pre>
 *
 * <p>The tree takes the shapes that Redis's has: a token belongs to the value that follows it, and a group of one part
 * is that part.
 */
final class SyntaxParser {

    private static final Pattern SYMBOL = Pattern.compile("[\\[\\]<>|]|\\.+|[^\\[\\]<>|.\\s]+");
    private static final Set<String> SEQUENCE_ENDS = Set.of("]", ">", "|");
    private static final int MAX_DEPTH = 32;

    private final Deque<String> symbols = new ArrayDeque<>();
    private int depth;

    private SyntaxParser(String syntax) {
        SYMBOL.matcher(syntax).results().forEach(symbol -> symbols.add(symbol.group()));
    }

    /** The arguments in order, or an {@link IllegalArgumentException} that says what is wrong. */
    static List<SyntaxNode> parse(String syntax) {
        SyntaxParser parser = new SyntaxParser(syntax);
        List<SyntaxNode> arguments = parser.sequence();
        if (!parser.symbols.isEmpty()) {
            throw unexpected(parser.symbols.element());
        }
        return arguments;
    }

    private List<SyntaxNode> sequence() {
        List<SyntaxNode> terms = new ArrayList<>();
        while (!symbols.isEmpty() && !SEQUENCE_ENDS.contains(symbols.element())) {
            SyntaxNode term = term();
            int last = terms.size() - 1;
            if (last >= 0 && introduces(terms.get(last), term)) {
                terms.set(last, term.withToken(terms.get(last).token()));
            } else {
                terms.add(term);
            }
        }
        return terms;
    }

    private static boolean introduces(SyntaxNode first, SyntaxNode second) {
        return first.kind() == ArgumentType.PURE_TOKEN && first.isSingle() && !second.hasToken() && !second.optional();
    }

    private SyntaxNode term() {
        String symbol = symbols.remove();
        SyntaxNode term = switch (symbol) {
            case "[" -> choices("]").asOptional();
            case "<" -> choices(">");
            default -> word(symbol);
        };
        return accept("...") ? term.repeated() : term;
    }

    private SyntaxNode choices(String closer) {
        if (++depth > MAX_DEPTH) {
            throw new IllegalArgumentException("groups are nested more than " + MAX_DEPTH + " deep");
        }
        List<SyntaxNode> choices = new ArrayList<>();
        do {
            choices.add(block(sequence()));
        } while (accept("|"));
        if (!accept(closer)) {
            throw new IllegalArgumentException("'" + closer + "' is missing");
        }
        depth--;
        return choices.size() == 1 ? choices.get(0) : SyntaxNode.group(ArgumentType.ONE_OF, choices);
    }

    /** The token of the first value heads the whole block, as in {@code LIMIT offset count}. */
    private static SyntaxNode block(List<SyntaxNode> terms) {
        if (terms.isEmpty()) {
            throw new IllegalArgumentException("a group or a choice is empty");
        }
        SyntaxNode first = terms.get(0);
        if (terms.size() == 1) {
            return first;
        }
        if (first.kind() == ArgumentType.PURE_TOKEN || !first.isSingle()) {
            return SyntaxNode.group(ArgumentType.BLOCK, terms);
        }
        List<SyntaxNode> parts = new ArrayList<>(terms);
        parts.set(0, first.withToken(""));
        return SyntaxNode.group(ArgumentType.BLOCK, parts).withToken(first.token());
    }

    private static SyntaxNode word(String word) {
        if (word.startsWith(".") || word.startsWith(":")) {
            throw unexpected(word);
        }
        if (word.equals(word.toUpperCase(Locale.ROOT))) {
            return SyntaxNode.literal(word);
        }
        int colon = word.indexOf(':');
        if (colon < 0) {
            return SyntaxNode.value(word, word.equals("key") ? ArgumentType.KEY : ArgumentType.STRING);
        }
        return SyntaxNode.value(word.substring(0, colon), valueKind(word.substring(colon + 1)));
    }

    private static ArgumentType valueKind(String name) {
        return EnumSet.range(ArgumentType.STRING, ArgumentType.UNIX_TIME).stream()
                .filter(kind -> kind.redisName().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is not a type"));
    }

    private boolean accept(String symbol) {
        boolean found = symbol.equals(symbols.peek());
        if (found) {
            symbols.remove();
        }
        return found;
    }

    private static IllegalArgumentException unexpected(String symbol) {
        return new IllegalArgumentException("'" + symbol + "' is out of place");
    }
}
