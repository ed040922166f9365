-- find_path_async: bodies, node boxes, fences, doors, ladders, liquids, flight, and its jobs.

local scene = ...

local function register_box(name, paramtype2, node_box)
	local definition = { drawtype = "nodebox", paramtype2 = paramtype2, node_box = node_box }
	core.register_node("stratum_tests:" .. name, definition)
end
local LOPSIDED = { -0.45, -0.35, -0.25, 0.3, 0.2, 0.4 }
register_box("turned", "facedir", { type = "fixed", fixed = LOPSIDED })
register_box("hung", "wallmounted", { type = "fixed", fixed = LOPSIDED })
register_box("leveled", "leveled", { type = "leveled", fixed = { LOPSIDED } })
register_box("mounted", "wallmounted", { type = "wallmounted", wall_side = LOPSIDED })
for index = 1, 257 do
	core.register_node("stratum_tests:many_" .. index, { groups = { many = 1 } })
end
core.register_node("stratum_tests:hatch", {})
stratum_paths.register_door("stratum_tests:hatch", function()
	return { name = "air" }
end)

core.register_entity("stratum_tests:probe", {
	initial_properties = {
		physical = true,
		collide_with_objects = false,
		collisionbox = { -0.1, 0, -0.1, 0.1, 0.2, 0.1 },
	},
	on_step = function(self, _, collisions)
		self.has_landed = self.has_landed or collisions.touching_ground
	end,
})

local at

local function across(request)
	request.from, request.to = request.from or at(0), request.to or at(12)
	return scene.ask(request)
end

local function has_move(answer, move)
	return answer.outcome == "found" and table.indexof(answer.moves, move) > 0
end

local function put(x, y, name, param2)
	core.set_node(at(x, y), { name = name, param2 = param2 })
end

local function reset()
	at = scene.walkway(vector.new(-6, 8, 8))
end

local function sizes_and_answers()
	reset()
	local answer = across({ from = at(0.2, -0.5, 0.1), smooth = true })
	scene.equal(
		{ answer.cost, answer.corners, #answer.moves },
		{ 12, { 1, 13 }, 12 },
		"a plain walk"
	)
	assert(answer.waypoints[1] == at(0, -0.5) and answer.waypoints[13] == at(12, -0.5))
	scene.equal(across({ tolerance = 2 }).cost, 10, "tolerance")
	scene.equal(scene.ask({ from = at(0), goals = { at(9), at(4) } }).cost, 4, "goals")
	scene.equal(
		scene.ask({ from = at(2), flee_from = at(0), flee_distance = 7 }).cost,
		5,
		"fleeing"
	)
	put(6, -1, "default:cobble")
	scene.equal(across({ node_costs = { { node = "default:cob*", cost = 3 } } }).cost, 15, "a node")
	for node, cost in pairs({
		["group:stone"] = 48,
		["group:stone,cracky"] = 48,
		["group:stone,wood"] = 12,
		mapgen_cobble = 15,
	}) do
		scene.equal(across({ node_costs = { { node = node, cost = 3 } } }).cost, cost, node)
	end
	local all_but_cobble =
		{ { node = "default:cobble", cost = 0 }, { node = "group:stone", cost = 1 } }
	scene.equal(across({ node_costs = all_but_cobble }).cost, 23, "the first entry counts")
	local area = { from = at(3, -2), to = at(4, 2), enter_cost = 1, travel_cost = 2 }
	scene.equal(across({ area_costs = { area } }).cost, 15, "an area")

	scene.fill(at(6, 1), at(6, 3), "default:stone")
	assert(across({ height = 0.9 }).outcome == "found" and across({}).outcome == "unreachable")
	reset()
	scene.fill(at(6, 0, -1), at(6, 3, -1), "default:stone")
	scene.fill(at(6, 0, 1), at(6, 3, 1), "default:stone")
	assert(
		across({ width = 0.9 }).outcome == "found" and across({ width = 1.4 }).outcome ~= "found"
	)
end

--- A small body stands where the engine's physics puts one, however the node is turned.
local function boxes_agree_with_the_physics()
	reset()
	local cases = {}
	for name, last in pairs({ turned = 23, hung = 5, mounted = 5, leveled = 3 }) do
		for param2 = name == "leveled" and 1 or 0, last do
			local position = vector.new(#cases % 7 * 2 + 1, 20, math.floor(#cases / 7) * 2 + 1)
			local node = { name = "stratum_tests:" .. name, param2 = param2 }
			node.param2 = name == "leveled" and param2 * 20 or param2
			core.set_node(position, node)
			local probe = core.add_entity(vector.offset(position, 0, 1, 0), "stratum_tests:probe")
			probe:set_velocity(vector.new(0, -3, 0))
			cases[#cases + 1] = { position = position, node = node, probe = probe }
		end
	end
	core.forceload_block(cases[1].position, true)
	for _, case in ipairs(cases) do
		scene.wait_until("the probe lands", function()
			return case.probe:get_luaentity().has_landed
		end)
		local above = vector.offset(case.position, 0, 1, 0)
		local feet = scene.ask({ from = above, to = above, width = 0.2, height = 0.2 }).waypoints[1]
		assert(
			math.abs(feet.y - case.probe:get_pos().y) < 0.005,
			dump({ case.node, feet, case.probe:get_pos() })
		)
	end

	put(6, 0, "stairs:stair_stone", 1)
	put(7, 0, "default:stone")
	assert(across({ step = 0.6 }).outcome == "found", "up the stairs")
	put(6, 0, "stairs:stair_stone", 3)
	assert(across({ step = 0.6 }).outcome == "unreachable", "against the stairs' back")
end

local function fences_and_doors()
	reset()
	put(6, 0, "default:fence_wood")
	local answer = across({ explain = true })
	assert(answer.outcome == "unreachable" and answer.obstacle == at(6), dump(answer))
	assert(answer.cost == 5 and answer.waypoints[6] == at(5, -0.5), "the way to the fence")
	assert(
		answer.reason:find(("%d,%d,%d"):format(at(6).x, at(6).y, at(6).z), 1, true),
		answer.reason
	)

	-- A body passes between two posts only until a rail joins them, across a mapblock's edge.
	at = scene.walkway(vector.new(-6, 8, 16))
	put(6, 0, "default:fence_wood")
	scene.fill(at(0, -1, -1), at(12, -1, -1), "default:stone")
	assert(across({}).outcome == "found")
	core.set_node(at(6, 0, -1), { name = "default:fence_wood" })
	assert(across({}).outcome == "unreachable")

	local doors = { "doors:door_wood_a", "doors:door_wood_b", "doors:gate_wood_closed" }
	for _, name in ipairs(doors) do
		reset()
		put(6, 0, name, 1)
		assert(across({ width = 0.5 }).outcome == "unreachable", name)
		assert(has_move(across({ width = 0.5, opens_doors = true }), "door"), name)
		core.registered_nodes[name].on_rightclick(at(6), core.get_node(at(6)))
		assert(across({ width = 0.5 }).cost == 12, name .. ", opened")
	end
	put(6, 0, "doors:door_steel_a", 1)
	assert(across({ opens_doors = true }).outcome == "unreachable", "a door with an owner")
	scene.fill(at(6, 0), at(6, 1), "stratum_tests:hatch")
	assert(has_move(across({ opens_doors = true }), "door"), "a registered door")
end

local function ladders_liquids_and_air()
	reset()
	scene.fill(at(6, 0), at(6, 4), "default:stone")
	scene.fill(at(5, 0), at(5, 4), "default:ladder_wood", 2)
	assert(across({ to = at(6, 5) }).outcome == "unreachable")
	assert(has_move(across({ to = at(6, 5), climbs = true }), "climb"))
	assert(has_move(across({ flies = true }), "fly"))

	for _, liquid in ipairs({ "lava", "water" }) do
		reset()
		scene.fill(at(5, -4, -1), at(7, -1, 1), "default:stone")
		scene.fill(at(6, -4, -1), at(6, -1, 1), "default:fence_wood")
		scene.fill(at(6, -3), at(6, -1), "default:" .. liquid .. "_source")
		scene.equal(across({}).outcome == "found", liquid == "water", liquid)
		assert(across({ swims = false }).outcome == "unreachable", liquid)
		assert(has_move(across({ swims = false, jump = 1 }), "jump"), liquid)
	end
end

local function far_from_the_origin()
	for _, origin in ipairs({ vector.new(-30000, -20000, 30000), vector.new(100, 256, 100) }) do
		at = scene.walkway(origin)
		assert(across({}).waypoints[13] == at(12, -0.5))
		local sunk = across({ from = at(0.2, -0.503), to = at(12.2, -0.503) })
		scene.equal(sunk.cost, 12, "feet that rounding has sunk")
		scene.fill(at(6, 0), at(6, 3), "default:stone")
		scene.equal(across({ from = at(6.7, -0.5) }).cost, 5, "a body that overlaps a wall")
		local answer = across({ explain = true })
		assert(answer.reason:find(answer.obstacle.x .. "," .. answer.obstacle.y .. ",", 1, true))
		assert(math.abs(answer.obstacle.y - origin.y) < 4)
	end
end

local function jobs()
	reset()
	local function never()
		error("a cancelled job called back")
	end
	local job = stratum_paths.find_path_async({ from = at(0), to = at(12) }, never)
	job.cancel()
	job.cancel()
	scene.equal(across({ to = at(9000) }).outcome, "search-limit", "a goal far away")

	local counts = { found = 0, dropped = 0 }
	for _ = 1, 1100 do
		stratum_paths.find_path_async({ from = at(0), to = at(12) }, function(answer)
			counts[answer.outcome] = counts[answer.outcome] + 1
		end)
	end
	scene.wait_until("all have answered", function()
		-- Edits beside the way keep its mapblocks outdated.
		core.swap_node(at(3, 5), { name = "air" })
		return counts.found + counts.dropped == 1100
	end)
	scene.equal(counts, { found = 1024, dropped = 76 }, "the answers")

	local function with(key, value)
		return { from = at(0), to = at(1), [key] = value }
	end
	for words, request in pairs({
		["node_costs must be a list"] = with("node_costs", { ["default:stone"] = 5 }),
		["area_costs must be a list"] = with("area_costs", { from = at(0), to = at(1) }),
		["goals must be a list"] = { from = at(0), goals = { at(1), nil, at(2) } },
		["each of node_costs must be a table"] = with("node_costs", { 5 }),
		["no key travelcost"] = with(
			"area_costs",
			{ { from = at(0), to = at(1), travelcost = 2 } }
		),
		["the limit is 256"] = with("node_costs", { { node = "group:many", cost = 1 } }),
		["flee_distance needs flee_from"] = with("flee_distance", 3),
		["no key hieght"] = { from = at(0), to = at(1), hieght = 2 },
		["from must be a position"] = { from = { x = 0 / 0, y = 0, z = 0 }, to = at(1) },
		["exactly one of"] = { from = at(0) },
		["width must be from 0.01 to 8"] = { from = at(0), to = at(1), width = 9 },
		["jump must be"] = { from = at(0), to = at(1), jump = -1 },
		["flies must be true or false"] = { from = at(0), to = at(1), flies = 1 },
	}) do
		local is_accepted, problem = pcall(stratum_paths.find_path_async, request, never)
		assert(not is_accepted and problem:find(words, 1, true), problem)
	end
	-- The server stops with this one open.
	stratum_paths.find_path_async({ from = at(0), to = at(12) }, function() end)
end

return function()
	sizes_and_answers()
	boxes_agree_with_the_physics()
	fences_and_doors()
	ladders_liquids_and_air()
	far_from_the_origin()
	jobs()
end
