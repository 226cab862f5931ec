//! Every extractor against brute force, and the exact ones against each other.

use geb_extract::{
    Choices, ClassId, Cost, ExtractError, Family, Graph, GraphBuilder, Options, Registry, Status,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const EXACT: [&str; 3] = ["best", "ilp", "maxsat"];
const AMPLE_WORK: u64 = 1 << 34;

/// Small graphs with cycles, self-loops, repeated children, ties and several roots.
fn graphs(costs: impl Strategy<Value = f64> + Clone) -> impl Strategy<Value = Graph> {
    (2..10usize).prop_flat_map(move |classes| {
        let class = (0..classes).prop_map(ClassId::new);
        let arity = prop::sample::select(&[0, 1, 1, 1, 2, 2, 3][..]);
        let node = (
            costs.clone(),
            arity,
            prop::collection::vec(class.clone(), 3),
        );
        let nodes = prop::collection::vec(prop::collection::vec(node, 1..4), classes);
        (nodes, prop::collection::vec(class, 1..5)).prop_map(|(classes, roots)| {
            let mut builder = GraphBuilder::with_capacity(0, 0);
            for nodes in classes {
                for (cost, arity, children) in nodes {
                    // Cheap leaves would make most cases trivial.
                    let cost = if arity == 0 { 4.0 * cost } else { cost };
                    builder.add_node(cost, children.into_iter().take(arity));
                }
                builder.end_class();
            }
            builder.finish(roots)
        })
    })
}

/// The least tree cost and the least DAG cost, by trying each node wherever a choice is missing.
fn brute_force(graph: &Graph, choices: &Choices) -> Option<Cost> {
    match choices.check(graph) {
        Ok(cost) => Some(cost),
        Err(geb_extract::InvalidChoices::Missing(class)) => {
            let costs = graph.nodes_of(class).filter_map(|node| {
                let mut choices = choices.clone();
                choices.set(class, node);
                brute_force(graph, &choices)
            });
            costs.reduce(|a, b| Cost {
                tree: a.tree.min(b.tree),
                dag: a.dag.min(b.dag),
            })
        }
        Err(_) => None,
    }
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-7 * a.abs().max(b.abs()) + 1e-15
}

fn agrees_with_brute_force(graph: &Graph, work: u64) -> Result<(), TestCaseError> {
    let registry = Registry::default();
    let optimum = brute_force(graph, &Choices::empty(graph));
    for name in registry.names() {
        let result = registry
            .get(name)?
            .extract(graph, &Options::reproducible(work));
        let Some(optimum) = optimum else {
            prop_assert!(
                matches!(result, Err(ExtractError::NoFiniteTerm(_))),
                "{name}"
            );
            continue;
        };
        let found = result?;
        let bound = found.lower_bound;
        prop_assert_eq!(found.choices.check(graph), Ok(found.cost));
        prop_assert!(
            bound < optimum.dag || close(bound, optimum.dag),
            "{name}: bound {bound}"
        );
        if EXACT.contains(&name) && work == AMPLE_WORK {
            prop_assert!(
                close(found.cost.dag, optimum.dag),
                "{name}: {found:?}, not {optimum:?}"
            );
            prop_assert_eq!(found.status(), Status::Optimal, "{}", name);
        }
        if name == "greedy" && graph.nodes().all(|node| graph.cost(node) >= 0.0) {
            prop_assert!(close(found.cost.tree, optimum.tree));
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whole_costs(graph in graphs((0..6).prop_map(f64::from))) {
        agrees_with_brute_force(&graph, AMPLE_WORK)?;
    }

    #[test]
    fn costs_of_many_magnitudes(graph in graphs((-9.0..4.0).prop_map(f64::exp))) {
        agrees_with_brute_force(&graph, AMPLE_WORK)?;
    }

    #[test]
    fn huge_costs_that_differ_little(graph in graphs((0..9).prop_map(|n| f64::from(n / 3) * 1e12 + f64::from(n % 3) * 1e6))) {
        agrees_with_brute_force(&graph, AMPLE_WORK)?;
    }

    #[test]
    fn negative_costs(graph in graphs((-4..6).prop_map(|cost| f64::from(cost) / 4.0))) {
        agrees_with_brute_force(&graph, AMPLE_WORK)?;
    }

    #[test]
    fn stopped_at_any_point(graph in graphs((-1..6).prop_map(f64::from)), work in 0..4000u64) {
        agrees_with_brute_force(&graph, work)?;
    }
}

/// These graphs are too big for brute force, and too hard for the reductions and bounds alone.
#[test]
fn exact_extractors_agree_where_they_must_search() {
    let registry = Registry::default();
    let sizes = [
        (Family::Acyclic, 40),
        (Family::Cyclic, 34),
        (Family::SetCover, 22),
        (Family::Rewards, 8),
        (Family::Tensor, 2),
        (Family::Adders, 2),
    ];
    for (family, size) in sizes {
        for seed in 0..ProptestConfig::default().cases as u64 / 50 {
            let graph = family.generate(size, seed);
            let exact = EXACT.iter().filter_map(|name| registry.get(name).ok());
            let options = Options::reproducible(AMPLE_WORK).with_seed(seed);
            let found: Vec<_> = exact
                .map(|e| e.extract(&graph, &options).unwrap())
                .collect();
            for other in &found {
                assert_eq!(other.status(), Status::Optimal, "{family} {seed}");
                assert!(close(other.cost.dag, found[0].cost.dag), "{family} {seed}");
            }
        }
    }
}
