//! The costs that a planning run is made of.
#![allow(missing_docs)]

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use geb_plan::search::{Search, Uct};
use geb_plan::{
    ActionSet, Alarm, Control, Mcts, Planner, Problem, Rounds, RuleEnvironment, Rules, Run,
    Settings, Stages, State,
};

#[allow(dead_code)]
#[path = "../tests/planning/ring.rs"]
mod ring;

use ring::Ring;

/// An e-graph about a third full, as in the middle of an episode.
fn grown(problem: &Problem<Ring, ()>, node_limit: usize) -> State<Ring, ()> {
    let mut state = problem.start(node_limit).unwrap();
    for rule in (0..problem.rules().len()).cycle() {
        if state.live_nodes() >= node_limit / 3 {
            break;
        }
        state.apply_rule(problem, rule, node_limit / 3);
    }
    state
}

fn planning(criterion: &mut Criterion) {
    let rules = Rules::new(&ring::rewrites()).with_plain_patterns();
    let problem = Problem::new(rules, ()).with_expr(&ring::parse(ring::STUBBORN));
    let (settings, alarm) = (Settings::default(), Alarm::default());
    let limit = settings.node_limit;
    let state = grown(&problem, limit);

    criterion.bench_function("snapshot", |bencher| bencher.iter(|| state.clone()));
    criterion.bench_function("extraction", |bencher| {
        bencher.iter(|| state.extract(&problem))
    });
    criterion.bench_function("step", |bencher| {
        bencher.iter_batched_ref(
            || state.clone(),
            |state| state.apply_rule(&problem, 2, limit),
            BatchSize::LargeInput,
        );
    });
    criterion.bench_function("round", |bencher| {
        let (start, round) = (
            problem.start(limit).unwrap(),
            Rounds::new(&settings).round(0, 0),
        );
        bencher.iter(|| start.clone().play_round(&problem, round, limit, &alarm));
    });
    criterion.bench_function("rollout", |bencher| {
        let environment = RuleEnvironment::new(&problem, &settings).unwrap();
        let evaluator = Mcts::default().evaluator(&settings);
        let mut seeds = 0..;
        let leaf = || {
            let settings = Settings {
                seed: seeds.next().unwrap(),
                ..settings.clone()
            };
            let (run, _) = Run::begin(&problem, &settings, &Control::default()).unwrap();
            let stages = Stages::new(problem.rules().len(), &settings);
            let policy = Arc::new(Uct::from_settings(&settings));
            Search::new(&environment, stages, policy, &settings, run)
                .next_leaf(true)
                .unwrap()
        };
        bencher.iter_batched(
            leaf,
            |leaf| leaf.simulate(&environment, &evaluator, &alarm),
            BatchSize::SmallInput,
        );
    });
    criterion.bench_function("stage", |bencher| {
        bencher.iter(|| {
            let over = Arc::new(AtomicBool::new(false));
            let control = Control::default().with_cancel(Arc::clone(&over));
            let control = control.with_progress(move |progress| {
                over.store(progress.simulations >= 512, Ordering::Relaxed)
            });
            Mcts::default().plan(&problem, &settings, &control).unwrap()
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = planning
}
criterion_main!(benches);
