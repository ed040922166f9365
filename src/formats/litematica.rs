//! Litematica schematics (`.litematic`): several boxes of blocks, each with its own palette.

use super::block_box::{BlockBox, VOID, cells_in_file_order};
use super::block_state::{ListPalette, packed_values};
use super::nbt::Tag;
use crate::world::{BlockCatalog, Cell};

pub(super) const FORMAT: &str = "litematica";
const MAX_REGIONS: usize = 4096;
/// For all regions together, which may overlap: as many as a cube of 512 blocks a side has.
const MAX_CELLS: u128 = 1 << 27;
/// Keeps sums of positions and sizes from overflowing.
const MAX_COORDINATE: u32 = 1 << 28;
/// The index of air in every region's palette.
const AIR: u32 = 0;

/// What Litematica calls a region.
struct SubRegion<'a> {
    name: String,
    /// The lowest corner, counted from the origin that the author chose.
    min: Cell,
    size: Cell,
    tag: Tag<'a>,
}

/// The lowest corner of all regions becomes 0,0,0. Cells between the regions stay void.
pub(super) fn read(root: Tag, catalog: &dyn BlockCatalog) -> Result<BlockBox, String> {
    let listed = root.get("Regions").into_iter().flat_map(Tag::members).take(MAX_REGIONS + 1);
    let mut regions =
        listed.map(|(name, tag)| SubRegion::read(name, tag)).collect::<Result<Vec<_>, _>>()?;
    if regions.len() > MAX_REGIONS {
        return Err(format!("it has more regions than the limit of {MAX_REGIONS}"));
    } else if regions.iter().map(SubRegion::volume).sum::<u128>() > MAX_CELLS {
        return Err(format!("its regions have more cells than the limit of {MAX_CELLS}"));
    }
    regions.retain(|region| region.volume() > 0);
    let corners = regions.iter().flat_map(|region| [region.min, region.end()]);
    let (min, end) = Cell::enclosing(corners).ok_or("it has no region with cells")?;
    let mut blocks = BlockBox::new(end.offset(-min.x, -min.y, -min.z))?;
    for region in &regions {
        let corner = region.min.offset(-min.x, -min.y, -min.z);
        let copied = region.copy_to(&mut blocks, corner, catalog);
        copied.map_err(|cause| format!("its region {:?}: {cause}", region.name))?;
    }
    Ok(blocks)
}

fn coordinates(tag: Option<Tag>) -> Option<[i32; 3]> {
    let [x, y, z] = tag?.pick(["x", "y", "z"]).map(|tag| tag?.integer());
    let values = [x?, y?, z?];
    values.iter().all(|value| value.unsigned_abs() < MAX_COORDINATE).then_some(values)
}

impl<'a> SubRegion<'a> {
    fn read(name: &[u8], tag: Tag<'a>) -> Result<Self, String> {
        let name = format!("{:.60}", String::from_utf8_lossy(name));
        let [Some(position), Some(size)] = tag.pick(["Position", "Size"]).map(coordinates) else {
            return Err(format!("its region {name:?} has no valid Position and Size"));
        };
        // A negative size reaches back from the position, which is then the highest cell.
        let min = std::array::from_fn(|axis| position[axis] + (size[axis] + 1).min(0));
        Ok(Self { name, min: min.into(), size: size.map(i32::abs).into(), tag })
    }

    /// The corner just beyond its highest cell.
    fn end(&self) -> Cell {
        self.min.offset(self.size.x, self.size.y, self.size.z)
    }

    fn volume(&self) -> u128 {
        [self.size.x, self.size.y, self.size.z].map(|side| side as u128).iter().product()
    }

    /// Where regions overlap, the later one wins, except with air.
    fn copy_to(
        &self,
        blocks: &mut BlockBox,
        corner: Cell,
        catalog: &dyn BlockCatalog,
    ) -> Result<(), String> {
        let [palette, states] = self.tag.pick(["BlockStatePalette", "BlockStates"]);
        let mut palette = ListPalette::read(palette, catalog)?;
        let bits = palette.len().next_power_of_two().ilog2().max(2) as usize;
        let longs = states.and_then(Tag::longs).unwrap_or_default();
        let needed = (self.volume() as usize * bits).div_ceil(64);
        if longs.len() < needed {
            return Err(format!(
                "it has {} longs of cells, but its size needs {needed}",
                longs.len()
            ));
        }
        for (at, state) in cells_in_file_order(self.size).zip(packed_values(longs, bits, true)) {
            let cell = corner.offset(at.x, at.y, at.z);
            if state != AIR || blocks.get(cell) == VOID {
                let index = palette.index_in(blocks, state);
                blocks.set(cell, index.map_err(|cause| format!("the cell {cell} {cause}"))?)?;
            }
        }
        Ok(())
    }
}
