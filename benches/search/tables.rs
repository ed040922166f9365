//! Runs the races on one terrain or map, and collects their rows.

use std::path::Path;
use std::time::Instant;

use stratum_host::nav::{Body, NavMap};
use stratum_host::world::{BlockSource, Cell};

use crate::flight;
use crate::peer::{self, PeerBody};
use crate::race::{WARM_HEADER, new_map, warm_map, warm_row};
use crate::variants;
use crate::voxels::Voxels;
use crate::whole_cost::{self, Query, fifty_bodies};
use crate::workloads::{self, Workload};

const BUILD_HEADER: &str = "| tiles and landmarks for one body | ms | MB |\n| --- | --- | --- |";
/// The short paths of the warm rows are the first so many.
const WARM_SHORT: usize = 2000;

#[derive(Default)]
pub struct Tables {
    /// The words that pick tables, and those that pick terrains. None picks all.
    table_words: Vec<String>,
    terrain_words: Vec<String>,
    whole: Vec<String>,
    warm: Vec<String>,
    variants: Vec<String>,
    flight: Vec<String>,
    builds: Vec<String>,
    map_ratios: Vec<f64>,
}

fn add(table: &mut Vec<String>, row: String) {
    eprintln!("{row}");
    table.push(row);
}

impl Tables {
    pub fn new(words: Vec<String>) -> Self {
        let is_table =
            |word: &String| ["whole", "warm", "variants", "flight"].contains(&word.as_str());
        let (table_words, terrain_words) = words.into_iter().partition(is_table);
        Self { table_words, terrain_words, ..Self::default() }
    }

    pub fn wants(&self, table: &str) -> bool {
        self.table_words.is_empty() || self.table_words.iter().any(|word| word == table)
    }

    pub fn wants_terrain(&self, name: &str) -> bool {
        self.terrain_words.is_empty() || self.terrain_words.iter().any(|word| name.contains(word))
    }

    pub fn race_on_voxels(&mut self, terrain: &str, mut voxels: Voxels) {
        if self.wants("flight") {
            flight::terrain_rows(terrain, &voxels)
                .into_iter()
                .for_each(|row| add(&mut self.flight, row));
        }
        if !["whole", "warm", "variants"].iter().any(|table| self.wants(table)) {
            return;
        }
        let enclosures = workloads::build_enclosures(&mut voxels);
        let blocks = voxels.sections();
        let maps = self.maps(terrain, &blocks, blocks.bounds);
        let mut all = workloads::all(&voxels, &maps[0].pin(), &enclosures);
        let [short, long, pens, ..] = &all[..] else { panic!("{terrain} lacks a workload") };

        let of = |workload: &Workload, count: usize, bodies: &[Body]| {
            let ends = workload.queries.iter().take(count).zip(bodies.iter().cycle());
            ends.map(|(&(from, to), &body)| Query { body, from, to }).collect::<Vec<_>>()
        };
        let usual = [Body::default()];
        // A body that drops less may have no path, and would then search the whole world.
        let mut varied = of(short, usize::MAX, &fifty_bodies());
        varied.retain(|it| {
            peer::search(&voxels, PeerBody::of(&it.body), it.from, it.to, 20_000).is_some()
        });
        for (name, queries, budget) in [
            ("the first 100 short paths", of(short, 100, &usual), short.budget),
            ("5,000 short paths", of(short, 5000, &usual), short.budget),
            ("the same, over 50 bodies", varied, short.budget),
            ("150 long paths", of(long, 150, &usual), long.budget),
            ("300 goals in a pen", of(pens, 300, &usual), pens.budget),
        ] {
            let name = format!("{terrain}, {name}");
            if self.wants("whole") {
                add(&mut self.whole, whole_cost::row(&name, &voxels, &queries, budget));
            }
        }

        all[0].queries.truncate(WARM_SHORT);
        let [warm, bare] = maps.map(|map| map.pin());
        for workload in &all {
            let name = format!("{terrain}, {}", workload.name);
            let body = PeerBody::of(&Body::default());
            let peer = |from, to| peer::search(&voxels, body, from, to, workload.budget);
            if self.wants("warm") {
                add(&mut self.warm, warm_row(&name, [&warm, &bare], workload, peer).0);
            }
        }
        if self.wants("variants") {
            add(&mut self.variants, variants::row(terrain, &blocks, &all[0].queries));
        }
    }

    pub fn race_on_map(
        &mut self,
        name: &str,
        (blocks, bounds): (&dyn BlockSource, (Cell, Cell)),
        workload: &Workload,
        peer: impl Fn(Cell, Cell) -> Option<u32>,
    ) {
        let [warm, bare] = self.maps(name, blocks, bounds).map(|map| map.pin());
        let (row, ratio) = warm_row(name, [&warm, &bare], workload, peer);
        add(&mut self.warm, row);
        self.map_ratios.push(ratio);
    }

    pub fn race_on_voxel_map(&mut self, name: &str, file: &Path) {
        add(&mut self.flight, flight::map_row(name, file));
    }

    /// A map with the default body's tiles and landmarks, and one that caches nothing.
    fn maps(&mut self, name: &str, blocks: &dyn BlockSource, bounds: (Cell, Cell)) -> [NavMap; 2] {
        let started = Instant::now();
        let warm = warm_map(blocks, bounds, &[Body::default()]);
        let (millis, megabytes) = (started.elapsed().as_millis(), warm.pin().bytes() as f64 / 1e6);
        self.builds.push(format!("| {name} | {millis} | {megabytes:.1} |"));
        let mut bare = new_map(bounds, 0);
        bare.sync(blocks);
        [warm, bare]
    }

    pub fn print(mut self) {
        if !self.map_ratios.is_empty() {
            let logs = self.map_ratios.iter().map(|ratio| ratio.ln());
            let mean = (logs.sum::<f64>() / self.map_ratios.len() as f64).exp();
            self.warm.push(format!("| Moving AI, geometric mean | | | | **{mean:.1}** | |"));
        }
        for (header, rows) in [
            (whole_cost::HEADER, self.whole),
            (WARM_HEADER, self.warm),
            (variants::HEADER, self.variants),
            (flight::HEADER, self.flight),
            (BUILD_HEADER, self.builds),
        ] {
            println!("{header}\n{}\n", rows.join("\n"));
        }
    }
}
