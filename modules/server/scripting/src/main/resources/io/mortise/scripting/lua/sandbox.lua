-- Builds the world that scripts see, and returns the routines that Java calls.
--
-- Scripts share one interpreter, so nothing that they can all reach may be writable. Stock Lua has no read-only
-- tables: each shared table is hidden behind an empty stand-in, and the functions that bypass metatables are wrapped.
-- A wrapper calls the original through a local of the same name, which is the name that Lua's errors then show.

local builtins, inbox, null = ...
local host = builtins.host

local collectgarbage, error, loadstring, newproxy, next, pairs, pcall, rawget, rawset, select, setfenv, setmetatable =
  collectgarbage, error, loadstring, newproxy, next, pairs, pcall, rawget, rawset, select, setfenv, setmetatable
local tonumber, tostring, type, unpack, xpcall = tonumber, tostring, type, unpack, xpcall
local byte, gsub, match, rep, sub = string.byte, string.gsub, string.match, string.rep, string.sub
local concat, insert = table.concat, table.insert
local create, resume = coroutine.create, coroutine.resume
local getinfo, sethook = debug.getinfo, debug.sethook

local routines = {slice = sub, format = string.format, toString = tostring}

-- Errors ------------------------------------------------------------------------------------------------------------

-- The innermost frame of a script's own code, unless a tail call has dropped it or a pcall comes first.
local function scriptFrame()
  for level = 2, 20 do
    local frame = getinfo(level, 'Slf')
    if not frame or frame.func == pcall then
      return nil
    elseif frame.currentline > 0 and frame.source ~= '=sandbox' then
      return frame
    end
  end
end

local function locate(message)
  local frame = scriptFrame()
  return frame and frame.short_src .. ':' .. frame.currentline .. ': ' .. message or message
end

local function raise(message)
  error(locate(message), 0)
end

-- An error raised under a wrapper is blamed on the script's line.
local function relocate(message)
  local rest = match(message, '^sandbox:%d+: (.*)')
  return rest and locate(rest) or message
end

local function errorField(failure)
  local text = type(failure) == 'table' and rawget(failure, 'err')
  return type(text) == 'string' and text
end

routines.locate = locate

function routines.badArgument(position, reason)
  return locate('bad argument #' .. position .. " to '" .. (getinfo(2, 'n').name or '?') .. "' (" .. reason .. ')')
end

function routines.describe(failure)
  local frame = scriptFrame()
  local text = errorField(failure) or 'ERR ' .. (type(failure) == 'table' and 'unknown error' or relocate(tostring(failure)))
  return {text, frame and frame.source .. ':' .. frame.currentline or ''}
end

-- Limits ------------------------------------------------------------------------------------------------------------

local INSTRUCTIONS_PER_POLL = 100000
local poll

-- From here on every instruction raises the error again, so catching it is of no use.
local function halt()
  sethook(poll, '', 1)
  error('the script was stopped', 0)
end

-- Lua's allocator cannot be replaced, so memory is checked by the finalizer of an object that dies in each collection.
-- That also runs inside C functions, where hooks do not. A collection is done in one step, whenever the heap doubles.
local canary = newproxy(true)
local canaries = setmetatable({}, {__mode = 'v'})
getmetatable(canary).__gc = function()
  canaries[1] = newproxy(canary)
  if host.isExhausted(0) then
    halt()
  end
end

function poll()
  canaries[1] = canaries[1] or newproxy(canary)
  if host.mustCollect() then
    collectgarbage()
  end
  if host.mustStop() then
    halt()
  end
  sethook(poll, '', INSTRUCTIONS_PER_POLL)
end

routines.poll = poll
routines.collect = collectgarbage

function routines.disarm()
  sethook()
  getmetatable(canary).__gc = nil
end

function string.rep(text, count)
  local length = type(text) == 'string' and #text * (tonumber(count) or 0) or 0
  if length > 1e6 and host.isExhausted(length) then
    halt()
  end
  return text == '' and tonumber(count) and '' or rep(text, count)
end

-- The matcher recurses on the C stack, with no limit, at each capture and repetition.
local MAX_PATTERN_DEPTH = 10000
local function checkPattern(pattern)
  if select(2, gsub(pattern, '[()?*+-]', '')) > MAX_PATTERN_DEPTH then
    raise('pattern too complex')
  end
end

do
  local find, gmatch = string.find, string.gmatch
  local function isLong(pattern)
    return type(pattern) == 'string' and #pattern > MAX_PATTERN_DEPTH
  end
  function string.find(text, pattern, from, plain)
    if not plain and isLong(pattern) then checkPattern(pattern) end
    return find(text, pattern, from, plain)
  end
  function string.match(text, pattern, from)
    if isLong(pattern) then checkPattern(pattern) end
    return match(text, pattern, from)
  end
  function string.gmatch(text, pattern)
    if isLong(pattern) then checkPattern(pattern) end
    return gmatch(text, pattern)
  end
  function string.gsub(text, pattern, replacement, count)
    if isLong(pattern) then checkPattern(pattern) end
    return gsub(text, pattern, replacement, count)
  end
  string.gfind = string.gmatch
end

-- A hook belongs to one coroutine. It is set only while that runs, since Lua never forgets one by itself.
local function resumed(thread, ...)
  sethook(thread)
  if not ... and host.mustStop() then
    halt()
  end
  return ...
end

local function resumeWatched(thread, ...)
  if type(thread) ~= 'thread' or coroutine.status(thread) ~= 'suspended' then
    return resume(thread, ...)
  end
  sethook(thread, poll, '', INSTRUCTIONS_PER_POLL)
  return resumed(thread, resume(thread, ...))
end

local function resultsOrError(succeeded, ...)
  if not succeeded then
    error((...), 0)
  end
  return ...
end

coroutine.resume = resumeWatched

function coroutine.wrap(body)
  local thread = create(body)
  return function(...)
    return resultsOrError(resumeWatched(thread, ...))
  end
end

-- Read-only tables --------------------------------------------------------------------------------------------------

local READ_ONLY = 'Attempt to modify a readonly table'
local hidden = {}

local function refuseWrite()
  raise(READ_ONLY)
end

local function checkWritable(target)
  if hidden[target] then
    error(READ_ONLY, 0)
  end
end

-- Returns the stand-in and its metatable, in place of which scripts see an empty read-only table.
local function freeze(contents, shownMetatable)
  local metatable = {__index = contents, __newindex = refuseWrite, __metatable = shownMetatable or false}
  local standIn = setmetatable({}, metatable)
  hidden[standIn] = contents
  return standIn, metatable
end

local function strict(contents)
  return setmetatable(contents, {__index = function(_, name)
    raise("Script attempted to access nonexistent global variable '" .. tostring(name) .. "'")
  end})
end

function table.insert(target, ...)
  if hidden[target] then
    error(READ_ONLY, 0)
  end
  return insert(target, ...)
end

-- Globals -----------------------------------------------------------------------------------------------------------

local globals = {
  _VERSION = _VERSION, assert = assert, error = error, gcinfo = gcinfo, getmetatable = getmetatable, ipairs = ipairs,
  rawequal = rawequal, select = select, tonumber = tonumber, tostring = tostring, type = type,
}
local environment, environmentMetatable = freeze(globals, (freeze({})))
globals._G = environment

function globals.rawget(target, key)
  return rawget(hidden[target] or target, key)
end

function globals.rawset(target, key, value)
  checkWritable(target)
  return rawset(target, key, value)
end

function globals.setmetatable(target, metatable)
  checkWritable(target)
  return setmetatable(target, metatable)
end

function globals.next(target, key)
  return next(hidden[target] or target, key)
end

function globals.pairs(target)
  if hidden[target] then
    return globals.next, target, nil
  end
  return pairs(target)
end

-- Lua counts the results in an int, which a wide range overflows.
function globals.unpack(list, from, to)
  if from == nil and to == nil then
    return unpack(list) -- Each argument takes the room of a result.
  end
  local first, last = tonumber(from) or 0, tonumber(to) or 0
  if not (first > -2^30 and first < 2^30 and last > -2^30 and last < 2^30) then
    raise('too many results to unpack')
  end
  return unpack(list, from, to)
end

-- As in Redis, the error of a command is caught as its text.
local function caught(succeeded, ...)
  if succeeded then
    return true, ...
  end
  local failure = ...
  return false, type(failure) == 'string' and relocate(failure) or errorField(failure) or failure
end

function globals.pcall(...)
  return caught(pcall(...))
end

-- The handler of an error from a hook runs with hooks off, where nothing could stop it.
function globals.xpcall(body, handler)
  return xpcall(body, function(failure)
    return host.mustStop() and failure or handler(failure)
  end)
end

-- The memory limit depends on the collector's settings, so requests to change them are ignored.
function globals.collectgarbage(option, size)
  if option == 'stop' or option == 'restart' or option == 'setpause' or option == 'setstepmul' then
    return 0
  end
  return collectgarbage(option, size)
end

local function compile(source, name)
  if type(source) == 'string' and byte(source) == 27 then
    return nil, 'precompiled chunks cannot be loaded'
  end
  local chunk, fault = loadstring(source, name)
  if not chunk then
    return nil, fault
  end
  return setfenv(chunk, environment)
end

globals.loadstring = compile
routines.compile = compile

function globals.load(reader, name)
  local pieces = {}
  for piece in function() return (reader()) end do
    if piece == '' then break end
    pieces[#pieces + 1] = piece
  end
  return compile(concat(pieces), name or '=(load)')
end

math.random, math.randomseed = builtins.math.random, builtins.math.randomseed
builtins.cjson.null = null
builtins.cjson._NAME, builtins.cmsgpack._NAME = 'cjson', 'cmsgpack'

for name, library in pairs({coroutine = coroutine, math = math, os = {clock = os.clock}, string = string, table = table}) do
  globals[name] = freeze(library)
end
for _, name in ipairs({'bit', 'cjson', 'cmsgpack', 'redis', 'struct'}) do
  globals[name] = freeze(builtins[name])
end
getmetatable('').__metatable = freeze({__index = globals.string})
strict(globals)

-- What a function library sees while it is being loaded.
local loadingGlobals = strict({redis = freeze(strict(builtins.loading))})

-- Entry points ------------------------------------------------------------------------------------------------------

-- The strings that lie one after another in the inbox, and end at these places.
local function cut(taken, ending, following, ...)
  if following then
    return sub(inbox, taken + 1, ending), cut(ending, following, ...)
  elseif ending then
    return sub(inbox, taken + 1, ending)
  end
end

-- Takes two tables; or the number of keys, where each ends, false, where the arguments start, and where each ends.
local function keysAndArguments(keys, ...)
  if type(keys) == 'table' then
    return keys, ...
  end
  return keys == 0 and {} or {cut(0, ...)}, {cut(select(keys + 2, ...))}
end

function routines.runScript(script, ...)
  globals.KEYS, globals.ARGV = keysAndArguments(...)
  return script()
end

function routines.runFunction(callback, ...)
  environmentMetatable.__index = globals
  return callback(keysAndArguments(...))
end

function routines.runLibrary(library)
  environmentMetatable.__index = loadingGlobals
  return library()
end

function routines.newTable()
  return {}
end

function routines.newField(name, length)
  return {[name] = sub(inbox, 1, length)}
end

routines.join = concat

collectgarbage('setstepmul', 0)
poll()
return routines
