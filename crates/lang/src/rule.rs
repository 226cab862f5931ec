//! Rules as data, and as egg's rewrites.

use std::borrow::Cow;
use std::fmt;

use egg::{Applier, Id, Pattern, PatternAst, SearchMatches, Subst, Symbol, Var};

use crate::analysis::literal;
use crate::{Analysis, EGraph, Node, Operators};

/// The rewrite of every domain.
pub type Rewrite = egg::Rewrite<Node, Analysis>;

/// One direction of a rule.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The name from the file, or `rule N` for the Nth rule. The reverse of a `<=>` adds `-rev`.
    pub name: String,
    /// The line of the file where it starts.
    pub line: usize,
    /// What it matches.
    pub left: PatternAst<Node>,
    /// What that equals. Its variables are all on the left.
    pub right: PatternAst<Node>,
    /// What must hold of a match.
    pub guards: Vec<Guard>,
}

/// A condition on a rule's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    /// `(const ?a)`: it is known to equal a number or a Boolean.
    Constant(Var),
    /// `(nonzero ?a)`: it is known to equal a number other than zero.
    NonZero(Var),
    /// `(maybe-nonzero ?a)`: it is not known to equal zero.
    MaybeNonZero(Var),
    /// `(distinct ?a ?b)`: they are not known to be equal.
    Distinct(Var, Var),
}

impl Rule {
    /// The rule as a line of a rule file, without its name.
    pub fn text(&self, operators: &Operators) -> String {
        let sides = [&self.left, &self.right].map(|side| operators.print_pattern(side));
        let guards: String = self
            .guards
            .iter()
            .map(|guard| format!(" {guard}"))
            .collect();
        let keyword = if guards.is_empty() { "" } else { " if" };
        format!("{}{keyword}{guards}", sides.join(" => "))
    }

    /// With `recorded_as`, each application is logged under that position in the domain's rules.
    pub(crate) fn rewrite(&self, recorded_as: Option<usize>) -> Rewrite {
        let left = Pattern::new(self.left.clone());
        let right = Pattern::new(self.right.clone());
        let rewrite = if self.guards.is_empty() && recorded_as.is_none() {
            Rewrite::new(&self.name, left, right)
        } else {
            Rewrite::new(
                &self.name,
                left,
                RuleApplier {
                    rule: self.clone(),
                    right,
                    recorded_as,
                },
            )
        };
        rewrite.expect("the reader refuses unbound variables")
    }
}

impl Guard {
    /// Decides the guard, given the term or class of each variable and the constant of each of those.
    pub(crate) fn holds<'a>(
        self,
        id: impl Fn(Var) -> Id,
        constant: impl Fn(Id) -> Option<&'a Node>,
    ) -> bool {
        let zero = Node::integer(0);
        match self {
            Self::Constant(a) => constant(id(a)).is_some(),
            Self::NonZero(a) => constant(id(a)).is_some_and(|n| n.op().is_none() && *n != zero),
            Self::MaybeNonZero(a) => constant(id(a)) != Some(&zero),
            Self::Distinct(a, b) => id(a) != id(b),
        }
    }

    pub(crate) fn variables(self) -> [Var; 2] {
        match self {
            Self::Constant(a) | Self::NonZero(a) | Self::MaybeNonZero(a) => [a, a],
            Self::Distinct(a, b) => [a, b],
        }
    }
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(a) => write!(f, "(const {a})"),
            Self::NonZero(a) => write!(f, "(nonzero {a})"),
            Self::MaybeNonZero(a) => write!(f, "(maybe-nonzero {a})"),
            Self::Distinct(a, b) => write!(f, "(distinct {a} {b})"),
        }
    }
}

/// A right side with guards to test, or applications to log.
struct RuleApplier {
    rule: Rule,
    right: Pattern<Node>,
    recorded_as: Option<usize>,
}

impl Applier<Node, Analysis> for RuleApplier {
    fn get_pattern_ast(&self) -> Option<&PatternAst<Node>> {
        Some(&self.right.ast)
    }

    fn apply_one(
        &self,
        egraph: &mut EGraph,
        class: Id,
        subst: &Subst,
        searcher: Option<&PatternAst<Node>>,
        name: Symbol,
    ) -> Vec<Id> {
        let holds = |guard: &Guard| {
            guard.holds(
                |variable| egraph.find(subst[variable]),
                |class| literal(egraph, class),
            )
        };
        if !self.rule.guards.iter().all(holds) {
            return Vec::new();
        }
        let recording = self.recorded_as.zip(egraph.analysis.recorder().cloned());
        // The guards were tested on the classes as they are now, before the union changes them.
        let recording = recording.map(|(index, recorder)| {
            (
                index,
                recorder.witnesses(egraph, &self.rule, subst),
                recorder,
            )
        });
        // `Pattern::apply_one` unions in the other order, and so would build a different e-graph.
        let matched = SearchMatches {
            eclass: class,
            substs: vec![subst.clone()],
            ast: searcher.map(Cow::Borrowed),
        };
        let changed = self.right.apply_matches(egraph, &[matched], name);
        if let Some((index, witnesses, recorder)) = recording
            && !changed.is_empty()
        {
            recorder.applied(index, &self.rule, &witnesses);
        }
        changed
    }

    fn vars(&self) -> Vec<Var> {
        self.right.vars()
    }
}
