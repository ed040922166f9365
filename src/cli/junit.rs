//! The results of a mod's tests as JUnit XML, which CI services show.

use std::fmt::{self, Display, Formatter};

use crate::scripts::testing::CaseResult;

pub(super) struct JunitReport<'a> {
    pub(super) modid: &'a str,
    /// Those of one file stand together.
    pub(super) results: &'a [CaseResult],
}

/// Text for an attribute or an element.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' | '<' | '>' | '"' | '\t' | '\n' => write!(f, "&#{};", u32::from(character)),
            // XML 1.0 cannot hold these, not even as references.
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => write!(f, "{}", character.escape_default()),
            _ => write!(f, "{character}"),
        })
    }
}

fn totals(results: &[CaseResult]) -> String {
    let failures = results.iter().filter(|result| result.failure.is_some()).count();
    let time: f64 = results.iter().map(|result| result.took.as_secs_f64()).sum();
    format!(r#"tests="{}" failures="{failures}" errors="0" time="{time:.3}""#, results.len())
}

impl Display for JunitReport<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(f, r#"<testsuites name="{}" {}>"#, Escaped(self.modid), totals(self.results))?;
        for results in self.results.chunk_by(|a, b| a.case.module == b.case.module) {
            let suite = format!("{}.{}", self.modid, results[0].case.module);
            writeln!(f, r#"  <testsuite name="{}" {}>"#, Escaped(&suite), totals(results))?;
            results.iter().try_for_each(|result| write_case(f, &suite, result))?;
            writeln!(f, "  </testsuite>")?;
        }
        writeln!(f, "</testsuites>")
    }
}

fn write_case(f: &mut Formatter<'_>, suite: &str, result: &CaseResult) -> fmt::Result {
    let case = &result.case;
    writeln!(
        f,
        r#"    <testcase name="{}" classname="{}" file="{}" line="{}" time="{:.3}">"#,
        Escaped(&case.name),
        Escaped(suite),
        Escaped(&case.file),
        case.line,
        result.took.as_secs_f64(),
    )?;
    if let Some(failure) = &result.failure {
        let (message, details) = (Escaped(&failure.message), result.details().join("\n"));
        writeln!(f, r#"      <failure message="{message}">{}</failure>"#, Escaped(&details))?;
    }
    if !result.log.is_empty() {
        writeln!(f, "      <system-out>{}</system-out>", Escaped(&result.log.join("\n")))?;
    }
    writeln!(f, "    </testcase>")
}
