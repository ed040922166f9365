--!strict
local host = require("@host")

-- Where each critter was first seen, by its id.
local homes: { [number]: host.Position } = {}

host.task("MODID-gohome", {
	-- Asked now and then. The task starts if this returns true.
	start = function(critter: host.Entity, settings: host.Settings)
		local home = homes[critter.id] or { x = critter.x, y = critter.y, z = critter.z }
		homes[critter.id] = home
		local has_strayed = math.sqrt((critter.x - home.x) ^ 2 + (critter.z - home.z) ^ 2) > settings.range
		if has_strayed then
			host.walk(critter.id, home)
		end
		return has_strayed
	end,
	-- Called every tick while the task runs. It ends when this returns false.
	step = function(critter: host.Entity, _: host.Settings)
		return critter.walk == "walking"
	end,
})

host.on("death", function(entity)
	homes[entity.id] = nil
end)

host.command("MODID-count", "how many critters there are", function(_)
	return `{#host.entities("MODID:critter")} critters`, nil
end)
