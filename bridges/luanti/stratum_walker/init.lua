-- A sample mob. It asks for a path, and makes each move with the engine's own physics.
-- "/walker X,Y,Z" sends one from the player to that position.

if not stratum_paths.is_active then
	return
end

local SPEED, GRAVITY, JUMP_SPEED = 3, 9.81, 3
--- A waypoint counts as reached within this distance.
local NEAR = 0.2
--- It asks for a new path after this long without reaching a waypoint.
local STUCK_SECONDS = 3

---@class Walker
---@field object table
---@field state "standing"|"asking"|"walking"|"arrived"|"no path"
---@field goal Vector
---@field job { cancel: fun() }?
---@field path { waypoints: Vector[], moves: string[], reason: string? }
---@field next integer the waypoint that it is heading for
---@field seconds number since it reached the waypoint before that
local walker = {
	initial_properties = {
		physical = true,
		collide_with_objects = false,
		collisionbox = { -0.3, 0, -0.3, 0.3, 1.7, 0.3 },
		stepheight = 1.1,
		textures = { "unknown_object.png" },
		static_save = false,
	},
	state = "standing",
}

---@param goal Vector
function walker:go_to(goal)
	if self.job then
		self.job.cancel()
	end
	self.goal, self.state = goal, "asking"
	self.object:set_velocity(vector.zero())
	self.job = stratum_paths.find_path_async({
		from = self.object:get_pos(),
		to = goal,
		width = 0.6,
		height = 1.7,
		jump = 1,
		swims = false,
		climbs = true,
		opens_doors = true,
	}, function(answer)
		self.path, self.next, self.seconds = answer, 1, 0
		self.state = answer.outcome == "found" and "walking" or "no path"
	end)
end

function walker:on_deactivate()
	if self.job then
		self.job.cancel()
	end
end

--- Opens the closed door or gate at the feet, as a player's click would.
---@param feet Vector
local function open_door(feet)
	local position = vector.round(vector.offset(feet, 0, 0.5, 0))
	local node = core.get_node(position)
	local definition = core.registered_nodes[node.name] or {}
	if definition.door and node.name:find("_[ab]$") or node.name:find("gate.*_closed$") then
		definition.on_rightclick(position, node)
	end
end

function walker:begin_next_move()
	self.next, self.seconds = self.next + 1, 0
	local move = self.path.moves[self.next - 1]
	if move == "door" then
		open_door(self.path.waypoints[self.next - 1])
		open_door(self.path.waypoints[self.next])
	elseif move == "jump" then
		self.object:add_velocity(vector.new(0, JUMP_SPEED, 0))
	elseif not move then
		self.state = "arrived"
		self.object:set_velocity(vector.zero())
	end
end

---@param elapsed number
function walker:on_step(elapsed)
	self.object:set_acceleration(vector.new(0, -GRAVITY, 0))
	if self.state ~= "walking" then
		return
	end
	local position = self.object:get_pos()
	local way = vector.subtract(self.path.waypoints[self.next], position)
	self.seconds = self.seconds + elapsed
	if vector.length(way) < NEAR then
		return self:begin_next_move()
	elseif self.seconds > STUCK_SECONDS then
		return self:go_to(self.goal)
	end
	-- It slows down so as not to pass the waypoint within a step.
	local speed = math.min(SPEED, vector.length(way) / math.max(elapsed, 0.01))
	local is_climbing = self.path.moves[self.next - 1] == "climb"
	if is_climbing then
		self.object:set_acceleration(vector.zero())
		self.object:set_velocity(vector.multiply(vector.normalize(way), speed))
	else
		local velocity = vector.multiply(vector.normalize(vector.new(way.x, 0, way.z)), speed)
		self.object:set_velocity(vector.offset(velocity, 0, self.object:get_velocity().y, 0))
	end
end

core.register_entity("stratum_walker:walker", walker)

core.register_chatcommand("walker", {
	params = "<x>,<y>,<z>",
	description = "Send a sample mob from you to a position",
	privs = { server = true },
	func = function(name, text)
		local player, goal = core.get_player_by_name(name), core.string_to_pos(text)
		if not player or not goal or vector.length(goal) > 31000 then
			return false
		end
		local object = core.add_entity(player:get_pos(), "stratum_walker:walker")
		if object then
			object:get_luaentity():go_to(goal)
		end
		return object ~= nil
	end,
})
