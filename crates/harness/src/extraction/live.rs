//! Any graph as a live `egg::EGraph`, so that egg's extractor and ours can start from the same place.

use std::time::Instant;

use egg::{CostFunction, EGraph, Id, Language};
use geb_extract::{Choices, ClassId, EGraphView, Extractor, Graph, NodeId, Options};

use super::Timed;
use crate::Failure;

pub(super) struct LiveEGraph<'a> {
    graph: &'a Graph,
    egraph: EGraph<Node, ()>,
    /// egg's id of each class that has a finite term.
    ids: Vec<Option<Id>>,
}

/// Each node is an operator of its own, so egg merges no classes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Node {
    id: NodeId,
    children: Vec<Id>,
}

impl<'a> LiveEGraph<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let mut egraph = EGraph::default();
        let mut ids = vec![None; graph.class_count()];
        // egg takes a node only after its children, so each waits for the first that is missing.
        let mut waiting = vec![Vec::new(); graph.class_count()];
        let mut ready: Vec<(NodeId, usize)> = graph.nodes().rev().map(|node| (node, 0)).collect();
        while let Some((id, known)) = ready.pop() {
            let children = graph.children(id);
            let is_missing = |&place: &usize| ids[children[place].index()].is_none();
            if let Some(place) = (known..children.len()).find(is_missing) {
                waiting[children[place].index()].push((id, place));
                continue;
            }
            let children = children
                .iter()
                .filter_map(|child| ids[child.index()])
                .collect();
            let added = egraph.add(Node { id, children });
            let class = graph.class_of(id).index();
            egraph.union(*ids[class].get_or_insert(added), added);
            ready.append(&mut waiting[class]);
        }
        egraph.rebuild();
        Self { graph, egraph, ids }
    }

    /// Times `egg::Extractor::new` alone: not building the terms, nor checking them.
    pub fn extract_by_egg(&self) -> Result<Timed, Failure> {
        let started = Instant::now();
        let extractor = egg::Extractor::new(&self.egraph, TreeCost(self.graph));
        let seconds = started.elapsed().as_secs_f64();
        let best = self
            .ids
            .iter()
            .flatten()
            .map(|&id| extractor.find_best_node(id).id);
        Timed::checked(
            self.graph,
            Choices::of_nodes(self.graph, best),
            None,
            seconds,
        )
    }

    /// Times one of ours together with making its compact graph.
    pub fn extract_by(
        &self,
        extractor: &dyn Extractor,
        options: &Options,
    ) -> Result<Timed, Failure> {
        let id = |root: &ClassId| self.ids[root.index()];
        let roots: Vec<Id> = self.graph.roots().iter().filter_map(id).collect();
        let started = Instant::now();
        let view = EGraphView::new(&self.egraph, &roots, |node| self.graph.cost(node.id));
        let found = extractor.extract(view.graph(), options)?;
        let seconds = started.elapsed().as_secs_f64();
        let choices = Choices::of_nodes(
            self.graph,
            found.choices.nodes().map(|node| view.enode(node).id),
        );
        let mut timed = Timed::checked(self.graph, choices, Some(found.lower_bound), seconds)?;
        timed.extraction.rounding = found.rounding;
        Ok(timed)
    }
}

impl Language for Node {
    type Discriminant = ();

    fn discriminant(&self) {}

    fn matches(&self, other: &Self) -> bool {
        self.id == other.id
    }

    fn children(&self) -> &[Id] {
        &self.children
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.children
    }
}

struct TreeCost<'a>(&'a Graph);

impl CostFunction<Node> for TreeCost<'_> {
    type Cost = f64;

    fn cost<C: FnMut(Id) -> f64>(&mut self, node: &Node, mut cost_of: C) -> f64 {
        node.fold(self.0.cost(node.id), |sum, child| sum + cost_of(child))
    }
}
