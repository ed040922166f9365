use super::*;
use crate::world::Cell;
use crate::world::scene::Kit;

fn open_text(text: &str) -> Result<World, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w");
    std::fs::write(&path, text).unwrap();
    open(&path, &Kit).map_err(|error| error.to_string().replace(error.file(), "w"))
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
        map_size: [9, 9],
    }];
    assert_eq!(read("version 1.0\n\n0\tmy maps/a.map 9 9 1 2 3 4 2.8"), Some(Ok(expected)));
    assert_eq!(read("version 1\n0 a.map 9 9 1 2 3"), Some(Err(Some(2))));
    assert_eq!(read("{}"), None);
}
