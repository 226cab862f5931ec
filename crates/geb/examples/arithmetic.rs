//! Arithmetic with constant folding and a not-zero condition, under egg's `Runner` and geb's.

use std::error::Error;

use egg::{
    Analysis, AstSize, DidMerge, EGraph, Extractor, Id, RecExpr, Rewrite, Subst, Symbol,
    define_language, merge_option, rewrite,
};

define_language! {
    enum Arithmetic {
        Number(i64),
        "+" = Add([Id; 2]),
        "-" = Subtract([Id; 2]),
        "*" = Multiply([Id; 2]),
        "/" = Divide([Id; 2]),
        Variable(Symbol),
    }
}

// `Clone` is the one thing that geb asks for and egg does not.
#[derive(Clone, Default)]
struct Folding;

impl Analysis<Arithmetic> for Folding {
    type Data = Option<i64>;

    fn make(egraph: &mut EGraph<Arithmetic, Self>, node: &Arithmetic, _: Id) -> Option<i64> {
        let value = |id: &Id| egraph[*id].data;
        match node {
            Arithmetic::Number(number) => Some(*number),
            Arithmetic::Add([a, b]) => value(a)?.checked_add(value(b)?),
            Arithmetic::Subtract([a, b]) => value(a)?.checked_sub(value(b)?),
            Arithmetic::Multiply([a, b]) => value(a)?.checked_mul(value(b)?),
            Arithmetic::Divide([a, b]) if value(a)?.checked_rem(value(b)?)? == 0 => {
                value(a)?.checked_div(value(b)?)
            }
            Arithmetic::Divide(_) | Arithmetic::Variable(_) => None,
        }
    }

    fn merge(&mut self, to: &mut Option<i64>, from: Option<i64>) -> DidMerge {
        merge_option(to, from, |_, _| DidMerge(false, false))
    }

    fn modify(egraph: &mut EGraph<Arithmetic, Self>, class: Id) {
        if let Some(number) = egraph[class].data {
            let folded = egraph.add(Arithmetic::Number(number));
            egraph.union(class, folded);
        }
    }
}

fn is_not_zero(
    variable: &str,
) -> impl Fn(&mut EGraph<Arithmetic, Folding>, Id, &Subst) -> bool + use<> {
    let variable = variable.parse().expect("a pattern variable");
    move |egraph, _, subst| {
        egraph[subst[variable]]
            .data
            .is_some_and(|number| number != 0)
    }
}

fn rules() -> Vec<Rewrite<Arithmetic, Folding>> {
    vec![
        rewrite!("commute-add"; "(+ ?a ?b)" => "(+ ?b ?a)"),
        rewrite!("commute-mul"; "(* ?a ?b)" => "(* ?b ?a)"),
        rewrite!("associate-add"; "(+ (+ ?a ?b) ?c)" => "(+ ?a (+ ?b ?c))"),
        rewrite!("associate-mul"; "(* (* ?a ?b) ?c)" => "(* ?a (* ?b ?c))"),
        rewrite!("subtract"; "(- ?a ?b)" => "(+ ?a (* -1 ?b))"),
        rewrite!("distribute"; "(* ?a (+ ?b ?c))" => "(+ (* ?a ?b) (* ?a ?c))"),
        rewrite!("factor"; "(+ (* ?a ?b) (* ?a ?c))" => "(* ?a (+ ?b ?c))"),
        rewrite!("factor-one"; "(+ ?a (* ?a ?b))" => "(* ?a (+ 1 ?b))"),
        rewrite!("add-zero"; "(+ ?a 0)" => "?a"),
        rewrite!("times-one"; "(* ?a 1)" => "?a"),
        rewrite!("times-zero"; "(* ?a 0)" => "0"),
        rewrite!("cancel"; "(/ (* ?a ?b) ?b)" => "?a" if is_not_zero("?b")),
    ]
}

const INPUT: &str =
    "(- (* (+ (/ (* x 6) (+ 2 4)) (+ y z)) (+ x (- y z))) (- (* (+ x y) (+ y x)) (+ w (* z z))))";

/// The size of egg's result, and of geb's.
fn compare() -> Result<(f64, f64), Box<dyn Error>> {
    let (expr, rules): (RecExpr<Arithmetic>, _) = (INPUT.parse()?, rules());

    let runner = egg::Runner::default().with_expr(&expr).run(&rules);
    let (egg_cost, egg_term) = Extractor::new(&runner.egraph, AstSize).find_best(runner.roots[0]);

    let outcome = geb::Runner::default().with_expr(&expr).run(&rules)?;

    println!("input        {:3}  {expr}", outcome.initial_cost);
    println!("egg::Runner  {egg_cost:3}  {egg_term}");
    println!("geb::Runner  {:3}  {}", outcome.cost, outcome.term());
    Ok((egg_cost as f64, outcome.cost))
}

fn main() -> Result<(), Box<dyn Error>> {
    compare().map(drop)
}

#[test]
fn geb_is_no_worse_than_egg() {
    let (egg, geb) = compare().unwrap();
    assert!(geb <= egg, "{geb} > {egg}");
}
