-- Loads the library and wires the parts together. Each other file returns a function that takes
-- the parts which it needs, so the FFI stays in locals, where no other mod can reach it.

local environment = core.request_insecure_environment()
local folder = core.get_modpath("stratum_paths")

---@param name string
---@return function
local function part(name)
	return assert(loadfile(folder .. "/" .. name .. ".lua"))()
end

---@type Library?, string?
local library, problem = part("library")(environment, folder)
if not library then
	core.log("warning", "[stratum_paths] " .. problem .. " core.find_path stays the engine's.")
	stratum_paths = part("inactive")(problem)
	return
end

local settings = part("settings")()
local mapblocks = part("mapblocks")(settings)
part("edits")(mapblocks)
local find_path = part("find_path")(library, mapblocks, core.find_path)
local nodes = part("nodes")(part("boxes")())
local new_band = part("band")(library, mapblocks, nodes, settings)
local requests = part("requests")(library, part("node_names")())
local find_path_async = part("async")(requests, new_band, settings)
local race = part("race")(find_path, core.find_path, mapblocks)
part("command")(race, mapblocks)

stratum_paths = {
	is_active = true,
	engine_find_path = core.find_path,
	find_path = find_path,
	find_path_async = find_path_async,
	register_door = nodes.register_door,
	area_changed = mapblocks.area_changed,
	counters = mapblocks.counters,
	race = race,
}

if settings.replace_find_path then
	core.find_path = find_path
	core.log("action", "[stratum_paths] core.find_path is replaced.")
end
