//! Identities with a known proof: a term, and where random rewrites take it.

use egg::{Id, Language, Pattern, Searcher};
use geb_lang::{Domain, Expr, Node, Term, canonical, tree_size};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// The walk never passes this multiple of the term's size.
const MAX_GROWTH: f64 = 2.0;
/// Nor does it fall below this multiple, where little would be left to prove.
const MAX_SHRINKAGE: f64 = 0.5;

/// With no unions, an e-graph is a table of terms. The ids of one expression's are its own.
type Terms = egg::EGraph<Node, ()>;

struct Move {
    left: Pattern<Node>,
    right: Pattern<Node>,
}

/// The term after `steps` random rewrites, or fewer if no rule applies.
///
/// Each step picks a rule that matches, and then one of its matches. Rules go forward only, so an
/// e-graph of the term can reach the result. Rules with guards are left out.
pub fn rewritten(domain: &Domain, term: &Term, steps: usize, seed: u64) -> Term {
    let random = &mut Pcg64Mcg::seed_from_u64(seed);
    let mut moves: Vec<_> = (domain.rules().iter().filter(|rule| rule.guards.is_empty()))
        .map(|rule| Move {
            left: rule.left.clone().into(),
            right: rule.right.clone().into(),
        })
        .collect();
    let sizes = MAX_SHRINKAGE * term.size()..=MAX_GROWTH * term.size();
    let mut expr = term.expr.clone();
    for _ in 0..steps {
        moves.shuffle(random);
        let mut terms = Terms::default();
        terms.add_expr(&expr);
        terms.rebuild();
        let mut results = moves
            .iter()
            .filter_map(|rule| rule.apply_somewhere(&expr, &terms, random));
        let Some(next) = results.find(|next| sizes.contains(&tree_size(next))) else {
            break;
        };
        expr = next;
    }
    Term {
        expr,
        ..term.clone()
    }
}

impl Move {
    /// Rewrites every occurrence of one matching subterm.
    fn apply_somewhere(&self, expr: &Expr, terms: &Terms, random: &mut impl Rng) -> Option<Expr> {
        let mut matches = self.left.search(terms);
        matches.sort_unstable_by_key(|found| found.eclass);
        let found = matches.choose(random)?;
        let mut terms = terms.clone();
        let replacement = terms.add_instantiation(&self.right.ast, &found.substs[0]);

        let mut ids: Vec<Id> = Vec::with_capacity(expr.len());
        for (id, node) in expr.items() {
            let node = node.clone().map_children(|child| ids[usize::from(child)]);
            ids.push(if id == found.eclass {
                replacement
            } else {
                terms.add(node)
            });
        }
        Some(canonical(&terms.nodes()[..=usize::from(*ids.last()?)]))
    }
}
