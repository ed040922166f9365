std = "luajit"
max_line_length = 100
globals = { "stratum_paths" }
read_globals = { "core", "vector", "dump", "VoxelManip", "PcgRandom", "table.indexof" }

files["stratum_paths/init.lua"] = { globals = { "core.find_path" } }
files["tests"] = { read_globals = { "stratum_early" } }
files["tests/stratum_early"] = { globals = { "core", "stratum_early" } }
