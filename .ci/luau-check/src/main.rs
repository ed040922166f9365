//! `luau-check HOST TEST SCRIPT…` runs Luau's type checker and linter on scripts for the server.
//! HOST and TEST have the types of the modules `@host` and `@test`.

use std::error::Error;
use std::{env, fs};

use luau_analyze::Checker;

const USAGE: &str = "usage: luau-check HOST TEST SCRIPT...";

/// The checker cannot follow `require`, so the modules' types become global ones.
fn declarations(path: Option<String>) -> Result<String, Box<dyn Error>> {
    let text = fs::read_to_string(path.ok_or(USAGE)?)?;
    let (types, _) = text.rsplit_once("return").ok_or("the types return nothing")?;
    Ok(without_modules(&types.replace("local host = require(\"./host\")", "")))
}

fn without_modules(source: &str) -> String {
    let source = source.replace("require(\"@host\")", "HOST").replace("require(\"@test\")", "TEST");
    // A type's name is capitalised, and a function's is not.
    ('A'..='Z').fold(source, |source, initial| {
        let bare = initial.to_string();
        source.replace(&format!("host.{initial}"), &bare).replace(&format!("test.{initial}"), &bare)
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = env::args().skip(1);
    let (host, test) = (declarations(paths.next())?, declarations(paths.next())?);
    let mut checker = Checker::new()?;
    checker.add_definitions(&format!("{host}\n{test}\ndeclare HOST: Host\ndeclare TEST: Test"))?;

    let mut faults = 0;
    for path in paths {
        let source = without_modules(&fs::read_to_string(&path)?);
        for found in checker.check(&source)?.diagnostics {
            println!("{path}:{}: {}", found.line + 1, found.message);
            faults += 1;
        }
    }
    if faults == 0 { Ok(()) } else { Err(format!("{faults} faults").into()) }
}
