//! The paper's planner with a reward of our own, and its plan run again inside `egg::Runner`.

use std::error::Error;

use egg::{AstSize, Extractor, RecExpr, Rewrite, SymbolLang, rewrite};
use geb::{Mcts, PlanScheduler};

fn rules() -> Vec<Rewrite<SymbolLang, ()>> {
    vec![
        rewrite!("commute-add"; "(+ ?a ?b)" => "(+ ?b ?a)"),
        rewrite!("commute-mul"; "(* ?a ?b)" => "(* ?b ?a)"),
        rewrite!("associate"; "(+ (+ ?a ?b) ?c)" => "(+ ?a (+ ?b ?c))"),
        rewrite!("distribute"; "(* ?a (+ ?b ?c))" => "(+ (* ?a ?b) (* ?a ?c))"),
        rewrite!("factor"; "(+ (* ?a ?b) (* ?a ?c))" => "(* ?a (+ ?b ?c))"),
        rewrite!("grow"; "?a" => "(* ?a 1)"),
        rewrite!("times-one"; "(* ?a 1)" => "?a"),
        rewrite!("times-zero"; "(* ?a 0)" => "0"),
        rewrite!("add-zero"; "(+ ?a 0)" => "?a"),
    ]
}

const INPUT: &str =
    "(+ (+ (* a (+ 0 (* 0 (+ p q)))) (* b x)) (+ (* (* 1 c) x) (* x (+ d (* e 0)))))";
const NODE_LIMIT: usize = 150;

fn best_size(runner: &egg::Runner<SymbolLang, ()>, label: &str) -> f64 {
    let (cost, term) = Extractor::new(&runner.egraph, AstSize).find_best(runner.roots[0]);
    println!("{label:22} {cost:3}  {term}");
    cost as f64
}

/// The sizes from stock egg, from `mcts`, and from egg following the plan.
fn compare() -> Result<[f64; 3], Box<dyn Error>> {
    let (expr, rules): (RecExpr<SymbolLang>, _) = (INPUT.parse()?, rules());
    let stock = egg::Runner::default()
        .with_node_limit(NODE_LIMIT)
        .with_expr(&expr)
        .run(&rules);
    let stock = best_size(&stock, "egg::Runner");

    // The gain, less a little for each node: of two equal gains, the smaller e-graph wins.
    let outcome = geb::Runner::default()
        .with_expr(&expr)
        .with_node_limit(NODE_LIMIT)
        .with_planner(Mcts::default())
        .with_reward(|egraph, from, to| {
            from - to - egraph.total_number_of_nodes() as f64 / NODE_LIMIT as f64
        })
        .run(&rules)?;
    println!(
        "{:22} {:3}  {}",
        "geb::Runner",
        outcome.cost,
        outcome.term()
    );

    let scheduler = PlanScheduler::new(&outcome.plan, &rules)?;
    let planned = scheduler
        .install(egg::Runner::default())
        .with_expr(&expr)
        .run(&rules);
    Ok([
        stock,
        outcome.cost,
        best_size(&planned, "egg::Runner, with plan"),
    ])
}

fn main() -> Result<(), Box<dyn Error>> {
    compare().map(drop)
}

#[test]
fn the_plan_is_no_worse_than_egg_and_runs_inside_it() {
    let [stock, geb, planned] = compare().unwrap();
    assert!(geb <= stock, "{geb} > {stock}");
    assert_eq!(planned, geb);
}
