-- Where the engine reports changed mapblocks, an edit past the wrappers is seen after its step.

local scene = ...

return function()
	local at = scene.walkway(vector.new(-40, -40, -40))
	assert(core.find_path(at(0), at(12), 4, 0, 0))
	stratum_early.set_node(at(6), { name = "default:stone" })
	assert(core.find_path(at(0), at(12), 4, 0, 0), "the edit was meant to give no sign")
	if stratum_early.report_mapblocks then
		local mapblock = vector.floor(vector.divide(at(6), 16))
		stratum_early.report_mapblocks({ [core.hash_node_position(mapblock)] = true }, 1)
	end
	coroutine.yield()
	assert(not core.find_path(at(0), at(12), 4, 0, 0))
end
