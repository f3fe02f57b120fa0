package io.mortise.distribution.benchmark;

import java.util.List;

/** The limiter of {@code CL.THROTTLE} as a script, for the peers. It counts in microseconds, which Lua's numbers hold. */
final class LuaThrottle {

    private static final LuaScript SCRIPT = new LuaScript("""
            local limit, quantity = ARGV[1] + 1, tonumber(ARGV[4])
            local interval = math.floor(ARGV[3] * 1e6 / ARGV[2])
            local time = redis.call('TIME')
            local now = time[1] * 1e6 + time[2]
            local taken = math.max(0, (redis.call('GET', KEYS[1]) or now) - now)
            local excess = quantity <= limit and taken - (limit - quantity) * interval or 0
            local allowed = quantity <= limit and excess <= 0
            if allowed and quantity > 0 then
              taken = taken + quantity * interval
              redis.call('SET', KEYS[1], now + taken, 'PX', math.ceil(taken / 1e3))
            end
            return {allowed and 0 or 1, limit, math.max(0, limit - math.ceil(taken / interval)),
              excess > 0 and math.ceil(excess / 1e6) or -1, math.ceil(taken / 1e6)}
            """);

    private static final String ARGUMENTS = "user:<any> 15 30 60 1";

    private LuaThrottle() {}

    /** Mortise's command against the peers' script. */
    static Scenario scenario(int keys) {
        Workload workload = Workload.of("CL.THROTTLE " + ARGUMENTS).onPeersAs(SCRIPT.call("1 " + ARGUMENTS));
        return new Scenario(keys, item -> SCRIPT.load(), 1, 0, false, List.of(workload));
    }
}
