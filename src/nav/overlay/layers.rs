//! Which links and regions a request heeds.

use std::sync::Arc;

/// The layers that a request includes and excludes, by name, in any letter case.
///
/// A link or a region without layers holds for every request. One with layers holds only for
/// those that include one of them. Excluding wins: such a link is not taken, and such a region
/// is not entered, though a body that starts in it may leave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers(Option<Arc<[Vec<String>; 2]>>);

pub(super) fn layer_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let names = names.into_iter().map(|name| name.as_ref().trim().to_lowercase());
    let mut names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

impl Layers {
    /// It is a shared handle: make it once, and clone it.
    pub fn new(include: &[impl AsRef<str>], exclude: &[impl AsRef<str>]) -> Self {
        let lists = [layer_names(include), layer_names(exclude)];
        Self(lists.iter().any(|list| !list.is_empty()).then(|| Arc::new(lists)))
    }

    /// Includes these, and excludes none.
    pub fn including(layers: &[impl AsRef<str>]) -> Self {
        Self::new(layers, &[""; 0])
    }

    /// Excludes these, and includes none.
    pub fn excluding(layers: &[impl AsRef<str>]) -> Self {
        Self::new(&[""; 0], layers)
    }

    /// The layers that it includes, in lower case and in order.
    pub fn included(&self) -> &[String] {
        self.0.as_ref().map_or(&[], |lists| &lists[0])
    }

    /// The layers that it excludes, likewise.
    pub fn excluded(&self) -> &[String] {
        self.0.as_ref().map_or(&[], |lists| &lists[1])
    }

    /// Whether any of a link's or a region's layers is excluded.
    pub(crate) fn shuts_out(&self, layers: &[String]) -> bool {
        layers.iter().any(|layer| self.excluded().binary_search(layer).is_ok())
    }

    /// Whether a link with these layers may be taken, or a region's costs are paid.
    pub(crate) fn admits(&self, layers: &[String]) -> bool {
        let included = |layer| self.included().binary_search(layer).is_ok();
        layers.is_empty() || layers.iter().any(included) && !self.shuts_out(layers)
    }
}
