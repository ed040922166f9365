-- The mod's settings, as settingtypes.txt describes them.

---@param name string
---@param default integer
---@param min integer
---@param max integer
---@return integer
local function whole_number(name, default, min, max)
	local text = core.settings:get("stratum_paths." .. name)
	local value = tonumber(text or default)
	if value and value >= min and value <= max and value % 1 == 0 then
		return math.floor(value)
	end
	local warning = "[stratum_paths] stratum_paths.%s must be a whole number from %d to %d, not %q;"
		.. " using %d."
	core.log("warning", warning:format(name, min, max, text, default))
	return default
end

---@return Settings
return function()
	---@class Settings
	local settings = {
		---@type boolean
		replace_find_path = core.settings:get_bool("stratum_paths.replace_find_path", true),
		max_mapblocks = whole_number("max_mapblocks", 8192, 64, 1000000),
		max_age = whole_number("max_age", 30, 0, 86400),
		read_ms = whole_number("read_ms", 4, 1, 1000),
		workers = whole_number("workers", 0, 0, 256),
	}
	return settings
end
