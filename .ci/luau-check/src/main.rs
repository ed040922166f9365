//! `luau-check TYPES SCRIPT…` runs Luau's type checker and linter on scripts for the server.

use std::error::Error;
use std::{env, fs};

use luau_analyze::Checker;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = env::args().skip(1);
    let types = fs::read_to_string(paths.next().ok_or("usage: luau-check TYPES SCRIPT...")?)?;
    // The checker cannot follow `require`, so the module's types become global ones.
    let (declarations, _) = types.rsplit_once("return").ok_or("the types return nothing")?;
    let mut checker = Checker::new()?;
    checker.add_definitions(&format!("{declarations}\ndeclare HOST: Host"))?;

    let mut faults = 0;
    for path in paths {
        let source = fs::read_to_string(&path)?
            .replace("require(\"@host\")", "HOST")
            .replace(": host.", ": ");
        for found in checker.check(&source)?.diagnostics {
            println!("{path}:{}: {}", found.line + 1, found.message);
            faults += 1;
        }
    }
    if faults == 0 { Ok(()) } else { Err(format!("{faults} faults").into()) }
}
