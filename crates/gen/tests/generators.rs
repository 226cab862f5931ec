//! The generators give the published terms, exact sizes, and terms that their domain accepts.

use geb_gen::{GenError, PaperGenerator, SizedGenerator, rewritten};
use geb_lang::{Domain, same_truth_table};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NOTHING: &[&str] = &[];

fn domain(name: &str) -> Domain {
    Domain::built_in(name).unwrap()
}

#[test]
fn the_papers_terms_have_their_sizes() {
    let sizes = |name, depth, seeds: std::ops::Range<u64>| -> Vec<f64> {
        let generator = PaperGenerator::new(&domain(name), depth).unwrap();
        seeds
            .map(|seed| generator.term(seed).unwrap().size())
            .collect()
    };
    assert_eq!(
        sizes("math", 5, 0..10),
        [251, 7, 4, 4, 10, 53, 124, 115, 21, 71].map(f64::from)
    );
    assert_eq!(
        sizes("prop", 5, 0..10),
        [93, 46, 141, 53, 31, 193, 269, 203, 57, 83].map(f64::from)
    );
    assert_eq!(sizes("math", 7, 0..1), [411.0]);
}

#[test]
fn impossible_requests_are_refused() {
    let math = domain("math");
    assert!(matches!(
        PaperGenerator::new(&domain("bool"), 5),
        Err(GenError::NotInPaper(_))
    ));
    assert!(matches!(
        PaperGenerator::new(&math, 0),
        Err(GenError::Depth(0))
    ));
    assert!(matches!(
        PaperGenerator::new(&math, 5).unwrap().term(1 << 32),
        Err(GenError::Seed(_))
    ));
    assert!(matches!(
        SizedGenerator::new(&math, 0, NOTHING),
        Err(GenError::Size(0))
    ));
    assert!(matches!(
        SizedGenerator::new(&math, 9, &["tan"]),
        Err(GenError::UnknownOperator(_))
    ));
    assert!(matches!(
        SizedGenerator::new(&domain("bool"), 9, &["&", "|", "^", "~"]),
        Err(GenError::Nothing(_))
    ));
}

#[test]
fn a_large_term_leaves_out_what_it_should() {
    let term = SizedGenerator::new(&domain("math"), 100_000, &["/", "0"])
        .unwrap()
        .term(1)
        .unwrap();
    assert_eq!(term.size(), 100_000.0);
    assert!(!term.to_string().contains(['/', '0']));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn sizes_are_exact_and_terms_read_back(size in 1usize..300, seed: u64) {
        for domain in Domain::built_in_names().map(domain) {
            let term = SizedGenerator::new(&domain, size, NOTHING).unwrap().term(seed).unwrap();
            prop_assert_eq!(term.size(), size as f64);
            let again = domain.parse_term("", &format!("{}: {term}", term.name)).unwrap();
            prop_assert_eq!((again.name, again.expr), (term.name, term.expr));
        }
    }

    #[test]
    fn without_a_unary_operator_the_size_is_close(size in 1usize..300, seed: u64) {
        let domain = Domain::parse("wide", "(f ?a ?b ?c) => ?a").unwrap();
        let term = SizedGenerator::new(&domain, size, NOTHING).unwrap().term(seed).unwrap();
        prop_assert!((0.0..3.0).contains(&(size as f64 - term.size())));
    }

    #[test]
    fn rewriting_changes_a_term_but_not_its_value(seed: u64) {
        let domain = domain("bool");
        let left = SizedGenerator::new(&domain, 30, NOTHING).unwrap().term(seed).unwrap();
        let right = rewritten(&domain, &left, 21, seed);
        prop_assert_ne!(&left.expr, &right.expr);
        prop_assert_eq!(same_truth_table(&left.operators, &left.expr, &right.expr), Some(true));
    }
}
