--!strict
-- The script mod of movement_loads.py. It puts blocks in the creatures' way and into them, takes
-- them away again, and counts where it finds the creatures.

local host = require("@host")

local EDITS_PER_TICK, STANDING_BLOCKS, TICKS_BETWEEN_CHECKS = 3, 180, 5
local TOUCH = 1e-4
-- The ends of the codes of full cubes. A script cannot read a block's boxes.
local CUBES = {
	"stone", "dirt", "grass_block", "sand", "gravel", "_log", "_planks", "_leaves",
	"granite", "andesite", "diorite", "_terracotta", "hay_block",
}

local counts = { samples = 0, edits = 0, inside = 0, near_cube = 0, dry = 0, over_gap = 0 }
local standing: { { at: host.Position, old: string } } = {}
local known_cubes: { [string]: boolean } = {}

local function code_at(x: number, y: number, z: number): string
	return host.block({ x = x, y = y, z = z }) or "outside"
end

local function is_cube(code: string): boolean
	if known_cubes[code] == nil then
		known_cubes[code] = false
		for _, ending in CUBES do
			known_cubes[code] = known_cubes[code] or string.sub(code, -#ending) == ending
		end
	end
	return known_cubes[code]
end

local function is_water(code: string): boolean
	return string.find(code, "water", 1, true) ~= nil
end

-- Whether any cell that the creature's box reaches into, once that is lowered by `drop`, passes a test.
local function touches(creature: host.Entity, drop: number, test: (string) -> boolean): boolean
	local half: number = host.config.width / 2 - TOUCH
	local height: number = host.config.height
	local feet = creature.y - drop
	for x = math.floor(creature.x - half), math.floor(creature.x + half) do
		for y = math.floor(feet + TOUCH), math.floor(feet + height - TOUCH) do
			for z = math.floor(creature.z - half), math.floor(creature.z + half) do
				if test(code_at(x, y, z)) then
					return true
				end
			end
		end
	end
	return false
end

local function check(creature: host.Entity)
	counts.samples += 1
	counts.inside += if touches(creature, 0, is_cube) then 1 else 0
	counts.near_cube += if touches(creature, 1, is_cube) then 1 else 0
	counts.dry += if touches(creature, 0, is_water) then 0 else 1
	counts.over_gap += if is_cube(code_at(creature.x, 1, creature.z)) then 0 else 1
end

local function edit(creature: host.Entity)
	local at = { x = creature.x + math.random(-3, 3), y = creature.y, z = creature.z + math.random(-3, 3) }
	local old = code_at(at.x, at.y, at.z)
	if string.sub(old, -4) == ":air" or old == "game:water-still-7" then
		host.set_block(at, "cobblestone-granite")
		table.insert(standing, { at = at, old = old })
		counts.edits += 1
	end
	local oldest = if #standing > STANDING_BLOCKS then table.remove(standing, 1) else nil
	if oldest then
		host.set_block(oldest.at, oldest.old)
		counts.edits += 1
	end
end

-- `--spawn` would put most jumpers on the flat land around the broken ground.
local function fill_islands()
	local islands: { count: number, side: number, pitch: number, top: number } = host.config.islands
	local function on_an_island(): number
		return math.random(0, islands.side // islands.pitch - 1) * islands.pitch + math.random(0, 4)
	end
	for _ = #host.entities() + 1, islands.count do
		host.spawn("gazelle", { x = on_an_island(), y = islands.top, z = on_an_island() })
	end
end

host.on("tick", function(tick: number)
	local creatures = host.entities()
	if host.config.islands and #creatures < host.config.islands.count then
		fill_islands()
	end
	for index = 1 + tick % TICKS_BETWEEN_CHECKS, #creatures, TICKS_BETWEEN_CHECKS do
		check(creatures[index])
	end
	for _ = 1, math.min(EDITS_PER_TICK, #creatures) do
		edit(creatures[math.random(#creatures)])
	end
	if tick % 30 == 0 then
		local words = { "counts" }
		for name, count in counts :: any do
			table.insert(words, `{name}={count}`)
		end
		print(table.concat(words, " "))
	end
end)
