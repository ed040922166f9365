//! Writes Prometheus's text format.

use std::fmt::{Display, Write};

use crate::util::Percentiles;

#[derive(Default)]
pub(super) struct MetricsText(pub(super) String);

/// `name="text"`.
pub(super) fn label(name: &str, text: &str) -> String {
    let text = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    format!("{name}=\"{text}\"")
}

impl MetricsText {
    fn describe(&mut self, name: &str, help: &str, kind: &str) {
        _ = writeln!(self.0, "# HELP stratum_{name} {help}\n# TYPE stratum_{name} {kind}");
    }

    fn describe_number(&mut self, name: &str, help: &str) {
        self.describe(name, help, if name.ends_with("_total") { "counter" } else { "gauge" });
    }

    pub(super) fn one(&mut self, name: &str, help: &str, value: impl Display) {
        self.describe_number(name, help);
        _ = writeln!(self.0, "stratum_{name} {value}");
    }

    pub(super) fn each(
        &mut self,
        name: &str,
        help: &str,
        label_name: &str,
        samples: impl IntoIterator<Item = (impl AsRef<str>, impl Display)>,
    ) {
        let samples = samples.into_iter();
        self.labelled(
            name,
            help,
            samples.map(|(text, value)| (label(label_name, text.as_ref()), value)),
        );
    }

    /// Each sample comes with its [`label`]s, joined by commas.
    pub(super) fn labelled(
        &mut self,
        name: &str,
        help: &str,
        samples: impl Iterator<Item = (impl Display, impl Display)>,
    ) {
        self.describe_number(name, help);
        for (labels, value) in samples {
            _ = writeln!(self.0, "stratum_{name}{{{labels}}} {value}");
        }
    }

    pub(super) fn histogram(
        &mut self,
        name: &str,
        help: &str,
        Percentiles { counts, .. }: &Percentiles,
    ) {
        self.describe(name, help, "histogram");
        for (bound, count) in counts.cumulative() {
            _ = writeln!(self.0, "stratum_{name}_bucket{{le=\"{bound}\"}} {count}");
        }
        _ = writeln!(self.0, "stratum_{name}_bucket{{le=\"+Inf\"}} {}", counts.count);
        _ = writeln!(self.0, "stratum_{name}_sum {}", counts.sum.as_secs_f64());
        _ = writeln!(self.0, "stratum_{name}_count {}", counts.count);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_cannot_end_its_own_line() {
        let mut page = super::MetricsText::default();
        page.each("x_total", "X.", "mod", [("a\\\"} 1\nb", 2)]);
        assert_eq!(page.0.lines().last(), Some(r#"stratum_x_total{mod="a\\\"} 1\nb"} 2"#));
    }
}
