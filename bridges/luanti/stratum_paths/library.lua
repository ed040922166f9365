-- Loads the C library through LuaJIT's FFI, with the declarations of its own header.

local FILE_NAMES = { Windows = "stratum_paths.dll", OSX = "libstratum_paths.dylib" }

--- The FFI has no preprocessor, so constants become enums and the other directives go.
---@param header string
---@return string
local function declarations(header)
	local text = header:gsub("\r", ""):gsub("#ifdef __cplusplus.-#endif", "")
	text = text:gsub("#define (%S+) (%-?%d+)", "enum { %1 = %2 };")
	return (text:gsub("\n#[^\n]*", "\n"))
end

---@param environment table
---@param ffi table
---@param folder string
---@return table
local function load_library(environment, ffi, folder)
	local file = assert(environment.io.open(folder .. "/stratum_paths.h"))
	local header = file:read("*a")
	file:close()
	ffi.cdef(declarations(header))
	local c = ffi.load(folder .. "/" .. (FILE_NAMES[ffi.os] or "libstratum_paths.so"))
	assert(c.stratum_abi_version() == c.STRATUM_ABI_VERSION, "its header is of another version")
	return c
end

---@param environment table? the insecure environment, which only a trusted mod gets
---@param folder string
---@return Library? library
---@return string? problem what the server's owner has to do
return function(environment, folder)
	if not environment then
		return nil, "Add stratum_paths to secure.trusted_mods in minetest.conf, and restart."
	end
	local has_ffi, ffi = pcall(environment.require, "ffi")
	if not has_ffi then
		return nil, "This server has no FFI. Use one that was built with LuaJIT (ENABLE_LUAJIT)."
	end
	if not core.compare_block_status then
		return nil, "This server is too old: it lacks core.compare_block_status."
	end
	local is_loaded, c = pcall(load_library, environment, ffi, folder)
	if not is_loaded then
		local problem = "The library did not load (%s). Build the mod for this machine with"
			.. " bridges/package."
		return nil, problem:format(c)
	end

	---@class Library
	local library = { ffi = ffi, c = c, new_table = environment.require("table.new") }

	---@return string
	function library.last_error()
		return ffi.string(c.stratum_last_error())
	end

	--- Raises the library's error, for calls that only a bug can make fail.
	---@param status integer
	function library.check(status)
		if status ~= 0 then
			error("stratum_paths: " .. library.last_error(), 2)
		end
	end

	--- A zeroed struct with its size set.
	---@param name string
	---@return table
	function library.struct(name)
		return ffi.new(name, { size = ffi.sizeof(name) })
	end

	return library
end
