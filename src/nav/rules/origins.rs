//! Moves backward: the stances from which a move or a jump leads to a given one.

use super::cost::DIRECTIONS;
use super::finder::MoveFinder;
use super::stance::Stance;

impl MoveFinder<'_> {
    /// Appends the stances from which a move leads to a stance, and perhaps a few more, but for
    /// those that `is_known`. Tells whether there may be others, in chunks that are not loaded.
    #[inline]
    pub(crate) fn origins(
        &mut self,
        to: &Stance,
        is_known: impl Fn(&Stance) -> bool,
        found: &mut Vec<Stance>,
    ) -> bool {
        self.work += 2 * self.footprint_work;
        if self.body.flies {
            let mut edges = Vec::new();
            self.flights(to, &mut edges);
            found.extend(edges.iter().map(|edge| edge.to).filter(|from| !is_known(from)));
        } else if !self.plain_origins(to, &is_known, found) {
            let beside = DIRECTIONS.map(|[x, z]| [to.anchor[0] + x, to.anchor[1] + z]);
            let own = self.body.moves_vertically().then_some(to.anchor);
            let anchors = beside.into_iter().chain(own).chain(self.jump_starts(to.anchor));
            self.origins_at(anchors, to, is_known, found);
        } else if self.body.jump > 0 {
            self.origins_at(self.jump_starts(to.anchor), to, is_known, found);
        } else {
            return false;
        }
        self.unloaded_beside(to.anchor).next().is_some()
    }

    /// The origins of all but jumps, from the masks. Tells whether those were enough.
    #[inline]
    fn plain_origins(
        &mut self,
        to: &Stance,
        is_known: impl Fn(&Stance) -> bool,
        found: &mut Vec<Stance>,
    ) -> bool {
        let plain = to.whole_feet().and_then(|feet| self.cubes.plain_origins(to.anchor, feet));
        let Some((origins, bottom)) = plain else { return false };
        for ([dx, dz], mut heights) in DIRECTIONS.into_iter().zip(origins) {
            while heights != 0 {
                let feet = bottom + heights.trailing_zeros() as i32;
                let from = Stance::at([to.anchor[0] + dx, to.anchor[1] + dz], feet.into());
                found.extend(Some(from).filter(|from| !is_known(from)));
                heights &= heights - 1;
            }
        }
        true
    }

    /// Tries the moves of each stance of some anchors that is near enough in height.
    fn origins_at(
        &mut self,
        anchors: impl Iterator<Item = [i32; 2]>,
        to: &Stance,
        is_known: impl Fn(&Stance) -> bool,
        found: &mut Vec<Stance>,
    ) {
        // Each of the two half-moves can rise a step, or drop a fall.
        let below = (2.0 * self.body.step_in(true)) as i32 + 1;
        let above = (2.0 * self.body.dive()) as i32 + 1;
        let (y, first) = (to.cell_y(), found.len());
        anchors.for_each(|anchor| self.stances(anchor, y - below..y + above + 1, found));
        let mut edges = Vec::new();
        let mut leads = |from: &Stance| {
            self.moves_to(from, to.anchor, &mut edges);
            edges.iter().any(|edge| edge.to.is_at(to))
        };
        found.extract_if(first.., |from| is_known(from) || !leads(from)).for_each(drop);
    }
}
