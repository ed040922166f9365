// The pathfinding of stratum-host, for any game that can call C.
//
// - A function returns STRATUM_OK or a negative status, and stratum_last_error() then says why.
//   A call that refuses its arguments changes nothing.
// - A handle is a number that is never used twice. Zero, or a handle that was destroyed, is an
//   error, and so is a null pointer unless the text allows it.
// - A struct begins with its own size, which the caller sets. If it has an init function, call that
//   next, for the defaults:
//       StratumRequest request = {.size = sizeof request};
//       stratum_request_init(&request);
//   New fields are only added at the end, so a program keeps working with a later library.
// - A pointer must lead to as many values as its text says. The library keeps none after the call.
// - Text is UTF-8 and ends with a zero byte. A flag is on if it is not 0.
// - x is east, y is up, z is south. A cell is one block, named by its lowest corner.

#ifndef STRATUM_PATHS_H
#define STRATUM_PATHS_H

// Made by cbindgen. To update it: UPDATE_HEADER=1 cargo test --test header

#include <stddef.h>
#include <stdint.h>

// There is a path.
#define STRATUM_FOUND 0

// No path exists.
#define STRATUM_UNREACHABLE 1

// The search reached its limit first.
#define STRATUM_SEARCH_LIMIT 2

// The start is inside blocks, or lands on nothing.
#define STRATUM_START_BLOCKED 3

// An end is outside the land that is held, or a path may lead through land that is not.
#define STRATUM_UNLOADED 4

// The task has not ended yet.
#define STRATUM_PENDING 5

// The queue shed the task. This says nothing about whether there is a path.
#define STRATUM_DROPPED 6

// The task's search panicked, which is a bug in the library.
#define STRATUM_FAILED 7

// A step on the level.
#define STRATUM_MOVE_WALK 0

// A step up.
#define STRATUM_MOVE_RISE 1

// A step down, or a fall.
#define STRATUM_MOVE_DROP 2

// A jump across a gap.
#define STRATUM_MOVE_JUMP 3

// A step in deep water.
#define STRATUM_MOVE_SWIM 4

// A step up or down a ladder.
#define STRATUM_MOVE_CLIMB 5

// A step for which a door must be opened.
#define STRATUM_MOVE_DOOR 6

// A flier's step.
#define STRATUM_MOVE_FLY 7

// A kind of creature, which chooses among a block's costs: most animals.
#define STRATUM_KIND_LAND 0

// People.
#define STRATUM_KIND_HUMANOID 1

// A creature that heat does not hurt.
#define STRATUM_KIND_HEAT_PROOF 2

// A creature that stays in water, where it moves in three dimensions.
#define STRATUM_KIND_SEA 3

// The cell is dry.
#define STRATUM_FLUID_NONE 0

// Water, which bodies wade or swim in.
#define STRATUM_FLUID_WATER 1

// Lava or fire, which no body enters or stands on.
#define STRATUM_FLUID_HAZARD 2

// A node that is not `walkable`.
#define STRATUM_NODE_OPEN 0

// A `walkable` node.
#define STRATUM_NODE_WALKABLE 1

// `ignore`: a body neither enters it nor stands on it.
#define STRATUM_NODE_IGNORE 2

// The path leads to `goal`. In the air, that is the stance below it.
#define STRATUM_GOAL_CELL 0

// The path leads to the cheapest of `goals`.
#define STRATUM_GOAL_ANY_OF 1

// The path leads to the cheapest stance at least `flee_distance` from `goal`, horizontally.
#define STRATUM_GOAL_AWAY_FROM 2

// Rises when a program built against an older header would no longer work.
#define STRATUM_ABI_VERSION 1

// STRATUM_OK, or one of the negative STRATUM_ERROR_ values.
typedef int32_t StratumStatus;

// A collision box. Its cell runs from 0 to 1, and it may reach two cells beyond that.
typedef struct {
  // The lowest x, y and z.
  double min[3];
  // The highest x, y and z.
  double max[3];
} StratumBox;

// A kind of block. Start from stratum_block_init. Every default but that of `code` is 0.
typedef struct {
  // The size of this struct.
  uint32_t size;
  // How many boxes there are, up to 4096.
  uint32_t box_count;
  // Its collision boxes. It may be null if there are none.
  const StratumBox *boxes;
  // Its name in explanations and in a request's costs, of up to 200 bytes. Default "block".
  const char *code;
  // On, nobody stands on its boxes.
  uint32_t unsteppable;
  // On, it is a ladder.
  uint32_t climbable;
  // What fills the rest of the cell: a STRATUM_FLUID_ value.
  uint32_t fluid;
  // On, it is a closed door.
  uint32_t is_door;
  // With `is_door`, the id of the block that it is when open.
  uint32_t opens_to;
  // Off, its fluid has the usual costs: water 5, or nothing to a sea creature.
  uint32_t has_fluid_costs;
  // By STRATUM_KIND_, what a move costs beyond its length if it ends on this block, or in it if
  // it has no boxes. Above 10000 is impassable. Default 0.
  double costs[4];
  // With `has_fluid_costs`, the same for its fluid. A hazard with a cost of up to 10000 is water
  // to that kind. Negative is the usual cost.
  double fluid_costs[4];
} StratumBlock;

// A handle to a copy of a game's land, with the threads that search it.
typedef uint64_t StratumWorld;

// A handle to a copy of Luanti mapblocks at 1 KB each, with one search by the rule of that
// engine's `core.find_path`. It shares nothing with a StratumWorld.
typedef uint64_t StratumLuanti;

// One block's place. Each coordinate is within ±33,000,000.
typedef struct {
  // East.
  int32_t x;
  // Up.
  int32_t y;
  // South.
  int32_t z;
} StratumCell;

// The arguments of `core.find_path`, in whole nodes.
typedef struct {
  // The size of this struct.
  uint32_t size;
  // In the air, it sinks by up to `max_drop`.
  StratumCell start;
  // In the air, it sinks by up to `max_jump`.
  StratumCell goal;
  // How far beyond the box around both ends a path may lead.
  uint32_t search_distance;
  // The greatest rise in a step.
  uint32_t max_jump;
  // The greatest drop in a step.
  uint32_t max_drop;
} StratumLuantiRequest;

// How far a search has got. Set `size` before the call that fills it.
typedef struct {
  // The size of this struct.
  uint32_t size;
  // STRATUM_FOUND; STRATUM_UNREACHABLE; STRATUM_PENDING, while it waits for `mapblock`; or
  // STRATUM_SEARCH_LIMIT, once it has touched 2048 mapblocks.
  uint32_t outcome;
  // The position, in mapblocks, of the one to give to stratum_luanti_resume.
  StratumCell mapblock;
  // How many waypoints there are.
  uint32_t waypoint_count;
  // A cheapest path, both ends included. It lasts until the next call with this handle.
  const StratumCell *waypoints;
} StratumLuantiAnswer;

// What some blocks cost one request, on top of their own costs.
typedef struct {
  // A block's code, in which `*` stands for anything. The first pattern that matches counts.
  const char *pattern;
  // Paid by each step that ends on or in such a block.
  double cost;
} StratumBlockCost;

// What a box of cells costs one request.
typedef struct {
  // One corner.
  StratumCell from;
  // The opposite corner, included.
  StratumCell to;
  // Paid by a move from outside into it: from 0 to 10000.
  double enter_cost;
  // The factor on the length of each move that ends in it: from 1 to 1000.
  double travel_cost;
} StratumAreaCost;

// A body, where it is, and where it wants to be. Start from stratum_request_init. A default that
// is not named is 0.
typedef struct {
  // The size of this struct.
  uint32_t size;
  // A STRATUM_KIND_ value.
  uint32_t kind;
  // The side of the body's square footprint, from 0.01 to 8. Default 0.6.
  double width;
  // From 0.01 to 32. Default 1.8.
  double height;
  // The greatest rise in half a move. Default 1.
  double step;
  // The greatest drop in half a move. Default 3.
  double fall;
  // The greatest drop into deep water, if that is more than `fall`.
  double dive;
  // Added for each block by which a move rises.
  double rise_cost;
  // Added for each block by which a move drops.
  double drop_cost;
  // Added to a move that ends beside a deep drop, lava or fire.
  double edge_cost;
  // The widest gap that it jumps, up to 4 cells.
  uint32_t jump;
  // On (the default), it floats across deep water.
  uint32_t swims;
  // On, it also swims up and down.
  uint32_t swims_up;
  // On, it uses ladders.
  uint32_t climbs;
  // On, it opens doors on its way.
  uint32_t opens_doors;
  // On, it flies, and makes no other kind of move.
  uint32_t flies;
  // Off, the path begins in the cell that holds `start`, or where the body would land from
  // there. On, it begins at the nearest stance that the body can walk straight to from `start`.
  // A body that is a little inside a floor, a wall or a ceiling is pushed out first.
  uint32_t start_is_exact;
  // A STRATUM_GOAL_ value.
  uint32_t goal_kind;
  // The x, y and z of the middle of the feet. Up to 0.01 below a floor's top counts as on it.
  double start[3];
  // The goal, or the threat to get away from.
  StratumCell goal;
  // For STRATUM_GOAL_ANY_OF: from 1 to 4096.
  uint32_t goal_count;
  // For STRATUM_GOAL_ANY_OF.
  const StratumCell *goals;
  // For STRATUM_GOAL_AWAY_FROM.
  double flee_distance;
  // Also good enough: a stance within this many cells of a goal on each axis, from which the
  // goal can be seen. Up to 32.
  uint32_t tolerance;
  // The most nodes to expand. 0 is no limit.
  uint32_t search_depth;
  // On, an answer without a path has the waypoints to the nearest stance that can be reached.
  // That takes a search of all that can be reached, so set `search_depth` too.
  uint32_t best_effort;
  // On, it is a best effort, and an answer without a path also says what is in the way.
  uint32_t explain;
  // On, the answer has `moves`.
  uint32_t with_moves;
  // On, the answer has `moves` and `corners`.
  uint32_t smooth;
  // Up to 256.
  uint32_t block_cost_count;
  // Up to 256.
  uint32_t area_cost_count;
  // Blocks that are dearer for this request.
  const StratumBlockCost *block_costs;
  // Areas that are dearer for this request.
  const StratumAreaCost *area_costs;
} StratumRequest;

// How a search ended. Set `size` before the call that fills it.
//
// Its pointers lead into memory of the calling thread. They last until that thread's next
// stratum_find or stratum_poll, or its end, and nothing is to be freed. An empty array, and text
// that is absent, are null.
typedef struct {
  // The size of this struct.
  uint32_t size;
  // STRATUM_FOUND, or one of the values after it.
  uint32_t outcome;
  // The path's length, plus what its floors, water, doors and so on cost.
  double cost;
  // How many nodes the search expanded.
  uint32_t expanded;
  // How many waypoints there are. A best effort has some without STRATUM_FOUND.
  uint32_t waypoint_count;
  // Three numbers a waypoint: x, y and z of the middle of the feet. Both ends are included.
  const double *waypoints;
  // If they were asked for, one fewer than the waypoints.
  uint32_t move_count;
  // How many corners there are.
  uint32_t corner_count;
  // For each step, a STRATUM_MOVE_ value.
  const uint8_t *moves;
  // The indices of the waypoints between which the body can go straight, both ends included.
  const uint32_t *corners;
  // The chunks that the search lacked, each as its lowest corner at y = 0, the most promising
  // first. If there are any, giving them may change the answer, even one with a path.
  const StratumCell *unloaded;
  // How many of those there are.
  uint32_t unloaded_count;
  // Where the obstacle is, if there is a `cause`.
  StratumCell obstacle;
  // With `explain` and no path: a word for the obstacle, such as "wall", "gap" or "door".
  const char *cause;
  // The same as a sentence. For STRATUM_DROPPED, why the task was shed.
  const char *reason;
} StratumAnswer;

// A handle to a submitted request.
typedef uint64_t StratumTask;

// A box of whole sections, each 16 × 16 × 16 cells, in the game's own order of cells. The cell at
// origin + (x, y, z) holds `ids[x * strides[0] + y * strides[1] + z * strides[2]]`. So with
// strides of 0, one id fills the box.
typedef struct {
  // The size of this struct.
  uint32_t size;
  // The lowest cell. Each coordinate is a multiple of 16.
  StratumCell origin;
  // The cells along x, y and z, each a multiple of 16. A box has up to 65,536 sections.
  uint32_t extent[3];
  // How far apart in `ids` two neighbours along x, y and z are.
  uint32_t strides[3];
  // How many ids there are.
  uint32_t id_count;
  // Block ids from stratum_add_block.
  const uint32_t *ids;
} StratumSections;

// A new block for one cell.
typedef struct {
  // Where.
  StratumCell cell;
  // An id from stratum_add_block.
  uint32_t block;
} StratumEdit;

// What a world is created with. Start from stratum_settings_init.
typedef struct {
  // The size of this struct.
  uint32_t size;
  // The lowest y of any block: a multiple of 16, from -4096. Default 0.
  int32_t min_y;
  // One more than the highest y: a multiple of 16, up to 4096. Above is air. Default 256.
  int32_t max_y;
  // On, land that was not given does not exist. Off (the default), it counts as unloaded.
  uint32_t is_complete;
  // The threads for submitted requests, up to 256. They start at the first stratum_submit.
  // Default 0: half the cores, and at least 2.
  uint32_t workers;
  // The most tasks that wait. Beyond it the oldest is dropped. 0 is no cap. Default 512.
  uint32_t max_queued;
  // A task that has waited longer is dropped. 0 is never. Default 2000.
  uint32_t max_task_age_ms;
  // The most memory for the cache that speeds up searches in busy areas. Default 256.
  uint32_t cache_mb;
} StratumSettings;

// What a world holds, and what it has done since it was created.
typedef struct {
  // The size of this struct.
  uint32_t size;
  // The kinds of block, air included.
  uint32_t blocks;
  // The sections that are held.
  uint64_t sections;
  // The number of the snapshot that searches read. It rises as changes are published.
  uint64_t iteration;
  // Searches by stratum_find.
  uint64_t direct_searches;
  // Those of them that found a path.
  uint64_t direct_found;
  // Tasks from stratum_submit. At rest it is the sum of the next five.
  uint64_t submitted;
  // Tasks whose search ran to its end.
  uint64_t searched;
  // Tasks that were cancelled in time.
  uint64_t cancelled;
  // Tasks whose search panicked.
  uint64_t failed;
  // Tasks that the queue shed.
  uint64_t dropped;
  // Tasks that are waiting or being searched.
  uint64_t pending;
  // The searched tasks that found a path.
  uint64_t found;
  // The most tasks that ever waited at once.
  uint64_t peak_queued;
} StratumCounters;

// The call did its work.
#define STRATUM_OK 0

// A pointer is null, a struct's size is wrong, or a value is out of range.
#define STRATUM_ERROR_ARGUMENT -1

// The handle is zero, destroyed, or of another kind.
#define STRATUM_ERROR_HANDLE -2

// One of the library's limits was reached, or the system refused a thread.
#define STRATUM_ERROR_LIMIT -3

// A bug in the library. Please report it, and destroy the handle that it happened with.
#define STRATUM_ERROR_PANIC -4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Fills in the defaults. Set `size` first.
//
// Threads: any.
StratumStatus stratum_block_init(StratumBlock *block);

// Registers a kind of block, at any time, and gives its id. Ids count up from 1, to 1,048,575.
// Where a shape differs from cell to cell, register each one that occurs.
//
// Threads: any.
StratumStatus stratum_add_block(StratumWorld world, const StratumBlock *block, uint32_t *id);

// Creates a Luanti map that holds no mapblocks.
//
// Threads: any.
StratumStatus stratum_luanti_create(StratumLuanti *map);

// Frees a Luanti map.
//
// Threads: one at a time for each map.
StratumStatus stratum_luanti_destroy(StratumLuanti map);

// Begins a search, in place of any that still waits.
//
// Threads: one at a time for each map.
StratumStatus stratum_luanti_find(StratumLuanti map,
                                  const StratumLuantiRequest *request,
                                  StratumLuantiAnswer *answer);

// Gives the mapblock that the search waits for, and goes on. `nodes` has 4096 STRATUM_NODE_
// values, in the order of a VoxelManip: x fastest, then y, then z. They are kept until
// stratum_luanti_forget. Null says that the mapblock is not loaded, and the next search asks again.
//
// Threads: one at a time for each map.
StratumStatus stratum_luanti_resume(StratumLuanti map,
                                    const uint8_t *nodes,
                                    StratumLuantiAnswer *answer);

// Forgets the mapblock at this position, in mapblocks, and ends any search that still waits.
//
// Threads: one at a time for each map.
StratumStatus stratum_luanti_forget(StratumLuanti map, int32_t x, int32_t y, int32_t z);

// Fills in the defaults. Set `size` first.
//
// Threads: any.
StratumStatus stratum_request_init(StratumRequest *request);

// Finds a cheapest path on this thread, with every change so far in view. An answer without a
// path is no error.
//
// Threads: any number at once, also while others change the land. The first search after a change
// publishes it, and other calls on this world wait for that.
StratumStatus stratum_find(StratumWorld world,
                           const StratumRequest *request,
                           StratumAnswer *answer);

// Gives a request to the workers. Its answer will have every change so far in view. End each
// task with stratum_poll or stratum_cancel: a world has at most 65,536 open.
//
// Threads: any.
StratumStatus stratum_submit(StratumWorld world, const StratumRequest *request, StratumTask *task);

// Tells how a task has ended, or else gives STRATUM_PENDING and does what stratum_tick does. It
// never waits for a search. Any other outcome is given once, and ends the task's handle.
//
// Threads: any.
StratumStatus stratum_poll(StratumWorld world, StratumTask task, StratumAnswer *answer);

// Gives up a task, and ends its handle. A search that has begun stops soon.
//
// Threads: any.
StratumStatus stratum_cancel(StratumWorld world, StratumTask task);

// Gives sections, or replaces them. Every later search sees them.
//
// A chunk is 16 × 16 columns. It is loaded while any of its sections is held, and its other
// sections then count as solid, with no top to stand on. So give the air above the ground too.
//
// Threads: any. Searches that have begun go on in the land as it was.
StratumStatus stratum_set_sections(StratumWorld world, const StratumSections *sections);

// Changes single cells, up to 16,777,216. Those in no held section are passed over.
//
// Threads: any. Searches that have begun go on in the land as it was.
StratumStatus stratum_set_cells(StratumWorld world, const StratumEdit *edits, uint32_t count);

// Forgets every section that has a cell of the box between two cells, both included.
//
// Threads: any. Searches that have begun go on in the land as it was.
StratumStatus stratum_forget(StratumWorld world,
                             int32_t x1,
                             int32_t y1,
                             int32_t z1,
                             int32_t x2,
                             int32_t y2,
                             int32_t z2);

// The library's STRATUM_ABI_VERSION. Use the library only if that equals the header's.
//
// Threads: any.
uint32_t stratum_abi_version(void);

// Why this thread's latest failed call failed. It is never null, and lasts until the thread's
// next failure.
//
// Threads: any. Each has its own text.
const char *stratum_last_error(void);

// Fills in the defaults. Set `size` first.
//
// Threads: any.
StratumStatus stratum_settings_init(StratumSettings *settings);

// Creates a world with no land. Its only block is air, with the id 0.
//
// Threads: any.
StratumStatus stratum_world_create(const StratumSettings *settings, StratumWorld *world);

// Cancels the world's tasks, ends its threads and frees it.
//
// Threads: any, even while others are in a call on this world. Those calls finish as usual, and
// the last of them does the freeing.
StratumStatus stratum_world_destroy(StratumWorld world);

// Call this once a game tick. It hands changes to the thread `nav-builder`, publishes what that
// has built, and releases the tasks that waited for it. It waits for neither. Without it answers
// are the same, but the cache is not kept up.
//
// Threads: any.
StratumStatus stratum_tick(StratumWorld world);

// Reads the counters. Set `size` first.
//
// Threads: any.
StratumStatus stratum_counters(StratumWorld world, StratumCounters *counters);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* STRATUM_PATHS_H */
