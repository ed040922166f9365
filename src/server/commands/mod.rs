//! The command registry: every command, by the words that name it. They run on the tick thread.

mod blocks;
mod completion;
mod entities;
mod navigation;
mod saves;
mod schematic;
mod stratum;
mod timings;
mod top;
mod words;

use std::str::FromStr;
use std::time::Duration;

use super::Server;
use super::reply::{Output, Reply};
use crate::world::Cell;

/// A command that is not finished. It is called once a tick, until it returns the output.
type Pending = Box<dyn FnMut(&mut Server) -> Option<Output> + Send>;

pub(crate) const MAX_LINE_BYTES: usize = 4096;
/// How long a command may wait for a search or a chunk.
const TIMEOUT: Duration = Duration::from_secs(30);

struct Command {
    /// Its words in lower case, then its arguments in capitals; optional ones in brackets.
    /// The last may end in `...`, and then takes any number of words.
    usage: &'static str,
    about: &'static str,
    action: Action,
}

enum Action {
    /// Replies at once. Every action gets only a number of arguments that its usage allows.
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

/// Whether a command name is reserved. A script may override any other built-in command, so that
/// adding one here never breaks a mod that has the same name.
pub(crate) fn is_built_in_command(name: &str) -> bool {
    ["help", "mods", "stop", "stratum", "entity", "getblock", "setblock", "fill"].contains(&name)
}

fn mods(server: &mut Server, _: &[&str]) -> Output {
    let lines = server.simulation.content.report.mods.iter().map(|report| {
        match server.trouble(&report.modid) {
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

    /// Whether it accepts this many arguments.
    fn takes(&self, count: usize) -> bool {
        let listed = self.usage.split(' ').count() - self.name().count();
        let required = listed - self.usage.matches('[').count();
        let takes_any_more = self.usage.contains("...");
        count >= required && (count <= listed || takes_any_more)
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

fn run(server: &mut Server, line: &str, reply: Reply) {
    if line.len() > MAX_LINE_BYTES {
        return reply(Err(format!("the line is longer than the limit of {MAX_LINE_BYTES} bytes")));
    }
    // Plug-ins get the words with their quotes, since scripts may parse those themselves.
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
        return reply(Err(unknown_command(server, &words)));
    };
    if !command.takes(arguments.len()) {
        return reply(Err(format!("usage: /{}", command.usage)));
    }
    // A command that names cells runs once the land under them is loaded.
    let cells: Vec<Cell> = arguments.iter().filter_map(|word| word.parse().ok()).collect();
    if cells.is_empty() {
        return perform(server, command, arguments, reply);
    }
    let land = match server.simulation.level.load_cells(cells) {
        Ok(land) => land,
        Err(error) => return reply(Err(error)),
    };
    let arguments: Vec<String> = arguments.iter().copied().map(String::from).collect();
    server.when(
        TIMEOUT,
        move |_| land.has_blocks().then_some(()),
        move |server, loaded| {
            let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
            match loaded {
                Some(()) => perform(server, command, &arguments, reply),
                None => reply(Err(format!("the land there did not load within {TIMEOUT:?}"))),
            }
        },
    );
}

fn unknown_command(server: &Server, words: &[&str]) -> String {
    let first = words.first().copied().unwrap_or_default();
    let trouble = |modid: &str| {
        let cause = server.trouble(modid)?;
        Some(format!("the script of {modid} has stopped: {cause}"))
    };
    let owner = server.plugins.iter().find_map(|plugin| plugin.lost_command(first));
    if let Some(trouble) = owner.and_then(trouble) {
        return format!("/{first} cannot run, because {trouble}");
    }
    let related = help(registry().filter(|command| {
        command.name().next().is_some_and(|own| own.eq_ignore_ascii_case(first))
    }));
    let hint = if related.is_empty() {
        // A script that fails early has not yet said which commands it has.
        let mods = server.simulation.content.report.mods.iter();
        let stopped = mods.filter_map(|report| trouble(&report.modid));
        let notes: String = stopped.map(|trouble| format!(". Note that {trouble}")).collect();
        format!("/help lists them all{notes}")
    } else {
        format!("these begin alike:\n{related}")
    };
    format!("there is no command /{:.60}; {hint}", words.join(" "))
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
    server.when(TIMEOUT, poll, |_, output| {
        reply(output.unwrap_or_else(|| Err(format!("no answer came within {TIMEOUT:?}"))));
    });
}
