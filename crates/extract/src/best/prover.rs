//! Exact search of a kernel by two methods in turn, since each is quick where the other is hopeless.

use super::branch::Branches;
use crate::kernel::Kernel;
use crate::part::Part;
#[cfg(feature = "solvers")]
use crate::solvers::CoreSearch;
use crate::{Budget, ExtractError};

pub(super) struct Prover {
    branches: Branches,
    #[cfg(feature = "solvers")]
    cores: CoreSearch,
}

impl Prover {
    pub fn new(kernel: Kernel) -> Self {
        Self {
            #[cfg(feature = "solvers")]
            cores: CoreSearch::new(kernel.clone()),
            branches: Branches::new(kernel),
        }
    }

    /// Gives each method about `work`. Returns a lower bound on the kernel's answers that beat the best.
    pub fn run(
        &mut self,
        work: u64,
        part: &mut Part,
        budget: &mut Budget,
    ) -> Result<f64, ExtractError> {
        self.branches.explore(work, part, budget)?;
        let bound = self.branches.bound();
        #[cfg(feature = "solvers")]
        if part.could_gain(bound) {
            return Ok(bound.max(budget.slice(work, |budget| self.cores.run(part, budget))?));
        }
        Ok(bound)
    }
}
