//! Figures of the last minute, kept in slices of five seconds so that old ones can be let go.

use std::collections::VecDeque;
use std::time::Duration;

const SLICE_SECONDS: u64 = 5;
/// The latest of them is still filling, so together they cover 55 to 60 seconds.
const SLICES: u64 = 12;

/// Each slice with its number, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct LastMinute<T>(VecDeque<(u64, T)>);

fn slice_number(now: Duration) -> u64 {
    now.as_secs() / SLICE_SECONDS
}

fn oldest_number(now: Duration) -> u64 {
    slice_number(now).saturating_sub(SLICES - 1)
}

/// How far back the slices reach, on a clock that has run for long enough.
pub(crate) fn last_minute_span(now: Duration) -> Duration {
    now - Duration::from_secs(oldest_number(now) * SLICE_SECONDS)
}

impl<T: Default> LastMinute<T> {
    /// The slice for what happens now.
    pub(crate) fn current(&mut self, now: Duration) -> &mut T {
        if self.0.back().is_none_or(|(number, _)| *number < slice_number(now)) {
            self.0.retain(|(number, _)| *number >= oldest_number(now));
            self.0.push_back((slice_number(now), T::default()));
        }
        &mut self.0.back_mut().expect("there is a slice for now").1
    }

    /// Oldest first.
    pub(crate) fn slices(&self, now: Duration) -> impl Iterator<Item = &T> {
        let recent = self.0.iter().filter(move |(number, _)| *number >= oldest_number(now));
        recent.map(|(_, slice)| slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slices_hold_what_happened_in_their_span_and_no_more() {
        let mut seconds = LastMinute::<u64>::default();
        for now in (0..200).map(Duration::from_secs) {
            *seconds.current(now) += 1;
            assert_eq!(seconds.slices(now).sum::<u64>(), last_minute_span(now).as_secs() + 1);
            assert!(seconds.0.len() <= 12);
        }
        assert_eq!(last_minute_span(Duration::from_secs(199)).as_secs(), 59);
        assert_eq!(seconds.slices(Duration::from_secs(255)).count(), 0);
    }
}
