//! Files that released versions wrote. They must keep working, so never make them again.

use crate::Folder;

/// `replay` fails unless each plan gives the very term that was saved with it.
#[test]
fn plans_replay_to_their_terms() {
    for plan in [
        include_str!("stored/rounds-0.1.plan"),
        include_str!("stored/rules-0.1.plan"),
        include_str!("stored/lemmas-0.2.plan"),
    ] {
        let replayed = Folder::with(&[("saved.plan", plan)]).ok("replay saved.plan");
        assert_eq!(replayed.lines().count(), 2);
    }
}

#[test]
fn a_model_guides_the_variants_of_its_kinds() {
    let folder = Folder::with(&[("prop.model", include_str!("stored/prop-0.1.model"))]);
    let result = folder.json(
        "optimize --domain prop --expr '(& (| b (~ (~ c))) (| (| a d) (~ a)))' \
         --node-limit 1000 --budget 30 --model prop.model",
    );
    assert_eq!(result["cost"], 3);
}

#[test]
fn a_plan_outlives_the_idle_cost_line_of_its_rules() {
    let folder = Folder::with(&[
        ("saved.plan", include_str!("stored/priced-number-0.1.plan")),
        ("c.rules", "(+ ?a ?a) => (* 2 ?a)\n(* ?a 1) => ?a"),
    ]);
    assert_eq!(
        folder.ok("replay saved.plan"),
        "term-1: (* 2 x)  ; cost 5 -> 3\n"
    );
}
