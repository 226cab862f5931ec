//! Extraction: choosing one e-node for each e-class so that the roots' terms are cheap.
//!
//! Everything works on a [`Graph`], a compact copy of an e-graph's shape and costs.
//!
//! ```
//! use egg::{EGraph, SymbolLang};
//! use geb_extract::{EGraphView, TreeCosts};
//!
//! let mut egraph = EGraph::<SymbolLang, ()>::default();
//! let root = egraph.add_expr(&"(* x 1)".parse().unwrap());
//! let x = egraph.add_expr(&"x".parse().unwrap());
//! egraph.union(root, x);
//! egraph.rebuild();
//!
//! let view = EGraphView::new(&egraph, &[root], |_| 1.0);
//! let costs = TreeCosts::new(view.graph());
//! let (term, _) = view.term(view.graph().roots(), |class| costs.best_node(class)).unwrap();
//! assert_eq!(term.to_string(), "x");
//! ```

mod egraph_view;
mod graph;
mod tree_costs;

pub use egraph_view::EGraphView;
pub use graph::{ClassId, Graph, GraphBuilder, NodeId};
pub use tree_costs::TreeCosts;
