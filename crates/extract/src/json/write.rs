//! Writing egraph-serialize JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::{ClassId, NamedGraph, NodeId};

#[derive(Serialize)]
struct Node<'a> {
    op: &'a str,
    children: Vec<&'a str>,
    eclass: &'a str,
    cost: f64,
}

impl NamedGraph {
    /// Writes the graph, one node a line. A node with an infinite cost, or with a child that has
    /// no finite term, is left out.
    pub fn write_json(&self, writer: impl Write) -> io::Result<()> {
        let graph = &self.graph;
        let trees = crate::TreeCosts::new(graph);
        let witness = |&class: &ClassId| trees.best_node(class).map(|node| self.node_name(node));
        let entry = |node: NodeId| {
            Some(Node {
                op: self.operator(node),
                children: graph
                    .children(node)
                    .iter()
                    .map(witness)
                    .collect::<Option<_>>()?,
                eclass: self.class_name(graph.class_of(node)),
                cost: Some(graph.cost(node)).filter(|cost| cost.is_finite())?,
            })
        };

        let mut writer = BufWriter::new(writer);
        writer.write_all(b"{\"nodes\":{")?;
        let mut separator = "\n";
        for (node, entry) in graph.nodes().filter_map(|node| Some((node, entry(node)?))) {
            writer.write_all(std::mem::replace(&mut separator, ",\n").as_bytes())?;
            serde_json::to_writer(&mut writer, self.node_name(node))?;
            writer.write_all(b":")?;
            serde_json::to_writer(&mut writer, &entry)?;
        }
        writer.write_all(b"\n},\"root_eclasses\":")?;
        let roots: Vec<&str> = graph
            .roots()
            .iter()
            .map(|&root| self.class_name(root))
            .collect();
        serde_json::to_writer(&mut writer, &roots)?;
        writer.write_all(b"}\n")?;
        writer.flush()
    }
}
