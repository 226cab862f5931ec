//! The extractors that call a solver: CBC for `ilp` and `lp`, and a SAT solver for `maxsat`.

mod cbc;
mod encoding;
mod ilp;
mod loops;
mod lp;
mod maxsat;
mod totalizer;

pub use ilp::Ilp;
pub use lp::Lp;
pub(crate) use maxsat::CoreSearch;
pub use maxsat::MaxSat;
