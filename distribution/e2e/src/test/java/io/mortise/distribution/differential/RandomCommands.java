package io.mortise.distribution.differential;

import io.mortise.client.Request;
import io.mortise.testkit.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The random commands of every family that a server knows, for tests that want writes and compare no replies. */
public final class RandomCommands {

    private final SeededRandom dice;
    private final List<CommandTemplate> commands = new ArrayList<>();
    private final List<String> keyFamilies = new ArrayList<>();

    /** The commands of Redis 7.4, and those that the given servers add. */
    public RandomCommands(long seed, Peer... newer) {
        this(seed, mix -> List.of(newer).contains(mix.reference()));
    }

    /** The commands of all servers whose effects Redis 7.4 can hold. */
    public static RandomCommands suitingRedis7(long seed) {
        return new RandomCommands(seed, FamilySelection::suitsRedis7);
    }

    private RandomCommands(long seed, Predicate<FamilySelection> isNewerWanted) {
        dice = new SeededRandom(seed);
        for (FamilySelection mix : FamilySelection.all()) {
            if (mix.name().equals("mixed") || (mix.reference() != Peer.REDIS_7_4 && isNewerWanted.test(mix))) {
                commands.addAll(mix.commands());
                mix.families().forEach(family -> keyFamilies.add(family.name()));
            }
        }
    }

    /** Returns the next request. None flushes a database, which would leave little to compare. */
    public Request next() {
        while (true) {
            Optional<Request> request = dice.pick(commands).generate(new RequestBuilder(dice, keyFamilies));
            if (request.isPresent() && !request.get().toString().startsWith("FLUSH")) {
                return request.get();
            }
        }
    }
}
