--!strict
local host = require("@host")

local CORNERS = { { 1, 1 }, { -1, 1 }, { -1, -1 }, { 1, -1 } }
local SPEED = 3

type Round = { centre: host.Position, corner: number }
local rounds: { [number]: Round } = {}

-- Walks a square around the place where it began, and ends back there.
host.task("patrol", {
	start = function(dog: host.Entity, _: host.Settings)
		rounds[dog.id] = { centre = { x = dog.x, y = dog.y, z = dog.z }, corner = 0 }
		return true
	end,
	step = function(dog: host.Entity, settings: host.Settings)
		local round = rounds[dog.id]
		if dog.walk == "walking" then
			return true
		elseif not round or round.corner > #CORNERS then
			return false
		end
		round.corner += 1
		local centre, corner = round.centre, CORNERS[round.corner] or { 0, 0 }
		local x, z = centre.x + corner[1] * settings.radius, centre.z + corner[2] * settings.radius
		host.walk(dog.id, { x = x, y = centre.y + 1, z = z }, SPEED)
		return true
	end,
})

local function forget(entity: host.Departed)
	rounds[entity.id] = nil
end
host.on("death", forget)
host.on("despawn", forget)
host.on("unload", forget)
