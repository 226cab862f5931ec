//! Congruence closure over the log, keeping the reason for each union (Nieuwenhuis and Oliveras).

use egg::{Id, Language};
use rustc_hash::FxHashMap;

use super::record::{Equation, Reason};
use crate::Node;

/// Why two terms are joined by an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edge {
    Equation {
        reason: Reason,
        reversed: bool,
    },
    /// The same operator on operands that older edges join.
    Congruence,
}

/// A spanning tree of each class of equal terms. A tree's path is a proof, though not a short one.
pub(super) struct Forest {
    /// The next term toward the root, and the edge from here to there.
    parents: Vec<Option<(Id, Edge)>>,
    representatives: Vec<Id>,
    depths: Vec<u32>,
    /// The steps that the edge to the parent stands for, saturating.
    weights: Vec<u64>,
}

struct Closure<'a> {
    terms: &'a [Node],
    parents: Vec<Option<(Id, Edge)>>,
    representatives: Vec<Id>,
    /// Each class is a ring through this list.
    next_members: Vec<Id>,
    /// The members and users of a class, counted at its representative.
    weights: Vec<usize>,
    /// The terms that have this term as an operand.
    users: Vec<Vec<Id>>,
    /// A term for each operator over representatives.
    signatures: FxHashMap<Node, Id>,
    /// The congruence edges, oldest first.
    congruences: Vec<(Id, Id)>,
}

impl Edge {
    pub fn flipped(self) -> Self {
        match self {
            Self::Equation { reason, reversed } => Self::Equation {
                reason,
                reversed: !reversed,
            },
            Self::Congruence => self,
        }
    }
}

impl Forest {
    pub fn new(terms: &[Node], equations: &[Equation]) -> Self {
        let mut closure = Closure::new(terms);
        equations
            .iter()
            .for_each(|&equation| closure.assume(equation));
        let Closure {
            parents,
            representatives,
            congruences,
            ..
        } = closure;
        let mut forest = Self {
            depths: depths(&parents),
            weights: vec![1; terms.len()],
            parents,
            representatives,
        };
        // Oldest first, since an edge's operands are joined by older edges.
        for (a, b) in congruences {
            let lower = std::cmp::max_by_key(a, b, |&term| forest.depths[usize::from(term)]);
            forest.weights[usize::from(lower)] = forest.operand_distance(terms, a, b);
        }
        forest
    }

    /// The same for all the terms of a class.
    pub fn representative(&self, term: Id) -> Id {
        self.representatives[usize::from(term)]
    }

    /// Each edge of the trees.
    pub fn edges(&self) -> impl Iterator<Item = (Id, Id, Edge)> {
        let parents = self.parents.iter().enumerate();
        parents.filter_map(|(term, parent)| {
            parent.map(|(parent, edge)| (Id::from(term), parent, edge))
        })
    }

    /// Each edge on the way between two equal terms, with the term that it leads to.
    pub fn path(&self, from: Id, to: Id) -> Vec<(Id, Edge)> {
        let (mut up, mut down) = (Vec::new(), Vec::new());
        self.climb(from, to, |is_from, term, (parent, edge)| match is_from {
            true => up.push((parent, edge)),
            false => down.push((term, edge.flipped())),
        });
        up.extend(down.into_iter().rev());
        up
    }

    /// How many steps the path between two equal terms stands for, saturating.
    pub fn distance(&self, a: Id, b: Id) -> u64 {
        let mut sum = 0u64;
        self.climb(a, b, |_, term, _| {
            sum = sum.saturating_add(self.weights[usize::from(term)])
        });
        sum
    }

    /// The summed distance between the operands of two congruent terms.
    pub fn operand_distance(&self, terms: &[Node], a: Id, b: Id) -> u64 {
        let [a, b] = [a, b].map(|term| terms[usize::from(term)].children());
        a.iter()
            .zip(b)
            .map(|(&a, &b)| self.distance(a, b))
            .fold(0, u64::saturating_add)
    }

    /// Moves both terms up until they meet, and tells of each move and whether the first made it.
    fn climb(&self, a: Id, b: Id, mut visit: impl FnMut(bool, Id, (Id, Edge))) {
        let mut ends = [a, b];
        while ends[0] != ends[1] {
            let is_first = self.depths[usize::from(ends[0])] >= self.depths[usize::from(ends[1])];
            let end = &mut ends[usize::from(!is_first)];
            let link = self.parents[usize::from(*end)].expect("equal terms share a tree");
            visit(is_first, *end, link);
            *end = link.0;
        }
    }
}

fn depths(parents: &[Option<(Id, Edge)>]) -> Vec<u32> {
    let mut depths = vec![0; parents.len()];
    let mut unknown = Vec::new();
    for mut term in 0..parents.len() {
        while let (0, Some((parent, _))) = (depths[term], parents[term]) {
            unknown.push(std::mem::replace(&mut term, parent.into()));
        }
        while let Some(child) = unknown.pop() {
            depths[child] = depths[term] + 1;
            term = child;
        }
    }
    depths
}

impl<'a> Closure<'a> {
    fn new(terms: &'a [Node]) -> Self {
        let ids = || (0..terms.len()).map(Id::from);
        let mut users = vec![Vec::new(); terms.len()];
        for (term, node) in ids().zip(terms) {
            node.for_each(|operand| users[usize::from(operand)].push(term));
        }
        Self {
            terms,
            parents: vec![None; terms.len()],
            representatives: ids().collect(),
            next_members: ids().collect(),
            weights: users.iter().map(|users| 1 + users.len()).collect(),
            users,
            congruences: Vec::new(),
            signatures: terms.iter().cloned().zip(ids()).collect(),
        }
    }

    fn find(&self, term: Id) -> Id {
        self.representatives[usize::from(term)]
    }

    fn assume(
        &mut self,
        Equation {
            left,
            right,
            reason,
        }: Equation,
    ) {
        let edge = Edge::Equation {
            reason,
            reversed: false,
        };
        let mut pending = std::collections::VecDeque::from([(left, right, edge)]);
        while let Some((a, b, edge)) = pending.pop_front() {
            if self.find(a) == self.find(b) {
                continue;
            }
            let weight = |term| self.weights[usize::from(self.find(term))];
            let (light, heavy, edge) = if weight(a) <= weight(b) {
                (a, b, edge)
            } else {
                (b, a, edge.flipped())
            };
            self.hang(light, heavy, edge);
            if edge == Edge::Congruence {
                self.congruences.push((a, b));
            }
            for member in self.absorb(self.find(light), self.find(heavy)) {
                for &user in &self.users[usize::from(member)] {
                    let signature = self.terms[usize::from(user)]
                        .clone()
                        .map_children(|child| self.find(child));
                    let twin = *self.signatures.entry(signature).or_insert(user);
                    if self.find(twin) != self.find(user) {
                        pending.push_back((user, twin, Edge::Congruence));
                    }
                }
            }
        }
    }

    /// Makes `term` the root of its tree, and puts that under `parent`.
    fn hang(&mut self, mut term: Id, parent: Id, edge: Edge) {
        let mut link = (parent, edge);
        while let Some((old_parent, old_edge)) = self.parents[usize::from(term)].replace(link) {
            link = (term, old_edge.flipped());
            term = old_parent;
        }
    }

    /// Joins two classes, and returns the members of the first.
    fn absorb(&mut self, light: Id, heavy: Id) -> Vec<Id> {
        let next = |&member: &Id| {
            Some(self.next_members[usize::from(member)]).filter(|&next| next != light)
        };
        let members: Vec<Id> = std::iter::successors(Some(light), next).collect();
        for &member in &members {
            self.representatives[usize::from(member)] = heavy;
        }
        self.next_members.swap(light.into(), heavy.into());
        self.weights[usize::from(heavy)] += self.weights[usize::from(light)];
        members
    }
}
