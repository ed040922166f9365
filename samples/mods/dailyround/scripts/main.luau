--!strict
-- Farmhands keep a daily round between bed, well and field. The searching is left to `planner.luau`.
local host = require("@host")

local PLACES = { "bed", "well", "field" }
-- A farmhand that is pushed further than this from its spot walks back.
local LEEWAY = 3

-- Where to stand at each place. It is saved with the farmhand.
type Round = { [string]: host.Position }
type Plan = { id: number, round: Round, lacks: { [string]: string } }
type Claim = { x: number, y: number, z: number, owner: number }

-- The beds and plots that are taken. They are saved with the mod, so that they stay taken while
-- their owners' land is unloaded.
local claims: { [string]: Claim } = host.get_data("claims") or {}
local plans: { [number]: Plan } = {}
local heading: { [number]: host.Position } = {}
local retries: { [number]: number } = {}
local place_now = "bed"

local function key(at: host.Position): string
	return `{at.x},{at.y},{at.z}`
end

local function distance(a: host.Position, b: host.Position): number
	return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

local function is_farmhand(entity: { read code: string }): boolean
	return entity.code == "dailyround:farmhand"
end

-- Planning

-- The first one is with the planner. They go one at a time, so that no two get the same bed.
local waiting: { number } = {}

local function ask_planner()
	while waiting[1] do
		local hand = host.entity(waiting[1])
		if hand then
			local taken: { string } = {}
			for cell, claim in claims do
				if claim.owner ~= hand.id and distance(claim, hand) <= 3 * host.config.Radius then
					table.insert(taken, cell)
				end
			end
			host.send("planner", { hand = hand, taken = taken, old = host.get_entity_data(hand.id, "round") or {} })
			return
		end
		table.remove(waiting, 1)
	end
end

local function plan(id: number)
	-- The first may have been planned before the change that calls for this plan.
	if not table.find(waiting, id, 2) then
		table.insert(waiting, id)
		if #waiting == 1 then
			ask_planner()
		end
	end
end

local function plan_later(id: number)
	retries[id] = retries[id] or host.after(host.config.RetrySeconds, function()
		retries[id] = nil
		plan(id)
	end)
end

local function move_claims(id: number, old: Round, new: Round)
	for _, place in { "bed", "field" } do
		local from, to = old[place], new[place]
		if from then
			claims[key(from)] = nil
		end
		if to then
			claims[key(to)] = { x = to.x, y = to.y, z = to.z, owner = id }
		end
	end
	host.set_data("claims", claims)
end

local function adopt(new: Plan)
	local id, before = new.id, plans[new.id]
	move_claims(id, host.get_entity_data(id, "round") or {}, new.round)
	host.set_entity_data(id, "round", new.round)
	plans[id] = new
	for place, reason in new.lacks do
		if not (before and before.lacks[place]) then
			host.log(`farmhand {id} has no {place}: {reason}`)
		end
		plan_later(id)
	end
end

host.add_system("planner", {
	script = "./planner",
	on_message = function(new: Plan)
		if host.entity(new.id) then
			adopt(new)
		end
		table.remove(waiting, 1)
		ask_planner()
	end,
})

-- The day

local function look_at_clock()
	local least = math.huge
	for _, stop in host.config.Day do
		local hours_ago = (host.hour() - stop.Hour) % 24
		if hours_ago < least then
			least, place_now = hours_ago, stop.Place
		end
	end
end

local function spot_of(id: number): host.Position?
	return if plans[id] then plans[id].round[place_now] else nil
end

host.task("round", {
	start = function(hand: host.Entity, _: host.Settings)
		heading[hand.id] = nil
		return spot_of(hand.id) ~= nil
	end,
	step = function(hand: host.Entity, _: host.Settings)
		local spot, last = spot_of(hand.id), heading[hand.id]
		if not spot then
			return false
		end
		local has_strayed = hand.walk ~= "walking" and distance(hand, spot) > LEEWAY
		if not last or distance(last, spot) > 0 or has_strayed then
			heading[hand.id] = spot
			host.walk(hand.id, spot, host.config.Speed)
		end
		return true
	end,
})

-- Events

local function begin()
	look_at_clock()
	for _, hand in host.entities("dailyround:farmhand") do
		plan(hand.id)
	end
end

local function arrive(entity: host.Entity)
	if is_farmhand(entity) then
		plan(entity.id)
	end
end

local function leave(entity: host.Departed)
	plans[entity.id], heading[entity.id] = nil, nil
end

local function leave_for_good(entity: host.Departed)
	leave(entity)
	if entity.data.round then
		move_claims(entity.id, entity.data.round, {})
	end
end

host.on("start", begin)
host.on("config", begin)
host.on("hour", look_at_clock)
host.on("spawn", arrive)
host.on("load", arrive)
host.on("unload", leave)
host.on("death", leave_for_good)
host.on("despawn", leave_for_good)

host.on("walk_end", function(hand: host.Entity, reason: host.WalkEnd, _: host.Walk)
	if hand.task == "round" and reason ~= "arrived" and reason ~= "interrupted" and reason ~= "replaced" then
		plans[hand.id] = nil
		plan_later(hand.id)
	end
end)

host.on("block", function(at: host.Position, _: string, old: string)
	local claim = claims[key(at)]
	if claim then
		plan(claim.owner)
	elseif host.matches(old, host.config.Blocks.well) then
		begin()
	end
end)

host.command("rounds", "lists each farmhand's bed, well and field", function(_: { string }): (string?, string?)
	local lines: { string } = { `It is time for the {place_now}` }
	for _, hand in host.entities("dailyround:farmhand") do
		local own, parts = plans[hand.id], {} :: { string }
		for _, place in if own then PLACES else {} do
			local spot = own.round[place]
			table.insert(parts, if spot then `{place} at {key(spot)}` else `no {place} ({own.lacks[place]})`)
		end
		table.insert(lines, `{hand.id}: {if own then table.concat(parts, "; ") else "waiting for a plan"}`)
	end
	return table.concat(lines, "\n"), nil
end)
