-- Builds small scenes, and waits for things to happen in them.

local scene = {}

local DEADLINE_SECONDS = 120

function scene.wait_until(what, is_done)
	local deadline = core.get_us_time() + DEADLINE_SECONDS * 1e6
	while not is_done() do
		assert(core.get_us_time() < deadline, "timed out waiting until " .. what)
		coroutine.yield()
	end
end

function scene.equal(found, expected, what)
	if dump(found) ~= dump(expected) then
		error(("%s: expected %s, found %s"):format(what, dump(expected), dump(found)), 2)
	end
end

function scene.emerge(low, high)
	local is_done = false
	core.emerge_area(low, high, function(_, _, left)
		is_done = left == 0
	end)
	scene.wait_until("the land is there", function()
		return is_done
	end)
end

function scene.fill(low, high, name, param2)
	local positions = {}
	for x = low.x, high.x do
		for y = low.y, high.y do
			for z = low.z, high.z do
				positions[#positions + 1] = vector.new(x, y, z)
			end
		end
	end
	core.bulk_set_node(positions, { name = name, param2 = param2 })
end

--- A stone floor in the void, one node wide, from an origin 12 nodes along x. It has a body's
--- feet at the origin's height. Gives a function for positions from that origin.
function scene.walkway(origin)
	local function at(x, y, z)
		return vector.offset(origin, x, y or 0, z or 0)
	end
	scene.emerge(at(-16, -16, -16), at(28, 16, 16))
	scene.fill(at(-1, -6, -1), at(13, 8, 1), "air")
	scene.fill(at(0, -1), at(12, -1), "default:stone")
	return at
end

--- The answer of find_path_async.
function scene.ask(request)
	local answer
	stratum_paths.find_path_async(request, function(given)
		assert(not answer, "called back twice")
		answer = given
	end)
	assert(not answer, "called back before it returned")
	scene.wait_until("the answer comes", function()
		return answer
	end)
	return answer
end

return scene
