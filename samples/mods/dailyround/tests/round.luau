--!strict
local host, test = require("@host"), require("@test")

local HOUR = host.seconds_per_hour
local BED, HAND = "bed-wood-head-north", { creature = "farmhand" }
local PLOT = { floor = "farmland-dry-medium" }
local LEGEND = { a = HAND, b = HAND, A = BED, B = BED, W = "dailyround:well", f = PLOT, g = PLOT }
local VILLAGE = [[
	#####..........
	#A.B#.......f.g
	#...#..........
	##+##....W.....
	.a.b...........
]]

local function entity(id: number): host.Entity
	return host.entity(id) or error(`{id} is gone`)
end

local function is_at(hand: test.Mark, place: test.Mark, within: number?): boolean
	return test.distance(entity(hand.id), place) < (within or 0.8)
end

local function reaches(hand: test.Mark, place: test.Mark, what: string, within: number?)
	test.wait_until(function()
		return is_at(hand, place, within)
	end, 40, `{hand.id} gets to {what}`)
end

local function wait_for_hour(hour: number)
	test.wait((hour - host.hour()) % 24 * HOUR)
end

test.case("in the morning they go from bed to the well, and on to the field", { hour = 5.8 }, function()
	local at = test.scene(VILLAGE, LEGEND)
	reaches(at.a, at.A, "its bed")
	wait_for_hour(6)
	reaches(at.a, at.W, "the well", 3)
	reaches(at.b, at.W, "the well", 3)
	wait_for_hour(7)
	reaches(at.a, at.f, "its plot")
	reaches(at.b, at.g, "its plot")
end)

test.case("in the evening each goes through the door to its own bed", { hour = 19.8 }, function()
	local at = test.scene(VILLAGE, LEGEND)
	reaches(at.a, at.f, "its plot")
	wait_for_hour(20)
	reaches(at.a, at.A, "its bed")
	reaches(at.b, at.B, "its bed")
end)

test.case("they sleep through midnight", { hour = 23.8 }, function()
	local at = test.scene(VILLAGE, LEGEND)
	test.wait(15)
	test.always(function()
		return is_at(at.a, at.A) and is_at(at.b, at.B)
	end, 30)
	test.equal(host.day(), 2)
end)

test.case("the bed that is the shortest walk away wins, not the nearest", { hour = 22 }, function()
	local wall = ".#"
	local at = test.scene({ wall, wall, wall, wall, "A#a....B", wall, wall, wall, wall }, LEGEND)
	reaches(at.a, at.B, "the bed on its own side of the wall")
end)

test.case("a bed has one owner, and passes on when that dies", { hour = 22 }, function()
	local at = test.scene("A..a..b", LEGEND)
	reaches(at.a, at.A, "the bed")
	test.equal(test.logged(`farmhand {at.b.id} has no bed: there is no free bed nearby`), 1)
	host.set_health(at.a.id, 0)
	reaches(at.b, at.A, "the bed that has come free")
	test.equal(host.get_data("claims"), { ["0,0,0"] = { x = 0, y = 0, z = 0, owner = at.b.id } })
end)

test.case("a farmhand keeps its bed when a nearer one is put up", { hour = 8 }, function()
	local at = test.scene("A.a..W......f.n", LEGEND)
	reaches(at.a, at.f, "its plot")
	host.set_block(at.n, BED)
	host.set_block(at.f, "air")
	host.set_block(at.W, "air")
	test.wait_until(function()
		return test.logged("has no well") == 1
	end, 5, "the round is planned again")
	test.equal(host.get_entity_data(at.a.id, "round").bed, { x = 0, y = 0, z = 0 })
end)

test.case("a farmhand whose bed is broken finds another", { hour = 22 }, function()
	local at = test.scene("A.a......B", LEGEND)
	reaches(at.a, at.A, "the nearer bed")
	host.set_block(at.A, "air")
	reaches(at.a, at.B, "the other bed")
end)

test.case("a field that is fenced off is reported, and worked once the fence is open", { hour = 6.8 }, function()
	local at = test.scene({ "........===", "A.a.W...xf=", "........===" }, LEGEND)
	test.wait(1)
	host.set_block(at.x, "woodenfence-oak-ns-free")
	test.wait_until(function()
		return test.logged(`farmhand {at.a.id} has no field: the fence at`) == 1
	end, 60, "the fence is named")
	local listing = test.run("/rounds")
	assert(string.find(listing, "bed at 0,0,1; well at .*; no field %(the fence") ~= nil, listing)
	host.set_block(at.x, "air")
	reaches(at.a, at.f, "its plot")
end)

test.case("a farmhand flees from a wolf, and then goes back to work", { hour = 8 }, function()
	local at = test.scene("A.a.W...f..w", LEGEND)
	reaches(at.a, at.f, "its plot")
	local wolf = host.spawn("wolf-male", at.w) or error("no room for the wolf")
	test.wait_until(function()
		return not is_at(at.a, at.f, 5)
	end, 20, "it flees")
	host.remove(wolf)
	reaches(at.a, at.f, "its plot again")
end)
