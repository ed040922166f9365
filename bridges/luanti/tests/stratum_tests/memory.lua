-- Copies go when they unload, grow old or are too many. Here mapblocks unload after 2 seconds, a
-- copy lasts 6, and 64 are kept.

local scene = ...

local function held()
	return stratum_paths.counters().held
end

local function unloading()
	local at = scene.walkway(vector.new(200, 8, 8))
	local function is_loaded()
		return core.compare_block_status(at(0), "loaded")
			or core.compare_block_status(at(12), "loaded")
	end
	assert(core.find_path(at(0), at(12), 4, 0, 0) and held() > 0)
	scene.wait_until("the land unloads", function()
		return not is_loaded()
	end)
	scene.wait_until("it is forgotten", function()
		return held() == 0
	end)
	assert(not core.find_path(at(0), at(12), 4, 0, 0))
	scene.equal(scene.ask({ from = at(0), to = at(12) }).outcome, "unloaded", "on a worker")
	assert(not is_loaded(), "a search has loaded land")
	core.load_area(at(0), at(12))
	assert(core.find_path(at(0), at(12), 4, 0, 0))
end

local function age()
	local at = scene.walkway(vector.new(2, 8, 8))
	core.forceload_block(at(0), true)
	assert(core.find_path(at(0), at(12), 4, 0, 0))
	stratum_early.set_node(at(6), { name = "default:stone" })
	scene.wait_until("an edit that gave no sign is seen", function()
		return not core.find_path(at(0), at(12), 4, 0, 0)
	end)
	assert(core.compare_block_status(at(0), "loaded"))
	core.set_node(at(6), { name = "air" })
	return at
end

local function the_bound(at)
	local read = stratum_paths.counters().read
	for x = 0, 99 do
		local position = vector.new(x * 16, 100, 0)
		core.load_area(position)
		core.find_path(position, position, 4, 0, 0)
		assert(held() <= 64)
	end
	assert(stratum_paths.counters().read >= read + 100)
	-- One request may need more than are kept.
	core.load_area(at(-48, -48, -48), at(60, 48, 48))
	scene.equal(scene.ask({ from = at(0), to = at(12), searchdistance = 48 }).cost, 12, "the cost")
	coroutine.yield()
	assert(held() <= 64)
end

return function()
	unloading()
	the_bound(age())
end
