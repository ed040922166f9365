//! Where a world's save and its backups go, unless the operator says otherwise.

use std::path::{Path, PathBuf};

use crate::server::ServerOptions;
use crate::server::save::EXTENSION;

/// The same path however the world was named. A Minecraft world's `region` folder is that world.
fn real_path(world: &Path) -> PathBuf {
    let mut real = world.canonicalize().unwrap_or_else(|_| world.to_owned());
    if real.ends_with("region") && real.with_file_name("level.dat").is_file() {
        real.pop();
    }
    real
}

pub(in crate::server) fn world_name(world: &Path) -> String {
    real_path(world).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl ServerOptions {
    /// The save for this world in a data folder. Its extension keeps it apart from a game's own saves.
    pub(crate) fn default_save(&self, data_folder: &Path) -> PathBuf {
        let stem = match &self.world_file {
            None => format!("seed-{}-size-{}", self.seed.cast_signed(), self.size),
            Some(world) => {
                let whole = real_path(world);
                let data = data_folder.canonicalize().unwrap_or_else(|_| data_folder.to_owned());
                // A world inside the data folder keeps its save when the folder moves.
                let place = whole.strip_prefix(data).unwrap_or(&whole);
                let name =
                    world_name(world).replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
                format!("{name:.40}-{:08x}", fnv1a(place.as_os_str().as_encoded_bytes()))
            }
        };
        data_folder.join("Saves").join(format!("{stem}.{EXTENSION}"))
    }

    pub(in crate::server) fn backup_folder(&self) -> PathBuf {
        let beside = || Some(self.save_file.as_ref()?.with_file_name("Backups"));
        self.backup_folder.clone().or_else(beside).unwrap_or_default()
    }
}

/// File names depend on this, so it cannot be a hash that a new Rust may change.
fn fnv1a(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_minecraft_world_and_its_region_folder_share_a_save() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("Home/region")).unwrap();
        fs::write(folder.path().join("Home/level.dat"), "").unwrap();
        let [world, region] = ["Home", "Home/region"].map(|name| {
            let world_file = Some(folder.path().join(name));
            ServerOptions { world_file, ..Default::default() }.default_save(folder.path())
        });
        assert_eq!(world, region);
        assert_eq!(world_name(&folder.path().join("Home/region")), "Home");
    }
}
