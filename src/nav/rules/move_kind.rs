//! The word for a step of a path, which tells a client when to jump, climb or open a door.

use std::fmt;

use super::boxes::Rules;
use super::collider::ColliderKind;
use super::finder::MoveFinder;
use super::stance::is_jump;
use crate::world::EPSILON;

/// How a body gets from one waypoint to the next. It prints as the word that JSON answers use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveKind {
    /// Over ground or through shallow water, ending at the same height.
    Walk,
    /// Up a step, or out of the water.
    Rise,
    /// Down a step or a cliff, or more than one block down into deep water.
    Drop,
    /// Over a gap.
    Jump,
    /// Into deep water or through it, in any direction.
    Swim,
    /// Straight up or down a ladder.
    Climb,
    /// Any move for which it opens a door, a gate or a trapdoor.
    Door,
    /// Through the air.
    Fly,
    /// By a [`Link`](crate::nav::Link).
    Link,
}

impl fmt::Display for MoveKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Walk => "walk",
            Self::Rise => "rise",
            Self::Drop => "drop",
            Self::Jump => "jump",
            Self::Swim => "swim",
            Self::Climb => "climb",
            Self::Door => "door",
            Self::Fly => "fly",
            Self::Link => "link",
        })
    }
}

impl MoveKind {
    fn by_rise(rise: f64) -> Self {
        if rise > EPSILON {
            Self::Rise
        } else if rise < -EPSILON {
            Self::Drop
        } else {
            Self::Walk
        }
    }
}

impl Rules<'_> {
    fn is_swimming(&self, position: [f64; 3]) -> bool {
        self.body.lives_in_water()
            || self.feet_are_in(&self.body.bounds(position), ColliderKind::Depths)
            || self.stance(position).is_some_and(|stance| stance.afloat)
    }

    fn kind_of_move(&self, from: [f64; 3], to: [f64; 3]) -> MoveKind {
        let (rise, is_vertical) = (to[1] - from[1], from[0] == to[0] && from[2] == to[2]);
        let (start, end) = (self.body.bounds(from), self.body.bounds(to));
        let on_land = MoveKind::by_rise(rise);
        if self.move_between(from, to).is_some_and(|found| found.door_cost > 0) {
            MoveKind::Door
        } else if is_vertical && self.has_ladder_between(&start, &end) {
            MoveKind::Climb
        } else if is_vertical
            || self.is_swimming(to) && rise >= -1.0 - EPSILON
            || self.is_swimming(from) && on_land == MoveKind::Walk
        {
            MoveKind::Swim
        } else {
            on_land
        }
    }
}

impl MoveFinder<'_> {
    /// The kind of the move that leads from one waypoint to the next.
    pub(crate) fn kind_of_move(&mut self, from: [f64; 3], to: [f64; 3]) -> MoveKind {
        if self.body.flies {
            MoveKind::Fly
        } else if is_jump(from, to) {
            MoveKind::Jump
        } else if self.plain_move_between(from, to).is_some() {
            MoveKind::by_rise(to[1] - from[1])
        } else {
            self.gather(&self.body.reach(from, [to[0], to[2]]));
            Rules::new(self.body, &self.colliders).kind_of_move(from, to)
        }
    }
}
