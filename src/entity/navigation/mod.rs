//! Gets a creature its paths: asks the queue, waits, and keeps the route that it follows.

mod navigator;
mod route;

pub(crate) use navigator::{
    AnswerContext, MoveGoal, MoveResult, Navigator, NavigatorState, RouteEvent, overland_body,
};
pub(crate) use route::Route;
