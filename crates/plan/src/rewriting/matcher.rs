//! Bounded matching of many patterns at once, over an [`Index`].

use std::collections::VecDeque;
use std::ops::ControlFlow;

use egg::{ENodeOrVar, Id, Language, PatternAst, Var};

use super::index::{Index, Operator, Operators};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instruction {
    /// For each node of a register's class with this operator, loads its children from `out` on.
    Bind {
        class: usize,
        operator: Operator,
        arity: usize,
        out: usize,
    },
    /// Goes on if two registers hold the same class.
    Compare(usize, usize),
}

/// One left side. Register zero holds the class being matched.
pub(crate) struct Program {
    instructions: Vec<Instruction>,
    pub variables: Vec<(Var, usize)>,
    registers: usize,
}

impl Program {
    pub fn compile<L: Language>(pattern: &PatternAst<L>, operators: &mut Operators<L>) -> Self {
        let mut program = Self {
            instructions: Vec::new(),
            variables: Vec::new(),
            registers: 1,
        };
        let mut waiting = VecDeque::from([(pattern.root(), 0)]);
        while let Some((part, register)) = waiting.pop_front() {
            match &pattern[part] {
                ENodeOrVar::Var(var) => match program.variables.iter().find(|(v, _)| v == var) {
                    Some(&(_, first)) => {
                        program
                            .instructions
                            .push(Instruction::Compare(first, register));
                    }
                    None => program.variables.push((*var, register)),
                },
                ENodeOrVar::ENode(node) => {
                    let out = program.registers;
                    program.registers += node.len();
                    program.instructions.push(Instruction::Bind {
                        class: register,
                        operator: operators.intern(node),
                        arity: node.len(),
                        out,
                    });
                    // Leaves and variables only ever reject, so they go before further loops.
                    for (offset, &child) in node.children().iter().enumerate() {
                        match pattern[child].is_leaf() {
                            true => waiting.push_front((child, out + offset)),
                            false => waiting.push_back((child, out + offset)),
                        }
                    }
                }
            }
        }
        program
    }
}

/// Programs merged into a trie, so that rules with a common start share its work.
pub(crate) struct Matcher {
    /// The root first, and every branch before those it leads to.
    branches: Vec<Branch>,
    registers: usize,
}

#[derive(Default)]
struct Branch {
    matched: Vec<usize>,
    next: Vec<(Instruction, usize)>,
}

impl Matcher {
    pub fn new<'a>(programs: impl IntoIterator<Item = (usize, &'a Program)>) -> Self {
        let mut branches = vec![Branch::default()];
        let mut registers = 1;
        for (rule, program) in programs {
            registers = registers.max(program.registers);
            let mut at = 0;
            for &instruction in &program.instructions {
                let known = branches[at]
                    .next
                    .iter()
                    .find(|(other, _)| *other == instruction);
                at = known.map(|&(_, next)| next).unwrap_or_else(|| {
                    let new = branches.len();
                    branches[at].next.push((instruction, new));
                    branches.push(Branch::default());
                    new
                });
            }
            branches[at].matched.push(rule);
        }
        Self {
            branches,
            registers,
        }
    }

    /// Starts a search that may skip a rule's matches whose slack is above its `reach`.
    pub fn scan<'a>(&'a self, index: &'a Index, reach: impl Fn(usize) -> f32) -> Scan<'a> {
        let mut reaches = vec![f32::NEG_INFINITY; self.branches.len()];
        for (at, branch) in self.branches.iter().enumerate().rev() {
            let below = branch.next.iter().map(|&(_, next)| reaches[next]);
            let here = branch.matched.iter().map(|&rule| reach(rule));
            reaches[at] = below.chain(here).fold(f32::NEG_INFINITY, f32::max);
        }
        let registers = vec![Id::from(0); self.registers];
        Scan {
            branches: &self.branches,
            reaches,
            index,
            registers,
            fuel: 0,
            breadth: usize::MAX,
        }
    }
}

/// A search in progress.
pub(crate) struct Scan<'a> {
    branches: &'a [Branch],
    reaches: Vec<f32>,
    index: &'a Index,
    registers: Vec<Id>,
    /// How many more nodes it may look at.
    pub fuel: usize,
    /// How many nodes of one operator it tries in a class below the top of a pattern.
    pub breadth: usize,
}

/// Takes a match's rule, registers and slack.
pub(crate) trait Found: FnMut(usize, &[Id], f32) -> ControlFlow<()> {}

impl<F: FnMut(usize, &[Id], f32) -> ControlFlow<()>> Found for F {}

impl Scan<'_> {
    /// Reports the matches at a class. The slack of one is the class's plus its nodes' excess.
    /// Breaks when `found` does, or the fuel is gone.
    #[inline]
    pub fn class(&mut self, class: Id, slack: f32, found: &mut impl Found) -> ControlFlow<()> {
        self.registers[0] = class;
        self.follow(0, slack, found)
    }

    fn follow(&mut self, branch: usize, slack: f32, found: &mut impl Found) -> ControlFlow<()> {
        let branch = &self.branches[branch];
        for &rule in &branch.matched {
            found(rule, &self.registers, slack)?;
        }
        for &(instruction, next) in &branch.next {
            let reach = self.reaches[next];
            match instruction {
                _ if slack > reach => {}
                Instruction::Compare(a, b) => {
                    if self.registers[a] == self.registers[b] {
                        self.follow(next, slack, found)?;
                    }
                }
                Instruction::Bind {
                    class,
                    operator,
                    arity,
                    out,
                } => {
                    let nodes = self.index.nodes(self.registers[class], operator);
                    let nodes = if class == 0 {
                        nodes
                    } else {
                        &nodes[..nodes.len().min(self.breadth)]
                    };
                    let Some(fuel) = self.fuel.checked_sub(nodes.len()) else {
                        return ControlFlow::Break(());
                    };
                    self.fuel = fuel;
                    for &node in nodes {
                        if slack + node.excess <= reach {
                            let children = self.index.children(node, arity);
                            for (register, &child) in self.registers[out..].iter_mut().zip(children)
                            {
                                *register = child;
                            }
                            self.follow(next, slack + node.excess, found)?;
                        }
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}
