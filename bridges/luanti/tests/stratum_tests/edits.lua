-- The very next search sees an edit, however it was made. Copies never grow old in this suite.

local scene = ...
local STONE, AIR = { name = "default:stone" }, { name = "air" }

local during_construct
core.register_node("stratum_tests:searching", {
	on_construct = function()
		during_construct()
	end,
})
core.register_node("stratum_tests:floodable", { floodable = true })

local registered = core.register_schematic({ size = vector.new(1, 1, 1), data = { STONE } })
-- The engine's crashes the server only now and then, so this one fails every time.
core.read_schematic = error -- luacheck: ignore 122

return function()
	-- The middle of the walkway is the corner of a mapblock.
	local at = scene.walkway(vector.new(-6, 0, 0))
	local middle = at(6)
	local function is_open()
		return core.find_path(at(0), at(12), 4, 0, 0) ~= nil
	end
	local function expect(is_passable, what)
		scene.equal(is_open(), is_passable, what)
		local answer = scene.ask({ from = at(0), to = at(12), step = 0, searchdistance = 4 })
		scene.equal(answer.outcome == "found", is_passable, what .. ", on a worker")
	end
	local one_stone = { size = vector.new(1, 1, 1), data = { STONE } }
	local edits = {
		set_node = function()
			core.set_node(vector.offset(middle, -0.4, -0.4, -0.4), STONE)
		end,
		add_node = function()
			core.add_node(middle, STONE)
		end,
		swap_node = function()
			core.swap_node(middle, STONE)
		end,
		bulk_set_node = function()
			core.bulk_set_node({ middle }, STONE)
		end,
		place_node = function()
			core.place_node(middle, STONE)
		end,
		["a VoxelManip"] = function()
			local voxel_manip = VoxelManip(middle, middle)
			voxel_manip:set_node_at(middle, STONE)
			voxel_manip:write_to_map()
		end,
		["a schematic's table"] = function()
			core.place_schematic(middle, one_stone)
		end,
		["a schematic's file"] = function()
			local data, file = {}, core.get_worldpath() .. "/long.mts"
			for index = 1, 40 do
				data[index] = index == 40 and STONE or { name = "air", prob = 0 }
			end
			local long = { size = vector.new(1, 1, 40), data = data }
			core.safe_file_write(file, core.serialize_schematic(long, "mts", {}))
			core.place_schematic(at(6, 0, -39), file)
		end,
		["a registered schematic"] = function()
			core.place_schematic(middle, registered)
		end,
		spawn_tree = function()
			local trunk = { trunk = "default:stone", leaves = "air", trunk_type = "single" }
			trunk.axiom, trunk.angle, trunk.iterations, trunk.random_level = "T", 30, 2, 0
			core.spawn_tree(middle, trunk)
		end,
		["an edit that the mod is told of"] = function()
			stratum_early.set_node(middle, STONE)
			stratum_paths.area_changed(middle, middle)
		end,
	}
	expect(true, "at first")
	for name, edit in pairs(edits) do
		edit()
		expect(false, name)
		core.remove_node(at(6, 1))
		core.remove_node(middle)
		expect(true, "remove_node after " .. name)
	end

	local was_open
	function during_construct()
		was_open = is_open()
	end
	core.set_node(middle, { name = "stratum_tests:searching" })
	scene.equal(was_open, false, "inside on_construct")
	core.set_node(middle, AIR)

	-- The source lies in another mapblock, so only the flow can outdate the middle's.
	core.set_node(middle, { name = "stratum_tests:floodable" })
	core.set_node(at(5), { name = "default:water_source" })
	scene.equal(is_open(), false, "before the flood")
	scene.wait_until("the water flows", function()
		return core.get_node(middle).name == "default:water_flowing"
	end)
	scene.equal(is_open(), true, "a liquid")

	core.delete_area(middle, middle)
	scene.equal(is_open(), false, "delete_area")

	-- Blank mapblocks are copied as `ignore`, and then generated.
	local far = vector.new(1000, 0, 0)
	core.register_on_generated(function()
		stratum_early.set_node(vector.offset(far, 0, -1, 0), STONE)
	end)
	VoxelManip(far, vector.offset(far, 0, -1, 0))
	assert(not core.find_path(far, far, 4, 0, 0))
	scene.emerge(far, far)
	assert(core.find_path(far, far, 4, 0, 0), "generation")
end
