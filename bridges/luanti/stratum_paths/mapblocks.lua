-- Reads mapblocks, and tracks who holds a copy of each. A holder is told to drop its copy when the
-- mapblock changes, unloads or grows too old, or when there are too many.

local floor, max, min = math.floor, math.max, math.min

--- Every mapblock is checked for having unloaded within this time.
local SWEEP_SECONDS = 1
--- What a VoxelManip of one mapblock takes outside the Lua heap.
local VOXEL_MANIP_KB = 20
--- So many may wait for the collector before it is hurried.
local MAX_SPENT_VOXEL_MANIPS = 256

---@class Holder
---@field forget fun(x: integer, y: integer, z: integer)

---@class Entry
---@field x integer
---@field y integer
---@field z integer
---@field index integer its place in the list
---@field read_at number
---@field holders table<Holder, boolean>
---@field reads_neighbours boolean a copy depends on the nodes around the mapblock too

---@param x integer
---@param y integer
---@param z integer
---@return integer
local function key_of(x, y, z)
	return (z * 65536 + y) * 65536 + x
end

---@param settings Settings
---@return Mapblocks
return function(settings)
	---@class Mapblocks
	---@field before_first_read fun()? called with a usable map, and then cleared
	local mapblocks = { key_of = key_of }

	---@type table<integer, Entry>, Entry[]
	local entries, list = {}, {}
	local cursor, seconds, reads = 1, 0, 0
	local has_max_age = settings.max_age > 0 and not core.register_on_mapblocks_changed
	local corner, content_ids = vector.new(0, 0, 0), {}
	local spent_voxel_manips = setmetatable({}, { __mode = "v" })

	---@param entry Entry
	local function forget(entry)
		local last = list[#list]
		list[entry.index], last.index = last, entry.index
		list[#list] = nil
		entries[key_of(entry.x, entry.y, entry.z)] = nil
		for holder in pairs(entry.holders) do
			holder.forget(entry.x, entry.y, entry.z)
		end
	end

	---@param x integer
	---@param y integer
	---@param z integer
	---@return boolean
	local function is_loaded(x, y, z)
		corner.x, corner.y, corner.z = x * 16, y * 16, z * 16
		-- The engine's coordinates have 16 bits, and would wrap around.
		return max(x, y, z) < 2048
			and min(x, y, z) >= -2048
			and core.compare_block_status(corner, "loaded")
	end

	--- The content ids of a mapblock, until the next read. Nothing if it is not loaded, since
	--- reading would load it.
	---@param x integer
	---@param y integer
	---@param z integer
	---@return integer[]? content_ids
	---@return table? voxel_manip
	function mapblocks.read(x, y, z)
		if not is_loaded(x, y, z) then
			return nil
		end
		if mapblocks.before_first_read then
			mapblocks.before_first_read()
			mapblocks.before_first_read = nil
		end
		reads = reads + 1
		-- The collector does not see a VoxelManip's memory, and would let thousands pile up.
		local slot = reads % MAX_SPENT_VOXEL_MANIPS + 1
		if spent_voxel_manips[slot] then
			collectgarbage("step", VOXEL_MANIP_KB)
		end
		local voxel_manip = VoxelManip(corner, corner)
		spent_voxel_manips[slot] = voxel_manip
		return voxel_manip:get_data(content_ids), voxel_manip
	end

	--- Notes that a holder has copied a mapblock.
	---@param holder Holder
	---@param x integer
	---@param y integer
	---@param z integer
	---@param reads_neighbours boolean
	function mapblocks.hold(holder, x, y, z, reads_neighbours)
		local entry = entries[key_of(x, y, z)]
		if not entry then
			entry = {
				x = x,
				y = y,
				z = z,
				index = #list + 1,
				read_at = seconds,
				holders = {},
				reads_neighbours = false,
			}
			entries[key_of(x, y, z)], list[entry.index] = entry, entry
		end
		entry.holders[holder] = true
		entry.reads_neighbours = entry.reads_neighbours or reads_neighbours
	end

	--- Drops the copies that depend on any node of a box. Fractions may round either way.
	---@param x1 number
	---@param y1 number
	---@param z1 number
	---@param x2 number
	---@param y2 number
	---@param z2 number
	function mapblocks.box_changed(x1, y1, z1, x2, y2, z2)
		---@param entry Entry?
		local function check(entry)
			if not entry then
				return
			end
			local reach = entry.reads_neighbours and 1.5 or 0.5
			local x, y, z = entry.x * 16, entry.y * 16, entry.z * 16
			local gap = max(x - x2, x1 - x - 15, y - y2, y1 - y - 15, z - z2, z1 - z - 15)
			if gap <= reach then
				forget(entry)
			end
		end
		local low_x, high_x = floor((x1 - 1) / 16), floor((x2 + 1.5) / 16)
		local low_y, high_y = floor((y1 - 1) / 16), floor((y2 + 1.5) / 16)
		local low_z, high_z = floor((z1 - 1) / 16), floor((z2 + 1.5) / 16)
		if (high_x - low_x + 1) * (high_y - low_y + 1) * (high_z - low_z + 1) <= #list then
			for z = low_z, high_z do
				for y = low_y, high_y do
					for x = low_x, high_x do
						check(entries[key_of(x, y, z)])
					end
				end
			end
		else
			for index = #list, 1, -1 do
				check(list[index])
			end
		end
	end

	--- Says that the nodes between two positions have changed.
	---@param a Vector
	---@param b Vector
	function mapblocks.area_changed(a, b)
		local low, high = vector.sort(a, b)
		mapblocks.box_changed(low.x, low.y, low.z, high.x, high.y, high.z)
	end

	function mapblocks.forget_all()
		for index = #list, 1, -1 do
			forget(list[index])
		end
	end

	---@return Entry
	local function next_entry()
		cursor = cursor % #list + 1
		return list[cursor]
	end

	--- Not to be called during a search, which would lose its mapblocks.
	function mapblocks.trim()
		while #list > settings.max_mapblocks do
			forget(next_entry())
		end
	end

	---@return { held: integer, read: integer }
	function mapblocks.counters()
		return { held = #list, read = reads }
	end

	core.register_globalstep(function(elapsed)
		seconds = seconds + elapsed
		for _ = 1, math.ceil(#list * min(elapsed / SWEEP_SECONDS, 1)) do
			local entry = next_entry()
			local is_old = has_max_age and seconds - entry.read_at > settings.max_age
			if is_old or not is_loaded(entry.x, entry.y, entry.z) then
				forget(entry)
				-- Another entry has taken its place.
				cursor = cursor - 1
			end
		end
		mapblocks.trim()
	end)

	return mapblocks
end
