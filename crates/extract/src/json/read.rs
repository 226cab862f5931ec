//! Reading egraph-serialize JSON.

use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;

use super::names::Names;
use super::parse::{File, Nodes};
use crate::finite::finite_classes;
use crate::{ClassId, GraphBuilder, NamedGraph};

/// Why a text is not an e-graph that can be extracted from.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The text ends early.
    #[error("the JSON is cut off at line {0}")]
    CutOff(usize),
    /// The text is not JSON, or a field is missing or has the wrong type.
    #[error("not egraph-serialize JSON: {0}")]
    Malformed(serde_json::Error),
    /// Two nodes have this id.
    #[error("node {0:?} is defined twice")]
    DuplicateNode(String),
    /// A child names no node.
    #[error("node {node:?} has a dangling child: {child:?} is not a node")]
    DanglingChild {
        /// The parent's id.
        node: String,
        /// The id that names nothing.
        child: String,
    },
    /// No root is given.
    #[error("there is nothing to extract: `root_eclasses` is missing or empty")]
    NoRoots,
    /// A root names no class.
    #[error("root {0:?} is not a class")]
    UnknownRoot(String),
    /// A root has no term.
    #[error("root {0:?} has no finite term: each of its nodes leads to a cycle or is subsumed")]
    NoFiniteTerm(String),
}

impl NamedGraph {
    /// Reads a file's text. Every root is then known to have a finite term.
    pub fn from_json(text: &str) -> Result<Self, ReadError> {
        Self::from_json_with_roots(text, &[])
    }

    /// As [`from_json`](Self::from_json), but `roots`, if there are any, replace the file's.
    pub fn from_json_with_roots(text: &str, roots: &[String]) -> Result<Self, ReadError> {
        let File {
            nodes,
            root_eclasses,
        } = parse(text.trim_start_matches('\u{feff}'))?;
        let classes = Classes::of(&nodes);
        let children = resolve_children(&nodes, &classes)?;
        let roots = classes.roots(if roots.is_empty() {
            &root_eclasses
        } else {
            roots
        })?;

        let mut by_class: Vec<usize> = (0..nodes.rows.len()).collect();
        by_class.sort_by_key(|&node| classes.of_node[node]);
        let mut builder = GraphBuilder::with_capacity(classes.names.len(), by_class.len());
        let (mut node_names, mut operators) = (Names::default(), Names::default());
        for members in by_class.chunk_by(|&a, &b| classes.of_node[a] == classes.of_node[b]) {
            for &node in members {
                let row = &nodes.rows[node];
                if let Some(cost) = row.cost {
                    builder.add_node(cost, children[row.children.clone()].iter().copied());
                    node_names.push(nodes.ids.get(node));
                    operators.push(nodes.operators.get(node));
                }
            }
            builder.end_class();
        }
        let named = Self {
            graph: builder.finish(roots),
            class_names: classes.names,
            node_names,
            operators,
        };
        let finite = finite_classes(&named.graph, |_| true);
        match named
            .graph
            .roots()
            .iter()
            .find(|root| !finite[root.index()])
        {
            Some(&root) => Err(ReadError::NoFiniteTerm(named.class_name(root).to_owned())),
            None => Ok(named),
        }
    }
}

fn parse(text: &str) -> Result<File, ReadError> {
    serde_json::from_str(text).map_err(|error| {
        // A cost's own error hides its category, so look at the syntax alone. Skipping over half a
        // number would count as bad syntax, and not as the end.
        let whole_numbers = text.trim_end_matches(['-', '+', '.', 'e', 'E']);
        match serde_json::from_str::<IgnoredAny>(whole_numbers) {
            Err(syntax) if syntax.is_eof() => ReadError::CutOff(syntax.line()),
            _ => ReadError::Malformed(error),
        }
    })
}

/// A file's classes, numbered in the order of their first nodes.
#[derive(Default)]
struct Classes<'a> {
    names: Names,
    by_name: FxHashMap<&'a str, ClassId>,
    of_node: Vec<ClassId>,
}

impl<'a> Classes<'a> {
    fn of(nodes: &'a Nodes) -> Self {
        let mut classes = Self::default();
        for node in 0..nodes.rows.len() {
            let name = nodes.classes.get(node);
            let class = classes.by_name.entry(name).or_insert_with(|| {
                classes.names.push(name);
                ClassId::new(classes.names.len() - 1)
            });
            classes.of_node.push(*class);
        }
        classes
    }

    fn roots(&self, names: &[String]) -> Result<Vec<ClassId>, ReadError> {
        if names.is_empty() {
            return Err(ReadError::NoRoots);
        }
        let resolve = |root: &String| {
            let class = self.by_name.get(root.as_str()).copied();
            class.ok_or_else(|| ReadError::UnknownRoot(root.clone()))
        };
        names.iter().map(resolve).collect()
    }
}

/// The class of each of [`Nodes::children`].
fn resolve_children(nodes: &Nodes, classes: &Classes) -> Result<Vec<ClassId>, ReadError> {
    let mut by_id = FxHashMap::with_capacity_and_hasher(nodes.rows.len(), Default::default());
    for (node, &class) in classes.of_node.iter().enumerate() {
        let id = nodes.ids.get(node);
        if by_id.insert(id, class).is_some() {
            return Err(ReadError::DuplicateNode(id.to_owned()));
        }
    }
    let mut children = Vec::with_capacity(nodes.children.len());
    for (node, row) in nodes.rows.iter().enumerate() {
        for child in row.children.clone().map(|child| nodes.children.get(child)) {
            children.push(*by_id.get(child).ok_or_else(|| ReadError::DanglingChild {
                node: nodes.ids.get(node).to_owned(),
                child: child.to_owned(),
            })?);
        }
    }
    Ok(children)
}
