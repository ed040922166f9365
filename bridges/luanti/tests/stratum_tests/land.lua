-- Generated land, and the engine's rule for a step, stated on the live map.

local land = {}

--- Generates the land around the first point along x where a player could spawn, and gives that.
function land.generate(scene)
	for x = 0, 30000, 160 do
		local y = core.get_spawn_level(x, 0)
		if y then
			local centre = vector.new(x, y, 0)
			scene.emerge(vector.offset(centre, -82, -36, -82), vector.offset(centre, 82, 36, 82))
			return centre
		end
	end
	error("this map has no dry land")
end

--- Builds roofed huts with a room of 3 by 3 around the first goals that lie apart. Gives requests
--- from outside into them.
function land.wall_in(scene, requests, hut_count, count)
	local goals = {}
	local function is_near_hut(position, distance)
		for _, goal in ipairs(goals) do
			if vector.distance(goal, position) < distance then
				return true
			end
		end
	end
	for _, ends in ipairs(requests) do
		if #goals < hut_count and not is_near_hut(ends[2], 12) then
			local goal = ends[2]
			scene.fill(
				vector.offset(goal, -2, -1, -2),
				vector.offset(goal, 2, 2, 2),
				"default:wood"
			)
			scene.fill(vector.offset(goal, -1, 0, -1), vector.offset(goal, 1, 1, 1), "air")
			goals[#goals + 1] = goal
		end
	end
	local walled = {}
	for _, ends in ipairs(requests) do
		for _, goal in ipairs(goals) do
			local is_in_range = vector.distance(ends[1], goal) <= 16
			if #walled < count and is_in_range and not is_near_hut(ends[1], 5) then
				walled[#walled + 1] = { ends[1], goal }
			end
		end
	end
	assert(#walled == count, "too few requests into huts")
	return walled
end

local function are_all(walkable, column, low, high)
	for y = low, high do
		local name = core.get_node(vector.new(column.x, y, column.z)).name
		if name == "ignore" or core.registered_nodes[name].walkable ~= walkable then
			return false
		end
	end
	return true
end

--- What a path costs. It raises an error at a step that the engine's rule does not allow.
function land.cost(path, max_jump, max_drop)
	local cost = 0
	for index = 2, #path do
		local from, to = path[index - 1], path[index]
		local rise, length = to.y - from.y, math.abs(to.x - from.x) + math.abs(to.z - from.z)
		local is_legal = rise <= max_jump
			and -rise <= max_drop
			and are_all(false, from, from.y, math.max(from.y, to.y))
			and are_all(false, to, to.y, math.max(from.y, to.y))
		if length == 0 then
			-- Only an end in the air lies straight above its neighbour.
			is_legal = is_legal and (index == 2 and rise < 0 or index == #path and rise > 0)
		else
			is_legal = is_legal
				and length == 1
				and are_all(true, to, math.min(from.y, to.y - 1), to.y - 1)
			cost = cost + (rise == 0 and 1 or 2)
		end
		if not is_legal then
			error(("no step leads from %s to %s"):format(from, to))
		end
	end
	return cost
end

return land
