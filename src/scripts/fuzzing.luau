-- The script of the fuzz target `scripts`. The input's bytes pick calls of the host and of the
-- bounded library, and their arguments.

local host: any = (require :: any)("@host")
local bytes: { number } = host.config.bytes
local read = 0

local function pick(list: { any }): any
	read += 1
	return list[(bytes[read] or 0) % #list + 1]
end

local function words(text: string): { any }
	return string.split(text, " ") :: any
end

local numbers = { 0, 1, 2, 5, 15, -1, 0.5, 33, 4097, 2 ^ 31, -2 ^ 31, 2 ^ 53, 1e300, math.huge, 0 / 0 }
local texts = words("a  air rock-granite door-solid-aged wolf sheep * tick spawn block death damage walk_end despawn main rope /help /stop [a]* %b() \255")
local keys = words(
	"from to goals flee_from flee_distance random seed tolerance search_depth best_effort explain creature "
		.. "width height step fall swims include exclude map near radius list cost one_way kind layers "
		.. "enter_cost travel_cost use_async_iterations start script on_message block limit"
)
local calls: { any } = {}
for _, name in words("find match gmatch gsub split") do
	table.insert(calls, (string :: any)[name])
end
table.insert(calls, table.move)
table.insert(calls, table.sort)
local names: { string } = {}
for name, value in host :: { [string]: any } do
	if type(value) == "function" then
		table.insert(names, name)
	end
end
table.sort(names)
for _, name in names do
	calls[#calls + 1] = host[name]
end

local call: () -> ()

local function value(depth: number): any
	local kind = pick(words("position number text function request fields list true nil"))
	if kind == "position" then
		return { x = pick(numbers), y = pick(numbers), z = pick(numbers) }
	elseif kind == "number" or kind == "text" then
		return pick(if kind == "number" then numbers :: { any } else texts)
	elseif kind == "function" then
		return call
	elseif kind == "true" or kind == "nil" or depth > 2 then
		return kind == "true" or nil
	elseif kind == "list" then
		return { value(depth + 1), value(depth + 1) }
	end
	local fields: any = if kind == "request" then { from = { x = 1, y = 0, z = 1 } } else {}
	for _ = 1, pick({ 1, 2, 3, 4 }) do
		fields[pick(keys)] = value(depth + 1)
	end
	return fields
end

call = function()
	if read < #bytes then
		(pcall :: any)(pick(calls), value(0), value(0), value(0))
	end
end

host.on("tick", function()
	for _ = 1, 8 do
		call()
	end
end)
