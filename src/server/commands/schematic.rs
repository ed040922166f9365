//! `/schematic place`: a thread reads the file, and the tick then builds a slice at a time.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, TryRecvError};
use std::thread;
use std::time::Duration;

use super::blocks::{cell_in_world, check_box};
use super::{Action, Command, Output, Reply, TIMEOUT};
use crate::formats::Building;
use crate::server::Server;
use crate::world::Cell;

const CELLS_PER_TICK: usize = 1 << 14;
/// How many schematics may be under way. Each is held in memory.
const MAX_AT_ONCE: usize = 4;
/// Once begun, a building is finished, however slow the ticks are.
const NO_DEADLINE: Duration = Duration::from_secs(1 << 30);

pub(super) const COMMANDS: &[Command] = &[Command {
    usage: "schematic place FILE X,Y,Z",
    about: "build a Vintage Story or Minecraft schematic, with its lowest corner in a cell",
    action: Action::Later(place),
}];

static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

/// Counts a job toward [`MAX_AT_ONCE`] for as long as it lives.
struct JobPermit;

impl JobPermit {
    fn take() -> Result<Self, String> {
        let others = UNDER_WAY.fetch_add(1, Ordering::Relaxed);
        // If it is refused, dropping it takes the count back.
        let permit = Self;
        let busy = || format!("{MAX_AT_ONCE} schematics are being placed, which is the limit");
        (others < MAX_AT_ONCE).then_some(permit).ok_or_else(busy)
    }
}

impl Drop for JobPermit {
    fn drop(&mut self) {
        UNDER_WAY.fetch_sub(1, Ordering::Relaxed);
    }
}

struct BuildJob {
    file: PathBuf,
    corner: Cell,
    building: Building,
    _permit: JobPermit,
}

fn place(server: &mut Server, arguments: &[&str], reply: Reply) {
    let job = match start_reading(server, arguments) {
        Ok(job) => job,
        Err(error) => return reply(Err(error)),
    };
    let has_read = move |_: &mut Server| match job.try_recv() {
        Err(TryRecvError::Empty) => None,
        read => Some(read.unwrap_or_else(|_| Err("the file's reader failed".into()))),
    };
    server.when(TIMEOUT, has_read, |server, job| {
        match job.unwrap_or_else(|| Err(format!("the file was not read within {TIMEOUT:?}"))) {
            Ok(job) => build(server, job, reply),
            Err(error) => reply(Err(error)),
        }
    });
}

fn start_reading(
    server: &Server,
    arguments: &[&str],
) -> Result<mpsc::Receiver<Result<BuildJob, String>>, String> {
    let file = PathBuf::from(arguments[0]);
    let corner = cell_in_world(server, arguments[1])?;
    let content = server.simulation.content.clone();
    let _permit = JobPermit::take()?;
    let (sender, job) = mpsc::channel();
    let read = move || {
        let building = Building::read(&file, &*content).map_err(|error| error.to_string());
        sender.send(building.map(|building| BuildJob { file, corner, building, _permit })).ok();
    };
    let spawned = thread::Builder::new().name("schematic-reader".into()).spawn(read);
    spawned.map(|_| job).map_err(|error| format!("no thread could be started: {error}"))
}

fn build(server: &mut Server, job: BuildJob, reply: Reply) {
    let BuildJob { file, corner, building, _permit } = job;
    let Building { size, cells, spares_solids, guesses } = building;
    let last = corner.offset(size.x - 1, size.y - 1, size.z - 1);
    let land = match server.simulation.level.load_area(corner, last) {
        Ok(land) => land,
        Err(error) => return reply(Err(error)),
    };
    let remark = match &guesses[..] {
        [] => String::new(),
        codes => format!(". Unknown blocks are taken for cubes: {}", codes.join(", ")),
    };
    let mut cells = cells.into_iter();
    // `None` until the first slice, before which the box is checked.
    let mut changed = None;
    let build_slice = move |server: &mut Server| -> Option<Output> {
        let _held_to_the_end = &_permit;
        if !land.has_blocks() {
            return None;
        } else if changed.is_none()
            && let Err(error) = check_box(server, corner, last)
        {
            return Some(Err(format!("a building of size {size} does not fit: {error}")));
        }
        let level = &mut server.simulation.level;
        let is_spared = |cell| {
            spares_solids && level.world.block(cell).is_some_and(|old| old.shape().is_solid())
        };
        let slice = cells.by_ref().take(CELLS_PER_TICK);
        let slice = slice.map(|(Cell { x, y, z }, block)| (corner.offset(x, y, z), block));
        let slice: Vec<_> = slice.filter(|(cell, _)| !is_spared(*cell)).collect();
        let changed = changed.get_or_insert(0);
        *changed += level.set_blocks(slice);
        let file = file.display();
        (cells.len() == 0).then(|| {
            Ok(format!("Placed {file} from {corner} to {last}; {changed} cells changed{remark}"))
        })
    };
    server.when(NO_DEADLINE, build_slice, |_, output| {
        reply(output.unwrap_or_else(|| Err("the land there did not load".into())));
    });
}
