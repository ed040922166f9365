-- Runs a suite as a coroutine that goes on once a server step. An error stops the server with 1.

local folder = core.get_modpath("stratum_tests")
local suite = core.settings:get("stratum_tests.suite")
local INACTIVE_SUITES = { untrusted = true, no_ffi = true, no_library = true }

local scene = dofile(folder .. "/scene.lua")
local land = dofile(folder .. "/land.lua")
local file = INACTIVE_SUITES[suite] and "inactive" or suite
local body = assert(loadfile(folder .. "/" .. file .. ".lua"))(scene, land, suite)

local running = coroutine.create(function()
	body()
	print(suite .. ": passed")
	core.request_shutdown()
end)

core.register_globalstep(function()
	if coroutine.status(running) == "suspended" then
		local is_well, problem = coroutine.resume(running)
		assert(is_well, not is_well and debug.traceback(running, tostring(problem)))
	end
end)
