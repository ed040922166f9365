local suite = core.settings:get("stratum_tests.suite")

-- A mod that loads first can keep the engine's functions, and so edit past the wrappers.
stratum_early = { set_node = core.set_node, find_path = core.find_path, warnings = {} }

local log = core.log
function core.log(level, text)
	if level == "warning" then
		table.insert(stratum_early.warnings, text)
	end
	log(level, text)
end

if suite == "no_ffi" then
	core.request_insecure_environment().package.preload.ffi = nil
elseif suite == "reported_edits" and not core.register_on_mapblocks_changed then
	-- Stands in for the callback of Luanti 5.7, which Debian 12's server lacks.
	function core.register_on_mapblocks_changed(callback)
		stratum_early.report_mapblocks = callback
	end
end
