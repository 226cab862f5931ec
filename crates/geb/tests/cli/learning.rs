//! `geb tune`, `geb train` and `--model`.

use serde_json::Value;

use crate::Folder;

const SMALL: &str = "--domain prop --node-limit 300 --budget 8";

fn with_terms(count: usize) -> Folder {
    let folder = Folder::with(&[]);
    let terms = folder.ok(&format!("gen --domain prop --size 30 --count {count}"));
    folder.write("t.terms", &terms);
    folder
}

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, cause: &str) {
    let ran = folder.run(line);
    assert!(
        ran.code == 2 && ran.stderr.contains(cause),
        "geb {line}: {}",
        ran.stderr
    );
}

#[test]
fn tuning_answers_every_term_and_saves_a_config_that_others_read() {
    let folder = with_terms(40);
    // No term fits in the first node limit.
    let ran = folder.run(&format!(
        "tune t.terms {SMALL} --try node_limit=2,400 --try planner=random --time-price 0 --out best.toml --json"
    ));
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    let answers: Vec<Value> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let useless = answers
        .iter()
        .filter(|answer| answer["candidate"] == "node_limit=2 planner=random");
    assert_eq!(answers.len(), 40);
    assert!((1..10).contains(&useless.count()));
    assert!(folder.read("best.toml").contains("node_limit = 400"));

    let answer = folder.json("optimize --domain prop --expr '(~ (~ a))' --config best.toml");
    assert_eq!(answer["planner"], "random");
    assert_eq!(folder.run("bench best.toml --set inputs.count=1").code, 0);
    assert!(folder.read("results/best/runs.csv").contains(",ok,"));
}

#[test]
fn bad_candidates_are_refused_before_any_work() {
    let folder = with_terms(1);
    for (options, cause) in [
        ("--try budget", "expected KEY=A,B"),
        ("--try budget=0,1", "`budget` must be at least 1"),
        ("--try bugdet=1", "unknown field `bugdet`"),
        ("--try planner=geb,gbe", "no planner `gbe`"),
        ("--try seed=1 --try seed=2", "`seed` twice"),
        ("--time-price=-1", "at least zero"),
    ] {
        assert_refused(
            &folder,
            &format!("tune t.terms {SMALL} --out best.toml {options}"),
            cause,
        );
    }
    assert_refused(
        &folder,
        &format!("tune t.terms {SMALL} --out t.terms"),
        "already reads",
    );
}

#[test]
fn a_model_guides_its_own_rules_and_no_others() {
    let folder = with_terms(1);
    folder.ok(&format!(
        "train {SMALL} --episodes 10 --size 30 --out m.json"
    ));
    let model = folder.read("m.json");
    folder.write(
        "marked.json",
        &format!("\u{feff}{}", model.replace('\n', "\r\n")),
    );
    let [clean, marked] = ["m", "marked"]
        .map(|name| folder.json(&format!("optimize t.terms {SMALL} --model {name}.json")));
    assert_eq!(clean["term"], marked["term"]);
    assert!(clean["cost"].as_f64() < clean["initial_cost"].as_f64());

    folder.write("new.json", &model.replace("\"version\":1", "\"version\":2"));
    folder.write("cut.json", &model[..model.len() / 2]);
    for (options, cause) in [
        ("--domain math --model m.json", "other rules, from prop"),
        ("--domain prop --model m.json", "other kinds of round"),
        (
            "--domain prop --model m.json --planner egg",
            "only the planner `geb`",
        ),
        ("--domain prop --model new.json", "version 2"),
        ("--domain prop --model cut.json", "not a model"),
    ] {
        assert_refused(&folder, &format!("optimize --expr a {options}"), cause);
    }
}

#[test]
fn the_learning_benchmarks_run() {
    let folder = Folder::with(&[]);
    for (name, options, chart) in [
        (
            "tune",
            "--set inputs.count=1 --set seed=0 --set stream=20 --only bayes",
            "regret",
        ),
        (
            "learn",
            "--set inputs.size=30 --set node_limit=200 --set guided.train_episodes=2",
            "rates",
        ),
    ] {
        let ran = folder.run(&format!("bench {name} --quick {options}"));
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        let rows = folder.read(&format!("results/{name}-quick/runs.csv"));
        assert!(
            rows.lines().skip(1).all(|row| row.contains(",ok,")),
            "{rows}"
        );
        assert!(
            folder
                .read(&format!("plots/{name}-quick/{chart}.svg"))
                .contains("<svg")
        );
    }
}
