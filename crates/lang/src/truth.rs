//! Truth tables: a check of Boolean results that owes nothing to the rules or the e-graph.

use egg::{ENodeOrVar, Language};
use rustc_hash::FxHashMap;

use crate::function::Function;
use crate::semantics::operands;
use crate::{Expr, Node, Op, Operators, Rule};

/// With more variables than this, as many rows as this would give are sampled.
const MAX_EXHAUSTIVE: usize = 16;
const VARIABLES_PER_WORD: usize = 6;

/// Whether two terms agree on every row, or on 65,536 fixed random rows if they have over 16
/// variables. `None` unless every operator is Boolean.
pub fn same_truth_table(operators: &Operators, a: &[Node], b: &[Node]) -> Option<bool> {
    let mut variables = FxHashMap::default();
    let circuits = [
        compile(operators, a, &mut variables)?,
        compile(operators, b, &mut variables)?,
    ];
    let exhaustive = variables.len() <= MAX_EXHAUSTIVE;
    let words = 1u64
        << variables
            .len()
            .min(MAX_EXHAUSTIVE)
            .saturating_sub(VARIABLES_PER_WORD);
    let mut values: Vec<u64> = Vec::new();
    Some((0..words).all(|word| {
        let [a, b] = circuits.each_ref().map(|gates| {
            values.clear();
            for gate in gates {
                values.push(match *gate {
                    Gate::Constant(bits) => bits,
                    Gate::Variable(index) if exhaustive => column(index, word),
                    Gate::Variable(index) => scramble((index as u64) << 32 | word),
                    Gate::Apply(function, a, b) => {
                        function.on_bits(values[a], values[b]).unwrap_or(0)
                    }
                });
            }
            values.last().copied()
        });
        a == b
    }))
}

/// Whether a rule is an identity of Boolean algebra.
pub(crate) fn is_tautology(operators: &Operators, rule: &Rule) -> bool {
    let mut operators = operators.clone();
    let [left, right] = [&rule.left, &rule.right].map(|side| -> Expr {
        let ground = |node: &ENodeOrVar<Node>| match node {
            ENodeOrVar::ENode(node) => node.clone(),
            ENodeOrVar::Var(variable) => {
                Node::apply(operators.intern(&variable.to_string(), 0), &[])
            }
        };
        side.iter().map(ground).collect()
    });
    same_truth_table(&operators, &left, &right) == Some(true)
}

#[derive(Clone, Copy)]
enum Gate {
    Constant(u64),
    Variable(usize),
    Apply(Function, usize, usize),
}

fn compile(
    operators: &Operators,
    expr: &[Node],
    variables: &mut FxHashMap<Op, usize>,
) -> Option<Vec<Gate>> {
    let gate = |node: &Node| {
        let op = node.op()?;
        if let Some(value) = node.as_boolean() {
            Some(Gate::Constant(if value { u64::MAX } else { 0 }))
        } else if let Some((a, b)) = operands(node, |child| Some(usize::from(child))) {
            let function = Function::named(&operators.get(op).name, node.len())?;
            function.on_bits(0, 0).map(|_| Gate::Apply(function, a, b))
        } else {
            let next = variables.len();
            Some(Gate::Variable(*variables.entry(op).or_insert(next)))
        }
    };
    expr.iter().map(gate).collect()
}

/// One variable's values in 64 consecutive rows of the full table.
fn column(variable: usize, word: u64) -> u64 {
    match variable.checked_sub(VARIABLES_PER_WORD) {
        Some(bit) => (word >> bit & 1).wrapping_neg(),
        // Runs of 2^variable ones and zeros.
        None => u64::MAX / ((1 << (1 << variable)) + 1),
    }
}

/// SplitMix64's output function.
fn scramble(seed: u64) -> u64 {
    let bits = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
