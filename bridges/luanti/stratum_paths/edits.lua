-- Hears of every way in which the map changes.
--
-- The engine's own report, from 5.7 on, misses nothing but comes after the step. So the functions
-- that edit are also wrapped, which lets the very next search see an edit on any version.

local NODE_FUNCTIONS =
	{ "set_node", "add_node", "remove_node", "swap_node", "set_node_level", "add_node_level" }
--- An L-system tree stays within the mapblocks beside its trunk's, and three above.
local TREE_BELOW, TREE_ABOVE = vector.new(32, 32, 32), vector.new(32, 64, 32)
--- Generating a mapchunk also writes to the mapblocks around it.
local MAPGEN_MARGIN = 16

--- Has `report` called with the arguments after each call of a function.
---@param owner table
---@param name string
---@param report function
---@param runs_callbacks boolean? other mods' code runs inside it, so report beforehand too
local function watch(owner, name, report, runs_callbacks)
	local original = owner[name]
	if not original then
		return
	end
	owner[name] = function(first, second, ...)
		if runs_callbacks then
			report(first, second)
		end
		local result = original(first, second, ...)
		report(first, second)
		return result
	end
end

--- Registers a callback ahead of those of other mods, which may search from theirs.
---@param register function?
---@param callbacks function[]?
---@param callback function
local function register_first(register, callbacks, callback)
	if not register then
		return
	end
	register(callback)
	if callbacks and callbacks[#callbacks] == callback then
		table.insert(callbacks, 1, table.remove(callbacks))
	end
end

---@type table<string|integer, Vector>
local schematic_sizes = {}

--- An MTS file begins with six bytes of signature and version, then x, y and z, high byte first.
---@param bytes string
---@return Vector
local function size_in_header(bytes)
	local function number_at(index)
		return bytes:byte(index) * 256 + bytes:byte(index + 1)
	end
	return vector.new(number_at(7), number_at(9), number_at(11))
end

---@param schematic table|string|integer
---@return Vector? size nothing if it cannot be read
local function size_of(schematic)
	if type(schematic) == "table" then
		return schematic.size
	end
	if not schematic_sizes[schematic] then
		-- core.read_schematic can crash 5.6.1 on a schematic that has been placed.
		local bytes = core.serialize_schematic(schematic, "mts", {})
		schematic_sizes[schematic] = bytes and size_in_header(bytes)
	end
	return schematic_sizes[schematic]
end

---@param mapblocks Mapblocks
return function(mapblocks)
	local box_changed, area_changed = mapblocks.box_changed, mapblocks.area_changed

	--- What is no position is left for the engine to refuse. It reads a missing coordinate as 0.
	---@param position any
	local function node_changed(position)
		if type(position) == "table" then
			local x, y = tonumber(position.x) or 0, tonumber(position.y) or 0
			local z = tonumber(position.z) or 0
			box_changed(x, y, z, x, y, z)
		end
	end

	---@param positions any
	local function nodes_changed(positions)
		if type(positions) == "table" then
			for index = 1, #positions do
				node_changed(positions[index])
			end
		end
	end

	for _, name in ipairs(NODE_FUNCTIONS) do
		watch(core, name, node_changed, true)
	end
	watch(core, "bulk_set_node", nodes_changed, true)
	watch(core, "bulk_swap_node", nodes_changed)
	watch(core, "delete_area", area_changed)
	watch(core, "spawn_tree", function(position)
		area_changed(vector.subtract(position, TREE_BELOW), vector.add(position, TREE_ABOVE))
	end)
	watch(core, "place_schematic", function(position, schematic)
		local size = size_of(schematic)
		if size then
			-- It may be turned, and centred on any axis.
			local side = math.max(size.x, size.z)
			local reach = vector.new(side, size.y, side)
			area_changed(vector.subtract(position, reach), vector.add(position, reach))
		end
	end)
	-- No VoxelManip can be made while mods load, and no edit matters before the first copy.
	function mapblocks.before_first_read()
		watch(getmetatable(VoxelManip()), "write_to_map", function(voxel_manip)
			area_changed(voxel_manip:get_emerged_area())
		end)
	end

	register_first(core.register_on_generated, core.registered_on_generateds, function(low, high)
		area_changed(vector.subtract(low, MAPGEN_MARGIN), vector.add(high, MAPGEN_MARGIN))
	end)
	register_first(
		core.register_on_liquid_transformed,
		core.registered_on_liquid_transformed,
		nodes_changed
	)
	register_first(
		core.register_on_mapblocks_changed,
		core.registered_on_mapblocks_changed,
		function(hashes)
			for hash in pairs(hashes) do
				local low = vector.multiply(core.get_position_from_hash(hash), 16)
				area_changed(low, vector.add(low, 15))
			end
		end
	)
end
