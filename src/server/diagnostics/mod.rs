//! The server's figures, and what they say is wrong.

mod diagnosis;
mod doctor;
mod finding;
mod flood;
mod flood_watch;
mod intervals;
mod last_minute;
mod memory;
mod standing;
mod status;
mod status_text;
mod stranded;
mod tick_stats;
mod top;

pub(super) use doctor::Doctor;
pub(crate) use status::Status;
pub(super) use stranded::Stranded;
pub(super) use tick_stats::TickStats;
pub(crate) use top::{RecentTasks, with_others};

#[cfg(test)]
mod tests;
