//! Opens a world's source and its save, and sees that the two belong together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ServerOptions;
use super::save::{EXTENSION, Globals, Origin, SaveFile};
use crate::json::InputError;
use crate::mods::Content;
use crate::world::store::{self, ChunkStore};
use crate::world::{GENERATOR_VERSION, MAX_SIZE, MIN_SIZE, Terrain, Village};

/// All that a simulation starts from.
pub(super) struct Opened {
    pub(super) store: Arc<dyn ChunkStore>,
    /// Only terrain has one.
    pub(super) village: Option<Village>,
    pub(super) save: Option<SaveFile>,
    pub(super) globals: Globals,
    /// How many members of each herd the save has.
    pub(super) herds: HashMap<String, u32>,
}

impl Opened {
    pub(super) fn unsaved(store: Arc<dyn ChunkStore>, village: Option<Village>) -> Self {
        Self { store, village, save: None, globals: Globals::default(), herds: HashMap::new() }
    }

    pub(super) fn new(options: &ServerOptions, content: &Content) -> Result<Self, InputError> {
        let file = options.world_file.as_deref();
        let store = file.map(|path| store::open(path, content)).transpose()?;
        let asked = match file.zip(store.as_ref()) {
            Some((path, store)) => Origin::File { format: store.format().into(), name: name(path) },
            None => Origin::Terrain {
                seed: options.seed,
                size: options.size.clamp(MIN_SIZE, MAX_SIZE),
                generator: GENERATOR_VERSION,
            },
        };
        let save = options.save_file.as_deref().map(|path| open_save(path, file, &asked));
        let (save, origin) = save.transpose()?.unzip();

        let (mut opened, source) = match (store.zip(file), origin.unwrap_or(asked)) {
            (Some((store, path)), _) => (Self::unsaved(store, None), path.display().to_string()),
            (None, Origin::Terrain { seed, size, .. }) => {
                let terrain = Terrain::new(seed, size, content);
                let village = terrain.village();
                (Self::unsaved(Arc::new(terrain), Some(village)), format!("seed {}", seed))
            }
            (None, Origin::File { .. }) => unreachable!("the save of a file was refused"),
        };
        let (min, max) = opened.store.bounds();
        log::info!("World from {source}: {min} to {max}");
        if let Some(save) = &save {
            (opened.globals, opened.herds) = (save.globals()?, save.herds()?);
            log::info!("Changes are saved to {}", save.path().display());
            if let Err(error) = save.reserve_ids() {
                log::error!("{} cannot be written just now: {error}", save.path().display());
            }
        } else {
            log::info!("Saving is off, so changes end with the server; --save FILE keeps them");
        }
        Ok(Self { save, ..opened })
    }
}

/// One path for every way to name a world. A Minecraft world's `region` folder is that world.
fn real_path(world: &Path) -> PathBuf {
    let mut real = world.canonicalize().unwrap_or_else(|_| world.to_owned());
    if real.ends_with("region") && real.with_file_name("level.dat").is_file() {
        real.pop();
    }
    real
}

fn name(world: &Path) -> String {
    real_path(world).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns the origin that holds, which for terrain is the save's own.
fn open_save(
    path: &Path,
    world: Option<&Path>,
    asked: &Origin,
) -> Result<(SaveFile, Origin), InputError> {
    let refuse = |cause: String| Err(InputError::new(path.display(), cause));
    let folder = std::path::absolute(path)
        .ok()
        .and_then(|path| path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok()));
    let world = world.and_then(|world| world.canonicalize().ok());
    if folder.zip(world).is_some_and(|(folder, world)| folder.starts_with(world)) {
        return refuse(
            "is part of the world, which is only read. Give --save another place".into(),
        );
    }
    let save = SaveFile::open(path, asked)?;
    let origin = save.origin()?;
    match (&origin, asked) {
        _ if origin == *asked => {}
        (Origin::Terrain { generator, .. }, _) if *generator != GENERATOR_VERSION => {
            return refuse(format!(
                "was made with terrain generator version {generator}, and this stratum-host has \
                 version {GENERATOR_VERSION}. Use a newer stratum-host"
            ));
        }
        (Origin::Terrain { seed, size, .. }, Origin::Terrain { .. }) => log::warn!(
            "{} is of seed {seed} and size {size}, which hold in place of --seed and --size",
            path.display()
        ),
        (Origin::Terrain { seed, .. }, Origin::File { .. }) => {
            return refuse(format!(
                "holds changes to the terrain of seed {seed}. Leave out --world, or give --save \
                 another file"
            ));
        }
        (Origin::File { format, name }, _) => {
            return refuse(format!(
                "holds changes to the world {name:?} ({format}). Give that as --world, or give \
                 --save another file"
            ));
        }
    }
    Ok((save, origin))
}

impl ServerOptions {
    /// The save that belongs to the world's source, in a data folder. No game names a save so.
    pub(crate) fn default_save(&self, data_folder: &Path) -> PathBuf {
        let stem = match &self.world_file {
            None => format!("seed-{}-size-{}", self.seed.cast_signed(), self.size),
            Some(world) => {
                let whole = real_path(world);
                let data = data_folder.canonicalize().unwrap_or_else(|_| data_folder.to_owned());
                // A world inside the data folder keeps its save when the folder moves.
                let place = whole.strip_prefix(data).unwrap_or(&whole);
                let name = name(world).replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
                format!("{name:.40}-{:08x}", fnv1a(place.as_os_str().as_encoded_bytes()))
            }
        };
        data_folder.join("Saves").join(format!("{stem}.{EXTENSION}"))
    }

    pub(super) fn backup_folder(&self) -> PathBuf {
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
        assert_eq!(name(&folder.path().join("Home/region")), "Home");
    }
}
