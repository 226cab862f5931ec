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
#[derive(Default)]
pub(crate) struct Matcher {
    root: Branch,
    registers: usize,
}

#[derive(Default)]
struct Branch {
    matched: Vec<usize>,
    next: Vec<(Instruction, Branch)>,
}

impl Matcher {
    pub fn new<'a>(programs: impl IntoIterator<Item = (usize, &'a Program)>) -> Self {
        let mut matcher = Self::default();
        for (rule, program) in programs {
            matcher.registers = matcher.registers.max(program.registers);
            let mut branch = &mut matcher.root;
            for &instruction in &program.instructions {
                let known = branch
                    .next
                    .iter()
                    .position(|(other, _)| *other == instruction);
                let place = known.unwrap_or_else(|| {
                    branch.next.push((instruction, Branch::default()));
                    branch.next.len() - 1
                });
                branch = &mut branch.next[place].1;
            }
            branch.matched.push(rule);
        }
        matcher
    }

    /// Starts a search that may look at `fuel` nodes.
    pub fn scan<'a>(&'a self, index: &'a Index, fuel: usize) -> Scan<'a> {
        let registers = vec![Id::from(0); self.registers.max(1)];
        Scan {
            root: &self.root,
            index,
            registers,
            fuel,
        }
    }
}

/// A search in progress.
pub(crate) struct Scan<'a> {
    root: &'a Branch,
    index: &'a Index,
    registers: Vec<Id>,
    fuel: usize,
}

impl Scan<'_> {
    /// Calls `found` with the rule and registers of every match at `class` whose nodes' excess
    /// adds up to at most `allowance`. Breaks when `found` does, or the fuel is gone.
    #[inline]
    pub fn class(
        &mut self,
        class: Id,
        allowance: f32,
        found: &mut impl FnMut(usize, &[Id]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.registers[0] = class;
        self.follow(self.root, allowance, found)
    }

    fn follow(
        &mut self,
        branch: &Branch,
        allowance: f32,
        found: &mut impl FnMut(usize, &[Id]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for &rule in &branch.matched {
            found(rule, &self.registers)?;
        }
        for (instruction, next) in &branch.next {
            match *instruction {
                Instruction::Compare(a, b) => {
                    if self.registers[a] == self.registers[b] {
                        self.follow(next, allowance, found)?;
                    }
                }
                Instruction::Bind {
                    class,
                    operator,
                    arity,
                    out,
                } => {
                    let nodes = self.index.nodes(self.registers[class], operator);
                    let Some(fuel) = self.fuel.checked_sub(nodes.len()) else {
                        return ControlFlow::Break(());
                    };
                    self.fuel = fuel;
                    for &node in nodes {
                        if node.excess <= allowance {
                            let children = self.index.children(node, arity);
                            for (register, &child) in self.registers[out..].iter_mut().zip(children)
                            {
                                *register = child;
                            }
                            self.follow(next, allowance - node.excess, found)?;
                        }
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}
