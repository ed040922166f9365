-- The chat command /stratum_paths.

local RACE_REQUESTS = 2000

---@param race Race
---@param centre Vector
---@return boolean, string
local function run_race(race, centre)
	local requests = race.requests(centre, RACE_REQUESTS)
	if #requests < RACE_REQUESTS then
		return false, "There is too little loaded ground around " .. core.pos_to_string(centre, 0)
	end
	local result = race.run(requests)
	local report = "%d requests: the engine took %.0f ms, and the mod %.0f ms with reading %d"
		.. " mapblocks, so it is %.1f times as fast. The engine found %d paths; the mod lost %d."
	return true,
		report:format(
			#requests,
			result.engine_seconds * 1000,
			result.mod_seconds * 1000,
			result.mapblocks,
			result.engine_seconds / result.mod_seconds,
			result.engine_found,
			result.lost
		)
end

---@param race Race
---@param mapblocks Mapblocks
return function(race, mapblocks)
	core.register_chatcommand("stratum_paths", {
		params = "[race [<x>,<y>,<z>]]",
		description = "Show what the mod holds, or race it against the engine's find_path, which"
			.. " halts the server for a few seconds",
		privs = { server = true },
		func = function(name, text)
			local word, rest = text:match("^%s*(%S*)%s*(.-)%s*$")
			if word == "" then
				local counters = mapblocks.counters()
				return true,
					("%d mapblocks held, %d read so far."):format(counters.held, counters.read)
			end
			local player = core.get_player_by_name(name)
			local centre = core.string_to_pos(rest) or rest == "" and player and player:get_pos()
			if word ~= "race" or not centre then
				return false
			end
			return run_race(race, centre)
		end,
	})
end
