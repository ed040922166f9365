-- The benchmark: the mod's find_path against the engine's on generated land, in processor time.
-- The mod begins every round with no copy of the map. Only lost paths can fail it.

local scene, land = ...
local race = stratum_paths.race

local REQUESTS, ROUNDS = 2000, 10

--- Each round races the groups of requests one after the other. Times are means, since a median
--- would leave out the rounds in which the collector ran.
local function report(name, groups, rounds)
	local sum, count = {}, #groups * #groups[1]
	for _ = 1, rounds do
		for _, requests in ipairs(groups) do
			for key, value in pairs(race.run(requests)) do
				sum[key] = (sum[key] or 0) + value
			end
		end
		coroutine.yield()
	end
	assert(sum.lost <= sum.engine_found / 100, "more than 1% of the paths were lost")
	local row = "  %-20s %8d %6d %5d %9d %10.1f %8.1f %7.1f"
	local found, lost = sum.engine_found / rounds, math.ceil(sum.lost / rounds)
	local engine = sum.engine_seconds * 1e6 / count / rounds
	local mod = sum.mod_seconds * 1e6 / count / rounds
	print(row:format(name, count, found, lost, sum.mapblocks / rounds, engine, mod, engine / mod))
end

return function()
	local centre = land.generate(scene)
	local reachable, singles = {}, {}
	for _, ends in ipairs(race.requests(centre, 2 * REQUESTS)) do
		if #reachable < REQUESTS and stratum_early.find_path(ends[1], ends[2], 16, 1, 6) then
			reachable[#reachable + 1] = ends
		end
	end
	for index = 1, 50 do
		singles[index] = { reachable[index] }
	end
	local version, seed = core.get_version().string, core.get_mapgen_setting("seed")
	print(("Luanti %s, mapgen v7, seed %s, around %s"):format(version, seed, centre))
	print("  goals                requests  found  lost mapblocks  engine us   mod us   ratio")
	report("random", { race.requests(centre, REQUESTS) }, ROUNDS)
	report("reachable", { reachable }, ROUNDS)
	report("reachable, each cold", singles, ROUNDS)
	local walled_in = land.wall_in(scene, race.requests(centre, 10 * REQUESTS), 20, REQUESTS)
	report("walled in", { walled_in }, 2)
end
