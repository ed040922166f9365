--!strict
local host, test = require("@host"), require("@test")

local function entity(id: number): host.Entity
	return host.entity(id) or error(`{id} is gone`)
end

test.case("it patrols the four corners of a square, and comes back", function()
	local dog = test.scene("d", { d = { creature = "sheepdog" } }).d
	for _, corner in { { 4, 4 }, { -4, 4 }, { -4, -4 }, { 4, -4 }, { 0, 0 } } do
		local goal = { x = dog.x + corner[1], y = 0, z = dog.z + corner[2] }
		test.wait_until(function()
			return test.distance(entity(dog.id), goal) < 1
		end, 15, `the corner {goal.x},{goal.z}`)
	end
	test.equal(entity(dog.id).task, "patrol")
end)

test.case("it goes for a wolf", function()
	local at = test.scene("d.......w", { d = { creature = "sheepdog" }, w = { creature = "wolf-male" } })
	local health = entity(at.w.id).health
	test.wait_until(function()
		return entity(at.w.id).health < health
	end, 60, "the wolf is bitten")
end)
