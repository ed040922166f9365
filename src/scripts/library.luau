-- Bounds the functions of Luau's library whose work is not bounded by memory. The time limit is
-- looked at only in script code and between the steps of a pattern, so it cannot interrupt them.
-- It also has `pcall` and `xpcall` give text for the server's errors.

local caught: (any) -> any = ...
local strings, tables = string :: any, table :: any

local MAX_MOVED = 4e6
local MAX_INDEX = 2 ^ 31 - 1
-- The length of a text times that of what is sought in it.
local MAX_SEARCH = 1e9

local function within(amount: number, limit: number, what: string)
	if not (amount <= limit) then
		error(`{what} must be within the limit of {limit}`, 3)
	end
end

local function length(text: any): number
	return if type(text) == "string" then #text else 1
end

for _, name in { "find", "match", "gmatch", "gsub", "split" } do
	local search = strings[name]
	strings[name] = function(text: any, sought: any, ...: any)
		within(length(text) * length(sought), MAX_SEARCH, "the two lengths multiplied")
		return search(text, sought, ...)
	end
end

local move = tables.move
tables.move = function(list: any, first: any, last: any, ...: any)
	local from, to = tonumber(first) or 0, tonumber(last) or 0
	-- Luau wraps an index that does not fit 32 bits, which could turn any range into a long one.
	within(math.abs(from) + math.abs(to), MAX_INDEX, "the indices")
	within(to - from, MAX_MOVED, "the range")
	return move(list, first, last, ...)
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
