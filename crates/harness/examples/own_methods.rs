//! A researcher's whole crate: a language, a planner and an extractor of their own, benchmarked beside geb's.
//!
//! ```sh
//! cargo run --release -p geb-harness --example own_methods -- \
//!     bench crates/harness/examples/own_planner.toml --out target/own
//! ```

use std::process::ExitCode;

use egg::{Id, RecExpr, Symbol, define_language, rewrite};
use geb_extract::{Choices, ExtractError, Extractor, Search};
use geb_harness::{Extracting, Harness, Language, Planning};
use geb_plan::{
    Control, Outcome, Plan, PlanAnalysis, PlanError, PlanLanguage, Planner, Problem, Rules, Run,
    Settings, Step, StopReason,
};
use serde::{Deserialize, Serialize};

define_language! {
    enum Sets {
        "union" = Union([Id; 2]),
        "meet" = Meet([Id; 2]),
        Name(Symbol),
    }
}

fn sets() -> Language<Sets, ()> {
    let rules = Rules::new(&[
        rewrite!("swap-union"; "(union ?a ?b)" => "(union ?b ?a)"),
        rewrite!("swap-meet"; "(meet ?a ?b)" => "(meet ?b ?a)"),
        rewrite!("regroup"; "(union (union ?a ?b) ?c)" => "(union ?a (union ?b ?c))"),
        rewrite!("absorb"; "(union ?a (meet ?a ?b))" => "?a"),
        rewrite!("factor"; "(union (meet ?a ?b) (meet ?a ?c))" => "(meet ?a (union ?b ?c))"),
    ]);
    Language::new(move |text| {
        text.parse()
            .map(|term: RecExpr<Sets>| Problem::new(rules.clone(), ()).with_expr(&term))
    })
}

/// Applies each rule in turn, `passes` times over.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Passes {
    passes: usize,
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> Planner<L, N> for Passes {
    fn name(&self) -> &str {
        "passes"
    }

    fn plan(
        &self,
        problem: &Problem<L, N>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Outcome<L, N>, PlanError> {
        let (run, mut state) = Run::begin(problem, settings, control)?;
        let mut plan = Plan {
            node_limit: settings.node_limit,
            steps: Vec::new(),
        };
        for rule in (0..self.passes).flat_map(|_| 0..problem.rules().len()) {
            state.apply_rule(problem, rule, settings.node_limit);
            plan.steps.push(Step::Rule(rule));
        }
        Ok(run.finish(problem, state, plan, StopReason::Budget))
    }
}

/// Takes each class's cheapest node, whatever its children cost.
struct Myopic;

impl Extractor for Myopic {
    fn search(&self, search: &mut Search) -> Result<(), ExtractError> {
        let graph = search.graph();
        let cheapest = |class| {
            graph
                .nodes_of(class)
                .min_by(|&a, &b| graph.cost(a).total_cmp(&graph.cost(b)))
        };
        search.offer(&Choices::of_nodes(
            graph,
            graph.classes().filter_map(cheapest),
        ))
    }
}

fn main() -> ExitCode {
    let planning = Planning::default()
        .with_configurable_planner::<Passes>("passes")
        .with_language("sets", sets().with_configurable_planner::<Passes>("passes"));
    let extracting = Extracting::default().with_extractor("myopic", Myopic);
    Harness::default().with(planning).with(extracting).main()
}
