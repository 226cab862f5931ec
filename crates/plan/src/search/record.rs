//! Writing down what each stage learnt, for those who ask.

use super::{NodeId, Search};
use crate::{ActionSummary, Environment, Stage, TreeNode};

impl<E: Environment> Search<'_, E> {
    /// Records the root's actions, as the root is about to move to `next`.
    pub(super) fn record_stage(&mut self, next: NodeId) {
        if !self.run.records_search() {
            return;
        }
        let root = self.tree.root();
        if self.run.stages.is_empty() {
            self.run.tree = self.subtree(root, next);
        }
        let actions = self
            .summaries(root, next)
            .map(|(_, summary)| summary)
            .collect();
        self.run.stages.push(Stage { actions });
    }

    fn summaries(
        &self,
        node: NodeId,
        next: NodeId,
    ) -> impl Iterator<Item = (NodeId, ActionSummary)> {
        self.tree[node].edges.iter().filter_map(move |edge| {
            let child = edge.child?;
            Some((
                child,
                self.summary(child, self.environment.describe(edge.choice), next),
            ))
        })
    }

    fn summary(&self, node: NodeId, name: String, next: NodeId) -> ActionSummary {
        let returns = self.tree[node].returns;
        ActionSummary {
            name,
            visits: returns.visits,
            value: returns.mean,
            chosen: self.tree.is_under(next, node),
        }
    }

    /// A node that several edges share is listed under each, and its children once.
    fn subtree(&self, root: NodeId, next: NodeId) -> Vec<TreeNode> {
        let mut listed = vec![TreeNode {
            parent: None,
            action: self.summary(root, "start".into(), next),
        }];
        let mut seen = rustc_hash::FxHashSet::default();
        let mut open = vec![(root, 0)];
        while let Some((node, position)) = open.pop() {
            for (child, action) in self.summaries(node, next) {
                if seen.insert(child) {
                    open.push((child, listed.len()));
                }
                listed.push(TreeNode {
                    parent: Some(position),
                    action,
                });
            }
        }
        listed
    }
}
