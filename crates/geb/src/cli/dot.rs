//! Graphviz drawings of an e-graph and of a search tree.

use std::collections::HashSet;

use egg::Language;
use geb_harness::theory::Outcome;
use geb_lang::Operators;
use geb_plan::TreeNode;

const HIGHLIGHT: &str = ", style=filled, fillcolor=gold";

/// A box for each class. The result's nodes are filled.
pub fn egraph(outcome: &Outcome, operators: &Operators) -> String {
    let egraph = &outcome.egraph;
    let result = &outcome.terms.nodes;
    let ids = egraph.lookup_expr_ids(result).unwrap_or_default();
    let chosen: HashSet<_> = (result.iter().take(ids.len()))
        .map(|node| node.clone().map_children(|child| ids[usize::from(child)]))
        .collect();
    let mut classes: Vec<_> = egraph.classes().collect();
    classes.sort_unstable_by_key(|class| class.id);

    let mut lines = vec![
        "digraph egraph {".to_owned(),
        "  compound=true; ordering=out".to_owned(),
    ];
    let mut edges = Vec::new();
    for class in classes {
        let id = class.id;
        let style = if outcome.roots.contains(&id) {
            "bold"
        } else {
            "dotted"
        };
        lines.push(format!("  subgraph cluster_{id} {{ style={style}"));
        for (index, node) in class.iter().enumerate() {
            let fill = if chosen.contains(node) { HIGHLIGHT } else { "" };
            lines.push(format!(
                "    n{id}_{index} [label={}{fill}]",
                quoted(&operators.label(node))
            ));
            for (operand, &child) in node.children().iter().enumerate() {
                // Graphviz cannot clip an edge at the cluster that it starts in.
                let clip = if child == id {
                    String::new()
                } else {
                    format!("lhead=cluster_{child}, ")
                };
                edges.push(format!(
                    "  n{id}_{index} -> n{child}_0 [{clip}taillabel={operand}]"
                ));
            }
        }
        lines.push("  }".to_owned());
    }
    lines.extend(edges);
    lines.join("\n") + "\n}\n"
}

/// A box for each action with its visits and mean value. The chosen ones are filled.
pub fn search_tree(tree: &[TreeNode]) -> String {
    let mut lines = vec![
        "digraph search {".to_owned(),
        "  rankdir=LR; node [shape=box]".to_owned(),
    ];
    for (index, TreeNode { parent, action }) in tree.iter().enumerate() {
        let label = quoted(&format!(
            "{}\n{} visits, value {:.3}",
            action.name, action.visits, action.value
        ));
        let fill = if action.chosen { HIGHLIGHT } else { "" };
        lines.push(format!("  n{index} [label={label}{fill}]"));
        lines.extend(parent.map(|parent| format!("  n{parent} -> n{index}")));
    }
    lines.join("\n") + "\n}\n"
}

/// Graphviz reads HTML entities even in quoted labels.
fn quoted(text: &str) -> String {
    let escaped = text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n")
        .replace('&', "&amp;");
    format!("\"{escaped}\"")
}
