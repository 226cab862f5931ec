//! Any text is refused, or gives rules whose results the checker accepts. A zero byte starts a term.

#![no_main]

use egg::{AstSize, Extractor, Runner};
use geb_lang::proof::{Recorder, check};
use geb_lang::{Contradiction, Domain};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (rules, term) = text
        .split_once('\0')
        .unwrap_or((text, "(+ (* a 1) (- 2 2))"));
    let Ok(domain) = Domain::parse("fuzz", rules) else {
        return;
    };
    assert!(domain.description().len() > domain.rules().len());
    let Some(term) = domain
        .terms()
        .last()
        .or_else(|| domain.parse_term("term", term).ok())
    else {
        return;
    };

    let recorder = Recorder::default();
    let (analysis, rewrites) = domain.recording(&term, &recorder);
    let runner: Runner<_, _> = Runner::new(analysis)
        .with_iter_limit(2)
        .with_node_limit(100)
        .with_expr(&term.expr)
        .run(&rewrites);
    let (from, to) = match runner.egraph.analysis.contradiction() {
        Some(Contradiction(a, b)) => (a.expr(), b.expr()),
        None => (
            term.expr.clone(),
            Extractor::new(&runner.egraph, AstSize)
                .find_best(runner.roots[0])
                .1,
        ),
    };
    let explanation = recorder.explain(&from, &to).unwrap();
    check(&domain, &term.operators, &from, explanation.steps(), &to).unwrap();
});
