//! The land for a path request from outside the game: [`LandLoading`] on a running server.

use super::level::{ChunkTicket, Level};
use crate::pathfinding::{Answer, Request};
use crate::query::{Land, LandLoading};
use crate::world::{Blocks, ChunkGroup};

/// How often one request may have land loaded.
const MAX_LOADS: usize = 32;

/// Keeps a request's land loaded until it is dropped.
pub(crate) struct RequestLand {
    loading: LandLoading,
    tickets: Vec<ChunkTicket>,
}

struct TicketedLand<'a> {
    level: &'a mut Level,
    tickets: &'a mut Vec<ChunkTicket>,
}

impl RequestLand {
    pub(crate) fn begin(request: &Request, level: &mut Level) -> Self {
        let mut tickets = Vec::new();
        let loading =
            LandLoading::begin(request, &mut TicketedLand { level, tickets: &mut tickets });
        Self { loading, tickets }
    }

    /// Whether the request can be searched now.
    pub(crate) fn is_ready(&self) -> bool {
        self.tickets.iter().all(ChunkTicket::is_navigable)
    }

    /// Whether to search again, once [`is_ready`](Self::is_ready). If not, the answer is final.
    pub(crate) fn retry(&mut self, request: &Request, answer: &Answer, level: &mut Level) -> bool {
        self.loading.retry(request, answer, &mut TicketedLand { level, tickets: &mut self.tickets })
    }

    /// See [`LandLoading::refusal`].
    pub(crate) fn refusal(&self) -> Option<&str> {
        self.loading.refusal()
    }
}

impl Land for TicketedLand<'_> {
    fn is_complete(&self) -> bool {
        self.level.tracker.is_complete()
    }

    fn blocks(&self) -> &Blocks {
        self.level.world.blocks()
    }

    fn load(&mut self, groups: &[ChunkGroup]) -> Result<(), String> {
        if self.tickets.len() >= MAX_LOADS {
            return Err(format!(
                "land has been loaded for it {MAX_LOADS} times, which is the limit"
            ));
        }
        self.tickets.push(self.level.tracker.add_ticket(groups.iter().copied())?);
        Ok(())
    }
}
