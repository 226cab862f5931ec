//! Planning which rewrites an e-graph gets under a node limit.

mod bounds;
mod control;
mod environment;
mod error;
pub mod guide;
mod objective;
mod outcome;
mod plan;
mod planners;
mod problem;
mod rewriting;
mod rounds;
mod run;
mod scheduler;
pub mod search;
mod settings;
mod terms;
pub mod tuning;

pub use bounds::{PlanAnalysis, PlanLanguage};
pub use control::{Alarm, Control, Progress};
pub use environment::{Environment, Measures, Transition};
pub use error::PlanError;
pub use objective::{
    EggCost, Extraction, MergeRoots, NodeCost, Objective, Scalar, TermCost, TermSize, chosen_terms,
};
pub use outcome::{ActionSummary, Gain, Outcome, RuleUse, Stage, StopReason, TreeNode};
pub use plan::{Plan, Step, replay};
pub use planners::{
    ActionSet, Geb, Mcts, Planner, Planners, Pulse, Random, RoundEnvironment, Rounds,
    RuleEnvironment, Stages, StockEgg, Sweep,
};
pub use problem::Problem;
pub use rewriting::{Rules, State};
pub use rounds::Round;
pub use run::Run;
pub use scheduler::PlanScheduler;
pub use settings::{Ingredient, RewardTiming, Settings, TreePolicyName};
pub use terms::Terms;
