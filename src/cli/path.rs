//! `stratum-host path`: answers requests on one thread, with the code that the workers run.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde::Serialize;

use super::inquiry::{self, WorldFlags, position, write_guesses, write_obstacle};
use super::lazy_map::LazyMap;
use super::{Failure, picture, queries, tell, write_json};
use crate::mods::{AnswerLine, BodyOptions, Content, Query, SearchOptions, link_kind_name};
use crate::pathfinding::{Answer, Goal, Outcome, Path, Request, Start};
use crate::world::Cell;

#[derive(Args)]
#[command(group = ArgGroup::new("requests").args(["from", "queries"]).required(true))]
#[command(group = ArgGroup::new("goal").args(["to", "random"]).conflicts_with("queries"))]
pub(super) struct Flags {
    #[command(flatten)]
    world: WorldFlags,
    /// The start
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, requires = "goal")]
    from: Option<Cell>,
    /// The goal
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, requires = "from")]
    to: Option<Cell>,
    /// In place of a goal: any stance that a path of at most this cost reaches
    #[arg(long, value_name = "COST", requires = "from", value_parser = inquiry::parse_distance)]
    random: Option<f64>,
    /// Picks the stance for --random
    #[arg(long, value_name = "N", requires = "random", default_value_t = 0)]
    seed: u64,
    /// Many requests: JSON Lines, or a Moving AI .scen
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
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

pub(super) fn run(flags: &Flags) -> Result<(), Failure> {
    let content = flags.world.mods.load()?;
    let template = Query::default().with_body(&flags.body, &content);
    let template =
        template.and_then(|query| query.with_search(&flags.search)).map_err(Failure::Usage)?;
    let mut world = flags.world.open(&content, &flags.body)?;
    let random = flags.random.map(|radius| Goal::Random { radius, seed: flags.seed });
    let queries = match (&flags.queries, flags.from.zip(flags.to.map(Goal::Cell).or(random))) {
        (Some(path), _) => queries::read(path, &template, &content, world.store().bounds().1)?,
        (None, ends) => Vec::from_iter(ends.map(|(from, goal)| template.between(from, goal))),
    };
    if flags.png.is_some() && queries.len() != 1 {
        let count = queries.len();
        return Err(Failure::Usage(format!("--png draws one request, and there are {count}")));
    } else if queries.is_empty() {
        tell("warning", &"the file holds no requests");
    }

    let mut out = BufWriter::new(io::stdout().lock());
    let mut summary = Summary { queries: queries.len(), ..Summary::default() };
    world.expect(queries.iter().map(|query| &query.request));
    for query in &queries {
        let answer = world.answer(&query.request)?;
        summary.found += usize::from(answer.path.is_some());
        summary.total_cost += answer.path.as_ref().map_or(0.0, Path::cost);
        if !flags.summary {
            let guessed = guesses(&mut world, &content, query, &answer)?;
            write_answer(&mut out, flags, &mut world, query, &answer, guessed)?;
        }
    }
    if flags.summary {
        summary.build_seconds = world.building.as_secs_f64();
        summary.search_seconds = world.searching.as_secs_f64();
        write_json(&mut out, &summary)?;
    }
    out.flush()?;
    if let Some(file) = &flags.png {
        picture::of_path(&mut world, &queries[0], file)?;
    }
    inquiry::finish(world, &content)
}

/// For an explained request: the guessed blocks along its path. Without a path, any that bounds
/// the reached area may be what shuts it, such as a curtain in a doorway.
fn guesses(
    world: &mut LazyMap,
    content: &Content,
    query: &Query,
    answer: &Answer,
) -> Result<BTreeSet<String>, Failure> {
    Ok(match &answer.path {
        _ if !query.request.explained || content.describe_guesses().is_none() => BTreeSet::new(),
        Some(path) => inquiry::guesses(world, query, path.waypoints()),
        None if answer.outcome == Outcome::Unreachable => {
            let flood = Request { goal: Goal::Everywhere, ..query.request.clone() };
            let reach =
                world.answer(&flood.with_search_depth(answer.expanded.saturating_add(1)))?;
            inquiry::guesses(world, query, reach.reach())
        }
        None => BTreeSet::new(),
    })
}

/// `None` unless the request leads from one cell to another.
fn is_straight_walk(world: &mut LazyMap, request: &Request) -> Option<bool> {
    let (Start::Cell(from), &Goal::Cell(to)) = (request.start, &request.goal) else { return None };
    world.pin().is_straight_walk(&request.body, from, to, &request.layers).ok()
}

fn write_answer(
    out: &mut impl Write,
    flags: &Flags,
    world: &mut LazyMap,
    query: &Query,
    answer: &Answer,
    guessed: BTreeSet<String>,
) -> io::Result<()> {
    let mut line = AnswerLine::of(query, answer);
    line.guessed = guessed;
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
    if let Some(straight) = line.straight {
        writeln!(out, "  straight walk: {}", if straight { "yes" } else { "no" })?;
    }
    let partial = answer.partial().filter(|_| query.shows_partial);
    if let Some(path) = partial {
        writeln!(out, "  best effort: {}", size(path))?;
    }
    let shown = answer.path.as_ref().or(partial).filter(|_| flags.queries.is_none());
    shown.map_or(Ok(()), |path| write_waypoints(out, path))
}

fn write_waypoints(out: &mut impl Write, path: &Path) -> io::Result<()> {
    for (index, waypoint) in path.waypoints().iter().enumerate() {
        let link = path.link_to(index);
        let by = link.map(|(name, link)| format!(" by the {} {name}", link_kind_name(link)));
        writeln!(out, "  {}{}", position(*waypoint), by.unwrap_or_default())?;
    }
    Ok(())
}
