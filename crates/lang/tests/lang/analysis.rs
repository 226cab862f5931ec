use geb_lang::{Contradiction, Domain};

use crate::{first_line, grow, rules, simplified, term};

#[test]
fn folding_is_exact_and_leaves_the_undefined_alone() {
    let domain = rules("fold");
    for (text, folded) in [
        ("(+ 0.1 0.2)", "0.3"),
        ("(f (/ 1 (neg 3)))", "(f -1/3)"),
        ("(+ 9223372036854775807 1)", "9223372036854775808"),
        ("(/ -9223372036854775808 -1)", "9223372036854775808"),
        ("(pow 2 -2)", "0.25"),
        ("(and (< 1 2) (not false))", "true"),
        ("(/ 1 (- 2 2))", "(/ 1 0)"),
        ("(+ true 1)", "(+ true 1)"),
        ("(pow 0 0)", "(pow 0 0)"),
        ("(pow 0 -1)", "(pow 0 -1)"),
        ("(pow 2 0.5)", "(pow 2 0.5)"),
        ("(pow 10 2000000000)", "(pow 10 2000000000)"),
        ("(pow -1 -2147483648)", "1"),
        ("(* 1e1000 1e1000)", "(* 1e1000 1e1000)"),
    ] {
        assert_eq!(simplified(&domain, text), folded);
    }
}

#[test]
fn only_declared_operators_fold() {
    assert_eq!(simplified(&rules("a => b"), "(+ 1 2)"), "(+ 1 2)");
    assert_eq!(
        simplified(&rules("fold plus:+ -/1"), "(- (plus 1 2) (- 2))"),
        "(- 3 -2)"
    );
}

#[test]
fn guards_choose_the_matches() {
    let guarded = |guard| rules(&format!("fold\n(f ?a ?b) => yes if {guard}"));
    for (guard, accepted, refused) in [
        ("(const ?a)", "(f (+ 1 1) x)", "(f x 1)"),
        ("(nonzero ?a)", "(f 2 x)", "(f x x)"),
        ("(nonzero ?a)", "(f 0.5 x)", "(f (- 1 1) x)"),
        ("(maybe-nonzero ?a)", "(f x x)", "(f (- 1 1) x)"),
        ("(distinct ?a ?b)", "(f x y)", "(f 2 (+ 1 1))"),
        ("(const ?a) (const ?b)", "(f 1 true)", "(f 1 x)"),
    ] {
        assert_eq!(simplified(&guarded(guard), accepted), "yes", "{guard}");
        assert_ne!(simplified(&guarded(guard), refused), "yes", "{guard}");
    }
}

#[test]
fn costs_cover_arities_numbers_and_a_terms_own_operators() {
    let domain = rules(
        "cost - 5\ncost -/1 2\ncost g 0.5\nnumber-cost 0\ndefault-cost 10\n(- 0 ?a) <=> (- ?a)",
    );
    let shared = term(&domain, "(- (g (- x)) (h 1 (- x)))");
    assert_eq!(domain.tree_cost(&shared.operators, &shared.expr), 39.5);
    assert_eq!(domain.dag_cost(&shared.operators, &shared.expr), 27.5);
    assert_eq!(simplified(&domain, "(- 0 x)"), "(- x)");
}

#[test]
fn different_constants_must_stay_apart() {
    let contradiction = |file, text| {
        let domain = rules(file);
        let term = term(&domain, text);
        let runner = grow(&term, domain.analysis(&term), domain.rewrites());
        let Contradiction(a, b) = runner.egraph.analysis.contradiction()?;
        let mut both = [a, b].map(|constant| term.operators.print(&constant.expr()));
        both.sort();
        Some(both.join(" = "))
    };
    let division = "(/ ?a ?a) => 1\n(/ 0 ?a) => 0";
    assert_eq!(contradiction(division, "(f (/ 0 0))").unwrap(), "0 = 1");
    assert_eq!(contradiction(division, "(f (/ 0 1) (/ 2 2))"), None);
    assert_eq!(
        contradiction("x => true\nx => false", "x").unwrap(),
        "false = true"
    );
    assert_eq!(
        contradiction("fold\n(+ ?a 1) => ?a", "(+ 2 1)").unwrap(),
        "2 = 3"
    );
    let egglog = "(datatype M (Num i64) (F M M)) (rewrite (F a b) a) (rewrite (F a b) b)";
    assert_eq!(
        contradiction(egglog, "(F (Num 1) (Num 2))").unwrap(),
        "(Num 1) = (Num 2)"
    );
}

#[test]
fn matrices_cost_their_multiplications_and_must_fit() {
    let domain = Domain::built_in("matrix").unwrap();
    let chain = term(&domain, "(* A@10x30 (* B@30x5 (transpose C@60x5)))");
    assert_eq!(domain.tree_cost(&chain.operators, &chain.expr), 27_000.0);
    assert_eq!(
        simplified(&domain, &chain.to_string()),
        "(* (* A@10x30 B@30x5) (transpose C@60x5))"
    );

    let refusal = |text| first_line(domain.parse_term("t", text).unwrap_err());
    assert_eq!(
        refusal("(* A@2x3 B@4x5)"),
        "t:1:2: the operands of `*` do not fit: 2x3 and 4x5"
    );
    assert!(refusal("(+ A@2x3 B)").starts_with("t:1:10: expected a matrix with its shape"));
}
