//! The file of `--save-plan`: JSON lines, a header and then one plan for each term.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use geb_lang::Domain;
use geb_plan::Plan;
use serde::{Deserialize, Serialize};
use serde_json::{Deserializer, Value};

use super::cost::CostArgs;
use super::{Error, Result};

const VERSION: u64 = 1;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What all the plans of a file were made for.
#[derive(Deserialize, Serialize)]
pub struct Header {
    version: u64,
    /// The built-in domain's name, or the rule file's path.
    source: String,
    built_in: bool,
    /// [`Domain::description`].
    rules: Vec<String>,
    pub cost: CostArgs,
    pub planner: String,
}

#[derive(Deserialize, Serialize)]
pub struct SavedPlan {
    pub name: String,
    pub input: String,
    pub term: String,
    pub plan: Plan,
}

impl Header {
    pub fn new(domain: &Domain, built_in: bool, cost: &CostArgs, planner: &str) -> Self {
        Self {
            version: VERSION,
            source: domain.name().to_owned(),
            built_in,
            rules: domain.description(),
            cost: cost.clone(),
            planner: planner.to_owned(),
        }
    }

    /// The rules at the saved name or path, which may have changed since.
    pub fn load_rules(&self) -> Result<Domain> {
        match self.built_in {
            true => Ok(Domain::built_in(&self.source)?),
            false if !Path::new(&self.source).exists() => Err(Error::bad_input(format!(
                "the plan's rules, {}, are not there; give them with --rules",
                self.source
            ))),
            false => Ok(Domain::open(self.source.as_ref())?),
        }
    }

    /// Refuses other rules, naming the first difference.
    pub fn check_rules(&self, domain: &Domain) -> Result {
        check_rules("plan", &self.source, &self.rules, domain)
    }
}

/// Refuses a domain whose description is not the one that `what` was saved with.
pub fn check_rules(what: &str, source: &str, saved: &[String], domain: &Domain) -> Result {
    let saved: Vec<String> = saved
        .iter()
        .filter(|line| !prices_a_number(line, domain))
        .cloned()
        .collect();
    let given = domain.description();
    if saved == given {
        return Ok(());
    }
    let same = saved.iter().zip(&given).take_while(|(a, b)| a == b).count();
    let line = |lines: &[String]| {
        lines
            .get(same)
            .map_or("nothing".to_owned(), |line| format!("`{line}`"))
    };
    Err(Error::bad_input(format!(
        "the {what} was made for other rules, from {source}: it has {} where {} has {}",
        line(&saved),
        domain.name(),
        line(&given),
    )))
}

/// Files saved by 0.1.0 may list a `cost NUMBER` line, which had no effect and is now refused.
fn prices_a_number(line: &str, domain: &Domain) -> bool {
    let name = line
        .strip_prefix("cost ")
        .and_then(|rest| rest.split(' ').next());
    let term = name.and_then(|name| domain.parse_term("cost", name).ok());
    term.is_some_and(|term| term.expr.iter().all(|node| node.op().is_none()))
}

/// The header, and the plans one at a time.
pub fn read(path: &Path) -> Result<(Header, impl Iterator<Item = Result<SavedPlan>> + use<>)> {
    let refuse = |why: &dyn std::fmt::Display| Error::bad_input(why).about(path.display());
    let name = path.display().to_string();
    let malformed = move |error| Error::bad_input(format!("{name}: not a saved plan: {error}"));
    let mut file = BufReader::new(File::open(path).map_err(|error| refuse(&error))?);
    if file
        .fill_buf()
        .map_err(|error| refuse(&error))?
        .starts_with(BYTE_ORDER_MARK)
    {
        file.consume(BYTE_ORDER_MARK.len());
    }
    let mut json = Deserializer::from_reader(file);
    // Another version may have other fields, so look at the version first.
    let header = Value::deserialize(&mut json).map_err(&malformed)?;
    if let Some(version) = header.get("version").filter(|version| **version != VERSION) {
        return Err(refuse(&format!(
            "this is a version {version} plan, and geb reads version {VERSION}"
        )));
    }
    let header = Header::deserialize(header).map_err(&malformed)?;
    Ok((
        header,
        json.into_iter().map(move |plan| plan.map_err(&malformed)),
    ))
}
