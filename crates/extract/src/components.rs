//! Strongly connected components: the only places where choices can form a cycle.

use crate::{ClassId, Graph};

/// The component of each class. A component's number is above those of all that it reaches.
#[derive(Clone, Debug)]
pub(crate) struct Components(Vec<u32>);

impl Components {
    /// The components over every node's edges.
    pub fn new(graph: &Graph) -> Self {
        Self::over(graph.class_count(), |class| graph.successors(class))
    }

    /// Tarjan's algorithm, without recursion.
    pub fn over<'a>(class_count: usize, successors: impl Fn(ClassId) -> &'a [ClassId]) -> Self {
        const UNSEEN: u32 = 0;
        const CLOSED: u32 = u32::MAX;
        let mut low = vec![UNSEEN; class_count];
        let mut component = vec![0; class_count];
        let (mut open, mut path) = (Vec::new(), Vec::new());
        let (mut seen, mut closed) = (0, 0);
        for start in (0..class_count).map(ClassId::new) {
            let mut entering = (low[start.index()] == UNSEEN).then_some(start);
            loop {
                if let Some(class) = entering.take() {
                    seen += 1;
                    low[class.index()] = seen;
                    open.push(class);
                    path.push((class, seen, successors(class)));
                }
                let Some((class, number, rest)) = path.last_mut() else {
                    break;
                };
                while let Some((&next, later)) = rest.split_first() {
                    if low[next.index()] == UNSEEN {
                        entering = Some(next);
                        break;
                    }
                    low[class.index()] = low[class.index()].min(low[next.index()]);
                    *rest = later;
                }
                if entering.is_some() {
                    continue;
                }
                if low[class.index()] == *number {
                    while let Some(member) = open.pop() {
                        low[member.index()] = CLOSED;
                        component[member.index()] = closed;
                        if member == *class {
                            break;
                        }
                    }
                    closed += 1;
                }
                path.pop();
            }
        }
        Self(component)
    }

    #[inline]
    pub fn of(&self, class: ClassId) -> u32 {
        self.0[class.index()]
    }

    /// Whether each of two classes reaches the other.
    #[inline]
    pub fn joins(&self, a: ClassId, b: ClassId) -> bool {
        self.of(a) == self.of(b)
    }
}
