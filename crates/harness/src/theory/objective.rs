//! Rewarding a planner by any extractor.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egg::Id;
use geb_extract::{EGraphView, Extractor, Greedy, Options};
use geb_lang::{Analysis, EGraph, Node, node_cost};
use geb_plan::{Extraction, Objective, chosen_terms};
use serde::{Deserialize, Serialize};

/// An extractor runs after every rollout, so it gets work in proportion to the e-graph, with enough
/// to settle a small one. That bound reads no clock, so that a plan replays.
const BASE_WORK: u64 = 100_000;
const WORK_PER_NODE: u64 = 50;

/// How a subterm that is used twice is paid for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CostModel {
    /// At each use.
    #[default]
    Tree,
    /// Once.
    Dag,
}

#[derive(Clone)]
pub(super) struct ByExtractor {
    pub model: CostModel,
    pub extractor: Arc<dyn Extractor>,
    pub clock: Option<Clock>,
}

/// The time limit of the run, for extractors that can outlast their bound on work.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub began: Instant,
    pub limit: Duration,
}

impl Clock {
    /// A little more than the time left. So an extraction is only cut short after the planner's
    /// own limit, when its step is dropped, and the result can still be extracted after that.
    fn allowance(self) -> Duration {
        let left = self.limit.saturating_sub(self.began.elapsed());
        left.saturating_add(left / 16)
            .saturating_add(self.limit / 50)
    }
}

impl Objective<Node, Analysis> for ByExtractor {
    fn node_cost(&self, egraph: &EGraph, node: &Node) -> f64 {
        node_cost(egraph, node)
    }

    fn adds_up(&self) -> bool {
        false
    }

    fn extract(&self, egraph: &EGraph, roots: &[Id]) -> Extraction<Node> {
        let view = EGraphView::new(egraph, roots, |node| node_cost(egraph, node));
        let graph = view.graph();
        let options = Options {
            time_limit: self.clock.map(Clock::allowance),
            ..Options::reproducible(BASE_WORK + WORK_PER_NODE * graph.node_count() as u64)
        };
        // One e-graph that defeats an extractor should not end the search.
        let found = self
            .extractor
            .extract(graph, &options)
            .or_else(|_| Greedy.extract(graph, &options));
        let found = found.expect("an e-graph built from terms holds a finite term");
        Extraction {
            cost: match self.model {
                CostModel::Tree => found.cost.tree,
                CostModel::Dag => found.cost.dag,
            },
            terms: chosen_terms(&view, egraph, roots, |class| found.choices.get(class)),
        }
    }
}
