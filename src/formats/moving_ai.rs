//! The grid benchmarks of the Moving AI lab: `.map` worlds and `.scen` requests.
//!
//! x is the column and z the row. Passable cells are floor at y = 0; the rest are walls.

use super::moving_ai_voxels;
use crate::input::InputError;
use crate::world::{Block, BlockCatalog, Cell, Section, World, WorldFile};

const MAX_SIDE: usize = 4096;
const WALL_TOP: i32 = 4;

/// The lines that are not blank, with their numbers.
pub(super) fn numbered_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

pub(super) fn read_map(
    text: &str,
    file: &str,
    catalog: &dyn BlockCatalog,
) -> Result<World, InputError> {
    let error = |line, cause: String| InputError::new(file, cause).on_line(line);
    let last_line = text.lines().count() as u32;
    let mut lines = numbered_lines(text);

    let (mut width, mut height) = (None, None);
    for (number, line) in lines.by_ref().take_while(|(_, line)| !line.eq_ignore_ascii_case("map")) {
        let line = line.to_ascii_lowercase();
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        let side = match key {
            "type" => continue,
            "width" => &mut width,
            "height" => &mut height,
            _ => return Err(error(number, "expected type, height, width or map".into())),
        };
        let value = value.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        *side = Some(
            value
                .ok_or_else(|| error(number, format!("the {key} must be from 1 to {MAX_SIDE}")))?,
        );
    }
    let (width, height) = width
        .zip(height)
        .ok_or_else(|| error(1, "the header lacks the width or the height".into()))?;

    let mut rows = Vec::new();
    for (number, row) in lines {
        if rows.len() == height {
            return Err(error(number, format!("more rows than the height of {height}")));
        } else if let Some(symbol) = row.chars().find(|symbol| !symbol.is_ascii_graphic()) {
            return Err(error(number, format!("{symbol:?} is not a map symbol")));
        } else if row.len() != width {
            return Err(error(
                number,
                format!("the row has {} cells, but the width is {width}", row.len()),
            ));
        }
        rows.push(row.as_bytes());
    }
    if rows.len() < height {
        return Err(error(
            last_line,
            format!("the file ends after {} of {height} rows", rows.len()),
        ));
    }

    let floor = catalog.block("game:rock-granite");
    let wall = Block::barrier();
    let block_at = |cell: Cell| {
        let symbol = rows.get(cell.z as usize).and_then(|row| row.get(cell.x as usize));
        match (matches!(symbol, Some(b'.' | b'G' | b'g' | b'S' | b's')), cell.y) {
            (true, 0) => &floor,
            (false, ..WALL_TOP) => &wall,
            _ => Block::air(),
        }
    };
    let max = Cell::new(width as i32 - 1, 15, height as i32 - 1);
    let mut world =
        World::from_chunks(Cell::default(), max, |corner| vec![Section::from_fn(corner, block_at)]);
    let floors = Cell::default()
        .through(Cell { y: 0, ..max })
        .filter(|cell| *block_at(*cell) == floor)
        .count() as u64;
    let walls = ((width * height) as u64 - floors) * WALL_TOP as u64;
    let blocks = [(floor.code().to_owned(), floors), (wall.code().to_owned(), walls)].into();
    world.file = Some(WorldFile {
        format: "movingai",
        bounds: (Cell::default(), Cell { y: WALL_TOP - 1, ..max }),
        blocks,
    });
    Ok(world)
}

#[derive(Debug, PartialEq)]
pub(crate) struct Scenario {
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    /// The width and the height of a flat map. `None` in a `.3dscen`, which is for a flier.
    pub(crate) map_size: Option<[i32; 2]>,
    /// The published length of a shortest path, if that is a number.
    pub(crate) length: Option<f64>,
    pub(crate) line: u32,
}

/// The scenarios, or `None` if the text is not a scenario file.
pub(crate) fn read_scenarios(text: &str, file: &str) -> Option<Result<Vec<Scenario>, InputError>> {
    let mut lines = numbered_lines(text).peekable();
    lines.next().filter(|(_, line)| line.to_ascii_lowercase().starts_with("version"))?;
    let is_for_voxels = lines.next_if(|(_, line)| moving_ai_voxels::is_map_name(line)).is_some();
    let scenarios = lines.map(|(number, line)| {
        let scenario = if is_for_voxels {
            let ends = moving_ai_voxels::read_scenario(line);
            ends.map(|(from, to, length)| Scenario {
                from,
                to,
                map_size: None,
                length: Some(length),
                line: number,
            })
            .ok_or("a scenario is: start x, y and z, goal x, y and z, length, ratio")
        } else {
            read_scenario(line, number).ok_or(
                "a scenario is: bucket, map, width, height, start x and y, goal x and y, length",
            )
        };
        scenario.map_err(|cause| InputError::new(file, cause).on_line(number))
    });
    Some(scenarios.collect())
}

fn read_scenario(line: &str, number: u32) -> Option<Scenario> {
    // Fields are counted from the end, because the map's path may hold spaces.
    let fields: Vec<&str> = line.split_whitespace().collect();
    let [_bucket, _map, .., width, height, from_x, from_z, to_x, to_z, length] = fields[..] else {
        return None;
    };
    let feet = |x: &str, z: &str| Some(Cell::new(x.parse().ok()?, 1, z.parse().ok()?));
    Some(Scenario {
        from: feet(from_x, from_z)?,
        to: feet(to_x, to_z)?,
        map_size: Some([width.parse().ok()?, height.parse().ok()?]),
        length: length.parse().ok(),
        line: number,
    })
}
