//! What an egg project brings with it: searchers, multi-patterns, costs and filled e-graphs.

use egg::{
    AstDepth, CostFunction, EGraph, Id, Language, Pattern, PatternAst, Rewrite, SearchMatches,
    Searcher, Var, multi_rewrite,
};
use geb_plan::{
    EggCost, MergeRoots, NodeCost, PlanScheduler, Problem, Rules, Settings, StopReason, TermCost,
};

use crate::ring::{Ring, STUBBORN, parse, plan, problem, rewrites, small, value};

const SEARCHES: [&str; 2] = ["geb", "mcts"];

/// Shows its pattern, yet matches only where `?a` is the variable `x`.
pub struct OnlyOfX(pub Pattern<Ring>);

impl Searcher<Ring, ()> for OnlyOfX {
    fn search_eclass_with_limit(
        &self,
        egraph: &EGraph<Ring, ()>,
        class: Id,
        limit: usize,
    ) -> Option<SearchMatches<'_, Ring>> {
        let mut found = self.0.search_eclass_with_limit(egraph, class, limit)?;
        found
            .substs
            .retain(|subst| Some(subst[self.vars()[0]]) == egraph.lookup_expr(&parse("x")));
        Some(found)
    }

    fn get_pattern_ast(&self) -> Option<&PatternAst<Ring>> {
        Some(&self.0.ast)
    }

    fn vars(&self) -> Vec<Var> {
        self.0.vars()
    }
}

#[test]
fn a_searcher_that_filters_its_pattern_is_obeyed() {
    let right: Pattern<Ring> = "?a".parse().unwrap();
    let rule = Rewrite::new("drop", OnlyOfX("(neg ?a)".parse().unwrap()), right).unwrap();
    let problem = Problem::new(Rules::new([&rule]), ()).with_expr(&parse("(+ (neg x) (neg y))"));
    for planner in SEARCHES {
        assert_eq!(
            plan(planner, &problem, &small(20)).term().to_string(),
            "(+ x (neg y))"
        );
    }
}

#[test]
fn multi_patterns_apply_and_saturate() {
    let rule = multi_rewrite!("pair"; "?p = (neg ?a), ?q = (* ?a ?a)" => "?p = ?a");
    let problem =
        Problem::new(Rules::new([&rule]), ()).with_expr(&parse("(+ (+ (neg x) (neg y)) (* x x))"));
    for planner in SEARCHES {
        let outcome = plan(planner, &problem, &small(20));
        assert_eq!(outcome.term().to_string(), "(+ (+ x (neg y)) (* x x))");
        assert_eq!(outcome.stop_reason, StopReason::Saturated);
    }
}

#[test]
fn depth_is_minimised_although_it_does_not_add_up() {
    let chain = "(+ a (+ b (+ c (+ d (+ e (+ f (+ g h)))))))";
    let outcome = plan(
        "geb",
        &problem(chain).with_objective(EggCost(|| AstDepth)),
        &small(60),
    );
    assert_eq!((outcome.initial_cost, outcome.cost), (8.0, 4.0));
    assert_eq!(AstDepth.cost_rec(&outcome.term()), 4);
    assert_eq!(value(&outcome.term()), value(&parse(chain)));
}

#[test]
fn costs_can_prefer_a_larger_term() {
    // A product is dear if an operand can be a sum, so distributing pays.
    let own = |egraph: &EGraph<Ring, ()>, node: &Ring| {
        let is_sum = |id: Id| egraph[id].iter().any(|node| matches!(node, Ring::Add(_)));
        if matches!(node, Ring::Multiply(_)) && node.any(is_sum) {
            100.0
        } else {
            0.5
        }
    };
    let whole = TermCost::new(
        move |egraph, node: &Ring, child: &mut dyn FnMut(Id) -> f64| {
            node.fold(own(egraph, node), |sum, id| sum + child(id))
        },
    );
    let input = Problem::new(Rules::new(&rewrites()[..5]), ()).with_expr(&parse("(* a (+ b c))"));
    for problem in [
        input.clone().with_objective(NodeCost(own)),
        input.with_objective(whole),
    ] {
        assert_eq!(plan("geb", &problem, &small(10)).cost, 3.5);
    }
}

#[test]
fn a_filled_e_graph_keeps_its_unions_and_its_ids() {
    let mut egraph = EGraph::<Ring, ()>::default();
    let root = egraph.add_expr(&parse("(+ (* a (+ p q)) (+ (* b c) (* a (neg r))))"));
    let (sum, name) = (
        egraph.add_expr(&parse("(+ q p)")),
        egraph.add_expr(&parse("r")),
    );
    egraph.union(sum, name);
    let problem = Problem::new(Rules::new(&rewrites()), ())
        .with_egraph(egraph)
        .with_root(root);
    let outcome = plan(
        "geb",
        &problem,
        &Settings {
            node_limit: 2_000,
            ..small(40)
        },
    );
    assert_eq!(outcome.cost, 3.0);
    assert_eq!(outcome.egraph.find(sum), outcome.egraph.find(name));
    assert_eq!(
        outcome.egraph.lookup_expr(&outcome.term()),
        Some(outcome.egraph.find(root))
    );
}

#[test]
fn several_roots_each_get_their_term_even_when_they_merge() {
    let problem = problem("(* x 1)")
        .with_expr(&parse("(+ x 0)"))
        .with_expr(&parse("(neg (+ y 0))"));
    for planner in SEARCHES {
        let outcome = plan(planner, &problem, &small(40));
        let terms = [0, 1, 2].map(|root| outcome.terms.term(root).to_string());
        assert_eq!(
            (terms, outcome.cost),
            (["x", "x", "(neg y)"].map(String::from), 4.0)
        );
    }
}

#[test]
fn equal_terms_are_merged() {
    let problem =
        problem("(* (+ a b) (+ a b))").with_expr(&parse("(+ (* b (+ b a)) (* (+ a b) a))"));
    let outcome = plan("geb", &problem.with_objective(MergeRoots), &small(40));
    assert_eq!(outcome.cost, 0.0);
    assert_eq!(outcome.roots[0], outcome.roots[1]);
}

#[test]
fn a_scheduler_builds_the_plans_e_graph() {
    let (rules, outcome) = (rewrites(), plan("mcts", &problem(STUBBORN), &small(16)));
    let scheduler = PlanScheduler::new(&outcome.plan, &rules).unwrap();
    let runner = scheduler
        .install(egg::Runner::default())
        .with_expr(&parse(STUBBORN))
        .run(&rules);
    assert_eq!(
        format!("{:?}", runner.egraph.dump()),
        format!("{:?}", outcome.egraph.dump())
    );
    assert!(PlanScheduler::new(&plan("egg", &problem(STUBBORN), &small(1)).plan, &rules).is_err());
}
