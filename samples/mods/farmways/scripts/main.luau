--!strict
-- Tells whenever the chicken run stops or starts being wolf-proof, and counts the breaches.
local host = require("@host")

local lane = { x = 31, y = 2, z = 11 }
local run = { x = 15, y = 2, z = 5 }
local holds: boolean? = nil

local function inspect()
	host.find_path({ from = lane, to = run, creature = "wolf", explain = true }, function(answer: host.PathAnswer)
		local obstacle = answer.obstacle
		if obstacle and answer.outcome == "unreachable" and holds ~= true then
			holds = true
			host.set_data("breached", nil)
			host.log(`the chickens are safe: {obstacle.reason}`)
		elseif answer.outcome == "found" and holds ~= false then
			holds = false
			-- A breach that outlasts a restart is still the same one.
			local breaches = (host.get_data("breaches") or 0) + (if host.get_data("breached") then 0 else 1)
			host.set_data("breached", true)
			host.set_data("breaches", breaches)
			host.log(`a wolf can get at the chickens (breach {breaches})`)
		end
	end)
end

host.on("start", inspect)
host.on("map_changed", inspect)
