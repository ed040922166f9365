-- The library knows nodes only by their own names, so groups and aliases are looked up here.

---@param name string
---@param groups string[]
---@return boolean
local function is_in_all(name, groups)
	for _, group in ipairs(groups) do
		if core.get_item_group(name, group) == 0 then
			return false
		end
	end
	return #groups > 0
end

---@return fun(node: string): string[]
return function()
	return function(node)
		local listed = node:match("^group:(.*)")
		if not listed then
			return { core.registered_aliases[node] or node }
		end
		local groups, names = {}, {}
		for group in listed:gmatch("[^,%s]+") do
			groups[#groups + 1] = group
		end
		for name in pairs(core.registered_nodes) do
			if is_in_all(name, groups) then
				names[#names + 1] = name
			end
		end
		return names
	end
end
