--!strict
local host, test = require("@host"), require("@test")

local LEGEND = { c = { creature = "MODID:critter" }, w = { creature = "wolf-male" } }

local function entity(id: number): host.Entity
	return host.entity(id) or error(`{id} is gone`)
end

test.case("a critter that has strayed goes home", function()
	local home = test.scene("c", LEGEND).c
	test.wait(2)
	test.run(`/entity goto {home.id} 30,0,0`)
	test.wait_until(function()
		return entity(home.id).x > 29
	end, 60, "it is led away")
	test.wait_until(function()
		return test.distance(entity(home.id), home) < 2
	end, 60, "it comes back")
end)

test.case("a critter flees from a wolf", function()
	-- Seen from above: = is a fence.
	local at = test.scene(
		[[
		===....
		=w=...c
		===....
		]],
		LEGEND
	)
	test.wait_until(function()
		return entity(at.c.id).task == "fleeentity"
	end, 5)
end)

test.case("the command counts them", function()
	test.scene("c.c", LEGEND)
	test.equal(test.run("/MODID-count"), "2 critters")
end)
