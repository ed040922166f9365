//! The JSON Schema of `stratum.json`, with which an editor completes and checks the file.

use serde_json::{Value, json};

use super::Config;
use super::keys::{KEYS, KeyField};

pub(crate) fn schema() -> Value {
    let mut root = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "stratum.json",
        "description": "The settings of stratum-host. Other sections of a Stratum config are accepted.",
    });
    for key in KEYS {
        let mut schema = &mut root;
        for name in key.path.split('.') {
            schema["type"] = "object".into();
            schema = &mut schema["properties"][name];
        }
        *schema = match key.field {
            KeyField::Flag(_) => json!({"type": "boolean"}),
            KeyField::Count(_, max) => json!({"type": "integer", "minimum": 0, "maximum": max}),
        };
        schema["default"] = key.value(&Config::default());
        schema["description"] = key.comment.into();
    }
    // Unknown keys are refused only inside this server's own sections: a Stratum config has others.
    for section in ["Pathfinding", "Navigation", "Creatures"] {
        root["properties"]["Performance"]["properties"][section]["additionalProperties"] =
            false.into();
    }
    for section in ["World", "Logging"] {
        root["properties"][section]["additionalProperties"] = false.into();
    }
    root
}
