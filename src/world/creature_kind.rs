//! The game's creature types, which blocks cost different amounts.

/// Decides what each block costs a body, and whether it walks or lives in water.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CreatureKind {
    /// Most animals.
    #[default]
    Land,
    /// People, for whom a block can have a cost of its own, such as a road.
    Humanoid,
    /// It is not hurt by what boils or smoulders.
    HeatProof,
    /// It stays in water, where it moves in three dimensions. Water costs it nothing.
    Sea,
}

impl CreatureKind {
    pub(crate) const ALL: [Self; Self::COUNT] =
        [Self::Land, Self::Humanoid, Self::HeatProof, Self::Sea];
    pub(crate) const COUNT: usize = 4;
}
