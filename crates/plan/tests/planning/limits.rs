//! Why runs stop, and what they refuse.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use egg::{Id, RecExpr};
use geb_plan::{
    Control, Plan, PlanError, Planners, Problem, Rules, Settings, Step, StopReason, replay,
};

use crate::ring::{Ring, STUBBORN, parse, plan, problem, rewrites, small, value};

const SEARCHES: [&str; 3] = ["geb", "random", "mcts"];

#[test]
fn a_search_stops_at_the_lower_bound() {
    for planner in SEARCHES {
        let outcome = plan(planner, &problem("(+ (* y 0) (* 1 x))"), &small(200));
        assert_eq!(
            (outcome.term().to_string().as_str(), outcome.stop_reason),
            ("x", StopReason::LowerBound)
        );
    }
}

#[test]
fn every_planner_stops_when_the_e_graph_saturates() {
    let problem = Problem::new(Rules::new(&rewrites()[..2]), ()).with_expr(&parse("(+ x (* y z))"));
    for planner in Planners::<Ring, ()>::default().names() {
        assert_eq!(
            plan(planner, &problem, &small(200)).stop_reason,
            StopReason::Saturated,
            "{planner}"
        );
    }
}

#[test]
fn no_rules_leave_the_input_alone() {
    let problem = Problem::new(Rules::new([]), ()).with_expr(&parse("(+ x 0)"));
    for planner in Planners::<Ring, ()>::default().names() {
        assert_eq!(plan(planner, &problem, &small(5)).cost, 3.0, "{planner}");
    }
}

#[test]
fn geb_spends_its_budget_exactly_and_otherwise_stops_by_itself() {
    let outcome = plan("geb", &problem(STUBBORN), &small(17));
    assert_eq!(
        (outcome.simulations, outcome.stop_reason),
        (17, StopReason::Budget)
    );
    assert_eq!(
        plan("geb", &problem("(+ x y)"), &Settings::default()).cost,
        3.0
    );
}

#[test]
fn a_time_limit_without_a_budget_is_what_ends_the_run() {
    let settings = Settings {
        budget: None,
        time_limit: Some(Duration::from_millis(30)),
        ..small(1)
    };
    for planner in SEARCHES {
        assert_eq!(
            plan(planner, &problem(STUBBORN), &settings).stop_reason,
            StopReason::TimeLimit
        );
    }
}

#[test]
fn cancelling_returns_the_best_so_far() {
    for planner in SEARCHES {
        let flag = Arc::new(AtomicBool::new(false));
        let control = Control::default()
            .with_cancel(Arc::clone(&flag))
            .with_progress(move |progress| {
                flag.store(progress.simulations >= 20, Ordering::Relaxed);
            });
        let settings = Settings {
            threads: 2,
            ..small(1_000_000)
        };
        let outcome = Planners::default()
            .get(planner)
            .unwrap()
            .plan(&problem(STUBBORN), &settings, &control)
            .unwrap();
        assert_eq!(outcome.stop_reason, StopReason::Cancelled);
        assert!(outcome.cost < outcome.initial_cost);
    }
}

#[test]
fn a_failed_check_stops_the_run_with_a_plan_that_repeats_it() {
    let problem =
        problem(STUBBORN).with_check(|egraph| match egraph.lookup_expr(&parse("(* (neg d) a)")) {
            Some(_) => Err("found".into()),
            None => Ok(()),
        });
    for planner in Planners::<Ring, ()>::default().names() {
        let outcome = plan(
            planner,
            &problem,
            &Settings {
                node_limit: 2_000,
                ..small(64)
            },
        );
        assert_eq!(
            outcome.stop_reason,
            StopReason::Fault("found".into()),
            "{planner}"
        );
        assert_eq!(
            replay(&problem, &outcome.plan).unwrap().fault(),
            Some("found"),
            "{planner}"
        );
    }
}

#[test]
fn a_term_50_000_deep_is_optimised() {
    let mut term = RecExpr::default();
    let one = term.add(Ring::Number(1));
    (0..50_000).fold(term.add(Ring::Variable("x".into())), |inner: Id, level| {
        term.add(if level % 3 == 0 {
            Ring::Multiply([inner, one])
        } else {
            Ring::Negate(inner)
        })
    });
    let problem = Problem::new(Rules::new(&rewrites()), ()).with_expr(&term);
    let outcome = plan(
        "geb",
        &problem,
        &Settings {
            node_limit: 100_000,
            ..small(4)
        },
    );
    assert_eq!(value(&outcome.term()), value(&term));
    assert_eq!(outcome.term().to_string(), "(neg x)");
}

#[test]
fn bad_input_is_an_error() {
    let run = |problem: &Problem<Ring, ()>, settings: &Settings| {
        Planners::default()
            .get("geb")
            .unwrap()
            .plan(problem, settings, &Control::default())
            .err()
    };
    let limit = |node_limit| Settings {
        node_limit,
        ..Settings::default()
    };
    let empty = Problem::new(Rules::new(&rewrites()), ());
    assert_eq!(
        run(&problem("(+ x y)"), &limit(2)),
        Some(PlanError::OverLimit {
            needed: 3,
            node_limit: 2
        })
    );
    assert!(matches!(
        run(&problem("x"), &limit(0)),
        Some(PlanError::BadSetting {
            setting: "node_limit",
            ..
        })
    ));
    assert_eq!(run(&empty, &limit(9)), Some(PlanError::NoRoots));
    assert_eq!(
        run(&empty.with_root(Id::from(7)), &limit(9)),
        Some(PlanError::BadRoot)
    );
    let foreign = Plan {
        node_limit: 9,
        steps: vec![Step::Rule(0), Step::Rule(99)],
    };
    assert!(matches!(
        replay(&problem("x"), &foreign),
        Err(PlanError::BadStep { step: 2, .. })
    ));
}
