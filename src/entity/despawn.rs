//! The `despawn` behaviour: when a creature that nobody is near, or that is in the dark, goes.

use std::time::Duration;

use smallvec::SmallVec;

/// One `despawn` behaviour of a creature type. A type may have several.
#[derive(Clone, Copy, Default)]
pub(crate) struct Despawn {
    /// A player nearer than this resets the timer. So does having no player at all.
    pub(crate) player_distance: Option<f64>,
    /// Light of this level or more resets the timer.
    pub(crate) light_level: Option<f64>,
    /// The creature goes when the timer passes this.
    pub(crate) after: Duration,
    /// From this age it goes at the first check that does not reset the timer.
    pub(crate) max_age: Option<Duration>,
}

/// One creature's timers. They start again when it is loaded from a save.
pub(super) struct DespawnTimers {
    born: Duration,
    /// When the timer of each rule was last reset.
    reset_at: SmallVec<[Duration; 1]>,
    /// A timer has run out.
    pub(super) expired: bool,
}

impl DespawnTimers {
    pub(super) fn new(rules: &[Despawn], now: Duration) -> Self {
        Self { born: now, reset_at: rules.iter().map(|_| now).collect(), expired: false }
    }

    /// `light` is called only for a rule that needs it.
    pub(super) fn check(
        &mut self,
        rules: &[Despawn],
        player_distance: Option<f64>,
        light: impl Fn() -> f64,
        now: Duration,
    ) {
        for (rule, reset_at) in rules.iter().zip(&mut self.reset_at) {
            let is_near = |limit| player_distance.is_none_or(|distance| distance < limit);
            if rule.player_distance.is_some_and(is_near)
                || rule.light_level.is_some_and(|level| light() >= level)
            {
                *reset_at = now;
            } else {
                let is_old = rule.max_age.is_some_and(|age| now.saturating_sub(self.born) > age);
                self.expired |= is_old || now.saturating_sub(*reset_at) > rule.after;
            }
        }
    }
}
