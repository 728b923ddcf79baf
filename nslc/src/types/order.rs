//! Orders declarations by what they use, without recursion, since a chain of them may be of any length.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

/// The numbers below `uses.len()`, each after those that it uses, except where that would close a cycle.
pub(super) fn dependencies_first(uses: &[Vec<usize>]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = uses.iter().map(|_| graph.add_node(())).collect();
    for (user, used) in nodes.iter().zip(uses) {
        graph.extend_with_edges(used.iter().map(|&used| (*user, nodes[used])));
    }
    let mut search = DfsPostOrder::empty(&graph);
    let mut order = Vec::with_capacity(nodes.len());
    for start in nodes {
        search.move_to(start);
        order.extend(std::iter::from_fn(|| search.next(&graph)).map(NodeIndex::index));
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_comes_once_and_after_what_it_uses() {
        assert_eq!(dependencies_first(&[vec![2, 1], vec![2], vec![], vec![0]]), [2, 1, 0, 3]);
        assert_eq!(dependencies_first(&[vec![1], vec![0, 1]]), [1, 0]);
    }
}
