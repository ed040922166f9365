// What the server answers, as far as the page reads it. openapi.json describes all of it.

/**
 * @typedef {[number, number, number]} Point
 * @typedef {[number, number]} Column An x and a z.
 * @typedef {{code: string, width: number, player: boolean}} CreatureType
 * @typedef {{bounds: [...Point, ...Point], home: Point, creatures: CreatureType[], blocks: string[], mods: string[]}} World
 */

/**
 * @typedef {{id: number, code: string, position: Point, task: string, health: number, waypoints: Point[]}} Entity
 * @typedef {Pick<Entity, "code" | "task">} Kind
 * @typedef {Kind & {count: number}} LeftOut
 * @typedef {{sentence: string, goal: Point | null, obstacle: Point | null}} Failure
 * @typedef {{
 *   entities: Entity[], left_out: LeftOut[], doing: string | null, failure: Failure | null,
 *   revision: number, changed_tiles: Column[] | null,
 * }} Frame
 * @typedef {{kind: "door" | "gate" | "trapdoor" | "ladder", code: string, at: Point, bottom: number}} Passage
 * @typedef {{
 *   palette: string[], block: number[], height: number[], water: number[], canopy: number[], cut: number[],
 *   passages: Passage[],
 * }} TileColumns
 */

/**
 * @typedef {{waypoints?: Point[], moves?: string[], corners?: Point[]}} Route
 * @typedef {Route & {
 *   outcome: string, cost?: number, expanded?: number, partial?: Route, reason?: string,
 *   obstacle?: {at: Point, reason: string}, stances?: Point[],
 * }} Answer
 */

/**
 * @typedef {{[name: string]: Config | number | boolean}} Config
 * @typedef {{type: string, description?: string, minimum?: number, maximum?: number, properties?: Record<string, Schema>}} Schema
 */

/**
 * @typedef {{submitted: number, searched: number, found: number, dropped: number, seconds: number}} Counts
 * @typedef {Counts & {
 *   cancelled: number, failed: number, mean_latency_ms: number,
 *   outcomes: Record<string, number>, drops: Record<string, number>,
 * }} Tally
 * @typedef {Counts & {x: number, z: number}} Place
 * @typedef {Tally & {
 *   at: Point, mod?: string | null, creature?: string, creatures?: string[], task?: string, entity?: number,
 *   x?: number, z?: number, size?: number,
 * }} Source
 * @typedef {Omit<Counts, "seconds"> & {end: number, ticks: number, slowest_tick_ms: number, peak_queued: number}} Interval
 * @typedef {{
 *   tick_ms: {p99: number}, latency_ms: {p50: number},
 *   tasks: Tally, top: Record<string, Source[]>, intervals: Interval[],
 * }} LastMinute
 * @typedef {{
 *   seconds: number, entities: number, rss_mb: number, last_minute: LastMinute,
 *   config: Config & {Performance: {Pathfinding: {MaxQueued: number}}},
 *   load: {name: string, busy_seconds: number}[],
 * }} Status
 */

/**
 * @typedef {{
 *   severity: "error" | "warning", kind: string, text: string, key: string | null, value: number | boolean | null,
 *   mod: string | null, entity: number | null, file: string | null,
 * }} Finding
 * @typedef {{health: {state: string, text: string}, findings: Finding[]}} Checkup
 */

export {};
