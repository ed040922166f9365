-- Times the mod's find_path against the engine's, on the same requests.

---@class RaceResult
---@field engine_seconds number processor time
---@field mod_seconds number processor time, with reading the map
---@field mapblocks integer how many the mod read
---@field engine_found integer
---@field lost integer paths that the engine found and the mod did not

--- The arguments that mobs_redo and its descendants pass.
local DISTANCE, MAX_JUMP, MAX_DROP = 16, 1, 6
--- Starts lie within this many nodes of the centre, and a goal within DISTANCE of its start.
local RADIUS = 48

---@param position Vector
---@return boolean
local function is_walkable(position)
	local definition = core.registered_nodes[core.get_node(position).name]
	return not definition or definition.walkable ~= false
end

--- The place to stand in a column that is nearest to a height, within 8 nodes.
---@param x integer
---@param y integer
---@param z integer
---@return Vector?
local function stance_near(x, y, z)
	for index = 0, 16 do
		local position = vector.new(x, y + (index % 2 == 0 and index or -index - 1) / 2, z)
		local node = core.registered_nodes[core.get_node(position).name]
		local is_open = node and node.name ~= "ignore" and node.walkable == false
		if is_open and is_walkable(vector.offset(position, 0, -1, 0)) then
			return position
		end
	end
end

--- The collector runs as it would in play, so each side pays for the garbage that it makes.
---@param search FindPath
---@param requests Vector[][]
---@return number seconds
---@return boolean[] found
local function time(search, requests)
	local found = {}
	local started = os.clock()
	for index, ends in ipairs(requests) do
		found[index] = search(ends[1], ends[2], DISTANCE, MAX_JUMP, MAX_DROP, "A*_noprefetch")
			~= nil
	end
	return os.clock() - started, found
end

---@param find_path FindPath
---@param engine_find_path FindPath
---@param mapblocks Mapblocks
---@return Race
return function(find_path, engine_find_path, mapblocks)
	---@class Race
	local race = {}

	--- Random pairs of a start and a goal on the ground. There are fewer if there is little ground.
	---@param centre Vector
	---@param count integer
	---@return Vector[][]
	function race.requests(centre, count)
		local random, requests = PcgRandom(1), {}
		---@param near Vector
		---@param radius integer
		---@return Vector?
		local function pick(near, radius)
			local x, z = random:next(-radius, radius), random:next(-radius, radius)
			return stance_near(near.x + x, near.y, near.z + z)
		end
		for _ = 1, count * 10 do
			local start = pick(vector.round(centre), RADIUS)
			local goal = start and pick(start, DISTANCE)
			requests[#requests + 1] = goal and { start, goal }
			if #requests == count then
				break
			end
		end
		return requests
	end

	--- The mod starts with no copy of the map.
	---@param requests Vector[][]
	---@return RaceResult
	function race.run(requests)
		local engine_seconds, engine_found = time(engine_find_path, requests)
		mapblocks.forget_all()
		local read_before = mapblocks.counters().read
		local mod_seconds, mod_found = time(find_path, requests)
		local found, lost = 0, 0
		for index, is_found in ipairs(engine_found) do
			found = found + (is_found and 1 or 0)
			lost = lost + (is_found and not mod_found[index] and 1 or 0)
		end
		return {
			engine_seconds = engine_seconds,
			mod_seconds = mod_seconds,
			mapblocks = mapblocks.counters().read - read_before,
			engine_found = found,
			lost = lost,
		}
	end

	return race
end
