//! Opens a world's source and its save, and sees that the two belong together.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::ServerOptions;
use super::save::{Globals, Origin, SaveFile};
use super::save_paths::world_name;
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
            Some((path, store)) => {
                Origin::File { format: store.format().into(), name: world_name(path) }
            }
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
                (Self::unsaved(Arc::new(terrain), Some(village)), format!("seed {seed}"))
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
