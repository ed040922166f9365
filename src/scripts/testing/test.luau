--!strict
-- The module `@test`. `mods/test.luau` declares its types.

local host: any, declare: any, logged: any, buildScene: any, askConfig: any, configRefusal: any = ...

local DEFAULT_WAIT = 60
-- Times are sums of thirtieths of a second, so they are compared with some room.
local SLACK = 1e-6
local MAX_DEPTH = 32
local MAX_SHOWN = 200

local running: thread? = nil
local deadline, timeout = 0, 0

-- By id, when the case last named each creature. A failure explains those first.
local involved: { [number]: number } = {}
local namings = 0

local function involve(id: any)
	if type(id) == "number" then
		namings += 1
		involved[id] = namings
	end
end

local watched = {}
for _, name in { "entity", "walk", "set_health" } do
	watched[name] = function(id: any, ...: any): ...any
		involve(id)
		return host[name](id, ...)
	end
end

function watched.spawn(...: any): (number?, string?)
	local id, reason = host.spawn(...)
	involve(id)
	return id, reason
end

local watchedHost: any = setmetatable(watched, { __index = host })
table.freeze(watched)

local function fail(message: string?, detail: string)
	error(if message then `{message}: {detail}` else detail)
end

local function expect(value: any, kind: string, what: string)
	if type(value) ~= kind or value ~= value then
		error(`{what} must be a {kind}, not {tostring(value)}`)
	end
end

local function expectToWait()
	if coroutine.running() ~= running then
		error("only the body of a case can wait: not a handler, a callback or the file's top level")
	elseif host.time() >= deadline - SLACK then
		error(`the case did not end within its timeout of {timeout} simulated seconds`)
	end
end

local function nextTick()
	expectToWait()
	coroutine.yield()
end

local function after(seconds: any): number
	expect(seconds, "number", "the seconds")
	if seconds < 0 then
		error(`the seconds must be at least 0, not {seconds}`)
	end
	return host.time() + seconds - SLACK
end

local function show(value: any, depth: number): string
	if type(value) == "string" then
		return `"{string.gsub(string.sub(value, 1, MAX_SHOWN), "\n", "\\n")}"`
	elseif type(value) ~= "table" then
		return tostring(value)
	elseif depth == 0 then
		return "{...}"
	end
	local items, fields = {}, {}
	for key, inner in pairs(value :: { [any]: any }) do
		if #items + #fields == MAX_SHOWN then
			break
		elseif key == #items + 1 then
			table.insert(items, show(inner, depth - 1))
		else
			table.insert(fields, `{tostring(key)} = {show(inner, depth - 1)}`)
		end
	end
	table.sort(fields)
	table.move(fields, 1, #fields, #items + 1, items)
	return string.sub("{" .. table.concat(items, ", ") .. "}", 1, MAX_SHOWN)
end

local function same(a: any, b: any, depth: number): boolean
	if a == b or type(a) ~= "table" or type(b) ~= "table" then
		return a == b
	elseif depth == MAX_DEPTH then
		error(`the tables are nested deeper than the limit of {MAX_DEPTH}`)
	end
	for key, value in pairs(a :: { [any]: any }) do
		if not same(value, b[key], depth + 1) then
			return false
		end
	end
	for key in pairs(b :: { [any]: any }) do
		if a[key] == nil then
			return false
		end
	end
	return true
end

-- Waits for the callback of one of the host's calls, and returns its arguments.
local function await(call: any, argument: any): ...any
	local results: any = nil
	call(argument, function(...: any)
		results = table.pack(...)
	end)
	repeat
		nextTick()
	until results
	return table.unpack(results, 1, results.n)
end

local test = { logged = logged }

function test.case(name: any, options: any, body: any)
	if body == nil and type(options) == "function" then
		options, body = nil, options
	end
	if running then
		error("a case is declared at the top level of its file, not inside another")
	end
	expect(name, "string", "a case's name")
	expect(options or {}, "table", "a case's options")
	expect(body, "function", "a case's body")
	declare(name, options or {}, body)
end

function test.wait(seconds: any)
	local due = after(seconds)
	if due > deadline and running then
		error(`waiting {seconds} seconds would pass the case's timeout of {timeout} simulated seconds`)
	end
	repeat
		nextTick()
	until host.time() >= due
end

function test.wait_until(condition: any, seconds: any, message: string?): any
	expect(condition, "function", "the condition")
	local due = after(seconds or DEFAULT_WAIT)
	local value = condition()
	while not value do
		if host.time() >= due then
			fail(message, `the condition did not come true within {seconds or DEFAULT_WAIT} seconds`)
		end
		nextTick()
		value = condition()
	end
	return value
end

function test.always(condition: any, seconds: any, message: string?)
	expect(condition, "function", "the condition")
	local began, due = host.time(), after(seconds)
	while condition() do
		if host.time() >= due then
			return
		end
		nextTick()
	end
	fail(message, string.format("the condition held for only %.2f of %s seconds", host.time() - began, `{seconds}`))
end

function test.equal(actual: any, expected: any, message: string?)
	if not same(actual, expected, 0) then
		fail(message, `expected {show(expected, 3)}, got {show(actual, 3)}`)
	end
end

function test.distance(a: any, b: any): number
	expect(a, "table", "a position")
	expect(b, "table", "a position")
	return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

function test.run(line: any): string
	local ok, output = await(host.run, line)
	if not ok then
		error(`{line} failed: {output}`)
	end
	return output
end

function test.set_config(values: any)
	expect(values, "table", "the config")
	expectToWait()
	askConfig(values)
	nextTick()
	local refusal = configRefusal()
	if refusal then
		error(refusal)
	end
end

function test.find_path(request: any): any
	return await(host.find_path, request)
end

function test.scene(rows: any, legend: any, origin: any): any
	local marks = buildScene(watchedHost, rows, legend or {}, origin or { x = 0, y = 0, z = 0 })
	await(function(_: any, callback: any)
		host.force_update(callback)
	end, nil)
	return marks
end

local function wrap(body: () -> (), seconds: number): () -> ()
	return function()
		running, timeout, deadline = coroutine.running(), seconds, host.time() + seconds
		body()
	end
end

return { host = watchedHost, test = table.freeze(test), wrap = wrap, involved = involved }
