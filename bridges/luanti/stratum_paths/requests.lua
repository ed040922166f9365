-- Turns a mod's request into the library's, and the library's answer into a table.
--
-- A node is centred on its coordinates, and the library's cell begins at them. So positions differ
-- by a half, and y also by the middle of the band.

---@class Request
---@field struct table the StratumRequest
---@field pointed_to table what its pointers lead to, which the collector does not follow
---@field middle integer the middle of the band that holds it
---@field low Vector the lowest mapblock to read
---@field high Vector the highest

local OUTCOMES = {
	[0] = "found",
	"unreachable",
	"search-limit",
	"start-blocked",
	"unloaded",
	"pending",
	"dropped",
	"failed",
}
local MOVES = { [0] = "walk", "rise", "drop", "jump", "swim", "climb", "door", "fly" }

--- The keys that are fields of StratumRequest by the same name.
local FIELDS = {
	width = "number",
	height = "number",
	step = "number",
	fall = "number",
	dive = "number",
	rise_cost = "number",
	drop_cost = "number",
	edge_cost = "number",
	flee_distance = "number",
	jump = "count",
	tolerance = "count",
	search_depth = "count",
	swims = "boolean",
	swims_up = "boolean",
	climbs = "boolean",
	opens_doors = "boolean",
	flies = "boolean",
	best_effort = "boolean",
	explain = "boolean",
	smooth = "boolean",
}
local OTHER_KEYS = {
	from = "position",
	to = "position",
	flee_from = "position",
	goals = "list",
	node_costs = "list",
	area_costs = "list",
	lives_in_water = "boolean",
	searchdistance = "count",
}
local NODE_COST_KEYS = { node = "string", cost = "number" }
local AREA_COST_KEYS =
	{ from = "position", to = "position", enter_cost = "number", travel_cost = "number" }
local TYPE_NAMES = {
	number = "a number",
	count = "a whole number from 0",
	boolean = "true or false",
	position = "a position",
	string = "a string",
	table = "a table",
	list = "a list, as in {{...}, {...}}",
}

local DEFAULT_DISTANCE = 16
local DEFAULT_SEARCH_DEPTH = 100000
local MAX_COORDINATE = 32767
--- The library's limit on the patterns of one request.
local MAX_NODE_COSTS = 256
local BAND_SPACING = 512
--- The engine's physics leaves feet up to about this far inside the floor.
local SINKING = 0.01

---@param value any
---@return boolean
local function is_coordinate(value)
	return type(value) == "number" and math.abs(value) <= MAX_COORDINATE
end

--- `ipairs` would silently skip a named key, and all that follows a hole.
---@param value table
---@return boolean
local function is_list(value)
	local count = 0
	for _ in pairs(value) do
		count = count + 1
		if value[count] == nil then
			return false
		end
	end
	return true
end

---@param value any
---@param kind string
---@param name string
---@return any value
local function checked(value, kind, name)
	local is_valid = type(value) == kind
	if kind == "count" then
		is_valid = type(value) == "number" and value >= 0 and value < 2 ^ 31 and value % 1 == 0
	elseif kind == "list" then
		is_valid = type(value) == "table" and is_list(value)
	elseif kind == "position" and type(value) == "table" then
		is_valid = is_coordinate(value.x) and is_coordinate(value.y) and is_coordinate(value.z)
	end
	if not is_valid then
		error(("%s must be %s, not %s"):format(name, TYPE_NAMES[kind], dump(value, "")), 0)
	end
	return value
end

---@param position Vector
---@param middle integer
---@return integer[]
local function cell_of(position, middle)
	local y = math.floor(position.y + 0.5 + SINKING) - middle
	return { math.floor(position.x + 0.5), y, math.floor(position.z + 0.5) }
end

---@param entries table[]?
---@param kinds table<string, string>
---@param name string
local function check_entries(entries, kinds, name)
	for _, entry in ipairs(entries or {}) do
		for key, value in pairs(checked(entry, "table", "each of " .. name)) do
			if not kinds[key] then
				error(("an entry of %s has no key %s"):format(name, tostring(key)), 0)
			end
			checked(value, kinds[key], key .. " in " .. name)
		end
	end
end

---@param given table
local function check_keys(given)
	for key, value in pairs(given) do
		local kind = FIELDS[key] or OTHER_KEYS[key]
		if not kind then
			error(("a request has no key %s"):format(tostring(key)), 0)
		end
		checked(value, kind, key)
	end
	checked(given.from, "position", "from")
	if (given.to and 1 or 0) + (given.goals and 1 or 0) + (given.flee_from and 1 or 0) ~= 1 then
		error("a request needs exactly one of to, goals and flee_from", 0)
	end
	if given.flee_from then
		checked(given.flee_distance, "number", "flee_distance")
	elseif given.flee_distance then
		error("flee_distance needs flee_from", 0)
	end
	check_entries(given.node_costs, NODE_COST_KEYS, "node_costs")
	check_entries(given.area_costs, AREA_COST_KEYS, "area_costs")
	for _, goal in ipairs(given.goals or {}) do
		checked(goal, "position", "each of goals")
	end
end

--- The lowest and the highest corner of the land that a path may use.
---@param given table
---@return Vector, Vector
local function area_of(given)
	local low, high = given.from, given.from
	for _, goal in ipairs(given.goals or { given.to }) do
		low, high = vector.sort(low, goal), select(2, vector.sort(high, goal))
	end
	local distance = given.searchdistance or DEFAULT_DISTANCE
	local side = distance + (given.flee_from and given.flee_distance or 0)
	local margin = vector.new(side, distance, side)
	return vector.subtract(low, margin), vector.add(high, margin)
end

---@param position Vector
---@return Vector
local function mapblock_of(position)
	return vector.floor(vector.divide(vector.add(position, 0.5), 16))
end

---@param library Library
---@param node_names fun(node: string): string[]
---@return Requests
return function(library, node_names)
	local ffi, c, check = library.ffi, library.c, library.check
	local answer, new_task = library.struct("StratumAnswer"), ffi.new("StratumTask[1]")

	-- A search of a world without land costs nothing, and has the library check a request.
	local empty_world, empty = ffi.new("StratumWorld[1]"), library.struct("StratumSettings")
	check(c.stratum_settings_init(empty))
	check(c.stratum_world_create(empty, empty_world))

	---@param request Request
	---@param given table
	local function set_ends(request, given)
		local struct, from, middle = request.struct, given.from, request.middle
		struct.start = { from.x + 0.5, from.y + 0.5 - middle, from.z + 0.5 }
		struct.start_is_exact = not vector.equals(from, vector.round(from))
		if given.goals then
			local goals = ffi.new("StratumCell[?]", #given.goals)
			for index, goal in ipairs(given.goals) do
				goals[index - 1] = cell_of(goal, middle)
			end
			struct.goal_kind, struct.goal_count = c.STRATUM_GOAL_ANY_OF, #given.goals
			struct.goals, request.pointed_to.goals = goals, goals
		else
			struct.goal_kind = given.to and c.STRATUM_GOAL_CELL or c.STRATUM_GOAL_AWAY_FROM
			struct.goal = cell_of(given.to or given.flee_from, middle)
		end
	end

	---@param request Request
	---@param node_costs table[]
	local function set_node_costs(request, node_costs)
		local patterns, cost_of = {}, {}
		for _, entry in ipairs(node_costs) do
			local node = checked(entry.node, "string", "node in node_costs")
			local cost = checked(entry.cost, "number", "cost in node_costs")
			for _, pattern in ipairs(node_names(node)) do
				if not cost_of[pattern] then
					patterns[#patterns + 1], cost_of[pattern] = pattern, cost
				end
			end
		end
		if #patterns > MAX_NODE_COSTS then
			local problem = "node_costs names %d nodes, with those of its groups; the limit is %d"
			error(problem:format(#patterns, MAX_NODE_COSTS), 0)
		end
		local costs = ffi.new("StratumBlockCost[?]", #patterns)
		for index, pattern in ipairs(patterns) do
			costs[index - 1].pattern, costs[index - 1].cost = pattern, cost_of[pattern]
		end
		request.struct.block_costs, request.struct.block_cost_count = costs, #patterns
		request.pointed_to.block_costs, request.pointed_to.patterns = costs, patterns
	end

	---@param request Request
	---@param area_costs table[]
	local function set_area_costs(request, area_costs)
		local costs = ffi.new("StratumAreaCost[?]", #area_costs)
		for index, entry in ipairs(area_costs) do
			costs[index - 1] = {
				cell_of(checked(entry.from, "position", "from in area_costs"), request.middle),
				cell_of(checked(entry.to, "position", "to in area_costs"), request.middle),
				entry.enter_cost or 0,
				entry.travel_cost or 1,
			}
		end
		request.struct.area_cost_count = #area_costs
		request.struct.area_costs, request.pointed_to.area_costs = costs, costs
	end

	---@param middle integer
	---@return table
	local function answer_table(middle)
		local result = { outcome = OUTCOMES[answer.outcome], expanded = answer.expanded }
		if answer.waypoint_count > 0 then
			local waypoints, moves, corners = {}, {}, {}
			for index = 0, answer.waypoint_count - 1 do
				local feet = answer.waypoints + 3 * index
				waypoints[index + 1] =
					vector.new(feet[0] - 0.5, feet[1] - 0.5 + middle, feet[2] - 0.5)
			end
			for index = 0, answer.move_count - 1 do
				moves[index + 1] = MOVES[answer.moves[index]]
			end
			for index = 0, answer.corner_count - 1 do
				corners[index + 1] = answer.corners[index] + 1
			end
			result.cost, result.waypoints, result.moves = answer.cost, waypoints, moves
			result.corners = corners[1] and corners
		end
		if answer.cause ~= nil then
			local at = answer.obstacle
			result.obstacle = vector.new(at.x, at.y + middle, at.z)
			result.cause = ffi.string(answer.cause)
		end
		if answer.reason ~= nil then
			result.reason = ffi.string(answer.reason)
				:gsub("(%d,)(%-?%d+)(,%-?%d)", function(x, y, z)
					return x .. (tonumber(y) + middle) .. z
				end)
		end
		return result
	end

	---@class Requests
	local requests = {}

	--- Raises an error that names what is wrong with the request.
	---@param given table
	---@return Request
	function requests.read(given)
		check_keys(given)
		local low, high = area_of(given)
		local struct = library.struct("StratumRequest")
		check(c.stratum_request_init(struct))
		struct.search_depth, struct.with_moves = DEFAULT_SEARCH_DEPTH, 1
		struct.kind = given.lives_in_water and c.STRATUM_KIND_SEA or c.STRATUM_KIND_LAND
		for key, value in pairs(given) do
			if FIELDS[key] then
				struct[key] = value
			end
		end
		---@type Request
		local request = {
			struct = struct,
			pointed_to = {},
			middle = math.floor((low.y + high.y) / 2 / BAND_SPACING + 0.5) * BAND_SPACING,
			low = mapblock_of(low),
			high = mapblock_of(high),
		}
		set_ends(request, given)
		set_node_costs(request, given.node_costs or {})
		set_area_costs(request, given.area_costs or {})
		if c.stratum_find(empty_world[0], struct, answer) ~= c.STRATUM_OK then
			error(library.last_error(), 0)
		end
		return request
	end

	---@param band Band
	---@param request Request
	---@return table task
	function requests.submit(band, request)
		check(c.stratum_submit(band.world, request.struct, new_task))
		return new_task[0]
	end

	---@param band Band
	---@param task table
	---@return table? answer nothing while the task has not ended
	function requests.poll(band, task)
		check(c.stratum_poll(band.world, task, answer))
		return answer.outcome ~= c.STRATUM_PENDING and answer_table(band.middle) or nil
	end

	---@param band Band
	---@param task table
	function requests.cancel(band, task)
		check(c.stratum_cancel(band.world, task))
	end

	return requests
end
