//! The options that say what a term costs and who extracts it.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use geb_harness::stoppable_extractors;
use geb_harness::theory::{CostModel, Theory};
use geb_lang::Domain;
use serde::{Deserialize, Serialize};

use super::{Error, Result};

/// A saved plan holds these too, since its steps depend on them.
#[derive(Args, Clone, Deserialize, Serialize)]
pub struct CostArgs {
    /// Pay for a repeated subterm at each use (tree) or once (dag)
    #[arg(long = "cost", value_name = "MODEL", default_value = "tree", value_parser = models())]
    model: CostModel,
    /// The extractor that rewards the planner and gives the result [default: greedy; for dag, best]
    #[arg(long, value_name = "E")]
    extractor: Option<String>,
}

impl CostArgs {
    pub fn theory(&self, domain: Domain) -> Result<Theory> {
        let name = match (self.model, self.extractor.as_deref()) {
            (CostModel::Tree, None | Some("greedy")) => return Ok(Theory::new(domain)),
            (_, name) => name.unwrap_or("best"),
        };
        let extractor = stoppable_extractors().get(name).map_err(Error::bad_input)?;
        Ok(Theory::new(domain).with_extractor(self.model, extractor))
    }
}

fn models() -> impl TypedValueParser<Value = CostModel> {
    PossibleValuesParser::new(["tree", "dag"]).map(|name| {
        if name == "dag" {
            CostModel::Dag
        } else {
            CostModel::Tree
        }
    })
}
