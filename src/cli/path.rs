//! `stratum-host path`: answers requests on one thread, with the code that the workers run.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde::Serialize;

use super::mod_flags::with_mods_hint;
use super::offline::{self, WorldFlags, position, write_guesses, write_obstacle};
use super::verdict_output::VerdictOutput;
use super::{Failure, queries, tell, write_json};
use crate::admin::escaped;
use crate::formats::default_body;
use crate::input::InputError;
use crate::mods::{Content, link_kind_name};
use crate::nav::Body;
use crate::pathfinding::{Answer, Goal, MoveKind, Outcome, Path, Request};
use crate::picture;
use crate::query::{AnswerLine, BodyOptions, LazyMap, Place, Query, SearchOptions, corners_of};
use crate::world::{Aabb, Block, EPSILON};

#[derive(Args)]
#[command(group = ArgGroup::new("requests").args(["from", "queries"]).required(true))]
#[command(group = ArgGroup::new("goal").args(["to", "random"]).conflicts_with("queries"))]
pub(super) struct PathFlags {
    #[command(flatten)]
    world: WorldFlags,
    /// The start: a cell, or with fractions the middle of the feet
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, requires = "goal")]
    from: Option<Place>,
    /// The goal
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, requires = "from")]
    to: Option<Place>,
    /// In place of a goal: any stance that a path of at most this cost reaches
    #[arg(long, value_name = "COST", requires = "from", value_parser = offline::parse_distance)]
    random: Option<f64>,
    /// Picks the stance for --random
    #[arg(long, value_name = "N", requires = "random", default_value_t = 0)]
    seed: u64,
    /// Many requests: JSON Lines, or a Moving AI .scen or .3dscen
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// Compare each answer with its request's expect, list those that differ, and fail if any does
    #[arg(long, requires = "queries", conflicts_with = "from")]
    check: bool,
    /// Also say whether the straight line to the goal can be walked
    #[arg(long)]
    straight: bool,
    /// A line of JSON for each request
    #[arg(long)]
    json: bool,
    /// One line of JSON for all the requests, with the time taken
    #[arg(long)]
    summary: bool,
    /// Draw the path, the reached area and the obstacle of one request
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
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

pub(super) fn run(flags: &PathFlags) -> Result<(), Failure> {
    let content = flags.world.mods.load_for(flags.body.creature.as_deref())?;
    let mut world = flags.world.open(&content, &flags.body)?;
    let template = Query::new(default_body(world.store())).with_body(&flags.body, &content);
    let mut template =
        template.and_then(|query| query.with_search(&flags.search)).map_err(Failure::Usage)?;
    template.request.has_moves = !flags.summary || flags.png.is_some();
    let random = flags.random.map(|radius| Goal::Random { radius, seed: flags.seed });
    let goal = flags.to.map(|to| Goal::Cell(to.cell())).or(random);
    let mut expectations = Vec::new();
    let queries = match (&flags.queries, flags.from, goal) {
        (Some(path), ..) => {
            let (max, expectations) =
                (world.store().bounds().1, flags.check.then_some(&mut expectations));
            queries::read(path, &template, &flags.body, &content, max, expectations)
                .map_err(|error| Failure::Message(with_mods_hint(error)))?
        }
        (None, Some(from), Some(goal)) => vec![template.between(from.start(), goal)],
        _ => Vec::new(),
    };
    if flags.png.is_some() && queries.len() != 1 {
        let count = queries.len();
        return Err(Failure::Usage(format!("--png draws one request, and there are {count}")));
    } else if queries.is_empty() && flags.check {
        return Err(Failure::Message("there is no request to check".into()));
    } else if queries.is_empty() {
        tell("warning", &"the file holds no requests");
    }

    let out: Box<dyn Write> =
        if flags.check { Box::new(VerdictOutput) } else { Box::new(io::stdout().lock()) };
    let mut out = BufWriter::new(out);
    let mut summary = Summary { queries: queries.len(), ..Summary::default() };
    world.expect(queries.iter().map(|query| &query.request));
    let file = flags.queries.clone().unwrap_or_default().display().to_string();
    // With --check, the text has only the differences. Beside JSON they go to standard error.
    let lists_differences = flags.check && !flags.json && !flags.summary;
    let mut failed = 0;
    for (index, query) in queries.iter().enumerate() {
        let answer = world.answer(&query.request)?;
        summary.found += usize::from(answer.path.is_some());
        summary.total_cost += answer.path.as_ref().map_or(0.0, Path::cost);
        let difference = expectations.get(index).and_then(|it| it.difference(&answer, &file));
        let doubt =
            expectations.get(index).and_then(|it| it.doubt(&query.request, &mut world, &file));
        if let Some(doubt) = doubt {
            tell("warning", &escaped(&doubt.to_string()));
        }
        failed += usize::from(difference.is_some());
        match difference {
            Some(difference) if lists_differences => {
                write_difference(&mut out, &mut world, query, &difference)?
            }
            Some(difference) => tell("error", &escaped(&difference.to_string())),
            None => {}
        }
        if !flags.summary && !lists_differences {
            let guessed = guesses(&mut world, &content, query, &answer)?;
            let mut line = AnswerLine::of(query, &answer);
            line.guessed = guessed;
            line.stand_ins = stand_ins(&content, query, &answer, &line.guessed);
            write_answer(&mut out, flags, &mut world, query, &answer, line)?;
        }
    }
    if flags.summary {
        summary.build_seconds = world.building.as_secs_f64();
        summary.search_seconds = world.searching.as_secs_f64();
        write_json(&mut out, &summary)?;
    }
    if lists_differences {
        writeln!(out, "{} passed, {failed} failed", queries.len() - failed)?;
    }
    out.flush()?;
    if let Some(file) = &flags.png {
        picture::of_path(&mut world, &queries[0], file)?;
    }
    offline::finish(world, &content)?;
    match failed {
        0 => Ok(()),
        _ => Err(Failure::Message(format!(
            "{failed} of {} answers are not as expected",
            queries.len()
        ))),
    }
}

/// Searches again, to tell which way the body goes or what stops it.
fn write_difference(
    out: &mut impl Write,
    world: &mut LazyMap,
    query: &Query,
    difference: &InputError,
) -> Result<(), Failure> {
    writeln!(out, "{}", escaped(&difference.to_string()))?;
    let options = SearchOptions { explain: Some(true), smooth: Some(true), ..Default::default() };
    let query = query.clone().with_search(&options).map_err(Failure::Usage)?;
    let answer = world.answer(&query.request)?;
    write_obstacle(out, &query, &answer)?;
    Ok(answer.path.as_ref().map_or(Ok(()), |path| write_corners(out, path))?)
}

/// The blocks with guessed shapes that an explained answer may depend on: those along the path, or
/// without a path those around the reached area, such as a curtain taken for a cube in a doorway.
fn guesses(
    world: &mut LazyMap,
    content: &Content,
    query: &Query,
    answer: &Answer,
) -> Result<BTreeSet<String>, Failure> {
    Ok(match &answer.path {
        _ if !query.request.explained || !content.has_guesses() => BTreeSet::new(),
        Some(path) => offline::guesses(world, query, path.waypoints()),
        None if answer.outcome == Outcome::Unreachable => {
            let flood = Request { goal: Goal::Everywhere, ..query.request.clone() };
            let reach =
                world.answer(&flood.with_search_depth(answer.expanded.saturating_add(1)))?;
            offline::guesses(world, query, reach.reach())
        }
        None => BTreeSet::new(),
    })
}

/// For an explained request: the codes that its answer rests on, and whose sizes are built-in
/// estimates of Vintage Story's. A plain cube is no estimate.
fn stand_ins(
    content: &Content,
    query: &Query,
    answer: &Answer,
    guessed: &BTreeSet<String>,
) -> BTreeSet<String> {
    let is_shaped =
        |block: &&Block| block.shape().is_solid() && block.shape().boxes != [Aabb::CUBE];
    let obstacle = answer.obstacle().and_then(|obstacle| obstacle.block()).filter(is_shaped);
    let creature = query.creature_code().filter(|_| query.request.explained);
    let codes = guessed.iter().map(String::as_str).chain(obstacle.map(Block::code)).chain(creature);
    codes.filter(|code| content.is_stand_in(code)).map(str::to_owned).collect()
}

/// `None` unless the request has one goal.
fn is_straight_walk(world: &mut LazyMap, request: &Request) -> Option<bool> {
    let (from, &Goal::Cell(to)) = (request.start.cell(), &request.goal) else { return None };
    world.pin().is_straight_walk(&request.body, from, to, &request.layers).ok()
}

fn write_answer(
    out: &mut impl Write,
    flags: &PathFlags,
    world: &mut LazyMap,
    query: &Query,
    answer: &Answer,
    mut line: AnswerLine,
) -> io::Result<()> {
    if flags.straight {
        line.straight = is_straight_walk(world, &query.request);
    }
    if flags.json {
        return write_json(out, &line);
    }
    let Answer { outcome, expanded, .. } = answer;
    let size =
        |path: &Path| format!("cost {:.2}, {} waypoints", path.cost(), path.waypoints().len());
    match &answer.path {
        Some(path) => writeln!(out, "{outcome}: {}, {expanded} nodes expanded", size(path))?,
        None => writeln!(out, "{outcome}: {expanded} nodes expanded")?,
    }
    write_obstacle(out, query, answer)?;
    write_guesses(out, &line.guessed)?;
    if !line.stand_ins.is_empty() {
        let codes: Vec<_> =
            line.stand_ins.iter().take(8).map(|code| format!("{code:.80}")).collect();
        writeln!(
            out,
            "  built-in stand-ins: {}; --assets DIR loads the game's own",
            codes.join(", ")
        )?;
    }
    if let Some(straight) = line.straight {
        writeln!(out, "  straight walk: {}", if straight { "yes" } else { "no" })?;
    }
    let partial = answer.partial().filter(|_| query.shows_partial);
    if let Some(path) = partial {
        writeln!(out, "  best effort: {}", size(path))?;
    }
    let shown = answer.path.as_ref().or(partial).filter(|_| flags.queries.is_none());
    shown.map_or(Ok(()), |path| write_waypoints(out, path, &query.request.body))
}

fn write_waypoints(out: &mut impl Write, path: &Path, body: &Body) -> io::Result<()> {
    for (index, waypoint) in path.waypoints().iter().enumerate() {
        let link = path.link_to(index);
        let by = link.map(|(name, link)| format!(" by the {} {name}", link_kind_name(link)));
        let by = by.or_else(|| leap(path, index.checked_sub(1)?, body).map(String::from));
        writeln!(out, "  {}{}", position(*waypoint), by.unwrap_or_default())?;
    }
    write_corners(out, path)
}

/// The words for a step that is a jump, or a drop that only water makes safe.
fn leap(path: &Path, step: usize, body: &Body) -> Option<&'static str> {
    let depth = path.waypoints()[step][1] - path.waypoints()[step + 1][1];
    match path.moves().get(step)? {
        MoveKind::Jump => Some(" by a jump"),
        MoveKind::Drop if depth > body.fall + EPSILON => Some(" by a dive"),
        _ => None,
    }
}

fn write_corners(out: &mut impl Write, path: &Path) -> io::Result<()> {
    let corners: Vec<_> = corners_of(path).into_iter().map(position).collect();
    if !corners.is_empty() {
        writeln!(out, "  corners: {}", corners.join(" "))?;
    }
    Ok(())
}
