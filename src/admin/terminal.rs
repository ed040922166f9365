//! The console on a terminal: editing, history and completion, with the log kept off the prompt.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor, ExternalPrinter};

use super::{Log, command_line};
use crate::server::ServerHandle;

const HISTORY_LINES: usize = 1000;
const COMPLETION_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct Terminal {
    log: Log,
    /// Disconnects when the thread has left the terminal.
    ended: mpsc::Receiver<()>,
}

struct Completions(ServerHandle);

impl Terminal {
    pub(super) fn start(
        server: ServerHandle,
        log: Log,
        history: PathBuf,
    ) -> rustyline::Result<Self> {
        let config = Config::builder()
            .max_history_size(HISTORY_LINES)?
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .build();
        let mut editor = Editor::<Completions, FileHistory>::with_config(config)?;
        editor.set_helper(Some(Completions(server.clone())));
        // There is no history file at the first start.
        editor.load_history(&history).ok();
        let mut printer = editor.create_external_printer()?;
        log.redirect(Some(Box::new(move |text| _ = printer.print(text.into()))));

        let (alive, ended) = mpsc::channel();
        let terminal = Self { log: log.clone(), ended };
        thread::Builder::new().name("console".into()).spawn(move || {
            while !server.is_stopping() {
                match editor.readline("> ") {
                    Ok(line) => {
                        editor.append_history(&history).ok();
                        // Pasted text arrives as one input of several lines.
                        line.lines().for_each(|line| command_line::run(line, &server, &log));
                        // Lines that are printed while the editor starts or stops can be held back.
                        log.flush();
                    }
                    Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => server.stop(),
                    // Ctrl-D. After a hang-up, the input is no terminal any more.
                    Err(ReadlineError::Eof) if io::stdin().is_terminal() => {
                        log.print("/stop or Ctrl-C stops the server");
                        log.flush();
                    }
                    Err(_) => break,
                }
            }
            log.redirect(None);
            drop((editor, alive));
        })?;
        Ok(terminal)
    }
}

impl Drop for Terminal {
    /// The editor holds the terminal in raw mode while it waits for a key, and only an interrupt
    /// ends that wait.
    fn drop(&mut self) {
        self.log.redirect(None);
        self.log.flush();
        for _ in 0..20 {
            if self.ended.recv_timeout(Duration::from_millis(20)) != Err(RecvTimeoutError::Timeout)
            {
                break;
            }
            signal_hook::low_level::raise(signal_hook::consts::SIGINT).ok();
        }
    }
}

impl Completer for Completions {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line[..cursor].to_owned();
        let (sender, words) = mpsc::channel();
        let start = typed.rfind(' ').map_or(usize::from(typed.starts_with('/')), |space| space + 1);
        self.0.on_tick(move |server| _ = sender.send(server.completions(&typed)));
        let mut words = words.recv_timeout(COMPLETION_TIMEOUT).unwrap_or_default();
        if let [only] = &mut words[..] {
            only.push(' ');
        }
        Ok((start, words))
    }
}

impl rustyline::hint::Hinter for Completions {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completions {}
impl rustyline::validate::Validator for Completions {}
impl rustyline::Helper for Completions {}
