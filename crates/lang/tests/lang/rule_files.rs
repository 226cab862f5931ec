use geb_lang::Domain;

use crate::{first_line, rules, simplified};

const EGGLOG: &str = r#"
    (datatype Math (Num i64) (Var String) (Add Math Math) (Mul Math Math :cost 9))
    (constructor Zero () Math)
    (let two (Num 2))
    (birewrite (Mul a two) (Add a a))
    (rewrite (Add a (Zero)) a :ruleset tidy :name "zero")
    (let goal (Add (Mul (Var "a; b") two) (Zero)))
    (Mul goal goal)
    (run 10) (check (= goal goal)) (fail (check (= goal two))) (extract goal)
"#;

fn lines(text: &str) -> Vec<String> {
    let domain = rules(text);
    domain
        .description()
        .into_iter()
        .take(domain.rules().len())
        .collect()
}

fn refusal(text: &str) -> String {
    first_line(Domain::parse("f", text).unwrap_err())
}

#[test]
fn the_built_in_domains_load() {
    let counts = ["math", "prop"].map(|name| Domain::built_in(name).unwrap().rewrites().len());
    assert_eq!(counts, [26, 13]);
    assert!(Domain::built_in("matrix").unwrap().has_matrices());
    assert!(Domain::built_in("maths").is_err());
}

#[test]
fn every_boolean_rule_holds_by_truth_table() {
    assert!(
        ["bool", "prop"]
            .iter()
            .all(|name| Domain::built_in(name).unwrap().is_boolean())
    );
    assert!(!rules("(~ (~ ?a)) => ?a\n(| ?a ?b) => (^ ?a ?b)").is_boolean());
}

#[test]
fn rulers_operators_are_not_arrows() {
    assert_eq!(
        lines(
            "(<= ?a ?b) ==> (-> (== ?a ?b) (=> ?a ?b))\n?a <=> (- (- ?a 0))\n(/ ?a ?a) ==> 1 if (!= ?a 0)"
        ),
        [
            "rule 1: (<= ?a ?b) => (-> (== ?a ?b) (=> ?a ?b))",
            "rule 2: ?a => (- (- ?a 0))",
            "rule 2-rev: (- (- ?a 0)) => ?a",
            "rule 3: (/ ?a ?a) => 1 if (nonzero ?a)",
        ]
    );
}

#[test]
fn tensats_arrows_need_no_spaces() {
    assert_eq!(
        lines("(relu ?in_1)=>?in_1\n?in_1=>(t ?in_1 1_0)"),
        [
            "rule 1: (relu ?in_1) => ?in_1",
            "rule 2: ?in_1 => (t ?in_1 1_0)"
        ]
    );
}

#[test]
fn layout_and_comments_change_nothing() {
    let clean = "cost * 2\nfold +\nü: (* ?a 1) => ?a if (const ?a)\ncost => (g 1)\n";
    let messy = "\u{feff}# head\r\n\r\ncost\t*\t2 ; why\r\nfold + // why\r\nü:\r\n (* ?a\r\n 1.0)\r\n => ?a\r\n if (const ?a)\r\ncost=>(g 1)";
    assert_eq!(rules(messy).description(), rules(clean).description());
}

#[test]
fn mistakes_are_pointed_at() {
    for (text, expected) in [
        (
            "(f ?a) => (g ?a\n  ?b)",
            "f:2:3: `?b` is not on the left side",
        ),
        (
            "(f ?a) <=> 0",
            "f:1:4: `?a` is not on the right side, so the rule cannot go both ways",
        ),
        (
            "(f ?a) => ?a if (const ?b)",
            "f:1:24: `?b` is not on the left side",
        ),
        ("(f ?a) -> ?a", "f:1:8: expected `=>` or `<=>` here"),
        (
            "r: (f ?a)\ns: a => b",
            "f:1:4: expected `=>` or `<=>` after this pattern",
        ),
        ("a =>\nb => c", "f:1:3: expected a pattern after this arrow"),
        (
            "r: a => b\n\nr: b => c",
            "f:3:1: line 1 already has a rule named `r`",
        ),
        (
            "(f ?a => ?a\n(g ?a) => ?a",
            "f:1:1: this `(` is never closed",
        ),
        ("a => b c", "f:1:8: unexpected text after the rule"),
        ("(?f a) => a", "f:1:2: a variable cannot be an operator"),
        ("cost f -1", "f:1:8: expected a cost from 0 to 1e15"),
        ("cost f NaN", "f:1:8: expected a cost from 0 to 1e15"),
        (
            "cost 2 9",
            "f:1:6: all numbers have one cost; set it with `number-cost`",
        ),
        ("cost f 1\ncost f 2", "f:2:6: `f` already has a cost"),
        (
            "operators f/1\n(f ?a ?b) => ?a",
            "f:2:2: `f` takes 1 operand, not 2",
        ),
        ("; nothing", "f has no rules"),
    ] {
        assert_eq!(refusal(text), expected);
    }
    assert!(refusal("(f ?a) => ?a if (< ?a 0)").contains("unsupported guard `<`"));
    assert!(refusal("fold sin").contains("cannot fold `sin`"));
    assert!(
        refusal(&format!(
            "{}a{} => a",
            "(f ".repeat(5_000),
            ")".repeat(5_000)
        ))
        .contains("at most 1000 nodes")
    );
}

#[test]
fn an_egglog_program_gives_rules_costs_and_terms() {
    let domain = rules(EGGLOG);
    let names: Vec<_> = domain
        .rules()
        .iter()
        .map(|rule| rule.name.as_str())
        .collect();
    assert_eq!(names, ["rule 1", "rule 1-rev", "zero"]);
    let names: Vec<_> = domain.terms().map(|term| term.name).collect();
    assert_eq!(names, ["two", "goal", "term-3"]);
    let goal = domain.terms().nth(1).unwrap().to_string();
    assert_eq!(goal, r#"(Add (Mul (Var "a; b") (Num 2)) (Zero))"#);
    assert_eq!(
        simplified(&domain, &goal),
        r#"(Add (Var "a; b") (Var "a; b"))"#
    );
}

#[test]
fn egglog_that_means_more_is_refused_by_name() {
    for (command, name) in [
        ("(rule ((= e (Add a b))) ((union e a)))", "`rule`"),
        ("(union two goal)", "`union`"),
        (
            "(function size (Math) i64 :merge (min old new))",
            "`function`",
        ),
        ("(push)", "`push`"),
        ("(sort Many (Vec Math))", "`Vec`"),
        ("(rewrite (Add (Num a) (Num b)) (Num (+ a b)))", "`+`"),
        ("(rewrite (Add a b) a :subsume)", "`:subsume`"),
        ("(rewrite (Add a b) a :when ((small b)))", "`small`"),
        (
            "(constructor Hidden (Math) Math :unextractable)",
            "`:unextractable`",
        ),
        ("(birewrite (Add a (Zero)) a)", "bare variable"),
        ("(Add two three)", "`three`"),
    ] {
        let message = refusal(&format!("{EGGLOG}{command}"));
        assert!(
            message.starts_with("f:10:") && message.contains(name),
            "{message}"
        );
    }
}

#[test]
fn egglog_sorts_are_checked() {
    for (command, column, expected, found) in [
        ("(rewrite (Mul a (Zero)) 0)", 25, "Math", "i64"),
        ("(rewrite (Add (Num n) a) (Add a n))", 33, "Math", "i64"),
        ("(rewrite (Add (Num a) a) (Zero))", 23, "Math", "i64"),
        ("(rewrite (Var two) (Zero))", 15, "String", "Math"),
        ("(let half (Num 0.5))", 16, "i64", "f64"),
        ("(Add two (Num (Num 1)))", 15, "i64", "Math"),
        ("(datatype B (T)) (Add (T) two)", 23, "Math", "B"),
    ] {
        assert_eq!(
            refusal(&format!("{EGGLOG}{command}")),
            format!("f:10:{column}: expected the sort `{expected}`, not `{found}`")
        );
    }
}

#[test]
fn egglog_floats_stay_floats() {
    let domain = rules(
        "(datatype M (F f64) (Scale i64 f64 M) (Min M M))
         (rewrite (Min a (F inf)) a)
         (rewrite (Min (F NaN) a) (F NaN))",
    );
    for (input, result) in [
        ("(Min (F 1.0) (F 2))", "(Min (F 1.0) (F 2.0))"),
        ("(Min (F -inf) (F inf))", "(F -inf)"),
        ("(Scale 2 2.0 (F 0.0))", "(Scale 2 2.0 (F 0.0))"),
        ("(Min (F 1e30) (F -0.25))", "(Min (F 1e30) (F -0.25))"),
        ("(F 9.5367431640625e-7)", "(F 0.00000095367431640625)"),
    ] {
        assert_eq!(simplified(&domain, input), result);
    }
}

/// Written out one by one, these terms would have over a billion nodes.
#[test]
fn a_long_chain_of_egglog_lets_is_kept_shared() {
    let lets: String = (0..50_000)
        .map(|n| format!("(let x{} (Add x{n} two))", n + 1))
        .collect();
    let domain = rules(&format!("{EGGLOG} (let x0 (Zero)) {lets}"));
    assert_eq!(domain.terms().len(), 50_004);
    assert_eq!(
        domain.terms().nth(4).unwrap().to_string(),
        "(Add (Zero) (Num 2))"
    );
}
