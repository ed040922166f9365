//! Opens a world's source and its save, and sees that the two belong together.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::save_paths::world_name;
use crate::formats::open_store;
use crate::input::InputError;
use crate::mods::Content;
use crate::server::ServerOptions;
use crate::server::save::{Globals, Origin, SaveFile};
use crate::world::store::ChunkStore;
use crate::world::{ChunkGroup, Village};
use crate::worldgen::{GENERATOR_VERSION, MAX_SIZE, MIN_SIZE, Terrain};

/// All that a simulation starts from.
pub(in crate::server) struct WorldSetup {
    pub(in crate::server) store: Arc<dyn ChunkStore>,
    /// Only generated terrain has a village.
    pub(in crate::server) village: Option<Village>,
    pub(in crate::server) save: Option<SaveFile>,
    pub(in crate::server) globals: Globals,
    /// How many members of each herd the save has.
    pub(in crate::server) herds: HashMap<String, u32>,
    /// Loaded at the start, wherever they are: the saved land of a world that started empty.
    pub(in crate::server) first_groups: Vec<ChunkGroup>,
}

impl WorldSetup {
    pub(in crate::server) fn unsaved(store: Arc<dyn ChunkStore>, village: Option<Village>) -> Self {
        let (globals, herds, first_groups) = Default::default();
        Self { store, village, save: None, globals, herds, first_groups }
    }

    pub(in crate::server) fn new(
        options: &ServerOptions,
        content: &Content,
    ) -> Result<Self, InputError> {
        let file = options.world_file.as_deref();
        let store = file.map(|path| open_store(path, content)).transpose()?;
        let asked = match (file.zip(store.as_ref()), options.empty_world) {
            (Some((path, store)), _) => {
                Origin::File { format: store.format().into(), name: world_name(path) }
            }
            (None, Some(heights)) => Origin::Empty(heights),
            (None, None) => Origin::Terrain {
                seed: options.seed,
                size: options.size.clamp(MIN_SIZE, MAX_SIZE),
                generator: GENERATOR_VERSION,
            },
        };
        let save = options.save_file.as_deref().map(|path| open_save(path, options, &asked));
        let (save, origin) = save.transpose()?.unzip();

        let (mut opened, source) = match (store.zip(file), origin.unwrap_or(asked)) {
            (Some((store, path)), _) => (Self::unsaved(store, None), path.display().to_string()),
            (None, Origin::Terrain { seed, size, .. }) => {
                let terrain = Terrain::new(seed, size, content);
                let village = terrain.village();
                (Self::unsaved(Arc::new(terrain), Some(village)), format!("seed {seed}"))
            }
            (None, Origin::Empty(world)) => {
                let first_groups =
                    save.as_ref().map_or(Ok(Vec::new()), SaveFile::changed_groups)?;
                (Self { first_groups, ..Self::unsaved(Arc::new(world), None) }, "--empty".into())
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

/// Also returns the origin to use. A save of generated terrain overrides the seed and the size.
fn open_save(
    path: &Path,
    options: &ServerOptions,
    asked: &Origin,
) -> Result<(SaveFile, Origin), InputError> {
    let refuse = |cause: String| Err(InputError::new(path.display(), cause));
    let folder = std::path::absolute(path)
        .ok()
        .and_then(|path| path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok()));
    let world = options.world_file.as_ref().and_then(|world| world.canonicalize().ok());
    if folder.zip(world).is_some_and(|(folder, world)| folder.starts_with(world)) {
        return refuse(
            "is part of the world, which is only read. Give --save another place".into(),
        );
    }
    let mut save = SaveFile::open(path, asked, &options.backup_folder())?;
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
        (Origin::Empty(heights), Origin::Empty(_)) => log::warn!(
            "{} is of the heights {heights}, which hold in place of --heights",
            path.display()
        ),
        (Origin::Empty(_), _) => {
            return refuse(
                "holds a world that started empty. Give --empty, or give --save another file"
                    .into(),
            );
        }
        (Origin::Terrain { seed, .. }, Origin::File { .. } | Origin::Empty(_)) => {
            let flag = if options.empty_world.is_some() { "--empty" } else { "--world" };
            return refuse(format!(
                "holds changes to the terrain of seed {seed}. Leave out {flag}, or give --save \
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
    save.upgrade()?;
    Ok((save, origin))
}
