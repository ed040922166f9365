-- core.find_path against the engine's own, on generated land and at the edges of its contract.

local scene, land = ...
local engine = stratum_early.find_path

--- Tells whether the engine found a path, and whether the mod lost it.
local function compare(start, goal, distance, max_jump, max_drop)
	local theirs = engine(start, goal, distance, max_jump, max_drop)
	local ours = core.find_path(start, goal, distance, max_jump, max_drop)
	local what = ("%s to %s, %g, %g, %g"):format(start, goal, distance, max_jump, max_drop)
	assert(theirs or not ours, "a path that the engine does not allow: " .. what)
	if ours then
		assert(ours[1] == theirs[1] and ours[#ours] == theirs[#theirs], "other ends: " .. what)
		assert(getmetatable(ours[1]) == getmetatable(theirs[1]))
		assert(land.cost(ours, max_jump, max_drop) <= land.cost(theirs, max_jump, max_drop), what)
	end
	return theirs ~= nil, theirs ~= nil and not ours
end

local function compare_all(name, requests, arguments)
	local found, lost = 0, 0
	for _, ends in ipairs(requests) do
		local is_found, is_lost = compare(arguments(ends[1], ends[2]))
		found, lost = found + (is_found and 1 or 0), lost + (is_lost and 1 or 0)
	end
	print(
		("  %s: %d requests, the engine found %d, the mod lost %d"):format(
			name,
			#requests,
			found,
			lost
		)
	)
	assert(lost <= found / 100, "more than 1% of the paths were lost")
	return found
end

local function on_generated_land()
	local centre, random = land.generate(scene), PcgRandom(7)
	local requests = stratum_paths.race.requests(centre, 2000)
	local function as_mobs_ask(start, goal)
		return start, goal, 16, 1, 6
	end
	local function shifted(position)
		local x, y, z = random:next(-2, 2), random:next(-2, 10), random:next(-2, 2)
		return vector.offset(position, x / 4, y / 4, z / 4)
	end
	assert(compare_all("as mobs ask", requests, as_mobs_ask) > 500)
	assert(compare_all("any arguments", requests, function(start, goal)
		local distance, max_jump, max_drop =
			random:next(3, 12), random:next(0, 9), random:next(0, 9)
		return shifted(start), shifted(goal), distance + 0.5, max_jump / 2, max_drop
	end) > 300)
	assert(compare_all("walled in", land.wall_in(scene, requests, 20, 200), as_mobs_ask) == 0)

	local command = core.registered_chatcommands.stratum_paths.func
	local is_done, report = command("", "race " .. core.pos_to_string(centre))
	assert(is_done and report:find("^2000 requests: .* times as fast"), report)
	assert(not command("", "race 0,9000,0") and not command("", "race") and command("", ""))
end

local function at_the_edges()
	local at = scene.walkway(vector.new(-8, 400, 0))
	local function same(...)
		scene.equal(core.find_path(...), engine(...), "the answer")
	end
	same(at(3), at(3), 4, 1, 1)
	same(at(3, 1), at(3, 1), 4, 1, 1)
	same(at(0.5, 0.5), at(8.5, 1.5), 4, 2, 1)
	same(at(0, -1), at(3), 4, 1, 1)
	same(at(0, 3), at(3), 4, 1, 2)
	same(at(0), at(3), 4, -1, 1)
	same(at(0), at(3), "4", 1, 1)
	same(at(0), at(0, 5000), 4, 1, 1)
	same(at(0), at(3), 2000, 1, 1)
	assert(not pcall(core.find_path, at(0), at(3), 4) and not pcall(core.find_path, 1, 2, 4, 1, 1))
	-- These two crash the engine.
	assert(
		core.find_path(at(0), at(2), 0, 1, 1) == nil and #core.find_path(at(0), at(2), 1, 1, 1) == 3
	)

	-- A detour of 3 nodes is within a distance of 3 on the low side, and of 4 on the high side.
	for _, side in ipairs({ -3, 3 }) do
		scene.fill(at(0, -1, -3), at(12, -1, 3), "default:stone")
		scene.fill(at(6, -1, -3), at(6, -1, 3), "air")
		core.set_node(at(6, -1, side), { name = "default:stone" })
		for distance = 2, 4 do
			local is_found, is_lost = compare(at(0), at(12), distance, 1, 1)
			assert(is_found == (distance >= (side < 0 and 3 or 4)) and not is_lost)
		end
	end
end

local function with_the_longest_path()
	local function at(x, z)
		return vector.new(x, 420, z)
	end
	local cells = {}
	for z = 0, 48, 2 do
		local is_forward = z % 4 == 0
		for x = 0, 29 do
			cells[#cells + 1] = at(is_forward and x or 29 - x, z)
		end
		cells[#cells + 1] = at(is_forward and 29 or 0, z + 1)
	end
	scene.emerge(at(0, 0), at(30, 50))
	for _, cell in ipairs(cells) do
		core.set_node(vector.offset(cell, 0, -1, 0), { name = "default:stone" })
	end
	scene.equal(
		core.find_path(cells[1], cells[699], 40, 1, 1),
		engine(cells[1], cells[699], 40, 1, 1),
		"699"
	)
	assert(core.find_path(cells[1], cells[700], 40, 1, 1) == nil)
end

return function()
	assert(core.find_path ~= engine)
	on_generated_land()
	at_the_edges()
	with_the_longest_path()
end
