//! The fields of egraph-serialize JSON, before any id is resolved.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::names::Names;

/// With costs up to this size, no DAG cost overflows.
const MAX_COST: f64 = 1e290;

#[derive(Deserialize)]
#[serde(expecting = "an object with `nodes` and `root_eclasses`")]
pub(super) struct File {
    pub nodes: Nodes,
    #[serde(default)]
    pub root_eclasses: Vec<String>,
}

/// The nodes in the file's order, by column, with any repeated id kept.
#[derive(Default)]
pub(super) struct Nodes {
    pub ids: Names,
    pub classes: Names,
    pub operators: Names,
    pub rows: Vec<Row>,
    /// The children of all the nodes.
    pub children: Names,
}

pub(super) struct Row {
    /// `None` if the node is subsumed.
    pub cost: Option<f64>,
    /// Positions in [`Nodes::children`].
    pub children: Range<usize>,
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

impl<'de> Deserialize<'de> for Nodes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Nodes {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object that maps ids to nodes")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((id, node)) = map.next_entry::<Text, Node>()? {
            self.ids.push(&id.0);
            self.classes.push(&node.eclass.0);
            self.operators.push(&node.op.0);
            let first = self.children.len();
            for child in &node.children {
                self.children.push(&child.0);
            }
            self.rows.push(Row {
                cost: (!node.subsumed).then_some(node.cost.0),
                children: first..self.children.len(),
            });
        }
        Ok(self)
    }
}
