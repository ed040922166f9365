-- What a node is to a body: its boxes, and whether it is water, lava, a ladder, a fence or a door.

---@class Shape
---@field boxes Box[]
---@field fluid "NONE"|"WATER"|"HAZARD"
---@field climbable boolean
---@field unsteppable boolean

---@alias Opener fun(node: Node): Node?

--- Minetest Game's closed doors, by their names' ends: what each becomes, and its quarter turns.
local DOOR_STATES = { _a = { "_c", 1 }, _b = { "_d", 3 } }

--- The doors, gates and trapdoors of Minetest Game's `doors` mod, but for those with an owner.
---@param definition table
---@return Opener?
local function usual_opener(definition)
	local name, state = definition.name, DOOR_STATES[definition.name:sub(-2)]
	local opened, turns
	if definition.protected then
		return nil
	elseif type(definition.door) == "table" and state then
		opened, turns = name:sub(1, -3) .. state[1], state[2]
	elseif definition._gate and name:find("_closed$") then
		opened = definition._gate
	elseif core.get_item_group(name, "door") > 0 then
		opened = name .. "_open"
	end
	if opened and core.registered_nodes[opened] then
		return function(node)
			return { name = opened, param2 = turns and (node.param2 + turns) % 4 or node.param2 }
		end
	end
end

---@param boxes Boxes
---@return Nodes
return function(boxes)
	---@class Nodes
	local nodes = { links = boxes.links }

	---@type table<string, Opener>
	local openers = {}

	--- Makes a node a door for bodies that open doors. Call it while mods load.
	---@param name string
	---@param opener Opener gives the open node for the closed one
	function nodes.register_door(name, opener)
		assert(type(opener) == "function", "stratum_paths.register_door needs a function")
		openers[name] = opener
	end

	--- The engine takes a node that it does not know for a cube.
	---@param name string
	---@return table
	function nodes.definition(name)
		return core.registered_nodes[name] or { name = name }
	end

	---@param definition table
	---@return Opener?
	function nodes.opener(definition)
		return openers[definition.name] or usual_opener(definition)
	end

	--- Whether nodes of this kind can differ in their shape.
	---@param definition table
	---@return boolean
	function nodes.varies(definition)
		return boxes.vary(definition) or nodes.opener(definition) ~= nil
	end

	---@param definition table
	---@param param2 integer
	---@param links integer
	---@return Shape
	function nodes.shape(definition, param2, links)
		local name, fluid = definition.name, "NONE"
		if name == "ignore" then
			local cube = boxes.of({}, 0, 0)
			return { boxes = cube, fluid = "NONE", climbable = false, unsteppable = true }
		elseif (definition.damage_per_second or 0) > 0 then
			fluid = "HAZARD"
		elseif (definition.liquidtype or "none") ~= "none" then
			fluid = "WATER"
		end
		return {
			boxes = boxes.of(definition, param2, links),
			fluid = fluid,
			climbable = definition.climbable == true,
			-- A fence is no higher than a step, but a pen is meant to hold.
			unsteppable = core.get_item_group(name, "fence") > 0
				or core.get_item_group(name, "wall") > 0,
		}
	end

	return nodes
end
