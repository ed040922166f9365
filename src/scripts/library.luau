-- Bounds the functions of Luau's library whose work is not bounded by memory. The time limit is
-- looked at only in script code and between the steps of a pattern, so it cannot interrupt them.

local MAX_MOVED = 4e6
local MAX_INDEX = 2 ^ 31 - 1
-- The length of a text times that of what is sought in it.
local MAX_SEARCH = 1e9

local function within(amount, limit, what)
	if not (amount <= limit) then
		error(`{what} must be within the limit of {limit}`, 3)
	end
end

local function length(text)
	return if type(text) == "string" then #text else 1
end

for _, name in { "find", "match", "gmatch", "gsub", "split" } do
	local search = string[name]
	string[name] = function(text, sought, ...)
		within(length(text) * length(sought), MAX_SEARCH, "the two lengths multiplied")
		return search(text, sought, ...)
	end
end

local move = table.move
table.move = function(list, first, last, ...)
	local from, to = tonumber(first) or 0, tonumber(last) or 0
	-- Luau wraps an index that does not fit 32 bits, which could turn any range into a long one.
	within(math.abs(from) + math.abs(to), MAX_INDEX, "the indices")
	within(to - from, MAX_MOVED, "the range")
	return move(list, first, last, ...)
end

-- The callback may itself be one of the library's, so it is called from script code.
local function watched(callback)
	if type(callback) ~= "function" then
		return callback
	end
	return function(a, b)
		return callback(a, b)
	end
end

for _, name in { "foreach", "foreachi" } do
	local visit = table[name]
	table[name] = function(list, callback)
		return visit(list, watched(callback))
	end
end

local function less(a, b)
	return a < b
end

local sort = table.sort
table.sort = function(list, order)
	sort(list, if order == nil then less else watched(order))
end
