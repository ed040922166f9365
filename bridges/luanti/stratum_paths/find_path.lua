-- The drop-in for core.find_path. The library searches by the engine's own rule, and asks for each
-- mapblock when it first needs it.

local abs, min, setmetatable, tonumber, type = math.abs, math.min, setmetatable, tonumber, type

--- The engine's coordinates have 16 bits.
local MAX_COORDINATE = 32767
--- With a smaller search distance, the engine's own search can crash the server.
local ENGINE_MIN_DISTANCE = 2

--- Puts a position into a StratumCell, with halves rounded away from zero as the engine does.
---@param cell table
---@param position any
---@return boolean is_valid
local function set_cell(cell, position)
	if type(position) ~= "table" then
		return false
	end
	local x, y, z = position.x, position.y, position.z
	if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
		return false
	end
	-- The FFI cuts off the fraction.
	cell.x = x + (x > 0 and 0.5 or -0.5)
	cell.y = y + (y > 0 and 0.5 or -0.5)
	cell.z = z + (z > 0 and 0.5 or -0.5)
	return abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE and abs(z) <= MAX_COORDINATE
end

---@param value any
---@return boolean
local function is_limit(value)
	return type(value) == "number" and value >= 0
end

---@param library Library
---@param mapblocks Mapblocks
---@param engine_find_path FindPath
---@return FindPath
return function(library, mapblocks, engine_find_path)
	local ffi, c, check, new_table = library.ffi, library.c, library.check, library.new_table
	local vector_metatable = getmetatable(vector.new(0, 0, 0))
	local request = library.struct("StratumLuantiRequest")
	local answer = library.struct("StratumLuantiAnswer")
	local nodes = ffi.new("uint8_t[4096]")
	local handle = ffi.new("StratumLuanti[1]")
	check(c.stratum_luanti_create(handle))
	local map = handle[0]

	---@type Holder
	local holder = {
		forget = function(x, y, z)
			check(c.stratum_luanti_forget(map, x, y, z))
		end,
	}

	--- A STRATUM_NODE_ value for each content id. It is filled at the first read, when no more
	--- nodes can be registered.
	local node_kinds

	---@return table
	local function list_node_kinds()
		local kinds = ffi.new("uint8_t[65536]")
		-- The engine walks on nodes that it does not know.
		ffi.fill(kinds, 65536, c.STRATUM_NODE_WALKABLE)
		for name, definition in pairs(core.registered_nodes) do
			if definition.walkable == false then
				kinds[core.get_content_id(name)] = c.STRATUM_NODE_OPEN
			end
		end
		kinds[core.CONTENT_IGNORE] = c.STRATUM_NODE_IGNORE
		return kinds
	end

	local function supply_mapblock()
		local x, y, z = answer.mapblock.x, answer.mapblock.y, answer.mapblock.z
		local content_ids = mapblocks.read(x, y, z)
		if not content_ids then
			return check(c.stratum_luanti_resume(map, nil, answer))
		end
		node_kinds = node_kinds or list_node_kinds()
		local kinds = node_kinds
		for index = 0, 4095 do
			nodes[index] = kinds[content_ids[index + 1]]
		end
		mapblocks.hold(holder, x, y, z, false)
		check(c.stratum_luanti_resume(map, nodes, answer))
	end

	---@return Vector[]
	local function found_path()
		local count, waypoints = answer.waypoint_count, answer.waypoints
		local path = new_table(count, 0)
		for index = 0, count - 1 do
			local cell = waypoints[index]
			path[index + 1] = setmetatable({ x = cell.x, y = cell.y, z = cell.z }, vector_metatable)
		end
		return path
	end

	return function(start, goal, distance, max_jump, max_drop, algorithm)
		local are_limits = is_limit(distance) and is_limit(max_jump) and is_limit(max_drop)
		if are_limits and set_cell(request.start, start) and set_cell(request.goal, goal) then
			request.search_distance = min(distance, MAX_COORDINATE)
			request.max_jump = min(max_jump, MAX_COORDINATE)
			request.max_drop = min(max_drop, MAX_COORDINATE)
			check(c.stratum_luanti_find(map, request, answer))
			while answer.outcome == c.STRATUM_PENDING do
				supply_mapblock()
			end
			local path = answer.outcome == c.STRATUM_FOUND and found_path() or nil
			mapblocks.trim()
			if answer.outcome ~= c.STRATUM_SEARCH_LIMIT then
				return path
			end
		end
		-- Odd arguments get the engine's own answer or error, as do searches of a vast area.
		distance = tonumber(distance) and math.max(ENGINE_MIN_DISTANCE, distance) or distance
		return engine_find_path(start, goal, distance, max_jump, max_drop, algorithm)
	end
end
