//! Splits a benchmark across machines, and joins the parts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::experiment::Job;
use crate::names::file_name;
use crate::results::Output;
use crate::store::{Manifest, Slot, Tail};
use crate::{Error, Harness, Result};

/// The most missing shards that a message lists.
const MAX_NAMED: usize = 100;

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        };
        parse()
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N, with I from 1 to N")
    }
}

impl Shard {
    pub(crate) fn folder_name(self, benchmark: &str) -> String {
        format!("{benchmark}.shard-{}-of-{}", self.index, self.count)
    }

    /// Deals the jobs out in hash order, so that no shard gets all of the slowest method.
    pub(crate) fn select(self, mut jobs: Vec<Job>) -> Vec<Job> {
        jobs.sort_by(|a, b| a.id.cmp(&b.id));
        let mut own: Vec<Job> = jobs
            .into_iter()
            .skip(self.index - 1)
            .step_by(self.count)
            .collect();
        own.sort_by_key(|job| job.position);
        own
    }
}

/// The arguments of `merge`.
#[derive(Clone, Debug, clap::Args)]
pub struct Merge {
    /// The folders that `bench --shard I/N` wrote
    #[arg(required = true, value_name = "SHARD")]
    pub shards: Vec<PathBuf>,
    /// Where to write.
    #[command(flatten)]
    pub output: Output,
}

impl Merge {
    pub(crate) fn run(&self, harness: &Harness) -> Result<()> {
        let mut merged: Option<Manifest> = None;
        let mut runs = Vec::new();
        let mut seen = HashSet::new();
        let mut present = HashSet::new();
        // A pattern such as `NAME.shard-*` also matches a shard's replaced and unfinished results.
        let is_aside = |folder: &Path| {
            folder
                .extension()
                .is_some_and(|end| end == "old" || end == "partial")
        };
        for folder in self.shards.iter().filter(|folder| !is_aside(folder)) {
            let stored = harness.read(folder, Tail::Whole)?;
            let Some((manifest, shard)) = stored
                .manifest
                .and_then(|m| m.shard.map(|shard| (m, shard)))
            else {
                return Err(Error::bad_file(
                    folder,
                    "was not written by `bench --shard`",
                ));
            };
            let merged = merged.get_or_insert_with(|| manifest.clone());
            if manifest.experiment != merged.experiment {
                return Err(Error::bad_file(
                    folder,
                    "has other inputs or settings than the first shard",
                ));
            }
            if !stored
                .runs
                .iter()
                .all(|run| seen.insert(run.text("job").to_owned()))
            {
                return Err(Error::bad_file(folder, "repeats jobs of an earlier shard"));
            }
            present.insert(shard.index);
            merged.add_builds(manifest.builds);
            runs.extend(stored.runs);
        }
        let mut manifest =
            merged.ok_or_else(|| Error::Input("no finished shards to merge".to_owned()))?;
        if runs.len() < manifest.jobs {
            let count = manifest.shard.map_or(0, |shard| shard.count);
            let missing = (1..=count).filter(|index| !present.contains(index));
            let missing: Vec<usize> = missing.take(MAX_NAMED + 1).collect();
            let cause = match missing.len() {
                0 => "a shard lacks some of its rows".to_owned(),
                1..=MAX_NAMED => format!("missing shards: {missing:?}"),
                _ => format!("missing shards: {:?} and more", &missing[..MAX_NAMED]),
            };
            return Err(Error::Input(format!(
                "the shards hold {} of {} jobs; {cause}",
                runs.len(),
                manifest.jobs
            )));
        }
        manifest.shard = None;
        manifest.name = file_name(&manifest.name);
        let slot = Slot::lock(&self.output.results(), &manifest.name)?;
        if slot.partial.exists() {
            slot.set_aside(&slot.partial)?;
        }
        crate::bench::finish(harness, &self.output, &slot, manifest, runs)
    }
}
