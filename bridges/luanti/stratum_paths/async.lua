-- find_path_async. A job first has its land read, a few milliseconds a step, then waits for a
-- worker's search, and then calls back from a server step.

local MAX_JOBS = 1024
local MAX_MAPBLOCKS = 2048
--- So many mapblocks above each other fit into any band.
local MAX_MAPBLOCKS_HIGH = 32

---@class Job
---@field request Request
---@field callback fun(answer: table)? nothing once it has been called or cancelled
---@field band Band?
---@field size Vector of its land, in mapblocks
---@field mapblocks_read integer
---@field task table? while the library has it
---@field answer table?

---@param requests Requests
---@param new_band fun(middle: integer): Band
---@param settings Settings
---@return fun(request: table, callback: fun(answer: table)): { cancel: fun() }
return function(requests, new_band, settings)
	---@type Job[], table<integer, Band>
	local jobs, bands = {}, {}
	local microseconds_left, is_stopped = settings.read_ms * 1000, false

	---@param job Job
	---@param index integer from 0
	local function read_mapblock(job, index)
		local low, size = job.request.low, job.size
		local column = math.floor(index / size.y)
		local x, z = low.x + column % size.x, low.z + math.floor(column / size.x)
		job.band.read(x, low.y + index % size.y, z)
	end

	---@param band Band
	local function refresh(band)
		band.refresh(function(mapblock)
			for _, job in ipairs(jobs) do
				local request = job.request
				if job.task and job.band == band then
					local within =
						vector.sort(request.high, select(2, vector.sort(request.low, mapblock)))
					if vector.equals(within, mapblock) then
						return true
					end
				end
			end
			return false
		end)
	end

	--- Reads the job's land while this step's time lasts, and submits it once all is there.
	---@param job Job
	local function advance(job)
		local deadline = core.get_us_time() + microseconds_left
		local count, was_interrupted = job.size.x * job.size.y * job.size.z, job.mapblocks_read > 0
		while job.mapblocks_read < count and core.get_us_time() < deadline do
			read_mapblock(job, job.mapblocks_read)
			job.mapblocks_read = job.mapblocks_read + 1
		end
		if job.mapblocks_read == count then
			-- What has changed since an earlier step is read whatever the time, or a stream of
			-- edits could keep the job waiting for ever.
			for index = 0, was_interrupted and count - 1 or -1 do
				read_mapblock(job, index)
			end
			refresh(job.band)
			job.task = requests.submit(job.band, job.request)
		end
		microseconds_left = deadline - core.get_us_time()
	end

	---@param job Job
	local function cancel(job)
		if job.task and not is_stopped then
			requests.cancel(job.band, job.task)
		end
		job.task, job.callback = nil, nil
	end

	--- Takes the jobs that have ended out of the list.
	---@return Job[]
	local function collect_ended()
		local ended, open = {}, {}
		for _, job in ipairs(jobs) do
			if job.task then
				job.answer = requests.poll(job.band, job.task)
				job.task = not job.answer and job.task or nil
			elseif job.callback and not job.answer then
				advance(job)
			end
			table.insert(job.callback and not job.answer and open or ended, job)
		end
		jobs = open
		return ended
	end

	local function tend_bands()
		local in_use = {}
		for _, job in ipairs(jobs) do
			in_use[job.band] = true
		end
		for middle, band in pairs(bands) do
			refresh(band)
			band.tick()
			if band.is_empty() and not in_use[band] then
				band.destroy()
				bands[middle] = nil
			end
		end
	end

	core.register_globalstep(function()
		microseconds_left = settings.read_ms * 1000
		local ended = collect_ended()
		tend_bands()
		-- Callbacks come last, since they may start and cancel jobs.
		for _, job in ipairs(ended) do
			local callback = job.callback
			job.callback = nil
			if callback then
				callback(job.answer)
			end
		end
	end)

	core.register_on_shutdown(function()
		is_stopped = true
		for _, band in pairs(bands) do
			band.destroy()
		end
		jobs, bands = {}, {}
	end)

	--- The answer of a job that is not worth starting.
	---@param size Vector
	---@return table?
	local function refusal(size)
		if size.x * size.y * size.z > MAX_MAPBLOCKS or size.y > MAX_MAPBLOCKS_HIGH then
			local reason =
				"the ends and searchdistance span more than %d mapblocks, or %d in height"
			reason = reason:format(MAX_MAPBLOCKS, MAX_MAPBLOCKS_HIGH)
			return { outcome = "search-limit", expanded = 0, reason = reason }
		elseif #jobs >= MAX_JOBS or is_stopped then
			return { outcome = "dropped", expanded = 0, reason = "the queue was full" }
		end
	end

	return function(given, callback)
		if type(given) ~= "table" or type(callback) ~= "function" then
			error("stratum_paths.find_path_async needs a request and a function", 2)
		end
		local is_valid, request = pcall(requests.read, given)
		if not is_valid then
			error("stratum_paths.find_path_async: " .. tostring(request), 2)
		end
		local size = vector.add(vector.subtract(request.high, request.low), 1)
		---@type Job
		local job = { request = request, callback = callback, size = size, mapblocks_read = 0 }
		job.answer = refusal(size)
		table.insert(jobs, job)
		if not job.answer then
			bands[request.middle] = bands[request.middle] or new_band(request.middle)
			job.band = bands[request.middle]
			advance(job)
			job.band.tick()
		end
		return {
			cancel = function()
				cancel(job)
			end,
		}
	end
end
