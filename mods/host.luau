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
	to: Position,
	creature: string?,
	tolerance: number?,
	search_depth: number?,
}
export type PathAnswer = {
	outcome: "found" | "unreachable" | "search-limit" | "start-blocked" | "unloaded" | "dropped" | "failed",
	cost: number?,
	waypoints: { Position },
}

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
		& (("block", (at: Position, code: string, old: string) -> ()) -> ()),
	command: (name: string, about: string, run: (arguments: { string }) -> (string?, string?)) -> (),
	task: (code: string, task: Task) -> (),

	block: (at: Position) -> string?,
	set_block: (at: Position, code: string) -> boolean,

	entity: (id: number) -> Entity?,
	entities: (code: string?) -> { Entity },
	spawn: (code: string, at: Position) -> (number?, string?),
	remove: (id: number) -> boolean,
	set_health: (id: number, health: number) -> (),
	walk: (id: number, to: Position, speed: number?) -> (),

	find_path: (request: PathRequest, callback: (answer: PathAnswer) -> ()) -> (),
}

return (nil :: any) :: Host
