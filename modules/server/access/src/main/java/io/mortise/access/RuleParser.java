package io.mortise.access;

import io.mortise.access.RuleException.Fault;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Applies the rules of {@code ACL SETUSER}, given in {@link Latin1}.
 *
 * @param commandCheck throws {@link RuleException} for a command rule that names nothing
 * @param allChannels whether a new selector allows every channel
 */
record RuleParser(Consumer<String> commandCheck, boolean allChannels) {

    User newUser(String name) {
        return new User(name, allChannels);
    }

    /** Returns the user with the rules applied, or throws {@link RuleException}. */
    User apply(User before, List<String> words) {
        User user = before.copy();
        List<String> rules = withSelectorsJoined(words);
        for (int index = 0; index < rules.size(); index++) {
            try {
                applyToUser(user, rules.get(index));
            } catch (RuleException e) {
                throw e.in(rules.get(index), index + 1);
            }
        }
        return user;
    }

    /** Joins the arguments of each selector, from the one that starts with "(" to the one that ends with ")". */
    private static List<String> withSelectorsJoined(List<String> words) {
        List<String> rules = new ArrayList<>();
        int start = 0;
        while (start < words.size()) {
            int end = start;
            while (words.get(start).startsWith("(") && !words.get(end).endsWith(")")) {
                end++;
                if (end == words.size()) {
                    throw new RuleException(Fault.OPEN_SELECTOR).in(words.get(start), rules.size() + 1);
                }
            }
            rules.add(String.join(" ", words.subList(start, end + 1)));
            start = end + 1;
        }
        return rules;
    }

    private void applyToUser(User user, String rule) {
        switch (Latin1.lowerCase(rule)) {
            case "" -> {}
            case "on" -> user.enabled = true;
            case "off" -> user.enabled = false;
            case "sanitize-payload" -> user.skipsSanitizing = false;
            case "skip-sanitize-payload" -> user.skipsSanitizing = true;
            case "nopass" -> user.passwords.reset(true);
            case "resetpass" -> user.passwords.reset(false);
            case "clearselectors" -> user.addedSelectors().clear();
            case "reset" -> {
                List.of("off", "sanitize-payload", "resetpass", "clearselectors")
                        .forEach(step -> applyToUser(user, step));
                user.selectors.set(0, new Selector(allChannels));
            }
            default -> applyMarkedToUser(user, rule);
        }
    }

    private void applyMarkedToUser(User user, String rule) {
        String rest = rule.substring(1);
        switch (rule.charAt(0)) {
            case '>' -> user.passwords.add(Passwords.hash(Latin1.bytes(rest)));
            case '<' -> user.passwords.remove(Passwords.hash(Latin1.bytes(rest)));
            case '#' -> user.passwords.add(rest);
            case '!' -> user.passwords.remove(rest);
            case '(' -> user.selectors.add(selector(rest.substring(0, rest.length() - 1)));
            default -> applyToSelector(user.root(), rule);
        }
    }

    private Selector selector(String text) {
        List<Bytes> words = Words.split(Latin1.bytes(text));
        if (words == null) {
            throw new RuleException(Fault.SYNTAX);
        }
        Selector selector = new Selector(allChannels);
        for (Bytes word : words) {
            String rule = Latin1.of(word);
            applyToSelector(selector, rule);
            // Read back from a file, this would end the selector early, or open a quotation.
            if (rule.endsWith(")") || rule.contains("\"") || rule.contains("'")) {
                throw new RuleException(Fault.SYNTAX);
            }
        }
        return selector;
    }

    private void applyToSelector(Selector selector, String rule) {
        String lowerCase = Latin1.lowerCase(rule);
        switch (lowerCase) {
            case "allkeys", "~*" -> selector.keys.reset(true);
            case "resetkeys" -> selector.keys.reset(false);
            case "allchannels", "&*" -> selector.channels.reset(true);
            case "resetchannels" -> selector.channels.reset(false);
            case "alldbs" -> {} // Valkey 9.1 writes this for a user who may use every database, as all may here.
            case "allcommands", "+@all" -> selector.commands.reset(true);
            case "nocommands", "-@all" -> selector.commands.reset(false);
            default -> {
                switch (rule.isEmpty() ? ' ' : rule.charAt(0)) {
                    case '~', '%' -> selector.keys.add(rule);
                    case '&' -> selector.channels.add(rule);
                    case '+', '-' -> selector.commands.add(checked(lowerCase));
                    default -> throw new RuleException(Fault.SYNTAX);
                }
            }
        }
    }

    private String checked(String commandRule) {
        commandCheck.accept(commandRule);
        if (Latin1.hasSpace(commandRule)) {
            throw new RuleException(Fault.SYNTAX);
        }
        return commandRule;
    }
}
