-- The time limit is checked only in script code and between the steps of a pattern, so it cannot
-- interrupt one call into Luau's library. This file bounds the calls that could run long.
-- It also makes `pcall` and `xpcall` give text for the server's errors.

local caught: (any) -> any = ...
local strings, tables = string :: any, table :: any

local MAX_MOVED = 4e6
local MAX_INDEX = 2 ^ 31 - 1
-- The length of a text times that of what is sought in it.
local MAX_SEARCH = 1e9
local MAX_TEXT = 8e6
-- The length of a text times that of the longest [set] in its pattern. One repeated set is tried
-- against the whole text in a single step.
local MAX_SET_SEARCH = 2e7
local MAX_REPLACEMENT = 1e6
local MOVED_AT_ONCE = 50000

local function within(amount: number, limit: number, what: string)
	if not (amount <= limit) then
		error(`{what} must be within the limit of {limit}`, 3)
	end
end

local function length(text: any): number
	return if type(text) == "string" then #text else 1
end

local byte = strings.byte
local PERCENT, OPEN, CLOSE, CARET = byte("%[]^", 1, 4)

local function longestSet(pattern: any): number
	local longest, at, last = 0, 1, length(pattern)
	while type(pattern) == "string" and at <= last do
		local first = at
		if byte(pattern, at) == OPEN then
			at += if byte(pattern, at + 1) == CARET then 2 else 1
			-- The first character of a set never closes it.
			repeat
				at += if byte(pattern, at) == PERCENT then 2 else 1
			until at > last or byte(pattern, at) == CLOSE
			longest = math.max(longest, at - first + 1)
		elseif byte(pattern, at) == PERCENT then
			-- The two characters after %b are not special.
			at += if byte(pattern, at + 1) == byte("b") then 3 else 1
		end
		at += 1
	end
	return longest
end

for _, name in { "find", "match", "gmatch", "gsub", "split" } do
	local search = strings[name]
	strings[name] = function(text: any, sought: any, ...: any)
		local size, third, fourth = length(text), ...
		within(size * length(sought), MAX_SEARCH, "the two lengths multiplied")
		within(size, MAX_TEXT, "the length of the text")
		local isPlain = name == "split" or (name == "find" and fourth)
		if not isPlain and size * length(sought) > MAX_SET_SEARCH then
			local what = "the length of the text times that of the longest [set]"
			within(size * longestSet(sought), MAX_SET_SEARCH, what)
		end
		if name == "gsub" then
			within(length(third), MAX_REPLACEMENT, "the length of the replacement")
		end
		return search(text, sought, ...)
	end
end

local move = tables.move
tables.move = function(list: any, first: any, last: any, ...: any)
	local from, to = tonumber(first) or 0, tonumber(last) or 0
	-- Luau wraps an index that does not fit 32 bits, which could turn any range into a long one.
	within(math.abs(from) + math.abs(to), MAX_INDEX, "the indices")
	within(to - from, MAX_MOVED, "the range")
	local rest: { any } = { ... }
	local target, other = tonumber(rest[1]), rest[2]
	if to - from < MOVED_AT_ONCE or target == nil then
		return move(list, first, last, ...)
	end
	-- A long range goes in slices, in the order in which none overwrites what is still to be moved.
	from, to = math.modf(from), (math.modf(to))
	local shift, result = math.modf(target :: number) - from, nil
	local slices = (to - from) // MOVED_AT_ONCE
	for step = 0, slices do
		local low = from + MOVED_AT_ONCE * (if shift > 0 then slices - step else step)
		result = move(list, low, math.min(low + MOVED_AT_ONCE - 1, to), low + shift, other)
	end
	return result
end

-- The callback may itself be one of the library's, so it is called from script code.
local function watched(callback: any): any
	if type(callback) ~= "function" then
		return callback
	end
	return function(a: any, b: any)
		return (callback :: any)(a, b)
	end
end

for _, name in { "foreach", "foreachi" } do
	local visit = tables[name]
	tables[name] = function(list: any, callback: any)
		return visit(list, watched(callback))
	end
end

local function less(a: any, b: any): boolean
	return a < b
end

local sort = tables.sort
tables.sort = function(list: any, order: any)
	sort(list, if order == nil then less else watched(order))
end

local protected = xpcall :: any
local globals = _G :: any

globals.pcall = function(body: any, ...: any)
	return protected(body, caught, ...)
end

globals.xpcall = function(body: any, handler: any, ...: any)
	return protected(body, function(problem: any)
		return handler(caught(problem))
	end, ...)
end
