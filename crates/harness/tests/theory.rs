//! Results are checked, and the checks can fail.

use geb_gen::{PaperGenerator, SizedGenerator};
use geb_harness::theory::{CheckError, Outcome, Theory};
use geb_lang::{Domain, Term};
use geb_plan::{Control, Planner, Planners, Settings, Sweep, Terms};

fn small() -> Settings {
    Settings {
        node_limit: 400,
        budget: Some(24),
        ..Settings::default()
    }
}

fn swept(domain: &str, text: &str) -> (Theory, Term, Outcome) {
    let theory = Theory::new(Domain::built_in(domain).unwrap());
    let term = theory.domain().parse_term("t", text).unwrap();
    let outcome = Sweep
        .plan(&theory.problem(&term), &small(), &Control::default())
        .unwrap();
    assert_eq!(theory.check(&term, &outcome), Ok(()));
    (theory, term, outcome)
}

fn claim(theory: &Theory, term: &Term, outcome: &mut Outcome, text: &str) {
    let nodes = theory
        .domain()
        .parse_term_beside(term, "t", text)
        .unwrap()
        .expr;
    outcome.terms = Terms {
        roots: vec![nodes.root()],
        nodes,
    };
}

#[test]
fn every_planner_is_checked_and_explained_in_every_domain() {
    let planners = Planners::default();
    for name in Domain::built_in_names() {
        let theory = Theory::new(Domain::built_in(name).unwrap());
        let generator = SizedGenerator::new(theory.domain(), 40, &[] as &[&str]).unwrap();
        for (planner, seed) in planners
            .names()
            .flat_map(|planner| (0..2).map(move |seed| (planner, seed)))
        {
            let term = generator.term(seed).unwrap();
            let problem = theory.problem(&term);
            let outcome = planners
                .get(planner)
                .unwrap()
                .plan(&problem, &small(), &Control::default())
                .unwrap();
            assert_eq!(
                theory.check(&term, &outcome),
                Ok(()),
                "{planner} on {}",
                term.name
            );
            let explanation = theory.explain(&term, &outcome.plan, &outcome.terms.term(0));
            let steps =
                explanation.unwrap_or_else(|error| panic!("{planner} on {}: {error}", term.name));
            assert!(steps.steps().len() > 0 || outcome.cost == outcome.initial_cost);
        }
    }
}

#[test]
fn a_wrong_cost_is_caught() {
    let (theory, term, mut outcome) = swept("math", "(* (sin x) 1)");
    outcome.cost = 1.0;
    assert_eq!(
        theory.check(&term, &outcome),
        Err(CheckError::Cost {
            reported: 1.0,
            actual: 2.0
        })
    );
}

#[test]
fn a_wrong_term_is_caught() {
    let (theory, term, mut outcome) = swept("prop", "(& (| a true) b)");
    claim(&theory, &term, &mut outcome, "a");
    assert_eq!(theory.check(&term, &outcome), Err(CheckError::TruthTable));

    let (theory, term, mut outcome) = swept("math", "(+ (* x 0) y)");
    claim(&theory, &term, &mut outcome, "x");
    assert_eq!(theory.check(&term, &outcome), Err(CheckError::NotDerived));
}

#[test]
fn a_wrong_plan_is_caught() {
    let (theory, term, mut outcome) = swept("math", "(+ (* x 0) y)");
    outcome.plan.steps.clear();
    assert_eq!(theory.check(&term, &outcome), Err(CheckError::NotDerived));
}

#[test]
fn the_papers_figures_are_reproduced() {
    let cost = |domain, seed, planner| {
        let theory = Theory::new(Domain::built_in(domain).unwrap());
        let generator = PaperGenerator::new(theory.domain(), 5).unwrap();
        let term = generator.term(seed).unwrap();
        let planners = Planners::default();
        let (planner, problem) = (planners.get(planner).unwrap(), theory.problem(&term));
        let outcome = planner.plan(&problem, &Settings::default(), &Control::default());
        outcome.unwrap().cost
    };
    assert_eq!(cost("math", 0, "sweep"), 169.0);
    assert_eq!(cost("prop", 5, "sweep"), 49.0);
    assert_eq!(cost("prop", 5, "mcts"), 1.0);
}
