//! The linear program that `ilp` and `lp` start from, and the call to CBC.

use std::time::Instant;

// Naming the crate links the CBC that it builds from source.
use cbc_src as _;
use coin_cbc::{Col, Model, Sense, Solution};

use crate::{Budget, ClassId, Graph, NodeId};

/// A variable in [0, 1] for each class and node. A class's is the sum of its nodes', and 1 at a root.
pub(super) struct Program {
    pub model: Model,
    /// Whether CBC's clock ran out in the latest solve.
    pub was_late: bool,
    nodes: Vec<Col>,
    classes: Vec<Col>,
}

impl Program {
    /// Costs are multiplied by `scale`, since CBC's tolerances are absolute.
    pub fn new(graph: &Graph, scale: f64) -> Self {
        let mut program = Self {
            model: Model::default(),
            was_late: false,
            nodes: Vec::new(),
            classes: Vec::new(),
        };
        program.model.set_obj_sense(Sense::Minimize);
        program.model.set_log_level(0);
        program.model.set_parameter("slog", "0");
        for class in graph.classes() {
            let used = program.add_variable();
            program.classes.push(used);
            let row = program.model.add_row();
            program.model.set_row_equal(row, 0.0);
            program.model.set_weight(row, used, -1.0);
            for node in graph.nodes_of(class) {
                let chosen = program.add_variable();
                program.nodes.push(chosen);
                program
                    .model
                    .set_obj_coeff(chosen, scale * graph.cost(node));
                program.model.set_weight(row, chosen, 1.0);
            }
        }
        for &root in graph.roots() {
            program.model.set_col_lower(program.class(root), 1.0);
        }
        program
    }

    pub fn node(&self, node: NodeId) -> Col {
        self.nodes[node.index()]
    }

    pub fn class(&self, class: ClassId) -> Col {
        self.classes[class.index()]
    }

    pub fn add_variable(&mut self) -> Col {
        let variable = self.model.add_col();
        self.model.set_col_upper(variable, 1.0);
        variable
    }

    /// Requires the sum of `nodes` to be at most `limit`.
    pub fn at_most(&mut self, nodes: impl IntoIterator<Item = NodeId>, limit: Col) {
        let row = self.compare(nodes, limit);
        self.model.set_row_upper(row, 0.0);
    }

    /// Requires the sum of `nodes` to be at least `limit`.
    pub fn at_least(&mut self, nodes: impl IntoIterator<Item = NodeId>, limit: Col) {
        let row = self.compare(nodes, limit);
        self.model.set_row_lower(row, 0.0);
    }

    /// Solves within the budget, as far as CBC keeps to it, and gives each node's value.
    pub fn solve(&mut self, budget: &mut Budget) -> (Solution, Vec<f64>) {
        // CBC looks at its clock seldom, and what it finds too late is lost.
        let allowed = budget.time_left().map(|left| left.mul_f64(0.85));
        let started = Instant::now();
        if let Some(allowed) = allowed {
            self.model.set_parameter("timeMode", "elapsed");
            self.model
                .set_parameter("seconds", &allowed.as_secs_f64().to_string());
        }
        // A branch of CBC's search is charged as some passes over the rows.
        let branch_work = 64 * u64::from(self.model.num_rows()).max(1);
        let branches = (budget.work_left() / branch_work).min(i32::MAX as u64);
        self.model.set_parameter("maxNodes", &branches.to_string());
        let solution = self.model.solve();
        self.was_late = allowed.is_some_and(|allowed| started.elapsed() >= allowed);
        let ran_out = solution.raw().is_node_limit_reached();
        budget.spend(if ran_out {
            budget.work_left()
        } else {
            16 * branch_work
        });
        let values = self
            .nodes
            .iter()
            .map(|&node| solution.col(node).clamp(0.0, 1.0))
            .collect();
        (solution, values)
    }

    fn compare(&mut self, nodes: impl IntoIterator<Item = NodeId>, limit: Col) -> coin_cbc::Row {
        let row = self.model.add_row();
        self.model.set_weight(row, limit, -1.0);
        for node in nodes {
            self.model.set_weight(row, self.node(node), 1.0);
        }
        row
    }
}

/// A scale that puts costs of about `magnitude` well above CBC's tolerances.
pub(super) fn scale_for(graph: &Graph, magnitude: f64) -> f64 {
    let dearest = graph
        .nodes()
        .map(|node| graph.cost(node).abs())
        .fold(0.0, f64::max);
    // CBC aborts on a huge coefficient.
    let scale = 1e5 / magnitude.abs().max(dearest * 1e-9);
    if scale.is_finite() { scale } else { 1.0 }
}
