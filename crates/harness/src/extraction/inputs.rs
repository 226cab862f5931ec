//! E-graphs as benchmark inputs: from files, generated, or grown from terms.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use geb_extract::{EGraphView, Family, NamedGraph, NodeId};
use geb_lang::node_cost;
use geb_plan::{Control, Planner, Settings, StockEgg};
use serde::{Deserialize, Serialize};

use crate::{Error, Failure, Fields, Files, Input, Result, Status, TermInput};

const MAX_SIZE: usize = 10_000_000;
const MAX_COUNT: u32 = 100_000;

/// Where a worker gets an e-graph from.
#[derive(Serialize, Deserialize)]
pub struct EGraphInput(Source);

#[derive(Serialize, Deserialize)]
enum Source {
    File(PathBuf),
    Generated {
        family: Family,
        size: usize,
        seed: u64,
    },
    Grown {
        term: TermInput,
        node_limit: usize,
    },
}

pub(super) struct Loaded {
    pub named: NamedGraph,
    /// The DAG cost of the term that the e-graph was grown from, if that is known.
    pub input_cost: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileTable {
    egraphs: PathBuf,
    /// The most files taken from each folder.
    count: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FamilyTable {
    family: Family,
    size: usize,
    #[serde(default)]
    seed: u32,
    count: Option<u32>,
}

impl EGraphInput {
    pub(super) fn read_all(table: &Fields, files: &Files) -> Result<Vec<Input<Self>>> {
        let mut fields = table.clone();
        // This lets one config run on the user's folder if there is one, and otherwise on its own inputs.
        let otherwise: Option<Vec<toml::Table>> = fields.take("otherwise")?;
        if let Some(tables) = otherwise.filter(|_| files.data().is_none()) {
            fields.take::<PathBuf>("egraphs")?;
            let read = |table| Self::read_all(&fields.clone().with_defaults(table), files);
            let inputs: Vec<_> = tables.iter().map(read).collect::<Result<_>>()?;
            return Ok(inputs.into_iter().flatten().collect());
        }
        let has = |key| fields.cells().contains_key(key);
        let inputs = if has("egraphs") {
            from_files(&fields, files)?
        } else if has("family") {
            generated(&fields)?
        } else if let Some(node_limit) = fields.take("node_limit")? {
            let settings = Settings {
                node_limit,
                ..Settings::default()
            };
            settings
                .validate()
                .map_err(|error| table.error("node_limit", error))?;
            let grown = |input: Input<TermInput>| {
                Input::new(
                    input.suite,
                    input.name,
                    Source::Grown {
                        term: input.payload,
                        node_limit,
                    },
                )
            };
            TermInput::read_all(&fields, files)?
                .into_iter()
                .map(grown)
                .collect()
        } else {
            return Err(table.error("", "give `egraphs`, `family`, or terms with a `node_limit`"));
        };
        Ok(inputs.into_iter().map(|input| input.map(Self)).collect())
    }

    pub(super) fn load(&self) -> Result<Loaded, Failure> {
        let (named, input_cost) = match &self.0 {
            Source::File(path) => {
                let text =
                    fs::read_to_string(path).map_err(|error| Status::Error.because(error))?;
                let named = NamedGraph::from_json(&text);
                (named.map_err(|error| Status::Error.because(error))?, None)
            }
            &Source::Generated { family, size, seed } => {
                let label = |node: NodeId| format!("op{}", node.index());
                (
                    NamedGraph::numbered(family.generate(size, seed), label),
                    None,
                )
            }
            Source::Grown { term, node_limit } => {
                let (theory, term) = term.load_theory()?;
                let settings = Settings {
                    node_limit: *node_limit,
                    ..Settings::default()
                };
                let outcome =
                    StockEgg.plan(&theory.problem(&term), &settings, &Control::default())?;
                let egraph = &outcome.egraph;
                let view = EGraphView::new(egraph, &outcome.roots, |node| node_cost(egraph, node));
                let label = |node| term.operators.label(view.enode(node)).to_string();
                let cost = theory.domain().dag_cost(&term.operators, &term.expr);
                (
                    NamedGraph::numbered(view.graph().clone(), label),
                    Some(cost),
                )
            }
        };
        Ok(Loaded { named, input_cost })
    }

    /// The e-graph's file, if it came from one.
    pub(super) fn path(&self) -> Option<&Path> {
        match &self.0 {
            Source::File(path) => Some(path),
            Source::Generated { .. } | Source::Grown { .. } => None,
        }
    }
}

fn generated(fields: &Fields) -> Result<Vec<Input<Source>>> {
    let FamilyTable {
        family,
        size,
        seed,
        count,
    } = fields.parse()?;
    if !(1..=MAX_SIZE).contains(&size) {
        return Err(fields.error("size", format!("give a size from 1 to {MAX_SIZE}")));
    }
    if count.is_some_and(|count| count > MAX_COUNT) {
        return Err(fields.error("count", format!("the most is {MAX_COUNT}")));
    }
    let input = |offset| {
        let seed = u64::from(seed) + u64::from(offset);
        Input::new(
            family.to_string(),
            format!("{family}-{size}-{seed}"),
            Source::Generated { family, size, seed },
        )
    };
    Ok((0..count.unwrap_or(1)).map(input).collect())
}

/// One input for each JSON file under a folder. Its suite is the folder that holds it.
fn from_files(fields: &Fields, files: &Files) -> Result<Vec<Input<Source>>> {
    let table: FileTable = fields.parse()?;
    let top = files.resolve(&table.egraphs)?;
    let top = top
        .canonicalize()
        .map_err(|error| Error::bad_file(&top, error))?;
    let mut inputs = Vec::new();
    let mut found_in: HashMap<String, usize> = HashMap::new();
    for entry in walkdir::WalkDir::new(&top)
        .follow_links(true)
        .sort_by_file_name()
    {
        let entry = entry.map_err(|error| Error::bad_file(&top, error))?;
        let path = entry.path();
        let is_json = path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("json"));
        if !entry.file_type().is_file() || !(is_json || path == top) {
            continue;
        }
        let folder = path.parent().unwrap_or(path);
        let below_top = folder
            .strip_prefix(&top)
            .ok()
            .filter(|rest| *rest != Path::new(""));
        let suite = below_top
            .map(Path::as_os_str)
            .or(folder.file_name())
            .unwrap_or_default()
            .to_string_lossy();
        let found = found_in.entry(suite.to_string()).or_default();
        *found += 1;
        if table.count.is_some_and(|count| *found > count) {
            continue;
        }
        if path.to_str().is_none() {
            return Err(Error::bad_file(path, "the path is not UTF-8"));
        }
        let content = fs::read(path).map_err(|error| Error::bad_file(path, error))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        inputs.push(Input::new(suite, name, Source::File(path.to_owned())).with_content(&content));
    }
    if inputs.is_empty() {
        return Err(Error::bad_file(&top, "there is no .json file here"));
    }
    Ok(inputs)
}
