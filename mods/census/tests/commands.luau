--!strict
local host, test = require("@host"), require("@test")

local HARE = { creature = "hare-female" }

test.case("the census counts the living and the dead", function()
	local at = test.scene("h.h.h", { h = HARE })
	test.equal(test.run("/census"), "game:hare-female: 3 living, 0 dead")
	host.set_health(at.h.id, 0)
	test.wait(1)
	test.equal(test.run("/census"), "game:hare-female: 2 living, 1 dead")
end)

test.case("a route into a pen is unreachable until the fence is broken", function()
	local at = test.scene(
		[[
		=====....
		=...=....
		=.h.=...w
		=...=....
		=====....
		]],
		{ h = HARE, w = { creature = "wolf-male" } }
	)
	test.run(`/route {at.w.id} {at.h.id}`)
	test.wait_until(function()
		return test.logged("the route is unreachable") == 1
	end, 5)

	test.run("/fill air 4,0,1 4,0,3")
	test.run(`/route {at.w.id} {at.h.id}`)
	test.wait_until(function()
		return test.logged("the route is found") == 1
	end, 5)
end)

test.case("a route needs two creatures", function()
	local ok, message = pcall(test.run, "/route 1")
	assert(not ok and string.find(message, "usage: /route ID ID"))
end)
