//! Reading egraph-serialize JSON.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{ClassId, GraphBuilder, NamedGraph, TreeCosts};

/// With costs up to this size, no DAG cost overflows.
const MAX_COST: f64 = 1e290;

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
        let text = text.trim_start_matches('\u{feff}');
        let file: File = serde_json::from_str(text).map_err(|error| {
            // A cost's own error hides its category, so look at the syntax alone.
            match serde_json::from_str::<serde_json::Value>(text) {
                Err(syntax) if syntax.is_eof() => ReadError::CutOff(syntax.line()),
                _ => ReadError::Malformed(error),
            }
        })?;
        let nodes = file.nodes.0;

        let mut classes = FxHashMap::<&str, ClassId>::default();
        let mut class_names = Vec::new();
        let mut class_of = FxHashMap::with_capacity_and_hasher(nodes.len(), Default::default());
        let mut by_class = Vec::with_capacity(nodes.len());
        for (name, node) in &nodes {
            let class = *classes.entry(&node.eclass.0).or_insert_with(|| {
                class_names.push(node.eclass.0.to_string());
                ClassId::new(class_names.len() - 1)
            });
            if class_of.insert(&*name.0, class).is_some() {
                return Err(ReadError::DuplicateNode(name.0.to_string()));
            }
            by_class.push((class, &*name.0, node));
        }
        by_class.sort_by_key(|&(class, ..)| class);

        let mut builder = GraphBuilder::with_capacity(class_names.len(), nodes.len());
        let (mut node_names, mut operators, mut children) = (Vec::new(), Vec::new(), Vec::new());
        for members in by_class.chunk_by(|a, b| a.0 == b.0) {
            for &(_, name, node) in members {
                children.clear();
                for Text(child) in &node.children {
                    children.push(*class_of.get(&**child).ok_or_else(|| {
                        ReadError::DanglingChild {
                            node: name.to_owned(),
                            child: child.to_string(),
                        }
                    })?);
                }
                if !node.subsumed {
                    builder.add_node(node.cost.0, children.iter().copied());
                    node_names.push(name.to_owned());
                    operators.push(node.op.0.to_string());
                }
            }
            builder.end_class();
        }

        let roots = if roots.is_empty() {
            &file.root_eclasses
        } else {
            roots
        };
        if roots.is_empty() {
            return Err(ReadError::NoRoots);
        }
        let resolve = |root: &String| {
            let class = classes.get(root.as_str()).copied();
            class.ok_or_else(|| ReadError::UnknownRoot(root.clone()))
        };
        let graph = builder.finish(roots.iter().map(resolve).collect::<Result<Vec<_>, _>>()?);
        let trees = TreeCosts::new(&graph);
        if let Some(root) = graph
            .roots()
            .iter()
            .find(|&&root| trees.best_node(root).is_none())
        {
            return Err(ReadError::NoFiniteTerm(
                class_names.swap_remove(root.index()),
            ));
        }
        Ok(Self {
            graph,
            class_names,
            node_names,
            operators,
        })
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `nodes` and `root_eclasses`")]
struct File<'a> {
    #[serde(borrow)]
    nodes: Nodes<'a>,
    #[serde(default)]
    root_eclasses: Vec<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "a node: an object with `eclass`, `children` and `cost`")]
struct Node<'a> {
    #[serde(borrow, default)]
    op: Text<'a>,
    #[serde(borrow, default)]
    children: Vec<Text<'a>>,
    #[serde(borrow)]
    eclass: Text<'a>,
    #[serde(default)]
    cost: NodeCost,
    #[serde(default)]
    subsumed: bool,
}

/// A string that is copied only if it has escapes.
#[derive(Default, Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct NodeCost(f64);

impl Default for NodeCost {
    fn default() -> Self {
        Self(1.0)
    }
}

impl<'de> Deserialize<'de> for NodeCost {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer) {
            Ok(cost) if cost.abs() <= MAX_COST => Ok(Self(cost)),
            Ok(cost) => Err(Error::custom(format!(
                "cost {cost:e} is beyond the limit of {MAX_COST:e}"
            ))),
            Err(error) => Err(Error::custom(format!("a cost is not a number: {error}"))),
        }
    }
}

/// The nodes in the file's order, with any repeated id kept.
struct Nodes<'a>(Vec<(Text<'a>, Node<'a>)>);

impl<'de: 'a, 'a> Deserialize<'de> for Nodes<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Nodes(Vec::new()))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Nodes<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object that maps ids to nodes")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
