//! The terms of an egglog file, kept with their sharing.

use egg::{ENodeOrVar, Id, Language, PatternAst};

use crate::arena::Copier;
use crate::read::ReadError;
use crate::read::sexp::Sexp;
use crate::read::terms::check_size;
use crate::term::subtree_costs;
use crate::{Expr, Node, Operators, Term};

/// The terms that a rule file holds, in one arena.
pub(crate) struct FileTerms {
    nodes: Vec<ENodeOrVar<Node>>,
    /// The numbering of `nodes`.
    operators: Operators,
    roots: Vec<(String, Id)>,
}

pub(super) struct WrittenTerm<'a> {
    pub name: String,
    pub form: Sexp<'a>,
    pub root: Id,
}

impl Default for FileTerms {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            operators: Operators::new(),
            roots: Vec::new(),
        }
    }
}

impl FileTerms {
    pub(super) fn new(
        nodes: Vec<ENodeOrVar<Node>>,
        operators: Operators,
        terms: Vec<WrittenTerm>,
    ) -> Result<Self, ReadError> {
        let sizes = subtree_costs(&nodes, |_| 1.0);
        let checked = |WrittenTerm { name, form, root }| {
            check_size(form, sizes[usize::from(root)]).map(|()| (name, root))
        };
        Ok(Self {
            roots: terms.into_iter().map(checked).collect::<Result<_, _>>()?,
            nodes,
            operators,
        })
    }

    pub fn len(&self) -> usize {
        self.roots.len()
    }

    /// One term, with operators of its own that extend `shared`.
    pub fn build(&self, index: usize, shared: &Operators, copier: &mut Copier) -> Term {
        let (name, root) = &self.roots[index];
        let mut operators = shared.clone();
        let ground = renumber(
            copier.copy(&self.nodes, *root),
            &self.operators,
            &mut operators,
        );
        Term {
            name: name.clone(),
            expr: Expr::try_from(ground).expect("the reader refuses variables in terms"),
            operators,
        }
    }
}

pub(super) fn renumber(
    mut pattern: PatternAst<Node>,
    from: &Operators,
    to: &mut Operators,
) -> PatternAst<Node> {
    for node in pattern.iter_mut() {
        if let ENodeOrVar::ENode(node) = node
            && let Some(op) = node.op()
        {
            *node = Node::apply(to.intern(&from.get(op).name, node.len()), node.children());
        }
    }
    pattern
}
