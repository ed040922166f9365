//! `path --check`: what a request's answer should be, and how an answer differs from that.

use super::link_ends::smallest_body;
use crate::formats::Scenario;
use crate::input::{InputError, JsonNode};
use crate::pathfinding::{Answer, Outcome, Path, Request};
use crate::query::LazyMap;

const OUTCOMES: [Outcome; 5] = [
    Outcome::Found,
    Outcome::Unreachable,
    Outcome::SearchLimit,
    Outcome::StartBlocked,
    Outcome::Unloaded,
];
/// A cost may have been copied from the text of an answer, which has two decimals.
const ABSOLUTE_TOLERANCE: f64 = 0.011;
/// The search adds up costs in whole units, so a long path's differs a little from its true length.
const RELATIVE_TOLERANCE: f64 = 1e-4;

pub(super) struct Expectation {
    outcome: Outcome,
    cost: Option<f64>,
    line: u32,
    why: Option<Box<str>>,
}

impl Expectation {
    /// A request without one is refused, since it could never fail. `ignored` hears of each key
    /// that is not compared.
    pub(super) fn read(
        request: &JsonNode,
        ignored: &mut dyn FnMut(&str, InputError),
    ) -> Result<Self, InputError> {
        let expect = request.given("expect").ok_or_else(|| {
            request.error(r#"--check needs each request's expect, such as {"outcome": "found"}"#)
        })?;
        for (key, value) in expect.expect_object("expect")?.members() {
            let typed = format!("{key:.40}").to_lowercase();
            if strsim::osa_distance(&typed, "cost") == 1 {
                return Err(
                    value.error(format!("{key} is not a key of expect; did you mean cost?"))
                );
            } else if typed != "outcome" && typed != "cost" {
                let key = format!("expect.{key:.40}");
                ignored(
                    &key,
                    value.error(format!("{key} is not compared; only outcome and cost are")),
                );
            }
        }
        let given = expect.require("outcome")?;
        let word = expect.keyword("outcome")?;
        let outcome = OUTCOMES.into_iter().find(|outcome| word == Some(outcome.to_string()));
        let outcome = outcome.ok_or_else(|| {
            let known = OUTCOMES.map(|outcome| outcome.to_string()).join(", ");
            given.error(format!("outcome must be one of {known}, not {given}"))
        })?;
        let cost = expect.field("cost")?;
        if cost.is_some() && outcome != Outcome::Found {
            return Err(expect.error(format!("an answer that is {outcome} has no cost")));
        }
        let why = request.given("why").and_then(JsonNode::as_str);
        let why = why.map(|why| format!("{why:.200}").into());
        Ok(Self { outcome, cost, line: request.line(), why })
    }

    pub(super) fn of_scenario(scenario: &Scenario, file: &str) -> Result<Self, InputError> {
        let Scenario { from, to, length, line, .. } = *scenario;
        let lacking =
            || InputError::new(file, "the scenario's length is not a number").on_line(line);
        // A scenario file has no other way to say that there is no path.
        let cost = Some(length.ok_or_else(lacking)?).filter(|length| *length != 0.0 || from == to);
        let outcome = if cost.is_some() { Outcome::Found } else { Outcome::Unreachable };
        Ok(Self { outcome, cost, line, why: None })
    }

    /// A warning if it expects no path to a goal where nothing can stand, which proves nothing. A
    /// goal that is only too tight for this body may be just what the request is about.
    pub(super) fn doubt(
        &self,
        request: &Request,
        world: &mut LazyMap,
        file: &str,
    ) -> Option<InputError> {
        if !matches!(self.outcome, Outcome::Unreachable | Outcome::SearchLimit) {
            return None;
        }
        let (map, bodies) = (world.pin(), [request.body, smallest_body()]);
        let goal = request.goal.cells().iter().find(|goal| {
            !bodies.iter().any(|body| map.has_goal_stance(body, **goal, request.tolerance))
        })?;
        let block = world.blocks().get(*goal).filter(|block| block.shape().is_solid());
        let inside =
            block.map(|block| format!(", inside {:.80}", block.code())).unwrap_or_default();
        let cause =
            format!("nothing can stand at the goal {goal}{inside}, so no path could lead there");
        Some(InputError::new(file, cause).on_line(self.line))
    }

    /// `file` is the one that it was read from.
    pub(super) fn difference(&self, answer: &Answer, file: &str) -> Option<InputError> {
        let cost = answer.path.as_ref().map(Path::cost);
        let is_near = |(expected, cost): (f64, f64)| {
            (cost - expected).abs() <= ABSOLUTE_TOLERANCE + expected * RELATIVE_TOLERANCE
        };
        if answer.outcome == self.outcome && self.cost.zip(cost).is_none_or(is_near) {
            return None;
        }
        let [expected, got] =
            [(self.outcome, self.cost), (answer.outcome, cost)].map(|it| match it {
                (outcome, Some(cost)) => format!("{outcome} at cost {cost:.2}"),
                (outcome, None) => outcome.to_string(),
            });
        let why = self.why.as_ref().map(|why| format!("{why}: ")).unwrap_or_default();
        Some(
            InputError::new(file, format!("{why}expected {expected}, got {got}"))
                .on_line(self.line),
        )
    }
}
