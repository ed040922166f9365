//! One thing that the doctor has found wrong.

use serde::Serialize;
use serde_json::Value;

use crate::input::InputError;
use crate::mods::Severity;
use crate::world::EntityId;

/// `text` says it all. The other fields repeat parts of it for programs.
#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    pub(super) severity: Severity,
    kind: FindingKind,
    pub(crate) text: String,
    /// The setting to change, and a value to try.
    key: Option<String>,
    value: Option<Value>,
    #[serde(rename = "mod")]
    modid: Option<String>,
    entity: Option<u64>,
    file: Option<String>,
    line: Option<u32>,
    cause: Option<String>,
}

/// The first five are errors, which stand until they are mended.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum FindingKind {
    Config,
    Mod,
    Script,
    Save,
    Panic,
    Flood,
    Shed,
    Queue,
    Tick,
    Creature,
    Other,
}

/// What to do about a finding.
pub(super) struct Cure {
    /// Without its full stop.
    pub(super) sentence: String,
    key: Option<String>,
    value: Option<Value>,
}

impl Cure {
    pub(super) fn advice(sentence: &str) -> Self {
        Self { sentence: sentence.into(), key: None, value: None }
    }

    /// For a key whose right value only the operator knows.
    pub(super) fn change(key: &str, sentence: String) -> Self {
        Self { sentence, key: Some(key.into()), value: None }
    }

    pub(super) fn set(key: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        let sentence = format!("Set {key} to {value}");
        Self { value: Some(value), ..Self::change(key, sentence) }
    }

    pub(super) fn replace(key: &str, old: usize, new: usize) -> Self {
        let verb = if new > old { "Raise" } else { "Lower" };
        Self { sentence: format!("{verb} {key} from {old} to {new}"), ..Self::set(key, new) }
    }
}

impl Finding {
    pub(super) fn new(kind: FindingKind, text: impl Into<String>) -> Self {
        use FindingKind::{Config, Mod, Panic, Save, Script};
        let is_error = matches!(kind, Config | Mod | Script | Save | Panic);
        Self {
            severity: if is_error { Severity::Error } else { Severity::Warning },
            kind,
            text: text.into(),
            key: None,
            value: None,
            modid: None,
            entity: None,
            file: None,
            line: None,
            cause: None,
        }
    }

    /// Adds the cure's sentence to the text.
    pub(super) fn with_cure(self, Cure { sentence, key, value }: Cure) -> Self {
        Self { key, value, ..self.followed_by(&format!("{sentence}.")) }
    }

    pub(super) fn followed_by(self, sentence: &str) -> Self {
        Self { text: format!("{} {sentence}", self.text), ..self }
    }

    /// An empty modid is none.
    pub(super) fn about_mod(self, modid: &str) -> Self {
        Self { modid: (!modid.is_empty()).then(|| modid.into()), ..self }
    }

    pub(super) fn about_entity(self, id: EntityId) -> Self {
        Self { entity: Some(id.0), ..self }
    }

    pub(super) fn with_cause(self, cause: &str) -> Self {
        Self { cause: Some(cause.into()), ..self }
    }

    pub(super) fn in_file(self, error: &InputError) -> Self {
        Self {
            file: Some(error.file().into()),
            line: error.line(),
            ..self.with_cause(error.cause())
        }
    }
}
