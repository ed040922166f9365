--!strict
-- The types of the script API, for editors and type checkers. The server supplies the real thing.

export type Position = { x: number, y: number, z: number }
export type Identity = { id: number, code: string, x: number, y: number, z: number }
export type Entity = {
	id: number,
	code: string,
	x: number,
	y: number,
	z: number,
	health: number,
	task: string,
	walk: "walking" | "arrived" | "failed" | "standing",
}

export type PathRequest = {
	from: Position,
	to: Position?,
	goals: { Position }?,
	flee_from: Position?,
	flee_distance: number?,
	random: number?,
	seed: number?,
	tolerance: number?,
	search_depth: number?,
	best_effort: boolean?,
	explain: boolean?,

	creature: string?,
	width: number?,
	height: number?,
	step: number?,
	fall: number?,
	swims: boolean?,
	climbs: boolean?,
	opens_doors: boolean?,
	creature_type: ("land" | "humanoid" | "heat-proof" | "sea")?,
	include: { string }?,
	exclude: { string }?,
	map: string?,
}
export type ReachRequest = {
	from: Position,
	list: boolean?,
	search_depth: number?,

	creature: string?,
	width: number?,
	height: number?,
	step: number?,
	fall: number?,
	swims: boolean?,
	climbs: boolean?,
	opens_doors: boolean?,
	creature_type: ("land" | "humanoid" | "heat-proof" | "sea")?,
	include: { string }?,
	exclude: { string }?,
	map: string?,
}
export type StanceRequest = {
	near: Position,
	radius: number?,

	creature: string?,
	width: number?,
	height: number?,
	step: number?,
	fall: number?,
	swims: boolean?,
	climbs: boolean?,
	opens_doors: boolean?,
	creature_type: ("land" | "humanoid" | "heat-proof" | "sea")?,
	include: { string }?,
	exclude: { string }?,
	map: string?,
}
export type WalkRequest = {
	from: Position,
	to: Position,

	creature: string?,
	width: number?,
	height: number?,
	step: number?,
	fall: number?,
	swims: boolean?,
	climbs: boolean?,
	opens_doors: boolean?,
	creature_type: ("land" | "humanoid" | "heat-proof" | "sea")?,
	include: { string }?,
	exclude: { string }?,
	map: string?,
}

export type Outcome = "found" | "unreachable" | "search-limit" | "start-blocked" | "unloaded" | "dropped" | "failed"
export type Waypoint = { x: number, y: number, z: number, link: string? }
export type Obstacle = { at: Position, block: string?, reason: string, cause: string, guessed: boolean }
export type PathAnswer = {
	outcome: Outcome,
	cost: number?,
	waypoints: { Waypoint },
	partial: { cost: number, waypoints: { Waypoint } }?,
	closest: Position?,
	obstacle: Obstacle?,
}
export type ReachAnswer = { outcome: Outcome, count: number, min: Position?, max: Position?, stances: { Position } }

export type Link = {
	from: Position,
	to: Position,
	cost: number?,
	one_way: boolean?,
	kind: ("teleport" | "rope" | "jump")?,
	layers: { string }?,
}
export type Region = { from: Position, to: Position, enter_cost: number?, travel_cost: number?, layers: { string }? }
export type Map = { from: Position, to: Position, use_async_iterations: boolean? }

export type Settings = { [string]: any }
export type Task = {
	start: ((entity: Entity, settings: Settings) -> boolean)?,
	step: (entity: Entity, settings: Settings) -> boolean,
}

export type Host = {
	config: Settings,
	log: (...any) -> (),
	time: () -> number,

	on: (("start", () -> ()) -> ())
		& (("tick", (tick: number) -> ()) -> ())
		& (("spawn", (entity: Entity) -> ()) -> ())
		& (("death", (entity: Identity) -> ()) -> ())
		& (("block", (at: Position, code: string, old: string) -> ()) -> ())
		& (("map_changed", (iteration: number, map: string?) -> ()) -> ()),
	command: (name: string, about: string, run: (arguments: { string }) -> (string?, string?)) -> (),
	task: (code: string, task: Task) -> (),
	run: (line: string, callback: ((ok: boolean, output: string) -> ())?) -> (),

	get_data: (key: string) -> any,
	set_data: (key: string, value: any) -> (),

	block: (at: Position) -> string?,
	set_block: (at: Position, code: string) -> boolean,

	entity: (id: number) -> Entity?,
	entities: (code: string?) -> { Entity },
	spawn: (code: string, at: Position) -> (number?, string?),
	remove: (id: number) -> boolean,
	set_health: (id: number, health: number) -> (),
	walk: (id: number, to: Position, speed: number?) -> (),

	find_path: (request: PathRequest, callback: (answer: PathAnswer) -> ()) -> (),
	reach: (request: ReachRequest, callback: (answer: ReachAnswer) -> ()) -> (),
	closest_stance: (request: StanceRequest, callback: (stance: Position?) -> ()) -> (),
	is_straight_walk: (request: WalkRequest, callback: (walkable: boolean) -> ()) -> (),

	set_link: (name: string, link: Link, map: string?) -> (),
	remove_link: (name: string, map: string?) -> boolean,
	links: (map: string?) -> { [string]: Link },
	set_region: (name: string, region: Region, map: string?) -> (),
	remove_region: (name: string, map: string?) -> boolean,
	regions: (map: string?) -> { [string]: Region },

	add_map: (name: string, map: Map) -> (),
	iteration_id: (map: string?) -> number,
	force_update: (callback: (iteration: number) -> (), map: string?) -> (),
	use_async_iterations: (map: string?) -> boolean,
	set_use_async_iterations: (map: string, enabled: boolean) -> (),
}

return (nil :: any) :: Host
