//! Explanations, proofs, saved plans and unsound rules.

use crate::{Folder, QUICK, planners};

const DIVISION: &str = "self: (/ ?a ?a) => 1\nzero: (/ 0 ?a) => 0\nidle: (sin ?a) => (sin ?a)\n";

#[test]
fn steps_lead_from_the_input_to_the_result() {
    let folder = Folder::with(&[("r.rules", "fold\none: (* ?a 1) => ?a")]);
    assert_eq!(
        folder.ok("optimize --rules r.rules --expr '(f y (* x (- 3 2)))' --explain"),
        "term-1: (f y x)  ; cost 7 -> 3\n\
         ;   (f y (* x (- 3 2)))\n\
         ; = (f y (* x 1))  by constant folding, at 1.1\n\
         ; = (f y x)  by one, at 1\n"
    );
}

#[test]
fn a_result_outlives_an_explanation_that_is_too_long() {
    let products = |count| -> String { (0..count).map(|n| format!(" (* v{n} 1)")).collect() };
    let doubling = format!("(let ((x y){}) x)", " (x (f (* x 1) x))".repeat(17));
    let wide = format!("(f{})", products(8_200));
    let large = format!(
        "(f (g{}) {}x{})",
        products(480),
        "(h ".repeat(110_000),
        ")".repeat(110_000)
    );
    for text in [doubling, wide, large] {
        let folder = Folder::with(&[("r.rules", "(* ?a 1) => ?a"), ("in.terms", &text)]);
        let ran = folder
            .run("optimize in.terms --rules r.rules --explain --planner sweep --node-limit 200000");
        assert!(
            ran.code == 1 && ran.stderr.contains("too many"),
            "{}",
            ran.stderr
        );
        assert!(ran.stdout.starts_with("term-1: (") && !ran.stdout.contains('*'));
    }
}

#[test]
fn unsound_rules_are_named_and_other_terms_still_run() {
    let folder = Folder::with(&[
        ("r.rules", DIVISION),
        ("in.terms", "bad: (f (/ 0 0))\ngood: (/ x x)"),
    ]);
    for planner in planners() {
        let ran = folder.run(&format!(
            "optimize in.terms --rules r.rules --planner {planner} {QUICK}"
        ));
        assert_eq!(
            (ran.code, ran.stdout.as_str()),
            (1, "good: 1  ; cost 3 -> 1\n"),
            "{planner}"
        );
        let names = ["error: bad: ", "r.rules:1: self", "r.rules:2: zero", "idle"];
        assert_eq!(
            names.map(|name| ran.stderr.contains(name)),
            [true, true, true, false],
            "{}",
            ran.stderr
        );
    }
    let ran = folder.run("prove --rules r.rules '(/ 0 0)' 1");
    assert!(ran.code == 1 && ran.stdout.is_empty() && ran.stderr.contains("unsound"));
}

#[test]
fn prove_answers_proved_or_unknown() {
    let folder = Folder::with(&[]);
    let proved = folder.json("prove --domain math '(* x (+ y 1))' '(+ x (* y x))'");
    assert_eq!(proved["status"], "proved");
    assert_eq!(
        proved["explanation"]["steps"]
            .as_array()
            .unwrap()
            .last()
            .unwrap()["term"],
        "(+ x (* y x))"
    );

    for unprovable in [
        "--domain math '(+ x y)' '(* x y)'",
        "--domain prop '(| a b)' '(& a b)'",
    ] {
        let ran = folder.run(&format!("prove {unprovable} {QUICK}"));
        assert!(
            ran.code == 1 && ran.stdout.starts_with("unknown ("),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn a_proof_leaves_alone_the_subterms_that_it_only_moves() {
    let folder = Folder::with(&[]);
    let terms = folder.ok("gen --domain bool --size 40 --count 2");
    let [a, b] = [0, 1].map(|line| terms.lines().nth(line).unwrap().split_once(": ").unwrap().1);
    let proved = folder.json(&format!(
        "prove --domain bool '(& {a} (& {b} x))' '(& (& x {a}) {b})'"
    ));
    assert!(
        proved["explanation"]["steps"].as_array().unwrap().len() <= 10,
        "{proved}"
    );
}

#[test]
fn every_planners_saved_plans_give_the_same_terms() {
    let folder = Folder::with(&[]);
    folder.write(
        "in.terms",
        &folder.ok("gen --domain prop --size 30 --count 2"),
    );
    for planner in planners() {
        let results = folder.ok(&format!(
            "optimize in.terms --domain prop --planner {planner} {QUICK} --save-plan p"
        ));
        assert_eq!(folder.ok("replay p"), results);
        assert_eq!(folder.ok("replay p in.terms --domain prop"), results);
    }
}

#[test]
fn plans_replay_in_order_on_many_threads_and_must_cover_the_given_terms() {
    let folder = Folder::with(&[]);
    let terms = folder.ok("gen --domain prop --size 9 --count 30");
    folder.write("in.terms", &terms);
    let results = folder.ok(&format!(
        "optimize in.terms --domain prop {QUICK} --save-plan p"
    ));
    assert_eq!(folder.ok("replay p in.terms --threads 3"), results);

    folder.write("in.terms", &format!("{terms}extra: a"));
    let ran = folder.run("replay p in.terms --threads 3");
    assert_eq!((ran.code, ran.stdout), (2, results));
    assert!(ran.stderr.contains("no plan for the input `extra`"));
}

#[test]
fn a_plan_refuses_other_rules_and_other_inputs_but_not_another_layout() {
    let folder = Folder::with(&[("r.rules", DIVISION)]);
    let result = folder.ok("optimize --rules r.rules --expr 'mine: (f (/ x x))' --save-plan p");
    folder.write(
        "p",
        &format!("\u{feff}{}", folder.read("p").replace('\n', "\r\n\r\n")),
    );
    folder.write(
        "r.rules",
        &format!("# reformatted\n{}", DIVISION.replace(' ', "\t")),
    );
    assert_eq!(folder.ok("replay p --expr '(f  (/ x x))'"), result);

    let refusal = |line| {
        let ran = folder.run(line);
        assert_eq!((ran.code, ran.stdout.as_str()), (2, ""));
        ran.stderr
    };
    assert!(refusal("replay p --expr 'yours: (f (/ y y))'").contains("`yours`"));
    folder.write("r.rules", &DIVISION.replace("=> 0", "=> 2"));
    assert!(refusal("replay p").contains("zero: (/ 0 ?a) => 2"));
    folder.write("r.rules", &format!("{DIVISION}cost f 3"));
    assert!(refusal("replay p").contains("cost f 3"));
    std::fs::remove_file(folder.0.path().join("r.rules")).unwrap();
    assert!(refusal("replay p").contains("r.rules, are not there; give them with --rules"));
}

#[test]
fn a_plan_that_was_saved_by_version_1_still_replays() {
    let plan = r#"
        {"version":1,"source":"r.rules","built_in":false,"planner":"pulse","cost":{"model":"tree","extractor":null},
         "rules":["one: (* ?a 1) => ?a","cost * 2","fold +/2 as Add","operators false/0 true/0 */2"]}
        {"name":"t","input":"(* x (+ 0 1))","term":"x","plan":{"node_limit":100,"steps":[{"runner":2},"restart"]}}
    "#;
    let folder = Folder::with(&[
        ("p", plan),
        ("r.rules", "cost * 2\nfold +\none: (* ?a 1) => ?a"),
    ]);
    assert_eq!(folder.ok("replay p"), "t: x  ; cost 6 -> 1\n");
    folder.write("p", &plan.replace("{\"runner\":2},", ""));
    assert_eq!(folder.run("replay p").code, 1);
}
