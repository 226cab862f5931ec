//! Known cases, limits, and the contract of the trait.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use geb_extract::{
    Best, Choices, ClassId, ExtractError, Extraction, Extractor, Family, Graph, GraphBuilder,
    Greedy, GreedyDag, InvalidChoices, NodeId, Options, Registry, Search, Status, matrix_products,
};

fn solve(extractor: impl Extractor, graph: &Graph) -> Extraction {
    extractor
        .extract(graph, &Options::reproducible(1 << 32))
        .unwrap()
}

fn graph(classes: &[&[(f64, &[usize])]]) -> Graph {
    let mut builder = GraphBuilder::with_capacity(0, 0);
    for nodes in classes {
        for (cost, children) in *nodes {
            builder.add_node(*cost, children.iter().copied().map(ClassId::new));
        }
        builder.end_class();
    }
    builder.finish([ClassId::new(0)])
}

#[test]
fn greedy_misses_the_shared_matrix_product() {
    let (n, m, k, p, q) = (10, 10, 10, 8, 8);
    let graph = matrix_products(n, m, k, p, q);
    assert_eq!(
        solve(Greedy, &graph).cost.dag,
        f64::from((m * k + n * m) * (p + q))
    );
    assert_eq!(
        solve(Best, &graph).cost.dag,
        f64::from(n * m * k + n * k * (p + q))
    );
}

#[cfg(feature = "solvers")]
#[test]
fn the_relaxation_pays_a_constant_for_any_number_of_layers() {
    let graph = Family::Layers.generate(30, 0);
    let rounding = solve(geb_extract::Lp, &graph).rounding.unwrap();
    assert!((rounding.relaxation - 2.0).abs() < 1e-3, "{rounding:?}");
    assert_eq!(rounding.dag, Some(30.0));
    assert_eq!(solve(geb_extract::Ilp, &graph).lower_bound, 30.0);
}

#[cfg(feature = "solvers")]
#[test]
fn a_cyclic_rounding_is_reported_and_repaired() {
    let graph = graph(&[&[(1.0, &[1]), (9.0, &[])], &[(1.0, &[0]), (9.0, &[])]]);
    let rounding = solve(geb_extract::Lp, &graph).rounding.unwrap();
    assert_eq!((rounding.dag, rounding.repaired_dag), (None, 9.0));
}

#[test]
fn the_checker_counts_shared_nodes_once_and_names_each_fault() {
    let graph = graph(&[&[(1.0, &[1, 1])], &[(2.0, &[]), (0.0, &[0])]]);
    let check = |nodes: [Option<usize>; 2]| {
        Choices::from(nodes.map(|node| node.map(NodeId::new)).to_vec()).check(&graph)
    };
    let cost = check([Some(0), Some(1)]).unwrap();
    assert_eq!((cost.tree, cost.dag), (5.0, 3.0));
    let [root, leaf] = [0, 1].map(ClassId::new);
    assert_eq!(check([Some(0), None]), Err(InvalidChoices::Missing(leaf)));
    assert_eq!(
        check([Some(0), Some(0)]),
        Err(InvalidChoices::Foreign(leaf))
    );
    assert_eq!(
        check([Some(0), Some(7)]),
        Err(InvalidChoices::Foreign(leaf))
    );
    assert_eq!(check([Some(0), Some(2)]), Err(InvalidChoices::Cycle(root)));
}

#[test]
fn greedy_goes_through_a_dear_child_to_a_reward() {
    let graph = graph(&[&[(0.0, &[]), (-9.0, &[1])], &[(5.0, &[])]]);
    assert_eq!(solve(Greedy, &graph).cost.tree, -4.0);
}

#[test]
fn a_node_of_infinite_cost_is_never_chosen() {
    let graph = graph(&[&[(f64::INFINITY, &[]), (1.0, &[1])], &[(5.0, &[])]]);
    let registry = Registry::default();
    for name in registry.names() {
        let found = registry
            .get(name)
            .unwrap()
            .extract(&graph, &Options::default());
        assert_eq!(found.unwrap().cost.dag, 6.0, "{name}");
    }
}

#[test]
fn a_tree_cost_may_overflow() {
    let mut builder = GraphBuilder::with_capacity(0, 0);
    let mut below = Vec::new();
    for _ in 0..2000 {
        builder.add_node(1.0, below);
        below = vec![builder.end_class(); 2];
    }
    let cost = solve(Best, &builder.finish(below)).cost;
    assert_eq!((cost.tree, cost.dag), (f64::MAX, 2000.0));
}

#[test]
fn depth_needs_no_stack() {
    let chain = Family::Chain.generate(100_000, 0);
    let best = solve(Best, &chain);
    assert_eq!(best.status(), Status::Optimal);
    assert_eq!(solve(GreedyDag, &chain).cost, best.cost);
}

#[test]
fn a_work_limit_repeats_exactly() {
    let graph = Family::Cyclic.generate(100, 3);
    let registry = Registry::default();
    for name in registry.names() {
        let options = Options::reproducible(1_000_000).with_seed(5);
        let run = || {
            registry
                .get(name)
                .unwrap()
                .extract(&graph, &options)
                .unwrap()
        };
        assert_eq!(run(), run(), "{name}");
    }
}

#[test]
fn progress_only_improves_and_cancelling_keeps_the_best() {
    let graph = Family::SetCover.generate(2000, 0);
    let (cancel, seen) = (AtomicBool::new(false), Mutex::new(Vec::new()));
    let on_progress = |best: &Extraction| {
        let mut seen = seen.lock().unwrap();
        seen.push((best.cost.dag, best.lower_bound));
        cancel.store(seen.len() >= 4, std::sync::atomic::Ordering::Relaxed);
    };
    let options = Options {
        cancel: Some(&cancel),
        on_progress: Some(&on_progress),
        ..Options::reproducible(u64::MAX)
    };
    let best = Best.extract(&graph, &options).unwrap();
    let seen = seen.into_inner().unwrap();
    assert!(
        seen.is_sorted_by(|a, b| a.0 >= b.0 && a.1 <= b.1),
        "{seen:?}"
    );
    assert_eq!(seen.last(), Some(&(best.cost.dag, best.lower_bound)));
    assert_eq!(best.status(), Status::Feasible);
}

#[test]
fn a_false_bound_is_refused() {
    struct Boaster;
    impl Extractor for Boaster {
        fn search(&self, search: &mut Search) -> Result<(), ExtractError> {
            Greedy.search(search)?;
            search.prove(4.0)
        }
    }
    let boaster = Registry::default()
        .with("best", Boaster)
        .get("best")
        .unwrap();
    let result = boaster.extract(&Family::Layers.generate(3, 0), &Options::default());
    assert_eq!(
        result,
        Err(ExtractError::FalseBound {
            bound: 4.0,
            cost: 3.0
        })
    );
}
