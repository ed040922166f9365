--!strict
-- The background system. It finds each farmhand a bed, a well and a plot that it can walk to.
local host = require("@host")

local MAX_GOALS = 64
local MAX_FOUND = 4096

-- `taken` has the beds and plots of others, and `old` the round that the farmhand has had.
type Request = { hand: host.Entity, taken: { string }, old: { [string]: host.Position } }

local function key(at: host.Position): string
	return `{at.x},{at.y},{at.z}`
end

return function(system: host.System)
	-- The cell to stand in for the block that is the shortest walk away, or why there is none.
	local function nearest(hand: host.Entity, place: string, blocks: { host.Position }): (host.Position?, string?)
		if #blocks == 0 then
			return nil, `there is no free {place} nearby`
		end
		-- One lies on a bed and stands on a plot, but beside a well.
		local tolerance = if place == "well" then 1 else 0
		local answer =
			system.find_path({ from = hand, goals = blocks, tolerance = tolerance, creature = hand.code, explain = true })
		if answer.outcome ~= "found" then
			return nil, if answer.obstacle then answer.obstacle.reason else answer.outcome
		end
		local last = answer.waypoints[#answer.waypoints]
		return { x = last.x // 1, y = last.y // 1, z = last.z // 1 }, nil
	end

	local function free_blocks(request: Request, place: string, near: host.Position, radius: number): { host.Position }
		local taken: { [string]: boolean } = {}
		for _, cell in request.taken do
			taken[cell] = true
		end
		local free: { host.Position } = {}
		local pattern, limit = host.config.Blocks[place], math.min(#request.taken + MAX_GOALS, MAX_FOUND)
		for _, block in system.find_blocks({ block = pattern, near = near, radius = radius, limit = limit }) do
			if not taken[key(block)] and #free < MAX_GOALS then
				table.insert(free, block)
			end
		end
		return free
	end

	system.on("message", function(request: Request)
		local hand = request.hand
		local round: { [string]: host.Position? }, lacks: { [string]: string? } = {}, {}
		for _, place in { "bed", "well", "field" } do
			-- A farmhand keeps its own bed and plot for as long as they are there and it can get to them.
			local old = request.old[place]
			local spot = if old then nearest(hand, place, free_blocks(request, place, old, 0)) else nil
			if not spot then
				local home: host.Position = round.bed or hand
				spot, lacks[place] = nearest(hand, place, free_blocks(request, place, home, host.config.Radius))
			end
			round[place] = spot
		end
		system.send({ id = hand.id, round = round, lacks = lacks })
	end)
end
