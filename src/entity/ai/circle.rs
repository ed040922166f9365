//! `flycircle`, `flycircleifentity` and `flycircletarget`: flies one lap of a circle, by a path from
//! each of its points to the next.

use std::f64::consts::TAU;
use std::time::Duration;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::targets::{Candidates, Targets};
use super::{
    AiTask, Dialect, Memory, TARGET_CHECK_INTERVAL, TaskContext, TaskRun, TaskStatus, needs_flight,
};
use crate::entity::navigation::MoveResult;
use crate::input::{InputError, JsonNode};
use crate::nav::Body;

const POINTS_PER_LAP: u8 = 12;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(4);

pub(super) struct Circle {
    movespeed: f64,
    radii: (f64, f64),
    height: f64,
    /// The angle from one point to the next. It is negative for a left turn, as seen from above.
    turn: f64,
    stay_near_spawn: bool,
    search_depth: u32,
    watch: Option<Watch>,
}

/// The circle lasts only while a target is near.
struct Watch {
    targets: Targets,
    horizontal_range: f64,
    vertical_range: f64,
    circles_the_target: bool,
}

impl Watch {
    fn is_in_range(&self, offset: DVec3) -> bool {
        offset.xz().length() <= self.horizontal_range && offset.y.abs() <= self.vertical_range
    }
}

impl Circle {
    pub(super) fn read(node: &JsonNode) -> Result<Self, InputError> {
        let number = |key, default: f64| node.field(key).map(|value| value.unwrap_or(default));
        let sign = match node.keyword("direction")?.as_deref() {
            None | Some("left") => -1.0,
            Some("right") => 1.0,
            Some(other) => {
                let cause = format!("direction must be left or right, not {other:.40}");
                return Err(node.require("direction")?.error(cause));
            }
        };
        Ok(Self {
            movespeed: number("movespeed", 0.04)?,
            radii: (number("minRadius", 10.0)?, number("maxRadius", 20.0)?),
            height: number("height", 5.0)?,
            turn: sign * TAU / f64::from(POINTS_PER_LAP),
            stay_near_spawn: node.field("stayNearSpawn")?.unwrap_or(false),
            search_depth: node.field("searchDepth")?.unwrap_or(3500),
            watch: None,
        })
    }

    pub(super) fn read_with_target(
        node: &JsonNode,
        types: Candidates,
        circles_the_target: bool,
    ) -> Result<Self, InputError> {
        let watch = Watch {
            targets: Targets::read(node, Dialect::Classic, types)?,
            horizontal_range: node.field("seekingRangeHor")?.unwrap_or(25.0),
            vertical_range: node.field("seekingRangeVer")?.unwrap_or(25.0),
            circles_the_target,
        };
        Ok(Self { watch: Some(watch), ..Self::read(node)? })
    }

    /// Heads for the next point of the lap that has open air. False if there is none.
    fn head_on(&self, run: &mut TaskRun, context: &mut TaskContext) -> bool {
        while run.points_passed < POINTS_PER_LAP {
            run.points_passed += 1;
            run.bearing += self.turn as f32;
            let offset = DVec2::from_angle(run.bearing.into()) * run.distance;
            let place = run.aim + DVec3::new(offset.x, 0.0, offset.y);
            if let Some(point) = context.air_point(place, self.height) {
                context.walk_to(point, 0, self.search_depth, self.movespeed);
                return true;
            }
        }
        false
    }
}

impl AiTask for Circle {
    fn travels(&self) -> bool {
        true
    }

    fn unfit_for(&self, body: &Body) -> Option<&'static str> {
        needs_flight(body)
    }

    fn needs(&self) -> String {
        match &self.watch {
            Some(watch) => format!("a target within {} blocks", watch.horizontal_range),
            None => "its turn".into(),
        }
    }

    fn pause_between_tests(&self) -> Duration {
        TARGET_CHECK_INTERVAL
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let here = context.own.position;
        let mut run = TaskRun {
            ends_at: Duration::MAX,
            aim: if self.stay_near_spawn { memory.home } else { here },
            distance: context.random.between(self.radii.0, self.radii.1),
            ..TaskRun::default()
        };
        if let Some(watch) = &self.watch {
            let range = watch.horizontal_range.hypot(watch.vertical_range);
            let is_in_range = |offset| watch.is_in_range(offset);
            let target = watch.targets.nearest_where(range, is_in_range, memory, context)?;
            run.target = target.key;
            if watch.circles_the_target {
                run.aim = target.position;
            }
        }
        let outward = (here - run.aim).xz().try_normalize();
        run.bearing = outward.map_or(context.random.between(0.0, TAU), DVec2::to_angle) as f32;
        Some(run)
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        context.navigator.forget();
        self.head_on(run, context);
    }

    fn next_step(&self, _run: &TaskRun, now: Duration) -> Duration {
        if self.watch.is_some() { now + TARGET_CHECK_INTERVAL } else { Duration::MAX }
    }

    fn step(
        &self,
        run: &mut TaskRun,
        _memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        if let Some(watch) = &self.watch {
            let target = context.grid.get(run.target).map(|target| target.position);
            match target.filter(|target| watch.is_in_range(*target - context.own.position)) {
                Some(target) if watch.circles_the_target => run.aim = target,
                Some(_) => {}
                None => return TaskStatus::Done,
            }
        }
        match context.navigator.result() {
            None if context.navigator.is_underway() => TaskStatus::Continue,
            Some(MoveResult::Arrived) if self.head_on(run, context) => TaskStatus::Continue,
            Some(MoveResult::Arrived) => TaskStatus::Done,
            _ => TaskStatus::DoneFor(PAUSE_AFTER_FAILURE),
        }
    }
}
