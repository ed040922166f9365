//! The fuzz target `mods`. It leaves out the built-in mod, whose loading would take all the time.

use super::assets::patch::{self, PatchContext};
use super::assets::store::Assets;
use super::packages::modinfo::{ModInfo, version_key};
use super::packages::package::{ModFile, Package};
use super::{LoadReport, Loader, ModReport};
use crate::world::{BlockCatalog, Cell, Placement};

/// Each part is a file: its location on the first line, and then its text.
pub(crate) fn load(parts: &[&[u8]]) {
    let mut package = Package::default();
    for part in parts {
        let mut lines = part.splitn(2, |byte| *byte == b'\n');
        let name = String::from_utf8_lossy(lines.next().unwrap_or_default());
        let file = ModFile::in_memory(name.to_string(), lines.next().unwrap_or_default());
        if name == "modinfo" {
            _ = file.json().and_then(ModInfo::read).map(|info| version_key(&info.version));
        }
        package.files.insert(format!("assets/game/{name}.json"), file);
    }
    let (mut assets, mut report) = (Assets::default(), LoadReport::default());
    report.mods.push(ModReport::default());
    assets.add_mod(&package, 0);
    let (is_loaded, settings) = (|modid: &str| modid == "game", [("size".into(), "5".into())]);
    assets.apply_compatibility(is_loaded);
    let context = PatchContext { is_loaded: &is_loaded, settings: &settings };
    patch::apply_all(&mut assets, &context, &mut report);

    let content = Loader::of(assets, Vec::new(), report).finish();
    let mut codes: Vec<_> = content.block_codes().collect();
    codes.sort_unstable();
    let others = ["fence-oak", "minecraft:slab[type=top,facing=east,north=true,waterlogged=true]"];
    for code in codes.into_iter().take(8).chain(others) {
        Placement::default().assemble(Cell::default(), &content.block(code));
    }
}
