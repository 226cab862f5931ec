use geb_lang::proof::{ExplainError, Reason, Recorder, Step, check};
use geb_lang::{Domain, Expr, Term};
use proptest::prelude::*;

use crate::{best, grow, rules, seeded, term};

const ARITHMETIC: &str = "
    fold
    (+ ?a ?b) => (+ ?b ?a)
    (* ?a ?b) => (* ?b ?a)
    (+ (+ ?a ?b) ?c) <=> (+ ?a (+ ?b ?c))
    (* ?a (+ ?b ?c)) <=> (+ (* ?a ?b) (* ?a ?c))
    (* ?a 1) <=> ?a
    (* ?a 0) => 0
    (/ (* ?a ?b) ?b) => ?a if (nonzero ?b)
";

fn terms_of(operators: &'static str, leaves: &'static str) -> impl Strategy<Value = String> {
    leaves.prop_recursive(5, 30, 2, move |inner| {
        (operators, inner.clone(), inner).prop_map(|(head, a, b)| match head.as_str() {
            "~" => format!("(~ {a})"),
            _ => format!("({head} {a} {b})"),
        })
    })
}

/// Grows and restarts from the best term a few times, as planners do.
fn explain_restarts(domain: &Domain, input: &Term) -> (Vec<Step>, Expr) {
    let recorder = Recorder::default();
    let (analysis, rewrites) = domain.recording(input, &recorder);
    let mut current = input.clone();
    for _ in 0..3 {
        let recorded = grow(&current, analysis.clone(), &rewrites);
        let plain = grow(&current, domain.analysis(input), domain.rewrites());
        assert_eq!(
            recorded.egraph.nodes(),
            plain.egraph.nodes(),
            "recording changed the e-graph"
        );
        current.expr = best(&recorded);
    }
    (
        recorder
            .explain(&input.expr, &current.expr)
            .unwrap()
            .steps()
            .collect(),
        current.expr,
    )
}

#[test]
fn the_checker_refuses_every_kind_of_wrong_step() {
    let domain = rules("fold\n(f ?a ?a) => ?a\n(g ?a) => ?a if (nonzero ?a)");
    let fault = |before: &str, reason, position: &[usize], after: &str| {
        let before = term(&domain, before);
        let after = domain.parse_term_beside(&before, "t", after).unwrap();
        let step = Step {
            reason,
            reversed: false,
            position: position.into(),
            term: after.expr.clone(),
        };
        check(&domain, &after.operators, &before.expr, [step], &after.expr)
            .err()
            .map(|bad| bad.fault)
    };
    let (pair, guarded) = (Reason::Rule(0), Reason::Rule(1));
    assert_eq!(fault("(h y (f x x))", pair, &[1], "(h y x)"), None);
    assert_eq!(
        fault("(h y (f x x))", pair, &[1], "(h z x)"),
        Some("it changes the term outside its position")
    );
    assert_eq!(
        fault("(h y (f x x))", pair, &[1], "(k y x)"),
        Some("it changes the term outside its position")
    );
    assert_eq!(
        fault("(h y (f x x))", pair, &[2], "(h y x)"),
        Some("its position is not in the term")
    );
    assert_eq!(
        fault("(f x y)", pair, &[], "x"),
        Some("it is not an instance of its rule")
    );
    assert_eq!(
        fault("(f x x)", pair, &[], "y"),
        Some("it is not an instance of its rule")
    );
    assert_eq!(
        fault("x", pair, &[], "(f x x)"),
        Some("it is not an instance of its rule")
    );
    assert_eq!(fault("(g 2)", guarded, &[], "2"), None);
    assert_eq!(
        fault("(g 0)", guarded, &[], "0"),
        Some("a guard of its rule does not hold")
    );
    assert_eq!(fault("(+ 1 2)", Reason::Fold, &[], "3"), None);
    assert_eq!(
        fault("(+ 1 2)", Reason::Fold, &[], "4"),
        Some("folding does not give this value")
    );
    assert_eq!(
        fault("x", Reason::Rule(2), &[], "x"),
        Some("there is no such rule")
    );

    let [one, two] = ["1", "2"].map(|text| term(&domain, text));
    assert!(check(&domain, &one.operators, &one.expr, [], &two.expr).is_err());
    assert_eq!(
        Recorder::default()
            .explain(&one.expr, &two.expr)
            .unwrap_err(),
        ExplainError::NotEqual
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn boolean_results_are_explained(text in terms_of("[&|^~]", "[a-c]")) {
        let domain = Domain::built_in("bool").unwrap();
        let input = term(&domain, &text);
        let (steps, result) = explain_restarts(&domain, &input);
        prop_assert_eq!(check(&domain, &input.operators, &input.expr, steps, &result), Ok(()));
    }

    #[test]
    fn folding_and_guards_are_explained(text in terms_of("[+*/]", "[xy0-3]")) {
        let domain = rules(ARITHMETIC);
        let input = term(&domain, &text);
        let (steps, result) = explain_restarts(&domain, &input);
        prop_assert_eq!(check(&domain, &input.operators, &input.expr, steps, &result), Ok(()));
    }
}
