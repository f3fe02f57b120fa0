package io.mortise.cli.shell;

import static java.util.stream.Collectors.joining;

import io.mortise.client.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The arguments that a command still accepts, as {@code COMMAND DOCS} describes it. Each typed word gives a new syntax
 * of what may follow, from which the hint and the completions are read. A keyword wins over a value, and optional terms
 * that stand together may come in any order. It is only a guide: a word that fits nowhere leaves nothing to say.
 */
record ArgumentSyntax(List<Term> terms) {
    static final ArgumentSyntax NOTHING = new ArgumentSyntax(List.of());

    /** Reads a list of arguments. */
    static ArgumentSyntax of(List<Reply> arguments) {
        return new ArgumentSyntax(arguments.stream().map(Term::of).toList());
    }

    /** Returns what may follow this word. */
    ArgumentSyntax after(String word) {
        List<Term> next = candidates();
        for (Term term : next) {
            if (term.keywords().anyMatch(word::equalsIgnoreCase)) {
                return taking(term, word, term.optional);
            }
        }
        return next.stream()
                .filter(Term::beginsWithValue)
                .findFirst()
                .map(term -> taking(term, word, false))
                .orElse(NOTHING);
    }

    /** Returns the keywords that may come next. */
    Stream<String> keywords() {
        return candidates().stream().flatMap(Term::keywords);
    }

    /** The terms up to the first that is required. */
    private List<Term> candidates() {
        long optional = terms.stream().takeWhile(Term::optional).count();
        return terms.stream().limit(optional + 1).toList();
    }

    private ArgumentSyntax taking(Term term, String word, boolean keepSkipped) {
        int index = terms.indexOf(term);
        List<Term> rest = new ArrayList<>(term.after(word));
        if (keepSkipped) {
            terms.subList(0, index).stream()
                    .filter(skipped -> !skipped.beginsWithValue())
                    .forEach(rest::add);
        }
        rest.addAll(terms.subList(index + 1, terms.size()));
        return new ArgumentSyntax(rest);
    }

    @Override
    public String toString() {
        return terms.stream().map(Term::toString).collect(joining(" "));
    }

    enum Kind {
        KEYWORD,
        VALUE,
        CHOICE,
        SEQUENCE
    }

    enum Repeat {
        NEVER,
        VALUE_ONLY,
        WITH_KEYWORD,
        /** It has been typed, and this stands for the further times. */
        AGAIN
    }

    /** One argument: a keyword unless that is empty, then a value or further terms. */
    record Term(Kind kind, String keyword, String name, List<Term> parts, boolean optional, Repeat repeat) {
        static Term of(Reply argument) {
            Map<String, Reply> fields = CommandCatalog.fields(argument);
            List<String> flags = CommandCatalog.list(fields, "flags").stream()
                    .map(Reply::text)
                    .toList();
            Kind kind = switch (CommandCatalog.text(fields, "type")) {
                case "pure-token" -> Kind.KEYWORD;
                case "oneof" -> Kind.CHOICE;
                case "block" -> Kind.SEQUENCE;
                default -> Kind.VALUE;
            };
            Repeat repeated = flags.contains("multiple_token") ? Repeat.WITH_KEYWORD : Repeat.VALUE_ONLY;
            return new Term(
                    kind,
                    CommandCatalog.text(fields, "token"),
                    CommandCatalog.text(fields, fields.containsKey("display_text") ? "display_text" : "name"),
                    ArgumentSyntax.of(CommandCatalog.list(fields, "arguments")).terms,
                    flags.contains("optional"),
                    flags.contains("multiple") ? repeated : Repeat.NEVER);
        }

        Stream<String> keywords() {
            if (!keyword.isEmpty()) {
                return Stream.of(keyword);
            }
            return firstParts().stream().flatMap(Term::keywords);
        }

        boolean beginsWithValue() {
            return keyword.isEmpty()
                    && (kind == Kind.VALUE || firstParts().stream().anyMatch(Term::beginsWithValue));
        }

        private List<Term> firstParts() {
            return kind == Kind.SEQUENCE ? new ArgumentSyntax(parts).candidates() : parts;
        }

        /** Returns what is left of this term when its first word has been typed. */
        List<Term> after(String word) {
            List<Term> rest = new ArrayList<>();
            if (!keyword.isEmpty()) {
                if (kind != Kind.KEYWORD) {
                    rest.add(new Term(kind, "", name, parts, false, Repeat.NEVER));
                }
            } else if (kind == Kind.SEQUENCE) {
                rest.addAll(new ArgumentSyntax(parts).after(word).terms);
            } else if (kind == Kind.CHOICE) {
                Stream.concat(
                                parts.stream().filter(part -> part.keywords().anyMatch(word::equalsIgnoreCase)),
                                parts.stream().filter(Term::beginsWithValue))
                        .findFirst()
                        .ifPresent(chosen -> rest.addAll(chosen.after(word)));
            }
            if (repeat != Repeat.NEVER) {
                rest.add(again());
            }
            return rest;
        }

        private Term again() {
            return new Term(kind, repeat == Repeat.VALUE_ONLY ? "" : keyword, name, parts, true, Repeat.AGAIN);
        }

        @Override
        public String toString() {
            String body = switch (kind) {
                case KEYWORD -> "";
                case VALUE -> name;
                case CHOICE -> parts.stream().map(Term::toString).collect(joining("|"));
                case SEQUENCE -> new ArgumentSyntax(parts).toString();
            };
            String once = (keyword + " " + body).strip();
            String all = switch (repeat) {
                case NEVER -> once;
                case AGAIN -> once + " ...";
                case VALUE_ONLY, WITH_KEYWORD -> once + " " + again();
            };
            return optional ? "[" + all + "]" : all;
        }
    }
}
