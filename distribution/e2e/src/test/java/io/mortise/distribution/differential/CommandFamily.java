package io.mortise.distribution.differential;

import io.mortise.testkit.Peer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The commands that one family adds to the differential test. A subclass in the {@code families} package declares them
 * in its constructor, in a notation close to that of Redis's manual:
 *
 * <pre>
 * NX  0  -1  '*'  'lower'   a word as it stands; quote it if it is lower case or part of the notation
 * value                     a placeholder: one from {@link Placeholders}, or one that the family defines
 * key  key:sets  anykey     a key of this family, of the named one, of any in the run
 * (a b | c)                 one of the alternatives
 * [a b | c]                 one of the alternatives, or nothing
 * {a [b] [c]}               these terms in any order
 * a...  (a b)...            once or more
 * #a    #(a b)              a count, then that many
 * a*                        as many as the last count
 * </pre>
 *
 * <p>Declare valid requests only. The test derives the invalid ones by {@link Mutation}.
 */
public abstract class CommandFamily {
    private final String name;
    private final Peer reference;
    private final Map<String, TemplateParser.Rule> placeholders = new HashMap<>();
    private final List<CommandTemplate> commands = new ArrayList<>();
    private final List<String> included = new ArrayList<>();
    private final Map<String, Integer> thresholds = new LinkedHashMap<>();

    private boolean storesNewerData;

    /** Starts a family that is compared with Redis 7.4. */
    protected CommandFamily(String name) {
        this(name, Peer.REDIS_7_4);
    }

    /** Starts a family that is compared with another server, and so takes no part in the mixed run. */
    protected CommandFamily(String name, Peer reference) {
        this.name = name;
        this.reference = reference;
        Placeholders.PLACEHOLDERS.forEach(this::define);
    }

    /** Declares a command. Unless told otherwise, its replies must be equal. */
    protected final CommandTemplate command(String syntax) {
        CommandTemplate command = new CommandTemplate(TemplateParser.compile(syntax, name, placeholders));
        commands.add(command);
        return command;
    }

    /** Defines a placeholder, or redefines it, for the declarations that follow. */
    protected final void define(String placeholder, Generator generator) {
        placeholders.put(placeholder, draft -> draft.add(generator.next(draft.dice())));
    }

    /** Defines a placeholder as short for a piece of syntax. */
    protected final void define(String placeholder, String syntax) {
        placeholders.put(placeholder, TemplateParser.compile(syntax, name, placeholders));
    }

    /** Runs the commands of other families beside this one's, to have their data to work on. */
    protected final void include(String... families) {
        included.addAll(List.of(families));
    }

    /** Adds a setting to those that the runs with small thresholds make on both servers. */
    protected final void threshold(String setting, int smallValue) {
        thresholds.put(setting, smallValue);
    }

    /** Declares that the family's commands store data that Redis 7.4 cannot hold. */
    protected final void storeNewerData() {
        storesNewerData = true;
    }

    final boolean storesNewerData() {
        return storesNewerData;
    }

    final String name() {
        return name;
    }

    final Peer reference() {
        return reference;
    }

    final List<CommandTemplate> commands() {
        return commands;
    }

    final List<String> included() {
        return included;
    }

    final Map<String, Integer> thresholds() {
        return thresholds;
    }
}
