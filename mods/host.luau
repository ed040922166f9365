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

-- An entity that has left the world, with what this mod kept with it.
export type Departed = { id: number, code: string, x: number, y: number, z: number, data: { [string]: any } }
export type Damage = {
	amount: number,
	health: number,
	cause: "attack" | "fall" | "burn" | "void" | "script",
	attacker: number?,
}
export type Walk = { to: Position?, ordered: boolean }
export type WalkEnd =
	"arrived"
	| "unreachable"
	| "search-limit"
	| "start-blocked"
	| "unloaded"
	| "stuck"
	| "failed"
	| "interrupted"
	| "replaced"

export type Costs = {
	blocks: { { block: string, cost: number } }?,
	areas: { { from: Position, to: Position, enter_cost: number?, travel_cost: number? } }?,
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
	smooth: boolean?,
	costs: Costs?,

	creature: string?,
	width: number?,
	height: number?,
	step: number?,
	fall: number?,
	swims: boolean?,
	climbs: boolean?,
	opens_doors: boolean?,
	jump: number?,
	dive: number?,
	swims_up: boolean?,
	flies: boolean?,
	rise_cost: number?,
	drop_cost: number?,
	edge_cost: number?,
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
	jump: number?,
	dive: number?,
	swims_up: boolean?,
	flies: boolean?,
	rise_cost: number?,
	drop_cost: number?,
	edge_cost: number?,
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
	jump: number?,
	dive: number?,
	swims_up: boolean?,
	flies: boolean?,
	rise_cost: number?,
	drop_cost: number?,
	edge_cost: number?,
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
	jump: number?,
	dive: number?,
	swims_up: boolean?,
	flies: boolean?,
	rise_cost: number?,
	drop_cost: number?,
	edge_cost: number?,
	creature_type: ("land" | "humanoid" | "heat-proof" | "sea")?,
	include: { string }?,
	exclude: { string }?,
	map: string?,
}

export type BlockRequest = { block: string, near: Position, radius: number?, limit: number? }
export type FoundBlock = { x: number, y: number, z: number, code: string }

export type Outcome = "found" | "unreachable" | "search-limit" | "start-blocked" | "unloaded" | "dropped" | "failed"
export type Move = "walk" | "rise" | "drop" | "jump" | "swim" | "climb" | "door" | "fly" | "link"
export type Waypoint = { x: number, y: number, z: number, link: string? }
export type Obstacle = { at: Position, block: string?, reason: string, cause: string, guessed: boolean, decisive: boolean }
export type PathAnswer = {
	outcome: Outcome,
	cost: number?,
	waypoints: { Waypoint },
	moves: { Move },
	corners: { Waypoint }?,
	partial: { cost: number, waypoints: { Waypoint }, moves: { Move }, corners: { Waypoint }? }?,
	closest: Position?,
	obstacle: Obstacle?,
	provisional: boolean?,
	reason: string?,
}
export type ReachAnswer = {
	outcome: Outcome,
	count: number,
	min: Position?,
	max: Position?,
	stances: { Position },
	reason: string?,
}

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

export type SystemOptions<Message> = { script: string, on_message: (message: Message) -> () }
-- A background system's file returns a function that takes this. Of `host`, it has `config`, `log`,
-- `matches`, the time and the timers.
export type System = {
	on: (<Message>("message", (message: Message) -> ()) -> ())
		& (("config", (config: Settings, old: Settings) -> ()) -> ()),
	send: (message: any) -> boolean,

	iteration_id: () -> number,
	block: (at: Position) -> string?,
	find_blocks: (request: BlockRequest) -> { FoundBlock },
	light: (at: Position?) -> number?,
	find_path: (request: PathRequest) -> PathAnswer,
	reach: (request: ReachRequest) -> ReachAnswer,
	closest_stance: (request: StanceRequest) -> Position?,
	is_straight_walk: (request: WalkRequest) -> boolean,
}

export type Host = {
	config: Settings,
	log: (...any) -> (),

	time: () -> number,
	hour: () -> number,
	day: () -> number,
	seconds_per_hour: number,
	light: (at: Position?) -> number?,
	after: (seconds: number, callback: () -> ()) -> number,
	every: (seconds: number, callback: () -> ()) -> number,
	cancel: (timer: number) -> boolean,

	on: (("start", () -> ()) -> ())
		& (("tick", (tick: number) -> ()) -> ())
		& (("hour", (hour: number, day: number) -> ()) -> ())
		& (("config", (config: Settings, old: Settings) -> ()) -> ())
		& (("spawn", (entity: Entity) -> ()) -> ())
		& (("despawn", (entity: Departed, reason: "expired" | "removed") -> ()) -> ())
		& (("death", (entity: Departed) -> ()) -> ())
		& (("damage", (entity: Identity, damage: Damage) -> ()) -> ())
		& (("walk_end", (entity: Entity, reason: WalkEnd, walk: Walk) -> ()) -> ())
		& (("load", (entity: Entity) -> ()) -> ())
		& (("unload", (entity: Departed) -> ()) -> ())
		& (("block", (at: Position, code: string, old: string) -> ()) -> ())
		& (("map_changed", (iteration: number, map: string?) -> ()) -> ()),
	command: (name: string, about: string, run: (arguments: { string }) -> (string?, string?)) -> (),
	task: (code: string, task: Task) -> (),
	run: (line: string, callback: ((ok: boolean, output: string) -> ())?) -> (),

	get_data: (key: string) -> any,
	set_data: (key: string, value: any) -> (),
	get_entity_data: (id: number, key: string) -> any,
	set_entity_data: (id: number, key: string, value: any) -> boolean,

	add_system: (<Message>(name: string, options: SystemOptions<Message>) -> ())
		& ((name: string, options: { script: string }) -> ()),
	send: (system: string, message: any) -> boolean,

	block: (at: Position) -> string?,
	find_blocks: (request: BlockRequest) -> { FoundBlock },
	matches: (code: string, pattern: string) -> boolean,
	set_block: (at: Position, code: string) -> boolean,

	entity: (id: number) -> Entity?,
	entities: (code: string?) -> { Entity },
	spawn: (code: string, at: Position) -> (number?, string?),
	remove: (id: number) -> boolean,
	set_health: (id: number, health: number) -> (),
	walk: (id: number, to: Position, speed: number?, costs: Costs?) -> (),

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
