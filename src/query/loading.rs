//! Load the land, search, try again: the one statement of it, for `path`, HTTP and scripts.
//!
//! An answer lists the unloaded chunks that could change it. Those are loaded and the search is
//! repeated until there are none, so the last answer is the one that the whole world would give.
//! A front end only says how land is loaded, and runs the searches.

use indexmap::IndexSet;

use crate::pathfinding::{Answer, Outcome, Request};
use crate::world::{Area, Blocks, Cell, ChunkGroup};

/// Loaded around each end, in blocks. It is enough for the widest body.
const END_MARGIN: i32 = 12;
/// A best-effort answer names the closest stance, which may lie well away from the goal.
const BEST_EFFORT_MARGIN: i32 = 64;
/// The margin around lacking chunks grows by this much each round, so that the rounds stay few.
const MARGIN_PER_ROUND: i32 = 8;
const MAX_MARGIN: i32 = 128;
/// The straight line to the goal is loaded in steps of this many blocks, up to a limit.
const CORRIDOR_STEP: u32 = 16;
const MAX_CORRIDOR_STEPS: u32 = 512;

/// Land that can be loaded: a world file, or a server's world.
pub(crate) trait Land {
    /// Whether everything that there is can be searched already.
    fn is_complete(&self) -> bool;

    /// What is loaded now.
    fn blocks(&self) -> &Blocks;

    /// Loads these groups, at once or in the background. The caller searches only when they are
    /// navigable. The error says which limit forbids it.
    fn load(&mut self, groups: &[ChunkGroup]) -> Result<(), String>;
}

/// The loading for one request.
pub(crate) struct LandLoading {
    is_complete: bool,
    /// The groups that have been loaded for it. A chunk in them that is still lacking is damaged.
    loaded: IndexSet<ChunkGroup>,
    /// How many answers it has seen.
    round: i32,
    refusal: Option<String>,
}

impl LandLoading {
    /// Loads the land around a request's ends, ahead of its first search.
    pub(crate) fn begin(request: &Request, land: &mut impl Land) -> Self {
        let is_complete = land.is_complete();
        let mut loading = Self { is_complete, loaded: IndexSet::new(), round: 0, refusal: None };
        if !is_complete {
            let margin = if request.best_effort { BEST_EFFORT_MARGIN } else { END_MARGIN };
            let margin = margin + request.tolerance as i32;
            let ends =
                [request.start.cell()].into_iter().chain(request.goal.cells().iter().copied());
            // If that is too much land, the first answer says which part of it matters.
            loading.load(ends.flat_map(|end| around(end, margin)), land).ok();
        }
        loading
    }

    /// Loads what an answer lacked, and tells whether to search again. If not, the answer is final.
    pub(crate) fn retry(
        &mut self,
        request: &Request,
        answer: &Answer,
        land: &mut impl Land,
    ) -> bool {
        if self.is_complete {
            return false;
        }
        let round = self.round;
        self.round += 1;
        let lacking = answer.unloaded().iter().map(|cell| ChunkGroup::of(*cell));
        let mut lacking: IndexSet<_> =
            lacking.filter(|group| !self.loaded.contains(group)).collect();
        let start = request.start.cell();
        let goal = nearest_goal(request, land.blocks());

        // Most paths stay near the straight line, so that is loaded first. A best-effort answer
        // needs it too: its closest stance may lie anywhere along it.
        let is_partial = request.best_effort && answer.path.is_none();
        if round == 0
            && (is_partial || !lacking.is_empty())
            && answer.outcome != Outcome::SearchLimit
            && land.blocks().section(start).is_some()
            && let Some(goal) = goal
            && self.load(corridor(start, goal), land) == Ok(true)
        {
            return true;
        }

        // A search without a path has run into every edge of the loaded land. Only the first, most
        // promising chunks of its list are loaded, and more of them as that land grows.
        if goal.is_some() && answer.outcome == Outcome::Unloaded {
            lacking.truncate(8 + self.loaded.len() / 2);
        }
        let margin = (MARGIN_PER_ROUND * round).min(MAX_MARGIN);
        let with_margin = lacking.iter().flat_map(|group| {
            let (min, max) = group.corners();
            ChunkGroup::over(Area::between(min, max).grown(margin))
        });
        let loaded = self.load(with_margin, land).or_else(|_| self.load(lacking.into_iter(), land));
        loaded.unwrap_or_else(|cause| {
            self.refusal = Some(cause);
            false
        })
    }

    /// Why land that the final answer lacks was not loaded, if a limit forbade it.
    pub(crate) fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    /// Tells whether any of the groups was new to this request.
    fn load(
        &mut self,
        groups: impl Iterator<Item = ChunkGroup>,
        land: &mut impl Land,
    ) -> Result<bool, String> {
        let before = self.loaded.len();
        self.loaded.extend(groups);
        let new: Vec<_> = self.loaded[before..].iter().copied().collect();
        if new.is_empty() {
            return Ok(false);
        }
        land.load(&new).map(|()| true).inspect_err(|_| self.loaded.truncate(before))
    }
}

/// Of the goals that lie in loaded land, the nearest to the start.
fn nearest_goal(request: &Request, blocks: &Blocks) -> Option<Cell> {
    let in_world = request.goal.cells().iter().filter(|goal| blocks.section(**goal).is_some());
    in_world.copied().min_by_key(|goal| columns_apart(request.start.cell(), *goal))
}

pub(crate) fn columns_apart(from: Cell, to: Cell) -> u32 {
    from.x.abs_diff(to.x).max(from.z.abs_diff(to.z))
}

fn around(cell: Cell, margin: i32) -> impl Iterator<Item = ChunkGroup> {
    ChunkGroup::over(Area::around(cell, margin))
}

/// The groups that a straight walk between two cells needs.
pub(crate) fn groups_along(from: Cell, to: Cell) -> impl Iterator<Item = ChunkGroup> {
    corridor(from, to).chain(corridor(to, from))
}

/// The groups along the straight line between two cells.
fn corridor(from: Cell, to: Cell) -> impl Iterator<Item = ChunkGroup> {
    let steps = columns_apart(from, to) / CORRIDOR_STEP + 1;
    let (from, to) = (from.corner(), to.corner());
    (0..steps.min(MAX_CORRIDOR_STEPS)).flat_map(move |step| {
        let share = f64::from(step) / f64::from(steps);
        let point = std::array::from_fn(|i| from[i] + (to[i] - from[i]) * share);
        around(Cell::containing(point), END_MARGIN)
    })
}
