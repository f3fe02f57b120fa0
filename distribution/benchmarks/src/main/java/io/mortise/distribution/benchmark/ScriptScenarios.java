package io.mortise.distribution.benchmark;

import static io.mortise.distribution.benchmark.Scenario.filled;

import io.mortise.client.Request;
import java.util.List;

/** Lua: short scripts of the kinds that applications send, and computations that call no command. */
final class ScriptScenarios {
    private static final LuaScript UNLOCK = new LuaScript("""
            if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('del', KEYS[1]) end
            return 0""");
    private static final LuaScript LIMITER = new LuaScript("""
            local count = redis.call('incr', KEYS[1])
            redis.call('pexpire', KEYS[1], ARGV[2], 'NX')
            return {count <= tonumber(ARGV[1]) and 1 or 0, redis.call('pttl', KEYS[1])}""");
    private static final LuaScript JOB = new LuaScript("""
            local job = cjson.decode(ARGV[1])
            job.attempts = job.attempts + 1
            local fields = {}
            for name, value in pairs(job) do table.insert(fields, name); table.insert(fields, value) end
            redis.call('hset', KEYS[1], unpack(fields))
            redis.call('zadd', KEYS[2], job.due, KEYS[1])
            return cjson.encode({key = KEYS[1], attempts = job.attempts})""");

    private static final LuaScript ARITHMETIC = new LuaScript("""
            local sum = 0
            for i = 1, 2000 do
              if i % 3 == 0 then sum = sum + i * 2 else sum = sum - i / 4 end
            end
            return sum""");
    private static final LuaScript ARRAY = new LuaScript("""
            local squares, sum = {}, 0
            for i = 1, 1000 do squares[i] = i * i end
            for i = 1, #squares do sum = sum + squares[i] % 7 end
            return sum""");
    private static final LuaScript RECORDS = new LuaScript("""
            local records, total = {}, {count = 0, weight = 0}
            for i = 1, 200 do records[#records + 1] = {id = i, weight = math.floor(i / 3)} end
            for _, record in ipairs(records) do
              total.count = total.count + 1
              total.weight = total.weight + record.weight
            end
            return total.weight""");
    private static final LuaScript STRINGS = new LuaScript("""
            local seen, words = {}, {}
            for i = 1, 200 do
              local word = 'w' .. i % 50
              seen[word] = (seen[word] or 0) + 1
              words[i] = string.sub(word, 2)
            end
            return #table.concat(words, ',')""");
    private static final LuaScript RECURSION = new LuaScript("""
            local function fibonacci(n)
              if n < 2 then return n end
              return fibonacci(n - 1) + fibonacci(n - 2)
            end
            return fibonacci(14)""");

    /** Fewer than other keys, since a queue of jobs is short. */
    private static final int KEYS_PER_JOB = 20;

    private ScriptScenarios() {}

    /** Every lock is held at first, so later rounds find more and more of them released. */
    static List<Scenario> all(int keys) {
        return List.of(
                filled(
                        keys,
                        item -> item == 0 ? UNLOCK.load() : Request.of("SET", "lock:" + Traffic.digits(item), "owner"),
                        Workload.of("EVALSHA unlock", UNLOCK.call("1 lock:<any> owner"))),
                filled(
                        keys,
                        item -> item == 0 ? LIMITER.load() : Request.of("SET", "rate:" + Traffic.digits(item), 0),
                        Workload.of("EVALSHA limiter", LIMITER.call("1 rate:<any> 100 3600000"))),
                filled(
                        Math.max(1, keys / KEYS_PER_JOB),
                        item -> item == 0 ? JOB.load() : Request.of("ZADD", "due", item, "job:" + Traffic.digits(item)),
                        Workload.of(
                                "EVALSHA job",
                                JOB.call("2 job:<any> due {\"task\":\"resize\",\"attempts\":1,\"due\":<number>}"))),
                computation("Lua arithmetic", ARITHMETIC),
                computation("Lua array", ARRAY),
                computation("Lua records", RECORDS),
                computation("Lua strings", STRINGS),
                computation("Lua recursion", RECURSION));
    }

    private static Scenario computation(String title, LuaScript script) {
        return filled(
                1, item -> script.load(), Workload.of(title, script.call("0")).onConnections(4));
    }
}
