--!strict
local host = require("@host")

local deaths: { [string]: number } = {}

host.on("death", function(entity: host.Identity)
	deaths[entity.code] = (deaths[entity.code] or 0) + 1
	if host.config.LogDeaths then
		host.log(`{entity.code} {entity.id} has died`)
	end
end)

host.command("census", "how many of each creature live, and have died", function(_)
	local living: { [string]: number } = {}
	for _, entity in host.entities() do
		living[entity.code] = (living[entity.code] or 0) + 1
	end
	local lines = {}
	for code, count in living do
		table.insert(lines, `{code}: {count} living, {deaths[code] or 0} dead`)
	end
	table.sort(lines)
	return table.concat(lines, "\n"), nil
end)

host.command("route", "ID ID: log whether one entity can walk to another", function(arguments)
	local from = host.entity(tonumber(arguments[1] or "") or 0)
	local to = host.entity(tonumber(arguments[2] or "") or 0)
	if not from or not to then
		return nil, "usage: /route ID ID"
	end
	host.find_path({ from = from, to = to, creature = from.code, tolerance = 1 }, function(answer)
		host.log(`the route is {answer.outcome}, with {#answer.waypoints} waypoints`)
	end)
	return "Asked", nil
end)
