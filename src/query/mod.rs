//! Path requests and their answers as users write and read them, and the loading of the land that
//! they need. The command line, HTTP and scripts all ask through here.

mod answers;
mod costs;
mod lazy_map;
mod loading;
mod places;
mod requests;

pub(crate) use answers::{AnswerLine, Explanation, cells_of, corners_of, is_provisional};
pub(crate) use costs::read_costs;
pub(crate) use lazy_map::{LazyMap, QueryError};
pub(crate) use loading::{Land, LandLoading, columns_apart, groups_along};
pub(crate) use places::Place;
pub(crate) use requests::{BodyOptions, Query, SearchOptions};
