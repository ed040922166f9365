-- The mod's functions when it cannot run, so that the mods which call them keep running.

---@param problem string what the server's owner has to do
---@return table
return function(problem)
	local function find_path_async(_, callback)
		if type(callback) ~= "function" then
			error("stratum_paths.find_path_async needs a request and a function", 2)
		end
		local is_cancelled = false
		core.after(0, function()
			if not is_cancelled then
				local reason = "stratum_paths is not active. " .. problem
				callback({ outcome = "failed", expanded = 0, reason = reason })
			end
		end)
		return {
			cancel = function()
				is_cancelled = true
			end,
		}
	end

	return {
		is_active = false,
		engine_find_path = core.find_path,
		find_path = core.find_path,
		find_path_async = find_path_async,
		register_door = function() end,
		area_changed = function() end,
		counters = function()
			return { held = 0, read = 0 }
		end,
	}
end
