//! A lambda calculus with a free-variable analysis, conditions and a dynamic rewrite, under egg's
//! `Runner` and geb's.

use std::collections::BTreeSet;
use std::error::Error;

use egg::{
    Analysis, Applier, AstSize, DidMerge, EGraph, Extractor, Id, Language, PatternAst, RecExpr,
    Rewrite, Subst, Symbol, Var, define_language, rewrite,
};

define_language! {
    enum Lambda {
        "var" = Use(Id),
        "lam" = Function([Id; 2]),
        "app" = Apply([Id; 2]),
        "let" = Let([Id; 3]),
        "+" = Add([Id; 2]),
        Number(i64),
        Name(Symbol),
    }
}

type Graph = EGraph<Lambda, FreeVariables>;

/// The classes of the names that are free in a class.
#[derive(Clone, Default)]
struct FreeVariables;

impl Analysis<Lambda> for FreeVariables {
    type Data = BTreeSet<Id>;

    fn make(egraph: &mut Graph, node: &Lambda, _: Id) -> BTreeSet<Id> {
        let free = |id: &Id| egraph[*id].data.iter().copied();
        let free_but = |body, name: &Id| {
            free(body).filter({
                let name = egraph.find(*name);
                move |&other| other != name
            })
        };
        match node {
            Lambda::Use(name) => BTreeSet::from([egraph.find(*name)]),
            Lambda::Function([name, body]) => free_but(body, name).collect(),
            Lambda::Let([name, value, body]) => free_but(body, name).chain(free(value)).collect(),
            _ => node.children().iter().flat_map(free).collect(),
        }
    }

    /// A name matters to a class only if it is free in all of its terms.
    fn merge(&mut self, to: &mut BTreeSet<Id>, from: BTreeSet<Id>) -> DidMerge {
        let before = to.len();
        to.retain(|name| from.contains(name));
        DidMerge(to.len() != before, to.len() != from.len())
    }
}

fn var(name: &str) -> Var {
    name.parse().expect("a pattern variable")
}

fn is_not_free(name: &str, term: &str) -> impl Fn(&mut Graph, Id, &Subst) -> bool + use<> {
    let (name, term) = (var(name), var(term));
    move |egraph, _, subst| !egraph[subst[term]].data.contains(&egraph.find(subst[name]))
}

fn differ(a: &str, b: &str) -> impl Fn(&mut Graph, Id, &Subst) -> bool + use<> {
    let (a, b) = (var(a), var(b));
    move |egraph, _, subst| egraph.find(subst[a]) != egraph.find(subst[b])
}

/// Adds two numbers. What it makes depends on the match, so no pattern can say it.
struct AddNumbers([Var; 2]);

impl Applier<Lambda, FreeVariables> for AddNumbers {
    fn apply_one(
        &self,
        egraph: &mut Graph,
        class: Id,
        subst: &Subst,
        _: Option<&PatternAst<Lambda>>,
        _: Symbol,
    ) -> Vec<Id> {
        let [a, b] = self.0.map(|operand| {
            egraph[subst[operand]].iter().find_map(|node| match node {
                Lambda::Number(number) => Some(*number),
                _ => None,
            })
        });
        let Some(sum) = a.zip(b).and_then(|(a, b)| a.checked_add(b)) else {
            return Vec::new();
        };
        let sum = egraph.add(Lambda::Number(sum));
        if egraph.union(class, sum) {
            vec![sum]
        } else {
            Vec::new()
        }
    }
}

fn rules() -> Vec<Rewrite<Lambda, FreeVariables>> {
    vec![
        rewrite!("beta"; "(app (lam ?x ?body) ?value)" => "(let ?x ?value ?body)"),
        rewrite!("let-use"; "(let ?x ?value (var ?x))" => "?value"),
        rewrite!("let-unused"; "(let ?x ?value ?body)" => "?body" if is_not_free("?x", "?body")),
        rewrite!("let-app"; "(let ?x ?value (app ?f ?a))" => "(app (let ?x ?value ?f) (let ?x ?value ?a))"),
        rewrite!("let-add"; "(let ?x ?value (+ ?a ?b))" => "(+ (let ?x ?value ?a) (let ?x ?value ?b))"),
        rewrite!("let-lam"; "(let ?x ?value (lam ?y ?body))" => "(lam ?y (let ?x ?value ?body))"
            if differ("?x", "?y") if is_not_free("?y", "?value")),
        rewrite!("commute"; "(+ ?a ?b)" => "(+ ?b ?a)"),
        rewrite!("associate"; "(+ (+ ?a ?b) ?c)" => "(+ ?a (+ ?b ?c))"),
        rewrite!("add"; "(+ ?a ?b)" => { AddNumbers([var("?a"), var("?b")]) }),
    ]
}

/// Adds one to `n` eight times.
const INPUT: &str = "
    (let twice (lam f (lam x (app (var f) (app (var f) (var x)))))
        (let next (lam y (+ (var y) 1))
            (app (app (var twice) (app (var twice) (app (var twice) (var next)))) (var n))))";

/// The size of egg's result, and of geb's.
fn compare() -> Result<(f64, f64), Box<dyn Error>> {
    let (expr, rules): (RecExpr<Lambda>, _) = (INPUT.parse()?, rules());

    let runner = egg::Runner::default()
        .with_iter_limit(1_000)
        .with_expr(&expr)
        .run(&rules);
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
