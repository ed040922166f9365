//! The strong components of one tile, and the moves between them.
//!
//! Strong ones respect one-way drops, and keeping them within a tile keeps an edit's cost local.

use super::nodes::{Crossing, Graph};
use super::position::TILE_SIZE;

const UNSET: u32 = u32::MAX;
/// A component of at least this many stances is open country, not a pen or a pillar.
const ROOMY: u32 = 400;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Components {
    of_node: Vec<u32>,
    list: Vec<Component>,
    /// Pairs of components, ordered by the first: from and to, and to and from.
    forward: Vec<(u32, u32)>,
    backward: Vec<(u32, u32)>,
    /// Moves out of the tile, ordered by the component that they leave.
    exits: Vec<(u32, Crossing)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Component {
    pub(crate) size: u32,
    pub(crate) frontier: bool,
    /// A bit for each of the 3 × 3 tiles around from which a move could lead into it.
    sides: u16,
}

fn side_bit([x, z]: [i32; 2]) -> u16 {
    1 << ((z + 1) * 3 + x + 1)
}

fn with_key<T>(pairs: &[(u32, T)], key: u32) -> &[(u32, T)] {
    let pairs = &pairs[pairs.partition_point(|pair| pair.0 < key)..];
    &pairs[..pairs.partition_point(|pair| pair.0 == key)]
}

impl Component {
    pub(crate) fn is_roomy(&self) -> bool {
        self.size >= ROOMY
    }

    pub(crate) fn borders(&self, side: [i32; 2]) -> bool {
        self.sides & side_bit(side) != 0
    }
}

impl Components {
    pub(in crate::nav) fn of_graph(graph: &Graph) -> Self {
        ComponentFinder::default().find(graph)
    }

    pub(in crate::nav) fn bytes(&self) -> usize {
        size_of_val(&*self.of_node)
            + size_of_val(&*self.list)
            + 2 * size_of_val(&*self.forward)
            + size_of_val(&*self.exits)
    }

    pub(crate) fn of(&self, node: u32) -> u32 {
        self.of_node[node as usize]
    }

    pub(crate) fn get(&self, component: u32) -> &Component {
        &self.list[component as usize]
    }

    pub(crate) fn successors(&self, component: u32) -> impl Iterator<Item = u32> {
        with_key(&self.forward, component).iter().map(|pair| pair.1)
    }

    pub(crate) fn predecessors(&self, component: u32) -> impl Iterator<Item = u32> {
        with_key(&self.backward, component).iter().map(|pair| pair.1)
    }

    pub(crate) fn exits(&self) -> &[(u32, Crossing)] {
        &self.exits
    }

    pub(crate) fn exits_of(&self, component: u32) -> &[(u32, Crossing)] {
        with_key(&self.exits, component)
    }
}

/// Tarjan's algorithm without recursion.
#[derive(Default)]
struct ComponentFinder {
    /// The moves of all nodes in a row, and where each node's begin.
    targets: Vec<u32>,
    first_target: Vec<u32>,
    order: Vec<u32>,
    unassigned: Vec<u32>,
    calls: Vec<TarjanFrame>,
    exits: Vec<(u32, u32)>,
}

struct TarjanFrame {
    node: u32,
    next_target: u32,
    lowest: u32,
}

impl ComponentFinder {
    fn find(&mut self, graph: &Graph) -> Components {
        let count = graph.nodes.len() as u32;
        self.targets.reserve(8 * count as usize);
        for node in 0..count {
            self.first_target.push(self.targets.len() as u32);
            if !graph.nodes[node as usize].is_ghost() {
                graph.moves(node).for_each(|(to, _)| self.targets.push(to));
            }
        }
        self.first_target.push(self.targets.len() as u32);

        // An order of `UNSET` is "finished": it lowers nobody's link. Ghosts start that way.
        self.order.extend(graph.nodes.iter().map(|node| if node.is_ghost() { UNSET } else { 0 }));
        let mut found =
            Components { of_node: vec![UNSET; count as usize], ..Components::default() };
        for root in 0..count {
            if self.order[root as usize] == 0 {
                self.explore(root, &mut found);
            }
        }
        self.connect(graph, &mut found);
        found
    }

    fn enter(&mut self, node: u32) -> TarjanFrame {
        self.unassigned.push(node);
        let order = self.unassigned.len() as u32;
        self.order[node as usize] = order;
        TarjanFrame { node, next_target: self.first_target[node as usize], lowest: order }
    }

    fn explore(&mut self, root: u32, found: &mut Components) {
        let mut call = self.enter(root);
        loop {
            if call.next_target < self.first_target[call.node as usize + 1] {
                let target = self.targets[call.next_target as usize];
                call.next_target += 1;
                match self.order[target as usize] {
                    0 => {
                        let inner = self.enter(target);
                        self.calls.push(std::mem::replace(&mut call, inner));
                    }
                    order => call.lowest = call.lowest.min(order),
                }
                continue;
            }
            if call.lowest == self.order[call.node as usize] {
                let members = self.unassigned.drain(call.lowest as usize - 1..);
                let size = members.len() as u32;
                for member in members {
                    self.order[member as usize] = UNSET;
                    found.of_node[member as usize] = found.list.len() as u32;
                }
                found.list.push(Component { size, ..Component::default() });
            }
            let Some(outer) = self.calls.pop() else { return };
            call = TarjanFrame { lowest: outer.lowest.min(call.lowest), ..outer };
        }
    }

    fn connect(&mut self, graph: &Graph, found: &mut Components) {
        for ((node, &own), span) in
            graph.nodes.iter().zip(&found.of_node).zip(self.first_target.windows(2))
        {
            let Some(component) = found.list.get_mut(own as usize) else { continue };
            component.frontier |= node.is_frontier();
            let [x, z] = [node.x, node.z].map(i32::from).map(|value| {
                let reach = graph.longest_move;
                i32::from(value > TILE_SIZE - reach) - i32::from(value <= reach)
            });
            component.sides |= side_bit([x, 0]) | side_bit([0, z]) | side_bit([x, z]);
            for &target in &self.targets[span[0] as usize..span[1] as usize] {
                match found.of_node[target as usize] {
                    other if other == own => {}
                    UNSET => self.exits.push((own, target)),
                    other => found.forward.push((own, other)),
                }
            }
        }
        for pairs in [&mut found.forward, &mut self.exits] {
            pairs.sort_unstable();
            pairs.dedup();
        }
        found.forward.shrink_to_fit();
        found.backward = found.forward.iter().map(|&(from, to)| (to, from)).collect();
        found.backward.sort_unstable();
        found.exits = self.exits.iter().map(|&(own, ghost)| (own, graph.crossing(ghost))).collect();
        let jumps = graph.far_jumps.iter();
        found.exits.extend(jumps.map(|jump| (found.of_node[jump.from as usize], jump.crossing)));
        found.exits.sort_by_key(|exit| exit.0);
    }
}
