-- A node's collision boxes, as the engine works them out from its definition, its param2 and its
-- neighbours.

---@alias Box number[] x1, y1, z1, x2, y2, z2, about the node's centre

local CUBE = { -0.5, -0.5, -0.5, 0.5, 0.5, 0.5 }
local WALL_DEFAULTS = {
	wall_top = { -0.5, 7 / 16, -0.5, 0.5, 0.5, 0.5 },
	wall_bottom = { -0.5, -0.5, -0.5, 0.5, -7 / 16, 0.5 },
	wall_side = { -0.5, -0.5, -0.5, -7 / 16, 0.5, 0.5 },
}

--- The faces of a connected node. Face i is bit i - 1 of its links.
local FACES = {
	{ name = "top", opposite = "bottom", offset = vector.new(0, 1, 0) },
	{ name = "bottom", opposite = "top", offset = vector.new(0, -1, 0) },
	{ name = "front", opposite = "back", offset = vector.new(0, 0, -1) },
	{ name = "left", opposite = "right", offset = vector.new(-1, 0, 0) },
	{ name = "back", opposite = "front", offset = vector.new(0, 0, 1) },
	{ name = "right", opposite = "left", offset = vector.new(1, 0, 0) },
}
--- The four sides, in the order in which a facedir turns one into the next.
local SIDES = { [0] = "front", "left", "back", "right" }

--- By wallmounted value, the facedir that turns fixed boxes alike.
local WALLMOUNTED_FACEDIRS = { [0] = 20, 0, 17, 15, 8, 6, 21, 1 }
--- By wallmounted value, the quarter turns of `wall_side`, which is given on -x.
local WALL_SIDE_TURNS = { [2] = 2, [3] = 0, [4] = 1, [5] = 3 }

---@param x number
---@param y number
---@param z number
---@param facedir integer
---@return number, number, number
local function turn_point(x, y, z, facedir)
	for _ = 1, facedir % 4 do
		x, z = z, -x
	end
	local axis = math.floor(facedir / 4)
	if axis == 1 then
		return x, -z, y
	elseif axis == 2 then
		return x, z, -y
	elseif axis == 3 then
		return y, -x, z
	elseif axis == 4 then
		return -y, x, z
	elseif axis == 5 then
		return -x, -y, z
	end
	return x, y, z
end

--- Appends one box, or a list of them.
---@param found Box[]
---@param given table?
---@param facedir integer
---@param top number? replaces each box's top
local function add(found, given, facedir, top)
	for _, box in ipairs(given and type(given[1]) == "number" and { given } or given or {}) do
		local x1, y1, z1 = turn_point(box[1], box[2], box[3], facedir)
		local x2, y2, z2 = turn_point(box[4], top or box[5], box[6], facedir)
		found[#found + 1] = { x1, y1, z1, x2, y2, z2 }
	end
end

---@param definition table
---@param param2 integer
---@return integer
local function facedir_of(definition, param2)
	local meaning = (definition.paramtype2 or ""):gsub("^color", "")
	if meaning == "facedir" then
		return param2 % 32 % 24
	elseif meaning == "4dir" then
		return param2 % 4
	elseif meaning == "wallmounted" then
		return WALLMOUNTED_FACEDIRS[param2 % 8]
	end
	return 0
end

--- The description that the node collides by, unless that is the plain cube.
---@param definition table
---@return table?
local function description_of(definition)
	local own = definition.collision_box
	local description = own and own.fixed and own.fixed[1] and own or definition.node_box
	if description and description.type and description.type ~= "regular" then
		return description
	end
end

---@param definition table?
---@return boolean
local function is_connected(definition)
	return definition ~= nil
		and definition.drawtype == "nodebox"
		and (definition.node_box or {}).type == "connected"
end

---@param definition table
---@param name string
---@return boolean
local function connects_to(definition, name)
	for _, wanted in ipairs(definition.connects_to or {}) do
		local group = wanted:match("^group:(.*)")
		if wanted == name or group and core.get_item_group(name, group) > 0 then
			return true
		end
	end
	return false
end

--- Whether a node that is not itself connected takes a link at one of its faces.
---@param definition table
---@param param2 integer
---@param face string
---@return boolean
local function accepts_link(definition, param2, face)
	local sides = definition.connect_sides
	if not sides or #sides == 0 then
		return true
	end
	local turns = facedir_of(definition, param2) % 4
	for index = 0, 3 do
		if SIDES[(index + turns) % 4] == face then
			return table.indexof(sides, SIDES[index]) > 0
		end
	end
	return table.indexof(sides, face) > 0
end

---@param definition table
---@param neighbour Node
---@param face string the neighbour's face that looks at the node
---@return boolean
local function is_linked(definition, neighbour, face)
	local other = core.registered_nodes[neighbour.name]
	if neighbour.name == "ignore" then
		-- Nothing tells when it loads, so a fence is taken to go on.
		return true
	elseif not other or not connects_to(definition, neighbour.name) then
		return false
	elseif is_connected(other) then
		return connects_to(other, definition.name)
	end
	return accepts_link(other, neighbour.param2, face)
end

---@param found Box[]
---@param description table
---@param links integer
local function add_connected(found, description, links)
	add(found, description.fixed, 0)
	for index, face in ipairs(FACES) do
		local is_set = math.floor(links / 2 ^ (index - 1)) % 2 == 1
		add(found, description[(is_set and "connect_" or "disconnected_") .. face.name], 0)
	end
	if links == 0 then
		add(found, description.disconnected, 0)
	end
	if links < 4 then
		add(found, description.disconnected_sides, 0)
	end
end

---@param found Box[]
---@param description table
---@param mounting integer
local function add_wallmounted(found, description, mounting)
	local key = WALL_SIDE_TURNS[mounting] and "wall_side"
		or (mounting % 2 == 0 and "wall_top" or "wall_bottom")
	add(found, description[key] or WALL_DEFAULTS[key], WALL_SIDE_TURNS[mounting] or 0)
end

---@class Boxes
local boxes = {}

--- Whether param2 or the neighbours can change the boxes.
---@param definition table
---@return boolean
function boxes.vary(definition)
	return definition.walkable ~= false and description_of(definition) ~= nil
end

--- A bit for each face at which the node is linked. Nothing if it is of a kind that never is.
---@param definition table
---@param position Vector
---@return integer?
function boxes.links(definition, position)
	if not is_connected(definition) then
		return nil
	end
	local links = 0
	for index = #FACES, 1, -1 do
		local neighbour = core.get_node(vector.add(position, FACES[index].offset))
		links = links * 2 + (is_linked(definition, neighbour, FACES[index].opposite) and 1 or 0)
	end
	return links
end

---@param definition table
---@param param2 integer
---@param links integer
---@return Box[]
function boxes.of(definition, param2, links)
	local found, description = {}, description_of(definition)
	if definition.walkable == false then
		return found
	elseif not description then
		return { CUBE }
	elseif description.type == "connected" then
		add_connected(found, description, links)
	elseif description.type == "wallmounted" then
		local is_mounted = (definition.paramtype2 or ""):find("wallmounted")
		add_wallmounted(found, description, is_mounted and param2 % 8 or 0)
	elseif description.type == "leveled" then
		local level = definition.paramtype2 == "leveled" and param2 % 128 or 0
		level = level > 0 and level or definition.leveled or 0
		add(found, description.fixed, facedir_of(definition, param2), level / 64 - 0.5)
	else
		add(found, description.fixed, facedir_of(definition, param2))
	end
	return found
end

---@return Boxes
return function()
	return boxes
end
