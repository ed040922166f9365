//! A small world, made and searched through the C functions.

use std::ffi::CStr;

use stratum_paths::*;

pub const CUBE: StratumBox = StratumBox { min: [0.0; 3], max: [1.0; 3] };

pub fn last_error() -> String {
    text(stratum_last_error())
}

pub fn text(pointer: *const std::ffi::c_char) -> String {
    assert!(!pointer.is_null());
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}

#[track_caller]
pub fn ok(status: StratumStatus) {
    assert_eq!(status, STRATUM_OK, "{}", last_error());
}

pub fn cell([x, y, z]: [i32; 3]) -> StratumCell {
    StratumCell { x, y, z }
}

pub fn request(start: [i32; 3], goal: [i32; 3]) -> StratumRequest {
    StratumRequest { start: start.map(f64::from), goal: cell(goal), ..StratumRequest::default() }
}

pub fn empty_answer() -> StratumAnswer {
    StratumAnswer { size: size_of::<StratumAnswer>() as u32, ..StratumAnswer::default() }
}

pub fn cube() -> StratumBlock {
    StratumBlock { boxes: &CUBE, box_count: 1, ..StratumBlock::default() }
}

pub struct Scene {
    pub world: StratumWorld,
    pub stone: u32,
}

impl Scene {
    /// One section, with a floor whose top is y = 1, and nothing beyond it.
    pub fn floor() -> Self {
        let scene = Self::new(StratumSettings { max_y: 16, is_complete: 1, ..Default::default() });
        scene.give_floor([0, 0, 0]);
        scene
    }

    pub fn new(settings: StratumSettings) -> Self {
        let mut scene = Self { world: 0, stone: 0 };
        ok(unsafe { stratum_world_create(&settings, &mut scene.world) });
        scene.stone = scene.add(StratumBlock { code: c"stone".as_ptr(), ..cube() });
        scene
    }

    pub fn add(&self, block: StratumBlock) -> u32 {
        let mut id = 0;
        ok(unsafe { stratum_add_block(self.world, &block, &mut id) });
        id
    }

    pub fn give_floor(&self, origin: [i32; 3]) {
        let mut layers = [0; 16];
        layers[0] = self.stone;
        ok(unsafe { stratum_set_sections(self.world, &section(origin, &layers)) });
    }

    pub fn fill(&self, min: [i32; 3], max: [i32; 3], block: u32) {
        let mut edits = Vec::new();
        for x in min[0]..=max[0] {
            for y in min[1]..=max[1] {
                let row = (min[2]..=max[2]).map(|z| StratumEdit { cell: cell([x, y, z]), block });
                edits.extend(row);
            }
        }
        ok(unsafe { stratum_set_cells(self.world, edits.as_ptr(), edits.len() as u32) });
    }

    #[track_caller]
    pub fn find(&self, request: &StratumRequest) -> StratumAnswer {
        let mut answer = empty_answer();
        ok(unsafe { stratum_find(self.world, request, &mut answer) });
        answer
    }

    pub fn counters(&self) -> StratumCounters {
        let size = size_of::<StratumCounters>() as u32;
        let mut counters = StratumCounters { size, ..Default::default() };
        ok(unsafe { stratum_counters(self.world, &mut counters) });
        counters
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        stratum_world_destroy(self.world);
    }
}

/// A section with one id for each height.
pub fn section(origin: [i32; 3], layers: &[u32; 16]) -> StratumSections {
    StratumSections {
        size: size_of::<StratumSections>() as u32,
        origin: cell(origin),
        extent: [16; 3],
        strides: [0, 1, 0],
        id_count: 16,
        ids: layers.as_ptr(),
    }
}
