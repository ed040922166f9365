--!strict
-- `test.scene`: builds blocks and creatures from rows of text, seen from above.

type Position = { x: number, y: number, z: number }
type Mark = { x: number, y: number, z: number, id: number? }
-- `blocks` run upward from the origin's height, and `floor` downward from just below it.
type Entry = { blocks: { string }?, floor: { string }?, creature: string? }

local ROCK, WATER = "rock-granite", "water-still-7"
local PLAIN: { [string]: Entry } = {
	["."] = {},
	[" "] = {},
	["#"] = { blocks = { ROCK, ROCK, ROCK } },
	["^"] = { blocks = { ROCK } },
	["~"] = { floor = { WATER, WATER } },
	["_"] = { floor = { "air", "air", "air", "air" } },
}
-- What a fence, a gate or a door joins up with.
local JOINS = { ["#"] = true, ["="] = true, ["/"] = true, ["+"] = true }
local SIDES = { { "n", 0, -1 }, { "e", 1, 0 }, { "s", 0, 1 }, { "w", -1, 0 } } :: { { any } }

-- One list of characters for each row. A single text loses its indent and its blank first and last lines.
local function gridOf(rows: any): { { string } }
	local lines: { string } = rows
	if type(rows) == "string" then
		local text = string.gsub(string.gsub(rows, "^%s*\n", ""), "%s+$", "")
		lines = string.split(text, "\n")
		local indent = math.huge
		for _, line in lines do
			indent = math.min(indent, string.find(line, "%S") or math.huge)
		end
		for index, line in lines do
			lines[index] = string.sub(line, math.min(indent, #line + 1))
		end
	elseif type(rows) ~= "table" then
		error("a scene is a text, or a list of rows")
	end
	local grid = {}
	for z, line in lines do
		grid[z] = {}
		for character in string.gmatch(line, utf8.charpattern) do
			table.insert(grid[z], character)
		end
	end
	return grid
end

-- A fence, a gate or a door, turned to fit its neighbours.
local function joined(grid: { { string } }, x: number, z: number): Entry?
	local arms = ""
	for _, side in SIDES do
		local row = grid[z + side[3]]
		arms ..= if row and JOINS[row[x + side[2]] or ""] then side[1] else ""
	end
	local runsNorth = string.find(arms, "n.*s") or not string.find(arms, "[ew]")
	local character = grid[z][x]
	if character == "=" then
		return { blocks = { `woodenfence-oak-{if arms == "" then "empty" else arms}-free` } }
	elseif character == "/" then
		return { blocks = { `woodenfencegate-oak-{if runsNorth then "w" else "n"}-closed-left-free` } }
	elseif character == "+" then
		local door = `door-plank-{if runsNorth then "west" else "north"}`
		return { blocks = { `{door}-down-closed-left`, `{door}-up-closed-left`, ROCK } }
	end
	return nil
end

local function listOf(codes: any): { string }?
	return if type(codes) == "string" then { codes } else codes
end

local function entryOf(given: any, character: string): Entry
	if type(given) == "string" or (type(given) == "table" and given[1]) then
		return { blocks = listOf(given) }
	elseif type(given) ~= "table" then
		error(`the legend of {character} must be a block's code or a table`)
	end
	for key in pairs(given :: { [any]: any }) do
		if key ~= "blocks" and key ~= "floor" and key ~= "creature" then
			error(`{key} is not a key of the legend of {character}; there are blocks, floor, creature`)
		end
	end
	return { blocks = listOf(given.blocks), floor = listOf(given.floor), creature = given.creature }
end

return function(host: any, rows: any, legend: { [string]: any }, origin: Position): { [string]: Mark }
	local function put(mark: Mark, up: number, code: string)
		if not host.set_block({ x = mark.x, y = mark.y + up, z = mark.z }, code) then
			error(`the scene leaves the world at {mark.x // 1},{mark.y + up},{mark.z // 1}`)
		end
	end

	local grid, marks = gridOf(rows), {}
	local spawns: { { mark: Mark, code: string, character: string } } = {}
	for z, row in grid do
		for x, character in row do
			local entry = if legend[character] ~= nil
				then entryOf(legend[character], character)
				else PLAIN[character] or joined(grid, x, z)
			if not entry and not string.find(character, "^%w$") then
				error(`row {z} of the scene has {character}, which is not in the legend`)
			end
			local column: Entry = entry or {}
			local mark: Mark = { x = origin.x // 1 + x - 0.5, y = origin.y // 1, z = origin.z // 1 + z - 0.5 }
			marks[character] = marks[character] or mark
			for index, code in column.floor or {} do
				put(mark, -index, code)
			end
			for index, code in column.blocks or {} do
				put(mark, index - 1, code)
			end
			if column.creature then
				table.insert(spawns, { mark = mark, code = column.creature, character = character })
			end
		end
	end
	for _, spawn in spawns do
		local id, reason = host.spawn(spawn.code, spawn.mark)
		spawn.mark.id = id or error(`{spawn.character} of the scene cannot be spawned: {reason}`)
	end
	return marks
end
