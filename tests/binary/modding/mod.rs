//! A modder's commands: `mod new`, `check`, `test`, `simulate` and `path --check`.

mod check;
mod mod_tests;
mod new_mod;
mod path_check;
mod simulate;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::mods::write;
use crate::running::{RunToEnd, program};

const INFO: (&str, &str) = ("farm/modinfo.json", "{type: 'content', name: 'Farm'}");

/// A working folder.
struct Project(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    errors: String,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn write(&self, name: &str, text: &str) {
        write(self.0.path(), name, text);
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The names in the folder itself.
    fn entries(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> Ran {
        self.run_with(&mut program(), arguments)
    }

    #[track_caller]
    fn run_with(&self, command: &mut Command, arguments: &str) -> Ran {
        let output = command.current_dir(&self.0).args(arguments.split(' ')).run_to_end();
        let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { status: output.status.code().unwrap(), out, errors }
    }
}

impl Ran {
    /// Checks the exit status, and that each text is on standard output or standard error.
    #[track_caller]
    fn expect(self, status: i32, texts: &[&str]) -> Self {
        let all = format!("{}{}", self.out, self.errors).replace('\\', "/");
        assert_eq!(self.status, status, "{all}");
        for text in texts {
            assert!(all.contains(text), "no {text:?} in:\n{all}");
        }
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}
