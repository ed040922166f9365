//! The command registry: every command, by the words that name it. They run on the tick thread.

mod blocks;
mod entities;
mod navigation;
mod saves;
mod stratum;
mod words;

use std::str::FromStr;
use std::time::Duration;

use super::Server;

pub(crate) type Output = Result<String, String>;
/// Takes a command's output. It must not block.
pub(crate) type Reply = Box<dyn FnOnce(Output) + Send>;
/// Is asked once a tick, until it has the command's output.
type Pending = Box<dyn FnMut(&mut Server) -> Option<Output> + Send>;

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
        navigation::COMMANDS,
        saves::COMMANDS,
        GENERAL,
    ]
    .into_iter()
    .flatten()
}

pub(crate) fn is_built_in_command(name: &str) -> bool {
    registry().any(|command| command.name().next() == Some(name))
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

pub(super) fn run(server: &mut Server, line: &str, reply: Reply) {
    let words = words::split(line);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let Some((command, arguments)) =
        registry().find_map(|command| Some((command, command.arguments(&words)?)))
    else {
        if let Some(output) = server
            .plugins
            .iter_mut()
            .find_map(|plugin| plugin.command(&mut server.simulation, &words))
        {
            return reply(output);
        }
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
    match command.action {
        _ if !command.takes(arguments.len()) => reply(Err(format!("usage: /{}", command.usage))),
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
