//! The step between possible costs, which lets a lower bound be rounded up.

use crate::Graph;

/// Every cost in a graph is a whole multiple of this. Zero if no such step is evident.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Granule(pub f64);

impl Granule {
    /// Looks for a step of up to six decimal places.
    pub fn of(graph: &Graph) -> Self {
        let at_scale = |scale: f64| {
            let divisor = graph.nodes().try_fold(0, |divisor, node| {
                let scaled = (graph.cost(node) * scale).abs();
                let whole =
                    scaled < 1e15 && (scaled - scaled.round()).abs() <= (1e-12 * scaled).min(1e-7);
                whole.then(|| gcd(divisor, scaled.round() as u64))
            })?;
            Some(divisor as f64 / scale)
        };
        Self(
            (0..=6)
                .find_map(|places| at_scale(10f64.powi(places)))
                .unwrap_or(0.0),
        )
    }

    /// The least possible cost that is not below `bound`.
    pub fn round_up(self, bound: f64) -> f64 {
        if self.0 == 0.0 || bound.is_infinite() {
            return bound;
        }
        let steps = bound / self.0;
        bound.max((steps - 1e-4 - 1e-9 * steps.abs()).ceil() * self.0)
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
