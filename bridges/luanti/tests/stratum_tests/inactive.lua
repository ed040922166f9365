-- Without trust, the FFI or the library, the mod says what to do and changes nothing.

local scene, _, suite = ...
local ADVICE =
	{ untrusted = "secure.trusted_mods", no_ffi = "LuaJIT", no_library = "bridges/package" }

return function()
	assert(core.find_path == stratum_early.find_path and core.set_node == stratum_early.set_node)
	assert(not stratum_paths.is_active)
	assert(table.concat(stratum_early.warnings):find(ADVICE[suite], 1, true))

	local at = scene.walkway(vector.new(0, 8, 0))
	stratum_paths.register_door("default:stone", function() end)
	stratum_paths.area_changed(at(0), at(12))
	scene.equal(stratum_paths.counters(), { held = 0, read = 0 }, "the counters")
	scene.equal(#stratum_paths.find_path(at(0), at(12), 4, 1, 1), 13, "the engine's path")
	local request = { from = at(0), to = at(12) }
	stratum_paths.find_path_async(request, error).cancel()
	local answer = scene.ask(request)
	assert(answer.outcome == "failed" and answer.reason:find(ADVICE[suite], 1, true))
end
