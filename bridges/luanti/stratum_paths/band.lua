-- One of the library's worlds, with the mapblocks that find_path_async has given it.
--
-- A world is a few thousand cells high at most, and Luanti's map is 62,000. So each band of
-- heights in which paths are asked for has a world of its own, with y counted from its middle.

--- A band reaches this far above and below its middle.
local HALF_HEIGHT = 512
local CACHE_MB = 64
local MAX_CODE_BYTES = 200

---@param library Library
---@param mapblocks Mapblocks
---@param nodes Nodes
---@param settings Settings
---@return fun(middle: integer): Band
return function(library, mapblocks, nodes, settings)
	local ffi, c, check = library.ffi, library.c, library.check
	local ids, new_id, param2s = ffi.new("uint32_t[4096]"), ffi.new("uint32_t[1]"), {}
	local sections = library.struct("StratumSections")
	sections.extent, sections.strides = { 16, 16, 16 }, { 1, 16, 256 }
	sections.ids, sections.id_count = ids, 4096
	-- The collector does not follow a struct's pointers, so this keeps their targets alive.
	local pointed_to = {} -- luacheck: ignore 241

	---@return table
	local function create_world()
		local wanted, world = library.struct("StratumSettings"), ffi.new("StratumWorld[1]")
		check(c.stratum_settings_init(wanted))
		wanted.min_y, wanted.max_y = -HALF_HEIGHT, HALF_HEIGHT
		wanted.workers, wanted.cache_mb = settings.workers, CACHE_MB
		-- The mod bounds its jobs itself, and a slow server step is no reason to drop one.
		wanted.max_queued, wanted.max_task_age_ms = 0, 0
		check(c.stratum_world_create(wanted, world))
		return world[0]
	end

	---@param world table
	---@param name string
	---@param shape Shape
	---@param opens_to integer? nothing unless it is a closed door
	---@return integer id
	local function add_block(world, name, shape, opens_to)
		local block, code = library.struct("StratumBlock"), name:sub(1, MAX_CODE_BYTES)
		local boxes = ffi.new("StratumBox[?]", #shape.boxes)
		for index, box in ipairs(shape.boxes) do
			for axis = 0, 2 do
				boxes[index - 1].min[axis] = box[axis + 1] + 0.5
				boxes[index - 1].max[axis] = box[axis + 4] + 0.5
			end
		end
		check(c.stratum_block_init(block))
		block.code, block.boxes, block.box_count = code, boxes, #shape.boxes
		block.fluid = c["STRATUM_FLUID_" .. shape.fluid]
		block.is_door, block.opens_to = opens_to ~= nil, opens_to or 0
		block.climbable, block.unsteppable = shape.climbable, shape.unsteppable
		pointed_to.code, pointed_to.boxes = code, boxes
		check(c.stratum_add_block(world, block, new_id))
		return new_id[0]
	end

	return function(middle)
		---@class Band
		local band = { middle = middle, world = create_world() }

		--- Block ids: by content id for nodes of one shape, and by variant for the others.
		---@type table<integer, integer|false>, table<integer, integer>
		local plain_ids, variant_ids = { [core.CONTENT_AIR] = 0 }, {}
		--- The mapblocks that the world has: those that are current, and those that are not.
		---@type table<integer, boolean>, table<integer, Vector>
		local current, outdated = {}, {}

		--- An outdated mapblock stays in the world until `refresh`. A worker that is about to
		--- search would otherwise find a hole there.
		---@type Holder
		local holder = {
			forget = function(x, y, z)
				local key = mapblocks.key_of(x, y, z)
				current[key], outdated[key] = nil, vector.new(x, y, z)
			end,
		}

		---@param definition table
		---@param param2 integer
		---@param links integer
		---@return integer id
		local function add_node(definition, param2, links)
			local name, opener, opens_to = definition.name, nodes.opener(definition), nil
			local opened = opener and opener({ name = name, param2 = param2 })
			if opened then
				local shape = nodes.shape(nodes.definition(opened.name), opened.param2 or 0, links)
				opens_to = add_block(band.world, opened.name, shape)
			end
			return add_block(band.world, name, nodes.shape(definition, param2, links), opens_to)
		end

		---@param content_id integer
		---@return table
		local function definition_of(content_id)
			return nodes.definition(core.get_name_from_content_id(content_id))
		end

		---@param content_id integer
		---@return integer|false
		local function plain_id(content_id)
			if plain_ids[content_id] == nil then
				local definition = definition_of(content_id)
				plain_ids[content_id] = not nodes.varies(definition) and add_node(definition, 0, 0)
			end
			return plain_ids[content_id]
		end

		---@param content_id integer
		---@param param2 integer
		---@param position Vector
		---@return integer id
		---@return boolean reads_neighbours
		local function variant_id(content_id, param2, position)
			local definition = definition_of(content_id)
			local links = nodes.links(definition, position)
			local key = (content_id * 256 + param2) * 64 + (links or 0)
			variant_ids[key] = variant_ids[key] or add_node(definition, param2, links or 0)
			return variant_ids[key], links ~= nil
		end

		--- Gives the world a mapblock, if that is loaded and the world's copy is not current.
		---@param x integer
		---@param y integer
		---@param z integer
		function band.read(x, y, z)
			local key = mapblocks.key_of(x, y, z)
			if current[key] then
				return
			end
			local content_ids, voxel_manip = mapblocks.read(x, y, z)
			if not content_ids or not voxel_manip then
				return
			end
			local has_param2s, reads_neighbours = false, false
			for index = 0, 4095 do
				local content_id = content_ids[index + 1]
				local id = plain_ids[content_id] or plain_id(content_id)
				if not id then
					has_param2s = has_param2s or voxel_manip:get_param2_data(param2s) ~= nil
					local up, north = math.floor(index / 16) % 16, math.floor(index / 256)
					local position = vector.new(x * 16 + index % 16, y * 16 + up, z * 16 + north)
					local has_links
					id, has_links = variant_id(content_id, param2s[index + 1], position)
					reads_neighbours = reads_neighbours or has_links
				end
				ids[index] = id
			end
			sections.origin = { x * 16, y * 16 - middle, z * 16 }
			check(c.stratum_set_sections(band.world, sections))
			current[key], outdated[key] = true, nil
			mapblocks.hold(holder, x, y, z, reads_neighbours)
		end

		--- Leaves the world no outdated mapblock: each is read again, or else forgotten.
		---@param is_wanted fun(mapblock: Vector): boolean
		function band.refresh(is_wanted)
			for key, mapblock in pairs(outdated) do
				if is_wanted(mapblock) then
					band.read(mapblock.x, mapblock.y, mapblock.z)
				end
				if not current[key] then
					local x, y, z = mapblock.x * 16, mapblock.y * 16 - middle, mapblock.z * 16
					check(c.stratum_forget(band.world, x, y, z, x, y, z))
					outdated[key] = nil
				end
			end
		end

		function band.tick()
			check(c.stratum_tick(band.world))
		end

		---@return boolean
		function band.is_empty()
			return next(current) == nil and next(outdated) == nil
		end

		function band.destroy()
			check(c.stratum_world_destroy(band.world))
		end

		return band
	end
end
