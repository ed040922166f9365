-- The sample mob gets through a course by the engine's physics: over a slab, through a door, across
-- a gap, up a ladder and down a drop.

local scene = ...

return function()
	local at = scene.walkway(vector.new(1, 4, 8))
	core.set_node(at(1), { name = "stairs:slab_stone" })
	core.set_node(at(3), { name = "doors:door_wood_a", param2 = 1 })
	core.set_node(at(6, -1), { name = "air" })
	scene.fill(at(9, 0), at(9, 2), "default:ladder_wood", 2)
	scene.fill(at(10, 0), at(10, 2), "default:stone")
	core.forceload_block(at(0), true)

	local walker = core.add_entity(at(0, -0.5), "stratum_walker:walker"):get_luaentity()
	walker:go_to(at(12))
	scene.wait_until("it has a path", function()
		return walker.state ~= "asking"
	end)
	for _, move in ipairs({ "walk", "rise", "door", "jump", "climb", "drop" }) do
		assert(table.indexof(walker.path.moves, move) > 0, "the course has no " .. move)
	end
	scene.wait_until("it arrives", function()
		assert(
			walker.state ~= "no path",
			"it lost its way at " .. tostring(walker.object:get_pos())
		)
		return walker.state == "arrived"
	end)
	assert(vector.distance(walker.object:get_pos(), at(12, -0.5)) < 0.3)
	scene.equal(core.get_node(at(3)).name, "doors:door_wood_c", "the door")
end
