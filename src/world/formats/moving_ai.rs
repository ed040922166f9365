//! The grid benchmarks of the Moving AI lab: `.map` worlds and `.scen` requests.
//!
//! x is the column and z the row. Passable cells are floor at y = 0; the rest are walls.

use crate::json::InputError;
use crate::world::live::WorldFile;
use crate::world::{Block, BlockCatalog, Cell, Section, Shape, World};

const MAX_SIDE: usize = 4096;
const WALL_TOP: i32 = 4;
pub(super) const WALL: &str = "game:barrier";

pub(super) fn wall() -> Block {
    Block::new(WALL, Shape::cube().unsteppable())
}

/// The lines that are not blank, with their numbers.
fn numbered_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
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
    let wall = wall();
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
    pub(crate) map_size: [i32; 2],
}

/// The scenarios, or `None` if the text is not a scenario file.
pub(crate) fn read_scenarios(text: &str, file: &str) -> Option<Result<Vec<Scenario>, InputError>> {
    let mut lines = numbered_lines(text);
    lines.next().filter(|(_, line)| line.to_ascii_lowercase().starts_with("version"))?;
    let scenarios = lines.map(|(number, line)| {
        // Counted from the end, because the map's path may hold spaces.
        let fields: Vec<&str> = line.split_whitespace().rev().collect();
        let numbers: Vec<i32> = fields.iter().skip(1).take(6).map_while(|field| field.parse().ok()).collect();
        match numbers[..] {
            [to_z, to_x, from_z, from_x, height, width] if fields.len() >= 9 => {
                Ok(Scenario { from: Cell::new(from_x, 1, from_z), to: Cell::new(to_x, 1, to_z), map_size: [width, height] })
            }
            _ => {
                let cause = "a scenario is: bucket, map, width, height, start x and y, goal x and y, length";
                Err(InputError::new(file, cause).on_line(number))
            }
        }
    });
    Some(scenarios.collect())
}
