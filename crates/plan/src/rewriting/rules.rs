//! A rule set, analysed and compiled once.

use std::sync::Arc;

use egg::{Analysis, EGraph, ENodeOrVar, Id, Language, PatternAst, Rewrite, Subst, Var};

use super::index::Operators;
use super::matcher::{Matcher, Program};
use crate::{PlanAnalysis, PlanLanguage};

/// egg rewrites, ready for planning. Cloning is cheap, so build it once for many problems.
pub struct Rules<L: Language, N> {
    compiled: Arc<Compiled<L, N>>,
    patterns_are_plain: bool,
}

struct Compiled<L: Language, N> {
    rewrites: Vec<Rewrite<L, N>>,
    /// `None` for a rule whose searcher shows no pattern.
    shapes: Vec<Option<Shape<L>>>,
    operators: Operators<L>,
}

/// What the patterns of a rule tell about it.
pub(crate) struct Shape<L> {
    /// Finds the left side.
    pub matcher: Matcher,
    /// The register that holds each variable after a match.
    pub variables: Vec<(Var, usize)>,
    /// `None` if the applier shows no pattern.
    pub right: Option<Vec<RightPart<L>>>,
}

/// One node of a right side, children first.
pub(crate) enum RightPart<L> {
    Register(usize),
    Node(L),
}

/// How much of a rule instance's right side an e-graph has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    /// All of it, in this class.
    Whole(Id),
    /// Applying it adds a node, or may.
    Partial,
}

impl<L: Language, N> Clone for Rules<L, N> {
    fn clone(&self) -> Self {
        Self {
            compiled: Arc::clone(&self.compiled),
            ..*self
        }
    }
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> Rules<L, N> {
    /// Compiles rewrites of any kind: conditional, dynamic or multi-pattern.
    pub fn new<'a>(rewrites: impl IntoIterator<Item = &'a Rewrite<L, N>>) -> Self {
        let rewrites: Vec<_> = rewrites.into_iter().cloned().collect();
        let mut operators = Operators::default();
        let programs: Vec<_> = rewrites
            .iter()
            .map(|rewrite| {
                Some(Program::compile(
                    rewrite.searcher.get_pattern_ast()?,
                    &mut operators,
                ))
            })
            .collect();
        let shapes = (rewrites.iter().zip(&programs).enumerate())
            .map(|(rule, (rewrite, program))| Shape::new(rule, rewrite, program.as_ref()?))
            .collect();
        Self {
            compiled: Arc::new(Compiled {
                rewrites,
                shapes,
                operators,
            }),
            patterns_are_plain: false,
        }
    }

    /// Promises that every searcher that shows a pattern matches just what the pattern does, as
    /// those of `rewrite!` do. Without the promise, each match is confirmed with its searcher.
    pub fn with_plain_patterns(mut self) -> Self {
        self.patterns_are_plain = true;
        self
    }

    /// The rewrites, in the order that plans number them.
    pub fn rewrites(&self) -> &[Rewrite<L, N>] {
        &self.compiled.rewrites
    }

    /// How many rules there are.
    pub fn len(&self) -> usize {
        self.rewrites().len()
    }

    /// Whether there are no rules.
    pub fn is_empty(&self) -> bool {
        self.rewrites().is_empty()
    }

    pub(crate) fn shape(&self, rule: usize) -> Option<&Shape<L>> {
        self.compiled.shapes[rule].as_ref()
    }

    pub(crate) fn operators(&self) -> &Operators<L> {
        &self.compiled.operators
    }

    pub(crate) fn need_confirming(&self, egraph: &EGraph<L, N>) -> bool {
        !self.patterns_are_plain || !egraph.analysis.allow_ematching_cycles()
    }
}

impl<L: Language> Shape<L> {
    /// `None` if the searcher binds more than its pattern shows.
    fn new<N: Analysis<L>>(
        rule: usize,
        rewrite: &Rewrite<L, N>,
        program: &Program,
    ) -> Option<Self> {
        let register = |var: &Var| {
            program
                .variables
                .iter()
                .find(|(v, _)| v == var)
                .map(|v| v.1)
        };
        if !rewrite
            .searcher
            .vars()
            .iter()
            .all(|var| register(var).is_some())
        {
            return None;
        }
        let right = |pattern: &PatternAst<L>| {
            pattern
                .iter()
                .map(|part| match part {
                    ENodeOrVar::Var(var) => register(var).map(RightPart::Register),
                    ENodeOrVar::ENode(node) => Some(RightPart::Node(node.clone())),
                })
                .collect()
        };
        Some(Self {
            matcher: Matcher::new([(rule, program)]),
            variables: program.variables.clone(),
            right: rewrite.applier.get_pattern_ast().and_then(right),
        })
    }

    pub fn substitution(&self, registers: &[Id]) -> Subst {
        let mut subst = Subst::with_capacity(self.variables.len());
        for &(var, register) in &self.variables {
            subst.insert(var, registers[register]);
        }
        subst
    }

    /// Looks the right side up. `ids` is scratch space.
    pub fn presence<N: Analysis<L>>(
        &self,
        egraph: &EGraph<L, N>,
        registers: &[Id],
        ids: &mut Vec<Id>,
    ) -> Presence {
        ids.clear();
        for part in self.right.iter().flatten() {
            let found = match part {
                RightPart::Register(register) => Some(registers[*register]),
                RightPart::Node(node) => {
                    egraph.lookup(node.clone().map_children(|child| ids[usize::from(child)]))
                }
            };
            match found {
                Some(id) => ids.push(id),
                None => return Presence::Partial,
            }
        }
        ids.last()
            .map_or(Presence::Partial, |&id| Presence::Whole(id))
    }
}
