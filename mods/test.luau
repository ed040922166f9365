--!strict
-- The types of the module `@test`, for editors and type checkers. `stratum-host test` supplies the real thing.

local host = require("./host")

export type Options = {
	-- A path from the mod's folder. Without it or `size`: flat rock whose top is y = 0.
	world: string?,
	-- The side of generated terrain, in blocks.
	size: number?,
	seed: number?,
	hour: number?,
	-- Simulated players.
	bots: number?,
	-- The simulated seconds after which the case fails; 3600 by default.
	timeout: number?,
	-- Laid over the mod's config before its script starts.
	config: { [string]: any }?,
}

-- `blocks` run upward from the ground, and `floor` downward into it.
export type Column = { blocks: (string | { string })?, floor: (string | { string })?, creature: string? }
export type Legend = { [string]: any } -- a block's code, a list of codes, or a Column
-- The middle of the first cell with a character. Only a creature's has an `id`.
export type Mark = { x: number, y: number, z: number, id: number }
-- Anything with a position, such as an entity or a mark.
export type Located = { read x: number, read y: number, read z: number }

export type Test = {
	case: (name: string, options: Options | (() -> ()), body: (() -> ())?) -> (),

	wait: (seconds: number) -> (),
	wait_until: (condition: () -> any, seconds: number?, message: string?) -> any,
	always: (condition: () -> any, seconds: number, message: string?) -> (),
	equal: (actual: any, expected: any, message: string?) -> (),

	scene: (rows: string | { string }, legend: Legend?, origin: Located?) -> { [string]: Mark },
	distance: (a: Located, b: Located) -> number,
	run: (line: string) -> string,
	set_config: (values: { [string]: any }) -> (),
	find_path: (request: host.PathRequest) -> host.PathAnswer,
	logged: (text: string) -> number,
}

return (nil :: any) :: Test
