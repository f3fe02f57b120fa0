package io.mortise.distribution.scripting;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * Generates Lua programs that end soon, and whose results depend on no address, clock or garbage collection. A program
 * runs a few random statements, each under {@code pcall}, and returns a text of all values and errors that they gave.
 * Some programs are damaged, and are only compiled.
 */
final class ProgramGenerator {
    /**
     * {@code tick} bounds loops and recursion, and {@code cut} the growth of strings. {@code few} bounds what is encoded,
     * since a loop could double a table by decoding it into itself. It also refuses the huge indexes that Redis's
     * {@code cjson} drops. {@code key} keeps addresses out of the order of tables.
     * {@code near} hides the last bits and the sign of NaN, in which C libraries differ.
     * The result of an {@code or} also passes through {@code cut}, because an error in Redis would blame its last operand.
     */
    private static final String PRELUDE = """
            collectgarbage('stop') local out, fuel = {}, 60
            local function tick() fuel = fuel - 1 if fuel < 0 then error('tired', 0) end end
            local function cut(s, ...) return type(s) == 'string' and s:sub(1, 60) or s, ... end
            local function key(k) return (type(k) == 'table' or type(k) == 'function' or type(k) == 'thread') and 'k' or k end
            local function near(x) return x ~= x and 'NaN' or type(x) == 'number' and ('%.9g'):format(x) + 0 or x end
            local function few(v) local left = 300 local function count(x, d) left = left - 1 if left < 0 then error('large', 0) end
              if type(x) == 'table' and d < 17 then for k, y in pairs(x) do
                if type(k) == 'number' and k >= 2^31 then error('far', 0) end count(y, d + 1) end end end count(v, 0) return v end
            local function put(v, d) out[#out + 1] = tostring(key(v))
              if type(v) == 'table' and d < 2 then out[#out + 1] = '{' .. #v for k, x in pairs(v) do put(k, 2) put(x, d + 1) end end end
            local function show(...) for i = 1, select('#', ...) do put(select(i, ...), 0) end out[#out + 1] = ';' end
            """;

    private static final String ENDING = "\nshow(t, u) collectgarbage('restart')\n";

    /** The rules of the grammar. An alternative is a template in which {@code $name} stands for a rule. */
    private static final Map<String, List<String>> RULES = parse("""
            statement = show($any) | show($any, $multiple) | show($multiple) | show($library) | show($library) | $variable = $any
                | $place = $any | $place, $place = $any, $any | $place, $variable, $place = $multiple | t[$index] = $any
                | t[$index] = nil | u.$name = $scalar | u[key($scalar)] = $scalar | u.$name = nil | local $variable = $any
                | local $variable, $variable = $multiple | if $condition then $block end
                | if ($condition or $any) and $any or $condition then $block end
                | if $condition then $block elseif $any then $block else $block end
                | for n = $small, $small do tick() $block end | for n = $number, $number, $number do tick() show(n) end
                | for n = 1, $small do t[n * $small] = n u[n .. $word] = n end | for n = 1, $small do t[#t + 1] = $scalar end
                | for a, b in pairs($table) do tick() show(a, b) end | for n, a in ipairs($table) do tick() $block end
                | for a, b in ($string):gmatch($pattern) do tick() show(a, b) end | for a in $function, $any do tick() show(a) end
                | while $condition do tick() $block end | while true do tick() $block if $condition then break end end
                | repeat tick() local b = $any $block until $condition | do $block end | f = $function | show(f($any, $any))
                | local function f(a, ...) tick() $block return $any end | function u.$name(a) tick() return $any end
                | function u:$name(b) tick() return self, b end | show(u:$name($any)) | do return $multiple end
                | setmetatable($table, {$event, $event}) | table.insert($table, $any) | table.insert(t, $small, $scalar)
                | table.sort(t) | table.sort(t, function(a, b) tick() return $order end) | error($any, $small)
                | local c = coroutine.create(function(...) $block show(coroutine.yield($any)) $block return ... end) show(coroutine.resume(c, $any)) show(coroutine.resume(c, $any)) show(coroutine.status(c), coroutine.resume(c))
                | for a in coroutine.wrap(function() for n = 1, 3 do coroutine.yield($any) end end) do tick() show(a) end
                | local list = {} for n = 1, 3 do local a = n list[n] = function() a = a + n return a end end show(list[1](), list[1](), list[3]())
                | show(xpcall(function() $block end, function(e) return {e} end)) | show(pcall($function, $any))
            block = $statement | $statement | $statement; $statement
            any = $scalar | $scalar | $number | $string | $table | $variable | $condition | $function | $place | nil
                | cut($any and $any or $any) | cut($any or $any) | ($multiple) | ($any $arithmetic $any) | -($any) | #($any) | cut($any .. $any)
            scalar = $number | $string | $word | $small | true | false
            multiple = f($any) | unpack($table) | select($small, $any, $any, $any) | $library | $any | next($table)
                | (function(...) tick() return ... end)($any, $any) | (function(a, ...) tick() return arg.n, arg[1] end)($any, $any)
            variable = a | b | a | b | n | s
            place = t[$index] | u.$name | u[key($any)] | $variable | u.$name.$name | t[#t + 1] | $variable.$name
            name = x | y | id | name | count | data | opts | timestamp | a1 | n
            index = $small | $small | $small | key($number) | 16 | 33
            small = 0 | 1 | 1 | 2 | 2 | 3 | 4 | 5 | 8 | -1 | -2 | 9
            numeral = $small | $small | 0.5 | 0.1 | 3.75 | -2.5 | 1e3 | 1e15 | 1e-5 | 1e100 | 255 | 0x1F | 123456789.125 | 2^53 | 2^31 | 1/3 | 1/0 | .25 | 99999999999999.5
            number = $numeral | $numeral | $numeral | n | $number $arithmetic $number | ($number $arithmetic $number) | - $number
                | near(($number) ^ $small) | #t | #s | math.floor($number) | tonumber($numeric) | $numeric + $small
            arithmetic = + | - | * | / | % | + | -
            numeric = '10' | ' 0x1p4 ' | '1e2' | '-3.5' | '1e' | '' | '.5' | '5.' | '0x' | '1 2' | 'inf' | '007'
            condition = $number $comparison $number | $string $comparison $string | $any $comparison $any | $any == $any | not $any
                | $condition and $condition | cut($condition or $condition) | not ($condition) | $variable
            comparison = < | <= | > | >= | == | ~=
            word = 'a' | 'key' | "x" | 'id' | 'user:1' | 'Name' | '' | 'a longer key of more than thirty-two bytes'
            string = $word | s | $numeric | 'hello world' | "a,b;;c" | '(a(b)c) [x]' | 'A\\0b\\n\\255\\t"' | [[k=v, n=12]] | [==[]]]==] | 'aaab'
                | cut($string .. $string) | cut($string .. ($number) .. $word) | ($string):sub($small, $small) | ($string):upper()
            table = t | t | u | u | {} | {$any, $any, $multiple} | {$scalar, nil, $scalar; $name = $any} | {3, 1, 2, 5, 4, 1}
                | {$name = $scalar, $name = $scalar, [key($scalar)] = $any, $name = $scalar} | {[$small] = 1, [$small] = 2, [$numeral] = 3, $scalar}
                | setmetatable({}, {$event, $event}) | cjson.decode($json)
            function = f | function(a, b) tick() return $any end | function(...) tick() $block end | type | string.len | math.max
            event = __index = $function | __index = u | __newindex = $function | __newindex = t | __call = $function | __add = $function
                | __sub = f | __unm = f | __concat = f | __eq = f | __lt = f | __le = f | __mod = f | __metatable = $scalar
            order = a < b | a > b | a <= b | #tostring(key(a)) < #tostring(key(b)) | true
            pattern = '$item' | '$item$item' | '$item$item$item' | '^$item$item' | '$item$item$$'
            item = $class | $class$quantifier | $class$quantifier | ($class$quantifier) | ($item$item) | () | %b() | %f[%w] | %1 | $oddity
            class = . | a | b | %a | %d | %s | %w | %p | %A | %z | %u | [a-c] | [^,;] | [%d=] | []x] | , | %. | l
            quantifier = * | + | - | ?
            oddity = ( | ) | [ | % | %f | %b | [^ | - | [a-] | \\0
            directive = %$flags$conversion | %$flags$width$conversion | %$flags$width.$digits$conversion | %.$digits$conversion | %%
            flags =  |  |  | - | 0 | + | # | -0 | +#
            width = 1 | 5 | 12 | 20
            digits = 0 | 1 | 3 | 14 | 17
            conversion = d | i | s | f | g | g | e | x | X | o | u | c | q | G | E | s | y
            json = '$document' | '$document' | '$document$oddity' | cjson.encode(few($table))
            document = {"$name":$document,"$name":$document,"$name":1} | [$document,$document] | {} | [] | $small | 1.5e3 | "a\\\\n\\\\u00e9" | true | null
            library = string.find($string, $pattern) | string.find($string, $string, $small, $any) | ($string):match($pattern, $small)
                | cut(($string):gsub($pattern, $replacement)) | cut(string.gsub($string, $pattern, $replacement, $small))
                | cut(string.format('$directive $directive', $number, $scalar)) | cut(('$directive'):format($number))
                | string.byte($string, $small, $small) | string.char($small, 65) | cut(string.rep($any, $small)) | string.sub($any, $number, $any)
                | string.reverse($any) | string.lower($string) | tonumber($any) | tonumber($numeric, $base) | tostring(key($any)) | type($any)
                | cut(table.concat($table, $word)) | cut(table.concat(t, ',', $small, $small)) | table.remove($table) | table.remove(t, $small)
                | table.maxn($table) | table.getn($any) | unpack($table, $small, $small) | rawget($table, $any) | rawequal($any, $any)
                | rawset($table, key($any), $any) | getmetatable($table) | assert($any, $scalar) | select('#', $multiple)
                | near(math.$unary($number)) | near(math.$binary($number, $any)) | math.modf($number) | math.frexp($number) | math.min($number, $number)
                | bit.$bitwise($number, $small) | bit.tohex($number, $small) | cjson.encode(few($any)) | cjson.decode($json) | cjson.new().encode(few($table))
                | cmsgpack.pack(few($any)) | cmsgpack.unpack(cmsgpack.pack(few($table), $scalar)) | struct.unpack('$layout', struct.pack('$layout', $small, $small, $word))
                | redis.pcall('echo', $scalar) | redis.call('ping', $any) | redis.sha1hex($string) | loadstring($string) | loadstring('return ' .. $numeric)()
            replacement = '%0%0' | '<%1>' | '%2' | '%%' | '' | $small | u | $function
            base = 2 | 8 | 10 | 16 | 36 | 1
            unary = abs | ceil | sqrt | exp | log | log10 | atan | tanh | deg | rad
            binary = fmod | atan2 | max | ldexp
            bitwise = band | bor | bxor | lshift | rshift | arshift | rol | bnot | tobit
            layout = >hHs | <i2Bs | dfc0 | !bis | bBc1
            ending = return table.concat(out, ' ') | return table.concat(out, ' ') | return table.concat(out, ' ') | return out, 1
                | return {table.concat(out), $small, $word, {$small, true, false}, {ok = $word}} | return out[1] .. nil | out.x.y = 1 | error({err = 'MY ' .. #out})
            """);

    /** What a rule gives once the program is deep enough. */
    private static final Map<String, String> LEAVES = Map.ofEntries(
            Map.entry("statement", "show(a, b)"),
            Map.entry("any", "a"),
            Map.entry("multiple", "b"),
            Map.entry("number", "n"),
            Map.entry("string", "s"),
            Map.entry("condition", "b"),
            Map.entry("table", "t"),
            Map.entry("function", "f"),
            Map.entry("place", "u.x"),
            Map.entry("item", "a"),
            Map.entry("document", "7"));

    private static final int MAX_DEPTH = 6;
    private static final List<String> STRAY_TOKENS = List.of(
            "end",
            "(",
            ")",
            "{",
            "}",
            "[",
            "]",
            "=",
            "..",
            "...",
            ",",
            ";",
            "'",
            "\"",
            "[[",
            "--[[",
            "[=",
            "1e",
            "0x",
            "1..2",
            "\\",
            "~",
            "\u0001",
            "break",
            "return",
            "local",
            "function",
            "then",
            "do",
            "until",
            "not",
            "\n(",
            ":",
            "'\\300'",
            "\r\n",
            "in");

    private final SplittableRandom random;

    ProgramGenerator(long seed) {
        random = new SplittableRandom(seed);
    }

    String next() {
        StringBuilder body = new StringBuilder();
        expand("local n, s, t, u = $numeral, 'hello world', {$small, $small, $small}, {$name = $small}\n", body, 0);
        expand("local a, b = $scalar, $numeral local function f(x, y) tick() return y, x end\n", body, MAX_DEPTH - 1);
        for (int count = random.nextInt(1, 4); count > 0; count--) {
            expand("show(pcall(function() $block end))\n", body, 0);
        }
        if (random.nextInt(6) == 0) {
            return "do return 1 end " + damage(body.toString());
        }
        expand(ENDING + "$ending", body, 0);
        return PRELUDE + body;
    }

    /** Expands a template. Outside quotes, a space sometimes becomes a line break, which tests the lines of errors. */
    private void expand(String template, StringBuilder program, int depth) {
        boolean quoted = false;
        for (int index = 0; index < template.length(); index++) {
            char character = template.charAt(index);
            int end = index + 1;
            while (character == '$' && end < template.length() && Character.isLetter(template.charAt(end))) {
                end++;
            }
            quoted ^= character == '\'';
            if (end > index + 1) {
                expandRule(template.substring(index + 1, end), program, depth + 1);
                index = end - 1;
            } else if (character == ' '
                    && !quoted
                    && random.nextInt(12) == 0
                    && !template.startsWith("$", end)
                    && !template.startsWith("(", end)) {
                program.append('\n');
            } else {
                program.append(character);
            }
        }
    }

    private void expandRule(String name, StringBuilder program, int depth) {
        List<String> alternatives = RULES.get(name);
        String leaf = depth > MAX_DEPTH ? LEAVES.get(name) : null;
        expand(leaf != null ? leaf : alternatives.get(random.nextInt(alternatives.size())), program, depth);
    }

    private String damage(String source) {
        int at = random.nextInt(source.length());
        String stray = random.nextBoolean() ? " " + STRAY_TOKENS.get(random.nextInt(STRAY_TOKENS.size())) + " " : "";
        int dropped = random.nextInt(10) == 0 ? source.length() : random.nextInt(stray.isEmpty() ? 1 : 0, 6);
        return source.substring(0, at) + stray + source.substring(Math.min(source.length(), at + dropped));
    }

    private static Map<String, List<String>> parse(String grammar) {
        return grammar.replaceAll("\n +\\|", " |")
                .lines()
                .map(rule -> rule.split(" = ", 2))
                .collect(Collectors.toUnmodifiableMap(rule -> rule[0], rule -> List.of(rule[1].split(" \\| "))));
    }
}
