--!strict
local host, test = require("@host"), require("@test")

local FARM: test.Options = { world = "../../farm.json" }
local GATE = "17,2,7"

local function wait_for_line(text: string, count: number)
	test.wait_until(function()
		return test.logged(text) == count
	end, 5, text)
end

test.case("it counts each time that the gate lets the wolf in", FARM, function()
	for breach = 1, 2 do
		wait_for_line("the chickens are safe", breach)
		test.run(`/setblock woodenfencegate-oak-n-opened-left-free {GATE}`)
		wait_for_line("a wolf can get at the chickens", breach)
		test.equal(host.get_data("breaches"), breach)
		test.run(`/setblock woodenfencegate-oak-n-closed-left-free {GATE}`)
	end
end)

test.case("only a digger gets in by the burrow", FARM, function()
	local from, to = { x = 11, y = 2, z = 4 }, { x = 15, y = 2, z = 5 }
	local digger = test.find_path({ from = from, to = to, creature = "wolf", include = { "diggers" } })
	test.equal(digger.moves[1], "link")
	test.equal(test.find_path({ from = from, to = to, creature = "wolf" }).outcome, "unreachable")
end)
