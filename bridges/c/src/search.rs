//! Searching: at once on the caller's thread, or on the workers.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use stratum_host::pathfinding::{AStar, Ending, PathfinderTask};

use crate::answer::{AnswerMemory, STRATUM_FAILED, STRATUM_PENDING, StratumAnswer};
use crate::handles::new_handle;
use crate::pointers::{OutStruct, out_value};
use crate::request::{StratumRequest, read_request};
use crate::status::{Error, Result, StratumStatus, guard};
use crate::world::{StratumWorld, WORLDS, WorldState};

/// Bounds the memory of a caller that never collects its answers.
const MAX_OPEN_TASKS: usize = 1 << 16;

/// A handle to a submitted request.
pub type StratumTask = u64;

#[derive(Default)]
struct ThreadMemory {
    astar: AStar,
    answer: AnswerMemory,
}

/// The memory is taken out for the call, so a panic leaves no half-used search behind.
fn with_thread_memory<T>(work: impl FnOnce(&mut ThreadMemory) -> T) -> T {
    thread_local! {
        static MEMORY: Cell<Option<Box<ThreadMemory>>> = const { Cell::new(None) };
    }
    let mut memory = MEMORY.take().unwrap_or_default();
    let result = work(&mut memory);
    MEMORY.set(Some(memory));
    result
}

fn unknown_task(task: StratumTask) -> Error {
    Error::handle(format_args!("{task} is no task of this world, or was collected or cancelled"))
}

/// Finds a cheapest path on this thread, with every change so far in view. An answer without a
/// path is no error.
///
/// Threads: any number at once, also while others change the land. The first search after a change
/// publishes it, and other calls on this world wait for that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_find(
    world: StratumWorld,
    request: *const StratumRequest,
    answer: *mut StratumAnswer,
) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointers.
        let (request, out) = unsafe { (read_request(request)?, OutStruct::new(answer)?) };
        let world = WORLDS.get(world)?;
        with_thread_memory(|memory| {
            let found = memory.astar.search(&world.current(), &request).map_err(Error::limit)?;
            world.direct_searches.fetch_add(1, Ordering::Relaxed);
            world.direct_found.fetch_add(found.path.is_some().into(), Ordering::Relaxed);
            out.write(memory.answer.searched(&found));
            Ok(())
        })
    })
}

/// Gives a request to the workers. Its answer will have every change so far in view. End each
/// task with stratum_poll or stratum_cancel: a world has at most 65,536 open.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_submit(
    world: StratumWorld,
    request: *const StratumRequest,
    task: *mut StratumTask,
) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointers.
        let (request, out) = unsafe { (read_request(request)?, out_value(task, "task")?) };
        let world = WORLDS.get(world)?;
        let state = &mut *world.state.lock();
        if state.tasks.len() == MAX_OPEN_TASKS {
            let text = format!("{MAX_OPEN_TASKS} tasks are open; poll or cancel some");
            return Err(Error::limit(text));
        }
        if !state.has_workers {
            state.paths.configure(state.paths.settings().clone()).map_err(Error::limit)?;
            state.has_workers = true;
        }
        let handle = new_handle();
        state.tasks.insert(handle, state.paths.submit(request));
        out.write(handle);
        Ok(())
    })
}

/// The task, if it has ended.
fn collect(state: &mut WorldState, handle: StratumTask) -> Result<Option<PathfinderTask>> {
    if state.tasks.get(&handle).ok_or_else(|| unknown_task(handle))?.ending().is_some() {
        return Ok(state.tasks.remove(&handle));
    }
    // The task may be waiting for a change to be published.
    state.tick();
    Ok(None)
}

/// Tells how a task has ended, or else gives STRATUM_PENDING and does what stratum_tick does. It
/// never waits for a search. Any other outcome is given once, and ends the task's handle.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_poll(
    world: StratumWorld,
    task: StratumTask,
    answer: *mut StratumAnswer,
) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointer.
        let out = unsafe { OutStruct::new(answer) }?;
        let ended = collect(&mut WORLDS.get(world)?.state.lock(), task)?;
        out.write(with_thread_memory(|memory| {
            match ended.as_ref().and_then(PathfinderTask::ending) {
                None => StratumAnswer { outcome: STRATUM_PENDING, ..StratumAnswer::default() },
                Some(Ending::Searched(found)) => memory.answer.searched(found),
                Some(Ending::Dropped(reason)) => memory.answer.dropped(&reason.to_string()),
                Some(_) => StratumAnswer { outcome: STRATUM_FAILED, ..StratumAnswer::default() },
            }
        }));
        Ok(())
    })
}

/// Gives up a task, and ends its handle. A search that has begun stops soon.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn stratum_cancel(world: StratumWorld, task: StratumTask) -> StratumStatus {
    guard(|| {
        let open = WORLDS.get(world)?.state.lock().tasks.remove(&task);
        open.ok_or_else(|| unknown_task(task))?.cancel();
        Ok(())
    })
}
