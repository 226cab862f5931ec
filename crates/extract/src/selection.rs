//! An answer that can change one class at a time, at a price in proportion to the change.

use crate::shape::Shape;
use crate::{Choices, ClassId, Graph, NodeId, TreeCosts};

/// Valid choices with a reference count for each class.
///
/// A class is *active* while a root reaches it. The choice of an idle class is only a plan for when
/// a switch comes to need it; plans may be missing or cyclic, and such a switch is refused.
pub(crate) struct Selection<'a> {
    graph: &'a Graph,
    shape: &'a Shape,
    choices: Choices,
    references: Vec<u32>,
    cost: f64,
    work: u64,
    /// The references that the latest switch added and dropped, to undo it.
    added: Vec<ClassId>,
    dropped: Vec<ClassId>,
    /// Classes already active that the latest switch uses, and that might lead back to it.
    suspects: Vec<ClassId>,
    path: Vec<(ClassId, &'a [ClassId])>,
    marks: Vec<u64>,
    mark: u64,
}

impl<'a> Selection<'a> {
    /// `choices` must be valid.
    pub fn new(graph: &'a Graph, shape: &'a Shape, choices: Choices) -> Self {
        let mut references = vec![0; graph.class_count()];
        let mut cost = 0.0;
        let mut stack = graph.roots().to_vec();
        while let Some(class) = stack.pop() {
            references[class.index()] += 1;
            if let (1, Some(node)) = (references[class.index()], choices.get(class)) {
                cost += graph.cost(node);
                stack.extend(graph.children(node));
            }
        }
        Self {
            graph,
            shape,
            choices,
            references,
            cost,
            work: 0,
            added: Vec::new(),
            dropped: Vec::new(),
            suspects: Vec::new(),
            path: Vec::new(),
            marks: vec![0; graph.class_count()],
            mark: 0,
        }
    }

    /// The DAG cost, up to the rounding error of the switches so far.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    pub fn into_choices(self) -> Choices {
        self.choices
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    #[inline]
    pub fn is_active(&self, class: ClassId) -> bool {
        self.references[class.index()] > 0
    }

    /// Whether `node` is an alternative in an active class.
    #[inline]
    pub fn can_switch_to(&self, node: NodeId) -> bool {
        let class = self.graph.class_of(node);
        self.is_active(class) && self.choices.get(class) != Some(node)
    }

    /// Plans each idle class afresh, as its cheapest tree at the given prices.
    ///
    /// An active class counts for the fraction `rent` of its dearest path. At 0 it is free, which
    /// favours sharing; above 0, plans prefer low classes, which less often close a cycle.
    pub fn replan(&mut self, rent: f64, mut price: impl FnMut(NodeId) -> f64) {
        let graph = self.graph;
        let plans = TreeCosts::cheapest_first(graph, &self.shape.parents, |node, solved| {
            let below = graph.children(node).iter().map(|&child| solved.cost(child));
            if !self.is_active(graph.class_of(node)) {
                (price(node) + below.sum::<f64>()).min(f64::MAX)
            } else if self.can_switch_to(node) {
                f64::INFINITY
            } else {
                rent * graph.cost(node) + below.fold(0.0, f64::max)
            }
        });
        self.choices = plans.into_choices();
    }

    /// Switches an active class to `node`, unless that adds more than `allowance` to the cost,
    /// closes a cycle, or follows more than about `max_work` edges.
    pub fn try_switch(&mut self, node: NodeId, allowance: f64, max_work: usize) -> bool {
        let class = self.graph.class_of(node);
        let Some(old) = self.choices.get(class) else {
            return false;
        };
        self.added.clear();
        self.dropped.clear();
        let change = self
            .acquire(node, max_work)
            .map(|paid| paid - self.release(old, max_work))
            .filter(|&change| {
                change <= allowance
                    && self.dropped.len() <= max_work
                    && self.avoids(class, max_work)
            });
        self.work += (4 + self.added.len() + self.dropped.len()) as u64;
        match change {
            Some(change) => {
                self.cost += change;
                self.choices.set(class, node);
            }
            None => {
                for class in &self.dropped {
                    self.references[class.index()] += 1;
                }
                for class in &self.added {
                    self.references[class.index()] -= 1;
                }
            }
        }
        change.is_some()
    }

    /// References all that `node` needs, and returns what that costs.
    fn acquire(&mut self, node: NodeId, max_work: usize) -> Option<f64> {
        let graph = self.graph;
        let class = graph.class_of(node);
        let mut paid = graph.cost(node);
        self.mark += 1;
        self.marks[class.index()] = self.mark;
        self.suspects.clear();
        self.path.clear();
        self.path.push((class, graph.children(node)));
        while let Some((above, rest)) = self.path.last_mut() {
            let Some((&child, later)) = rest.split_first() else {
                self.marks[above.index()] = 0;
                self.path.pop();
                continue;
            };
            *rest = later;
            if self.marks[child.index()] == self.mark || self.added.len() > max_work {
                return None;
            }
            self.added.push(child);
            self.references[child.index()] += 1;
            if self.references[child.index()] == 1 {
                let plan = self.choices.get(child)?;
                paid += graph.cost(plan);
                self.marks[child.index()] = self.mark;
                self.path.push((child, graph.children(plan)));
            } else if self.shape.components.joins(class, child) {
                self.suspects.push(child);
            }
        }
        Some(paid)
    }

    /// Drops `node`'s references, and returns what that saves.
    fn release(&mut self, node: NodeId, max_work: usize) -> f64 {
        let mut saved = self.graph.cost(node);
        self.path
            .push((self.graph.class_of(node), self.graph.children(node)));
        while self.dropped.len() <= max_work {
            let Some((_, children)) = self.path.pop() else {
                break;
            };
            for &child in children.iter().take(max_work + 1) {
                self.dropped.push(child);
                self.references[child.index()] -= 1;
                if let (0, Some(node)) = (self.references[child.index()], self.choices.get(child)) {
                    saved += self.graph.cost(node);
                    self.path.push((child, self.graph.children(node)));
                }
            }
        }
        saved
    }

    /// Whether no suspect's term contains `class`.
    fn avoids(&mut self, class: ClassId, max_work: usize) -> bool {
        self.mark += 1;
        let mut visited = 0;
        while let Some(suspect) = self.suspects.pop() {
            if suspect == class || visited > max_work {
                return false;
            }
            self.work += 1;
            if std::mem::replace(&mut self.marks[suspect.index()], self.mark) == self.mark {
                continue;
            }
            if let Some(node) = self.choices.get(suspect) {
                let children = self.graph.children(node).iter();
                visited += children.len();
                let components = &self.shape.components;
                self.suspects
                    .extend(children.filter(|&&child| components.joins(class, child)));
            }
        }
        true
    }
}
