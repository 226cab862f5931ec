//! A domain: rules, costs, and what terms may be made of.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::arena::Copier;
use crate::proof::Recorder;
use crate::read::{self, RuleFile};
use crate::semantics::Semantics;
use crate::term::{canonical, tree_cost};
use crate::truth::is_tautology;
use crate::{Analysis, Node, Operator, Operators, ReadError, Rewrite, Rule, Term, TermReader};

const BUILT_IN: [(&str, &str); 4] = [
    ("math", include_str!("../domains/math.rules")),
    ("prop", include_str!("../domains/prop.rules")),
    ("bool", include_str!("../domains/bool.rules")),
    ("matrix", include_str!("../domains/matrix.rules")),
];

/// A rule file, ready to use. Clones are cheap.
#[derive(Clone)]
pub struct Domain(Arc<Inner>);

struct Inner {
    name: String,
    file: RuleFile,
    /// Of the file's own operators, so that each term resolves only those that it adds.
    semantics: Semantics,
    rewrites: OnceLock<Vec<Rewrite>>,
    recording_rewrites: OnceLock<Vec<Rewrite>>,
    is_boolean: OnceLock<bool>,
}

impl Domain {
    /// The names that [`Domain::built_in`] knows.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// A domain that ships with the crate.
    pub fn built_in(name: &str) -> Result<Self, ReadError> {
        let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| *known == name) else {
            let known = Self::built_in_names().collect::<Vec<_>>().join(", ");
            return Err(ReadError::new(format!(
                "unknown domain `{name}`; the domains are {known}"
            )));
        };
        Self::parse(name, text)
    }

    /// Reads a rule file in any of the supported formats, from its text. `name` is for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self, ReadError> {
        Self::read(name, text.as_bytes())
    }

    /// Reads a rule file in any of the supported formats.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Self::read(&path.display().to_string(), open(path)?)
    }

    fn read(name: &str, input: impl BufRead) -> Result<Self, ReadError> {
        let file = read::rule_file(name, input)?;
        Ok(Self(Arc::new(Inner {
            name: name.to_owned(),
            semantics: Semantics::new(&file.declarations, &file.operators),
            file,
            rewrites: OnceLock::new(),
            recording_rewrites: OnceLock::new(),
            is_boolean: OnceLock::new(),
        })))
    }

    /// The built-in name, or the file's path.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The rules, in the file's order.
    pub fn rules(&self) -> &[Rule] {
        &self.0.file.rules
    }

    /// One rewrite for each of [`Domain::rules`].
    pub fn rewrites(&self) -> &[Rewrite] {
        self.0
            .rewrites
            .get_or_init(|| self.rules().iter().map(|rule| rule.rewrite(None)).collect())
    }

    /// All that decides a result, a line each, whatever the file's format, comments and layout.
    pub fn description(&self) -> Vec<String> {
        let operators = self.operators().iter();
        let operators: String = operators
            .map(|(_, Operator { name, arity })| format!(" {name}/{arity}"))
            .collect();
        let rules = self.rules().iter();
        let rules = rules.map(|rule| format!("{}: {}", rule.name, rule.text(self.operators())));
        rules
            .chain(self.0.file.declarations.lines())
            .chain([format!("operators{operators}")])
            .collect()
    }

    /// The operators that the file mentions.
    pub fn operators(&self) -> &Operators {
        &self.0.file.operators
    }

    /// The operators with operands that random terms are made of, in the file's order.
    pub fn branches(&self) -> impl Iterator<Item = &Operator> {
        self.0
            .file
            .branches
            .iter()
            .map(|&op| self.operators().get(op))
    }

    /// The text of the leaves that random terms are made of.
    pub fn leaves(&self) -> &[String] {
        &self.0.file.leaves
    }

    /// The terms that the rule file itself holds, as an egglog file does. Each is built when it is
    /// asked for, because a term holds a copy of every `let` that it uses.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = Term> + use<> {
        let (domain, mut copier) = (self.clone(), Copier::default());
        (0..self.file().terms.len()).map(move |index| {
            let terms = &domain.file().terms;
            terms.build(index, domain.operators(), &mut copier)
        })
    }

    /// Whether terms are matrices, whose shapes must fit.
    pub fn has_matrices(&self) -> bool {
        self.0.file.declarations.matrices
    }

    /// Whether every rule holds by truth table, so that a result must keep its input's.
    pub fn is_boolean(&self) -> bool {
        let holds = |rule| is_tautology(self.operators(), rule);
        *self
            .0
            .is_boolean
            .get_or_init(|| self.rules().iter().all(holds))
    }

    /// Reads exactly one term. `source` names the text in messages.
    pub fn parse_term(&self, source: &str, text: &str) -> Result<Term, ReadError> {
        read::only_term(self, source, text, self.operators())
    }

    /// Reads exactly one term, whose operators extend another's so that both fit one e-graph.
    pub fn parse_term_beside(
        &self,
        other: &Term,
        source: &str,
        text: &str,
    ) -> Result<Term, ReadError> {
        read::only_term(self, source, text, &other.operators)
    }

    /// Reads terms one at a time. `source` names the input in messages.
    pub fn read_terms<R: BufRead>(&self, source: &str, input: R) -> TermReader<R> {
        TermReader::new(self.clone(), source, input)
    }

    /// Reads the terms of a file one at a time.
    pub fn open_terms(&self, path: &Path) -> Result<TermReader<BufReader<File>>, ReadError> {
        Ok(self.read_terms(&path.display().to_string(), open(path)?))
    }

    /// A fresh analysis for e-graphs that hold this term.
    pub fn analysis(&self, term: &Term) -> Analysis {
        Analysis::new(self.semantics(&term.operators), None)
    }

    /// An analysis and rewrites that build the same e-graphs as the plain ones, and log why.
    pub fn recording(&self, term: &Term, recorder: &Recorder) -> (Analysis, Vec<Rewrite>) {
        let rewrites = self.0.recording_rewrites.get_or_init(|| {
            let rules = self.rules().iter().enumerate();
            rules
                .map(|(index, rule)| rule.rewrite(Some(index)))
                .collect()
        });
        let analysis = Analysis::new(self.semantics(&term.operators), Some(recorder.clone()));
        (analysis, rewrites.clone())
    }

    /// Whether every node of a problem with these operators costs one.
    pub fn cost_is_size(&self, operators: &Operators) -> bool {
        self.semantics(operators).is_size()
    }

    /// A cost that no term can be below: that of the cheapest leaf.
    pub fn least_cost(&self, operators: &Operators) -> f64 {
        self.semantics(operators).least_leaf_cost(operators)
    }

    /// The cost of an expression with each repeat of a subterm paid for. It uses no e-graph.
    pub fn tree_cost(&self, operators: &Operators, expr: &[Node]) -> f64 {
        tree_cost(expr, self.node_costs(operators, expr))
    }

    /// The cost of an expression with each distinct subterm paid for once. It uses no e-graph.
    pub fn dag_cost(&self, operators: &Operators, expr: &[Node]) -> f64 {
        let expr = canonical(expr);
        expr.iter().map(self.node_costs(operators, &expr)).sum()
    }

    fn node_costs(&self, operators: &Operators, expr: &[Node]) -> impl Fn(&Node) -> f64 + use<> {
        let semantics = self.semantics(operators);
        let shapes = semantics.shapes(expr);
        move |node| semantics.cost(node, |child| shapes[usize::from(child)])
    }

    pub(crate) fn semantics(&self, operators: &Operators) -> Semantics {
        let shared = self.0.semantics.clone();
        shared.extended(&self.0.file.declarations, operators)
    }

    pub(crate) fn file(&self) -> &RuleFile {
        &self.0.file
    }
}

impl std::fmt::Debug for Domain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Domain").field(&self.name()).finish()
    }
}

fn open(path: &Path) -> Result<BufReader<File>, ReadError> {
    let file = File::open(path).map_err(|error| ReadError::unreadable(path.display(), &error))?;
    Ok(BufReader::new(file))
}
