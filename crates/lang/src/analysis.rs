//! The e-class analysis of every domain: constants, folding, shapes and contradictions.

use std::sync::Arc;

use egg::{DidMerge, Id, Language};

use crate::proof::Recorder;
use crate::semantics::{Meaning, Semantics};
use crate::{Expr, Node, Op, Shape};

/// The e-graph of every domain.
pub type EGraph = egg::EGraph<Node, Analysis>;

/// Tracks constants and shapes, and notices when two different constants become equal.
///
/// It belongs to one term's operators; [`Domain::analysis`](crate::Domain::analysis) makes it.
#[derive(Clone, Debug)]
pub struct Analysis {
    semantics: Arc<Semantics>,
    /// Whether a node's facts can depend on its children's. If not, no change is passed upward.
    propagates: bool,
    contradiction: Option<Contradiction>,
    recorder: Option<Recorder>,
}

/// What is known about an e-class. Most classes have none, and pay for one null pointer.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// The constant that the class equals.
    pub constant: Option<Constant>,
    /// The shape of a matrix.
    pub shape: Option<Shape>,
    /// While recording: a term of the class, in the recorder's arena.
    witness: Option<Id>,
}

/// A number or a Boolean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    /// The leaf.
    pub value: Node,
    /// The constructor around it, in a language that writes `(Const 1)`.
    pub wrapper: Option<Op>,
}

/// Two different constants that the rules made equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contradiction(pub Constant, pub Constant);

/// A node's own cost in its domain, without its children's.
#[inline]
pub fn node_cost(egraph: &EGraph, node: &Node) -> f64 {
    let analysis = &egraph.analysis;
    if analysis.propagates {
        analysis.semantics.cost(node, |child| shape(egraph, child))
    } else {
        analysis.semantics.fixed_cost(node)
    }
}

impl Analysis {
    pub(crate) fn new(semantics: Semantics, recorder: Option<Recorder>) -> Self {
        Self {
            propagates: semantics.has_meanings(),
            semantics: Arc::new(semantics),
            contradiction: None,
            recorder,
        }
    }

    /// The first two different constants that became equal. Nothing in such an e-graph holds.
    pub fn contradiction(&self) -> Option<&Contradiction> {
        self.contradiction.as_ref()
    }

    pub(crate) fn recorder(&self) -> Option<&Recorder> {
        self.recorder.as_ref()
    }

    fn facts(egraph: &EGraph, node: &Node) -> Option<Box<Facts>> {
        let Self {
            semantics,
            recorder,
            ..
        } = &egraph.analysis;
        let bare = |value| Constant {
            value,
            wrapper: None,
        };
        let constant = if node.is_constant() {
            Some(bare(node.clone()))
        } else if semantics.meaning(node) == Some(Meaning::WrapsNumber) {
            literal(egraph, node.children()[0]).map(|value| Constant {
                value: value.clone(),
                wrapper: node.op(),
            })
        } else {
            let folded = semantics.fold(node, |child| literal(egraph, child));
            if let (Some(recorder), Some(value)) = (recorder, &folded) {
                recorder.folded(egraph, node, value);
            }
            folded.map(bare)
        };
        let shape = semantics.shape(node, |child| shape(egraph, child));
        let witness = recorder
            .as_ref()
            .map(|recorder| recorder.witness_of(egraph, node));
        (constant.is_some() || shape.is_some() || witness.is_some()).then(|| {
            Box::new(Facts {
                constant,
                shape,
                witness,
            })
        })
    }

    fn merge_facts(&mut self, into: &mut Facts, from: Facts) -> DidMerge {
        if let (Some(recorder), Some(a), Some(b)) = (&self.recorder, into.witness, from.witness) {
            into.witness = Some(recorder.smaller(a, b));
        }
        let constants = egg::merge_option(&mut into.constant, from.constant, |a, b| {
            if a.wrapper == b.wrapper && a.value != b.value {
                self.contradiction
                    .get_or_insert_with(|| Contradiction(a.clone(), b));
            }
            DidMerge(false, false)
        });
        constants | egg::merge_option(&mut into.shape, from.shape, |_, _| DidMerge(false, false))
    }
}

impl egg::Analysis<Node> for Analysis {
    type Data = Option<Box<Facts>>;

    #[inline]
    fn make(egraph: &mut EGraph, node: &Node, _: Id) -> Self::Data {
        let analysis = &egraph.analysis;
        if analysis.propagates || analysis.recorder.is_some() || node.is_constant() {
            Self::facts(egraph, node)
        } else {
            None
        }
    }

    #[inline]
    fn merge(&mut self, into: &mut Self::Data, from: Self::Data) -> DidMerge {
        let changed = egg::merge_option(into, from, |into, from| self.merge_facts(into, *from));
        if self.propagates {
            changed
        } else {
            DidMerge(false, false)
        }
    }

    #[inline]
    fn modify(egraph: &mut EGraph, class: Id) {
        if egraph.analysis.propagates
            && let Some(value) = literal(egraph, class).cloned()
        {
            let leaf = egraph.add(value);
            if leaf != egraph.find(class) {
                egraph.union(class, leaf);
            }
        }
    }
}

impl Constant {
    /// The constant as a term.
    pub fn expr(&self) -> Expr {
        let wrapper = self.wrapper.map(|op| Node::apply(op, &[Id::from(0)]));
        std::iter::once(self.value.clone()).chain(wrapper).collect()
    }
}

/// The number or Boolean that a class equals.
pub(crate) fn literal(egraph: &EGraph, class: Id) -> Option<&Node> {
    let constant = egraph[class].data.as_ref()?.constant.as_ref()?;
    constant.wrapper.is_none().then_some(&constant.value)
}

pub(crate) fn witness(egraph: &EGraph, class: Id) -> Id {
    let witness = egraph[class].data.as_ref().and_then(|facts| facts.witness);
    witness.expect("a recording analysis gives every class a witness")
}

fn shape(egraph: &EGraph, class: Id) -> Option<Shape> {
    egraph[class].data.as_ref()?.shape
}
