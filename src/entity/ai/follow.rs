//! `stayclosetoentity`: catches up with a companion that has got too far away.

use std::time::Duration;

use serde::Deserialize;

use super::targets::Targets;
use super::{AiTask, GLANCE, Memory, Run, Senses, Step};
use crate::entity::traveller::Finish;
use crate::json::{InputError, Node};

const CLOSE: f64 = 3.0;
const LONGEST_WALK: Duration = Duration::from_secs(30);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(4);

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Follow {
    #[serde(skip)]
    companions: Targets,
    movespeed: f64,
    search_range: f64,
    max_distance: f64,
    only_if_lower_id: bool,
    search_depth: u32,
}

impl Default for Follow {
    fn default() -> Self {
        let companions = Targets::default();
        Self {
            companions,
            movespeed: 0.03,
            search_range: 8.0,
            max_distance: CLOSE,
            only_if_lower_id: false,
            search_depth: 1000,
        }
    }
}

impl Follow {
    pub(super) fn read(node: &Node, creatures: &[&str]) -> Result<Self, InputError> {
        let code: Option<String> = node.field("entityCode")?;
        Ok(Self { companions: Targets::of(code.as_slice(), &[], creatures), ..node.read("")? })
    }
}

impl AiTask for Follow {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        format!("a companion {} to {} blocks away", self.max_distance.max(CLOSE), self.search_range)
    }

    fn consider(&self, memory: &Memory, senses: &mut Senses) -> Option<Run> {
        let companion = self.companions.nearest(self.search_range, memory, senses)?;
        let may_follow = !self.only_if_lower_id || companion.id < senses.own.id;
        (may_follow
            && companion.position.distance(senses.own.position) > self.max_distance.max(CLOSE))
        .then(|| Run {
            ends_at: senses.now + LONGEST_WALK,
            target: companion.key,
            aim: companion.position,
            ..Run::default()
        })
    }

    fn begin(&self, run: &mut Run, senses: &mut Senses) {
        senses.walk_to(run.aim, 1, self.search_depth, self.movespeed);
    }

    fn next_step(&self, _run: &Run, now: Duration) -> Duration {
        now + GLANCE
    }

    fn step(&self, run: &mut Run, _memory: &mut Memory, senses: &mut Senses) -> Step {
        let Some(there) = senses.crowd.get(run.target).map(|companion| companion.position) else {
            return Step::Done;
        };
        match senses.traveller.finish() {
            _ if there.distance(senses.own.position) <= CLOSE => Step::Done,
            None | Some(Finish::Arrived) if there.distance(run.aim) > CLOSE => {
                run.aim = there;
                self.begin(run, senses);
                Step::Continue
            }
            None => Step::Continue,
            Some(Finish::Arrived) => Step::Done,
            Some(_) => Step::GiveUp(PAUSE_AFTER_FAILURE),
        }
    }
}
