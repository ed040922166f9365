//! A sparse two-dimensional map that is cheap to clone: clones share each page until one writes to it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

const SIDE: i32 = 16;
type GridPage<T> = [Option<T>; (SIDE * SIDE) as usize];

#[derive(Clone, Debug)]
pub(crate) struct Grid<T> {
    pages: FxHashMap<[i32; 2], Arc<GridPage<T>>>,
}

fn locate([x, z]: [i32; 2]) -> ([i32; 2], usize) {
    (
        [x.div_euclid(SIDE), z.div_euclid(SIDE)],
        (z.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize,
    )
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self { pages: FxHashMap::default() }
    }
}

impl<T: Clone> Grid<T> {
    pub(crate) fn get(&self, at: [i32; 2]) -> Option<&T> {
        let (page, index) = locate(at);
        self.pages.get(&page)?[index].as_ref()
    }

    pub(crate) fn get_mut(&mut self, at: [i32; 2]) -> Option<&mut T> {
        let (page, index) = locate(at);
        Arc::make_mut(self.pages.get_mut(&page)?)[index].as_mut()
    }

    pub(crate) fn set(&mut self, at: [i32; 2], value: Option<T>) {
        let (key, index) = locate(at);
        let page = self.pages.entry(key).or_insert_with(|| Arc::new(std::array::from_fn(|_| None)));
        let removing = value.is_none();
        Arc::make_mut(page)[index] = value;
        if removing && page.iter().all(Option::is_none) {
            self.pages.remove(&key);
        }
    }

    /// In no particular order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = ([i32; 2], &T)> {
        self.pages.iter().flat_map(|([x, z], page)| {
            page.iter().zip(0..).filter_map(move |(value, i)| {
                Some(([x * SIDE + i % SIDE, z * SIDE + i / SIDE], value.as_ref()?))
            })
        })
    }
}
