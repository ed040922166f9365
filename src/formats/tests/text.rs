use crate::formats::{moving_ai, read_scenarios};
use crate::world::scene::Kit;
use crate::world::{Cell, World};

fn open_text(text: &str) -> Result<World, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w");
    std::fs::write(&path, text).unwrap();
    World::open(&path, &Kit).map_err(|error| error.to_string().replace(error.file(), "w"))
}

fn schematic(indices: &str, ids: &str) -> String {
    format!(
        "{{SizeX: 2, SizeY: 2, SizeZ: 3,\nBlockCodes: {{1: 'slab', 2: 'water', 3: 'game:meta-filler'}},\n\
         Indices: [{indices}],\nBlockIds: [{ids}]}}"
    )
}

#[test]
fn a_schematic_stands_on_rock_and_keeps_both_layers_of_a_cell() {
    let top = (1 << 20) + (2 << 10) + 1;
    let world =
        open_text(&schematic(&format!("0, 0, 1, 1, {top}, 1024"), "1, 2, 2, 1, 1, 3")).unwrap();
    for x in 0..2 {
        let shape = world.block(Cell::new(x, 0, 0)).unwrap().shape();
        assert!(shape.is_solid() && shape.is_water());
    }
    let code = |x, y, z| world.block(Cell::new(x, y, z)).map(|block| block.code());
    assert_eq!(code(1, 1, 2), Some("slab"));
    assert_eq!(code(0, 0, 1), Some("game:air"));
    assert_eq!(code(-32, -1, 34), Some("game:rock-granite"));
    assert_eq!(code(-33, -1, 0), None);
}

#[test]
fn a_map_has_floors_and_walls_and_ends_at_its_edge() {
    let world =
        open_text("Type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@.\r\nT..\r\n\r\n").unwrap();
    let code = |x, y, z| world.block(Cell::new(x, y, z)).map(|block| block.code());
    assert_eq!(code(2, 1, 0), Some("game:air"));
    assert_eq!(code(0, 1, 1), Some("game:barrier"));
    assert_eq!(code(3, 1, 0), None);
}

#[test]
fn damaged_files_are_refused_with_line_and_cause() {
    for (text, error) in [
        (schematic("0, 1", "1"), "w:4:11: BlockIds has 1 entries, but Indices has 2"),
        (schematic("0", "9"), "w:4:12: the id 9 is not in BlockCodes"),
        (schematic("2", "1"), "w:3:11: the cell 2,0,0 lies outside the size 2,2,3"),
        ("{SizeX: 5000}".into(), "w:1:9: SizeX must be from 0 to 1024, not 5000"),
        (
            "type octile\nheight 2\nwidth 2\nmap\n..\n.".into(),
            "w:6: the row has 1 cells, but the width is 2",
        ),
        ("type octile\nheight 2\nwidth 2\nmap\n..".into(), "w:5: the file ends after 1 of 2 rows"),
        ("type octile\nheight 99999999".into(), "w:2: the height must be from 1 to 4096"),
    ] {
        assert_eq!(open_text(&text).unwrap_err(), error);
    }
}

#[test]
fn a_small_schematic_cannot_claim_gigabytes() {
    let large = |indices: Vec<i32>, ids: Vec<i32>, code: &str| {
        let size = "SizeX: 1024, SizeY: 1024, SizeZ: 1024";
        let codes = format!("BlockCodes: {{1: '{code}'}}");
        open_text(&format!("{{{size}, {codes}, Indices: {indices:?}, BlockIds: {ids:?}}}"))
            .unwrap_err()
    };
    let scattered = (0..40_000).map(|n| (n & 63) << 4 | (n >> 6 & 63) << 14 | (n >> 12) << 24);
    assert!(
        large(scattered.collect(), vec![1; 40_000], "slab").contains("limit of 32768 sections")
    );
    assert!(large(vec![0; 70_000], (0..70_000).collect(), "slab").contains("limit of 65535"));
    assert!(large(vec![0], vec![1], &"x".repeat(2000)).contains("limit of 1024 bytes"));
}

#[test]
fn scenarios_give_feet_cells() {
    let read = |text| read_scenarios(text, "s").map(|read| read.map_err(|error| error.line()));
    let expected = vec![moving_ai::Scenario {
        from: Cell::new(1, 1, 2),
        to: Cell::new(3, 1, 4),
        map_size: Some([9, 9]),
        length: Some(2.8),
        line: 3,
    }];
    assert_eq!(read("version 1.0\n\n0\tmy maps/a.map 9 9 1 2 3 4 2.8"), Some(Ok(expected)));
    assert_eq!(read("version 1\n0 a.map 9 9 1 2 3"), Some(Err(Some(2))));
    assert_eq!(read("{}"), None);
}

#[test]
fn a_voxel_map_keeps_its_coordinates_and_ends_at_its_size() {
    let world = open_text("\u{feff}Voxel 18 3 33\r\n17 2 32\r\n\r\n1\t0  2\r\n1 0 2\r\n").unwrap();
    assert_eq!(world.bounds(), (Cell::default(), Cell::new(17, 2, 32)));
    for cell in Cell::new(-1, -1, -1).through(Cell::new(33, 17, 49)) {
        let expected = match (cell.x, cell.y, cell.z) {
            (17, 2, 32) | (1, 0, 2) => Some("game:rock-granite"),
            (0..18, 0..3, 0..33) => Some("game:air"),
            _ => None,
        };
        assert_eq!(world.block(cell).map(|block| block.code()), expected, "at {cell}");
    }
    assert_eq!(world.file.unwrap().blocks["game:rock-granite"], 2);
}

#[test]
fn damaged_voxel_maps_are_refused_with_line_and_cause() {
    let scattered = (0..70_000).map(|n| [n & 63, n >> 6 & 63, n >> 12].map(|value| value * 16));
    let scattered: String = scattered.map(|[x, y, z]| format!("{x} {y} {z}\n")).collect();
    for (text, error) in [
        ("voxel 4 4", "w:1: the first line is: voxel, then the size along x, y and z"),
        ("voxel 4 0 4", "w:1: each side must be from 1 to 4096, and the size is 4,0,4"),
        ("voxel 4096 1 4096", "w:1: is larger than the limit of 16384 chunks of 16 by 16 columns"),
        ("voxel 4 4 4\n\n1 2", "w:3: a voxel is: x, y and z"),
        ("voxel 4 4 4\n1 2 3 4", "w:2: a voxel is: x, y and z"),
        ("voxel 4 4 4\n1 4 1", "w:2: the voxel 1,4,1 lies outside the size 4,4,4"),
        ("voxel 4 4 4\n1 1 -1", "w:2: the voxel 1,1,-1 lies outside the size 4,4,4"),
        (
            &format!("voxel 1024 1024 1024\n{scattered}"),
            "w:65538: the voxels lie in more than the limit of 65536 sections of 16 cubed",
        ),
    ] {
        assert_eq!(open_text(text).unwrap_err(), error);
    }
}

#[test]
fn voxel_scenarios_give_their_cells_as_they_are() {
    let read = |text| read_scenarios(text, "s").map(|read| read.map_err(|error| error.line()));
    let (from, to) = (Cell::new(1, 2, 3), Cell::new(4, 5, 6));
    let expected =
        vec![moving_ai::Scenario { from, to, map_size: None, length: Some(5.196), line: 3 }];
    assert_eq!(read("version 1\n2 towers.3DMAP\n1 2 3 4 5 6 5.196 1.000\n"), Some(Ok(expected)));
    assert_eq!(read("version 1\na.3dmap\n1 2 3 4 5 5.196 1.000"), Some(Err(Some(3))));
}
