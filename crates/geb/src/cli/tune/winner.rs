//! The best candidate, as a benchmark config of one method, which `optimize --config` also reads.

use geb_lang::Domain;
use toml::{Table, Value, toml};

use crate::cli::input::DomainArgs;
use crate::cli::search::{CONFIG_FORMAT, Search};
use crate::cli::{Error, Result};

pub fn config(
    best: &Search,
    args: &DomainArgs,
    domain: &Domain,
    terms: Vec<String>,
) -> Result<String> {
    let mut settings = Table::try_from(&best.settings).map_err(Error::failed)?;
    // Threads belong to the machine, and never change a result.
    settings.remove("threads");
    let mut input = toml! { exprs = terms };
    match &args.rules {
        Some(path) => {
            let path = std::path::absolute(path).map_err(Error::failed)?;
            input.insert(
                "rules".into(),
                Value::try_from(path).map_err(Error::failed)?,
            )
        }
        None => input.insert("domain".into(), domain.name().into()),
    };
    let methods = Table::from_iter([(best.planner().name().to_owned(), Table::new().into())]);
    let config = toml! {
        format = CONFIG_FORMAT
        inputs = [input]
        methods = methods
        settings = settings
    };
    toml::to_string_pretty(&config).map_err(Error::failed)
}
