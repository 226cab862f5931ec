//! The indexes of a graph that the searches share.

use crate::Graph;
use crate::components::Components;
use crate::parents::Parents;

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub parents: Parents,
    pub components: Components,
}

impl Shape {
    pub fn new(graph: &Graph) -> Self {
        Self {
            parents: Parents::new(graph),
            components: Components::new(graph),
        }
    }
}
