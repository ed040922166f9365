//! `stratum-host path`: answers requests on one thread, with the code that the workers run.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{ArgGroup, Args};
use serde::Serialize;

use super::mod_flags::ModFlags;
use super::queries;
use super::{Failure, tell, write_json};
use crate::mods::{AnswerLine, BodyOptions, Query, SearchOptions};
use crate::nav::{NavMap, NavSettings};
use crate::pathfinding::{AStar, Answer, Path};
use crate::world::{Cell, World};

#[derive(Args)]
#[command(group = ArgGroup::new("requests").args(["from", "queries"]).required(true))]
pub(super) struct Flags {
    /// A Vintage Story schematic or a Moving AI map
    #[arg(long, value_name = "FILE")]
    world: PathBuf,
    /// The start
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, requires = "to")]
    from: Option<Cell>,
    /// The goal
    #[arg(
        long,
        value_name = "X,Y,Z",
        allow_hyphen_values = true,
        requires = "from",
        conflicts_with = "queries"
    )]
    to: Option<Cell>,
    /// Many requests: JSON Lines, or a Moving AI .scen
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// A line of JSON for each request
    #[arg(long)]
    json: bool,
    /// One line of JSON for all the requests, with the time taken
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    mods: ModFlags,
    #[command(flatten)]
    body: BodyOptions,
    #[command(flatten)]
    search: SearchOptions,
}

#[derive(Default, Serialize)]
struct Summary {
    queries: usize,
    found: usize,
    total_cost: f64,
    build_seconds: f64,
    search_seconds: f64,
}

pub(super) fn run(flags: &Flags) -> Result<(), Failure> {
    let content = flags.mods.load()?;
    let template = Query::default()
        .with_body(&flags.body, &content)
        .and_then(|query| query.with_search(&flags.search))
        .map_err(Failure::Usage)?;
    let world = World::open(&flags.world, &content)?;
    let requests = match &flags.queries {
        Some(path) => queries::read(path, &template, &content, world.bounds().1)?,
        None => flags
            .from
            .zip(flags.to)
            .map(|(from, to)| template.clone().between(from, to))
            .into_iter()
            .collect(),
    };
    if requests.is_empty() {
        tell("warning", &"the file holds no requests");
    }
    if let Some(guesses) = content.describe_guesses() {
        tell("warning", &guesses);
    }

    let mut out = BufWriter::new(io::stdout().lock());
    let summary = answer_all(&world, &requests, |query, answer| match flags {
        Flags { summary: true, .. } => Ok(()),
        Flags { json: true, .. } => write_json(&mut out, &AnswerLine::of(query, answer)),
        _ => write_text(&mut out, answer, flags.queries.is_none()),
    })?;
    if flags.summary {
        write_json(&mut out, &summary)?;
    }
    Ok(out.flush()?)
}

fn answer_all(
    world: &World,
    requests: &[Query],
    mut emit: impl FnMut(&Query, &Answer) -> io::Result<()>,
) -> io::Result<Summary> {
    let mut map = NavMap::new(&NavSettings { use_async_iterations: false });
    let (min, max) = world.bounds();
    map.area_changed(min, max);
    let (mut astar, mut building, mut searching) =
        (AStar::default(), Duration::ZERO, Duration::ZERO);
    let mut summary = Summary { queries: requests.len(), ..Summary::default() };
    for query @ Query { request, .. } in requests {
        if !map.pin().serves(&request.body) {
            let started = Instant::now();
            map.prepare(request.body);
            map.sync(world);
            building += started.elapsed();
        }
        let started = Instant::now();
        let answer = astar.search(&map.pin(), request).map_err(io::Error::other)?;
        searching += started.elapsed();
        summary.found += usize::from(answer.path.is_some());
        summary.total_cost += answer.path.as_ref().map_or(0.0, Path::cost);
        emit(query, &answer)?;
    }
    Ok(Summary {
        build_seconds: building.as_secs_f64(),
        search_seconds: searching.as_secs_f64(),
        ..summary
    })
}

fn write_text(out: &mut impl Write, answer: &Answer, with_waypoints: bool) -> io::Result<()> {
    let Answer { outcome, path, expanded, .. } = answer;
    let Some(path) = path else { return writeln!(out, "{outcome}: {expanded} nodes expanded") };
    writeln!(
        out,
        "{outcome}: cost {:.2}, {} waypoints, {expanded} nodes expanded",
        path.cost(),
        path.waypoints().len()
    )?;
    let shown = if with_waypoints { path.waypoints() } else { &[] };
    shown.iter().try_for_each(|[x, y, z]| writeln!(out, "  {x},{y},{z}"))
}
