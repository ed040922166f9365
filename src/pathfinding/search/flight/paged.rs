//! What one side of a search knows of each brick that it has entered.

const ABSENT: u32 = u32::MAX;

pub(super) trait Page {
    const EMPTY: Self;
}

/// A page for some of the bricks. Each is an allocation of its own, so growing copies none, and
/// they are used again by the next search.
pub(super) struct Paged<T> {
    /// By brick.
    numbers: Vec<u32>,
    pages: Vec<Box<T>>,
    used: usize,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { numbers: Vec::new(), pages: Vec::new(), used: 0 }
    }
}

impl<T: Page> Paged<T> {
    pub(super) fn clear(&mut self) {
        self.numbers.clear();
        self.used = 0;
    }

    pub(super) fn bytes(&self) -> usize {
        self.pages.len() * size_of::<T>() + self.numbers.capacity() * size_of::<u32>()
    }

    #[inline(always)]
    pub(super) fn get(&self, brick: usize) -> Option<&T> {
        self.pages.get(*self.numbers.get(brick)? as usize).map(|page| &**page)
    }

    #[inline(always)]
    pub(super) fn entry(&mut self, brick: usize) -> &mut T {
        let number = match self.numbers.get(brick) {
            Some(&number) if number != ABSENT => number as usize,
            _ => self.add(brick),
        };
        &mut self.pages[number]
    }

    #[cold]
    fn add(&mut self, brick: usize) -> usize {
        self.numbers.resize(self.numbers.len().max(brick + 1), ABSENT);
        self.numbers[brick] = self.used as u32;
        match self.pages.get_mut(self.used) {
            Some(page) => **page = T::EMPTY,
            None => self.pages.push(Box::new(T::EMPTY)),
        }
        self.used += 1;
        self.used - 1
    }

    /// The bricks that have a page.
    pub(super) fn bricks(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.numbers.len()).filter(|&brick| self.numbers[brick] != ABSENT)
    }
}
