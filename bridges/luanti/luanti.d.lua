---@meta
-- For the type checker: the parts of the engine that the mods use.

---@class Vector
---@field x number
---@field y number
---@field z number

---@class Node
---@field name string
---@field param2 integer

---@alias FindPath fun(start: Vector, goal: Vector, distance: number, max_jump: number, max_drop: number, algorithm: string?): Vector[]?

---@type table
core = {}

---@type table<string, function>
vector = {}

---@param low Vector?
---@param high Vector?
---@return table
function VoxelManip(low, high) end

---@param seed integer
---@return { next: fun(self: table, min: integer, max: integer): integer }
function PcgRandom(seed) end

---@param value any
---@param indent string?
---@return string
function dump(value, indent) end

---@param list table
---@param value any
---@return integer index -1 if it is not there
function table.indexof(list, value) end
