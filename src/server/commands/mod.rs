//! The command registry: every command, by the words that name it. They run on the tick thread.

mod blocks;
mod completion;
mod entities;
mod navigation;
mod saves;
mod schematic;
mod stratum;
mod timings;
mod words;

use std::str::FromStr;
use std::time::Duration;

use super::Server;
use crate::world::Cell;

pub(crate) type Output = Result<String, String>;
/// Takes a command's output. It must not block.
pub(crate) type Reply = Box<dyn FnOnce(Output) + Send>;
/// Is asked once a tick, until it has the command's output.
type Pending = Box<dyn FnMut(&mut Server) -> Option<Output> + Send>;

pub(crate) const MAX_LINE_BYTES: usize = 4096;
/// How long a command may wait for a search or a chunk.
const PATIENCE: Duration = Duration::from_secs(30);

struct Command {
    /// Its words in lower case, then its arguments in capitals; optional ones in brackets.
    /// The last may end in `...`, and then takes any number of words.
    usage: &'static str,
    about: &'static str,
    action: Action,
}

enum Action {
    /// Gets as many arguments as its usage allows.
    Now(fn(&mut Server, &[&str]) -> Output),
    /// Replies from another thread.
    Later(fn(&mut Server, &[&str], Reply)),
    /// Replies at this tick or a later one.
    Polled(fn(&mut Server, &[&str]) -> Result<Pending, String>),
}

fn pending(
    poll: impl FnMut(&mut Server) -> Option<Output> + Send + 'static,
) -> Result<Pending, String> {
    Ok(Box::new(poll))
}

const GENERAL: &[Command] = &[
    Command {
        usage: "help",
        about: "list the commands",
        action: Action::Now(|server, _| {
            let added = server.plugins.iter().flat_map(|plugin| plugin.commands());
            Ok(help(registry())
                + &added.map(|(name, about)| format!("\n/{name:<26} {about}")).collect::<String>())
        }),
    },
    Command { usage: "mods", about: "list the mods", action: Action::Now(mods) },
    Command {
        usage: "stop",
        about: "stop the server",
        action: Action::Now(|server, _| {
            server.handle.stop();
            Ok("Stopping the server".into())
        }),
    },
];

fn registry() -> impl Iterator<Item = &'static Command> {
    [
        stratum::COMMANDS,
        entities::COMMANDS,
        blocks::COMMANDS,
        schematic::COMMANDS,
        navigation::COMMANDS,
        saves::COMMANDS,
        GENERAL,
    ]
    .into_iter()
    .flatten()
}

/// Whether scripts are denied a name. They may take that of any other command, so that a new
/// command here never breaks a mod.
pub(crate) fn is_built_in_command(name: &str) -> bool {
    ["help", "mods", "stop", "stratum", "entity", "getblock", "setblock", "fill"].contains(&name)
}

fn mods(server: &mut Server, _: &[&str]) -> Output {
    let lines = server.simulation.content.report.mods.iter().map(|report| {
        match server.plugins.iter().find_map(|plugin| plugin.trouble(&report.modid)) {
            Some(trouble) => format!("{report}; stopped: {trouble}"),
            None => report.to_string(),
        }
    });
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

impl Command {
    fn name(&self) -> impl Iterator<Item = &'static str> {
        self.usage.split(' ').take_while(|word| word.starts_with(char::is_lowercase))
    }

    /// The words after its name, if they begin with it.
    fn arguments<'a>(&self, words: &'a [&'a str]) -> Option<&'a [&'a str]> {
        let (name, arguments) = words.split_at_checked(self.name().count())?;
        self.name()
            .zip(name)
            .all(|(own, typed)| own.eq_ignore_ascii_case(typed))
            .then_some(arguments)
    }

    fn takes(&self, count: usize) -> bool {
        let listed = self.usage.split(' ').count() - self.name().count();
        count >= listed - self.usage.matches('[').count()
            && (count <= listed || self.usage.contains("..."))
    }
}

fn help<'a>(commands: impl Iterator<Item = &'a Command>) -> String {
    commands
        .map(|command| format!("/{:<26} {}", command.usage, command.about))
        .collect::<Vec<_>>()
        .join("\n")
}

fn parse<T: FromStr<Err: ToString>>(word: &str) -> Result<T, String> {
    word.parse().map_err(|error: T::Err| error.to_string())
}

impl Server {
    /// Runs a console line. The reply may come later, and from another thread.
    pub(crate) fn command(&mut self, line: &str, reply: Reply) {
        run(self, line, reply);
    }
}

pub(super) fn run(server: &mut Server, line: &str, reply: Reply) {
    if line.len() > MAX_LINE_BYTES {
        return reply(Err(format!("the line is longer than the limit of {MAX_LINE_BYTES} bytes")));
    }
    // A plug-in reads quotes in its own way.
    let joined = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let plain: Vec<_> = joined.trim_start_matches('/').split_whitespace().collect();
    let mut plugins = server.plugins.iter_mut();
    if let Some(output) = plugins.find_map(|plugin| plugin.command(&mut server.simulation, &plain))
    {
        return reply(output);
    }
    let words = words::split(line);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let Some((command, arguments)) =
        registry().find_map(|command| Some((command, command.arguments(&words)?)))
    else {
        let first = words.first().copied().unwrap_or_default();
        let related = help(registry().filter(|command| {
            command.name().next().is_some_and(|own| own.eq_ignore_ascii_case(first))
        }));
        let hint = if related.is_empty() {
            "/help lists them all".into()
        } else {
            format!("these begin alike:\n{related}")
        };
        return reply(Err(format!("there is no command /{:.60}; {hint}", words.join(" "))));
    };
    if !command.takes(arguments.len()) {
        return reply(Err(format!("usage: /{}", command.usage)));
    }
    // The land under the cells that it names is loaded first.
    let cells: Vec<Cell> = arguments.iter().filter_map(|word| word.parse().ok()).collect();
    if cells.is_empty() {
        return perform(server, command, arguments, reply);
    }
    let land = match server.simulation.stage.load_cells(cells) {
        Ok(land) => land,
        Err(error) => return reply(Err(error)),
    };
    let arguments: Vec<String> = arguments.iter().copied().map(String::from).collect();
    server.when(
        PATIENCE,
        move |_| land.has_blocks().then_some(()),
        move |server, loaded| {
            let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
            match loaded {
                Some(()) => perform(server, command, &arguments, reply),
                None => reply(Err(format!("the land there did not load within {PATIENCE:?}"))),
            }
        },
    );
}

fn perform(server: &mut Server, command: &Command, arguments: &[&str], reply: Reply) {
    match command.action {
        Action::Now(action) => reply(action(server, arguments)),
        Action::Later(action) => action(server, arguments, reply),
        Action::Polled(action) => match action(server, arguments) {
            Ok(poll) => reply_when_ready(server, poll, reply),
            Err(error) => reply(Err(error)),
        },
    }
}

fn reply_when_ready(server: &mut Server, poll: Pending, reply: Reply) {
    server.when(PATIENCE, poll, |_, output| {
        reply(output.unwrap_or_else(|| Err(format!("no answer came within {PATIENCE:?}"))));
    });
}
