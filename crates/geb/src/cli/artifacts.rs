//! The files that `geb optimize` can write beside its results.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use geb_extract::{EGraphView, NamedGraph};
use geb_harness::theory::Outcome;
use geb_lang::{Term, node_cost};

use super::output::OutputFile;
use super::report::json_line;
use super::saved_plan::{Header, SavedPlan};
use super::{Error, Result, dot, stages};

#[derive(Args)]
#[command(next_help_heading = "Files")]
pub struct ArtifactArgs {
    /// Save each term's plan, for `geb replay`
    #[arg(long, value_name = "FILE")]
    save_plan: Option<PathBuf>,
    /// Write each planning stage's visits and values as CSV
    #[arg(long, value_name = "FILE")]
    stages: Option<PathBuf>,
    /// Write the final e-graph as JSON, for `geb extract` (one term only)
    #[arg(long, value_name = "FILE")]
    dump_egraph: Option<PathBuf>,
    /// Write a Graphviz drawing (one term only)
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// What --dot draws
    #[arg(long, value_name = "WHAT", default_value = "egraph", requires = "dot")]
    draw: Drawing,
}

#[derive(Clone, Copy, ValueEnum)]
enum Drawing {
    /// The final e-graph
    Egraph,
    /// The search tree of the first planning stage
    Tree,
}

#[derive(Clone, Copy)]
enum Artifact {
    Plan,
    Stages,
    EGraph,
    Dot(Drawing),
}

/// The open files, each with what it starts with.
pub struct Artifacts(Vec<(OutputFile, String)>);

/// One term's part of each file.
pub struct Contents(Vec<Vec<u8>>);

impl ArtifactArgs {
    pub fn need_search_recorded(&self) -> bool {
        self.wanted().any(|(artifact, _)| {
            matches!(artifact, Artifact::Stages | Artifact::Dot(Drawing::Tree))
        })
    }

    pub fn need_one_term(&self) -> bool {
        self.dot.is_some() || self.dump_egraph.is_some()
    }

    pub fn open<'a>(
        &'a self,
        mut in_use: Vec<&'a Path>,
        plan_header: impl Fn() -> Header,
    ) -> Result<Artifacts> {
        let open = |(artifact, path)| {
            let file = OutputFile::open(path, &in_use)?;
            in_use.push(path);
            let header = match artifact {
                Artifact::Plan => json_line(&plan_header())?,
                Artifact::Stages => stages::HEADER.to_owned(),
                Artifact::EGraph | Artifact::Dot(_) => String::new(),
            };
            Ok((file, header))
        };
        self.wanted()
            .map(open)
            .collect::<Result<_>>()
            .map(Artifacts)
    }

    pub fn render(&self, term: &Term, outcome: &Outcome) -> Result<Contents> {
        let render = |(artifact, _): (Artifact, _)| artifact.render(term, outcome);
        self.wanted()
            .map(render)
            .collect::<Result<_>>()
            .map(Contents)
    }

    fn wanted(&self) -> impl Iterator<Item = (Artifact, &Path)> {
        let all = [
            (Artifact::Plan, &self.save_plan),
            (Artifact::Stages, &self.stages),
            (Artifact::EGraph, &self.dump_egraph),
            (Artifact::Dot(self.draw), &self.dot),
        ];
        all.into_iter()
            .filter_map(|(artifact, path)| Some((artifact, path.as_deref()?)))
    }
}

impl Artifacts {
    pub fn write(&mut self, contents: &Contents) -> Result {
        let mut parts = self.0.iter_mut().zip(&contents.0);
        parts.try_for_each(|((file, header), bytes)| file.write(header.as_bytes(), bytes))
    }
}

impl Artifact {
    fn render(self, term: &Term, outcome: &Outcome) -> Result<Vec<u8>> {
        let operators = &term.operators;
        match self {
            Self::Plan => json_line(&SavedPlan {
                name: term.name.clone(),
                input: term.to_string(),
                term: operators.print(&outcome.terms.term(0)),
                plan: outcome.plan.clone(),
            })
            .map(Vec::from),
            Self::Stages => stages::rows(&term.name, &outcome.stages),
            Self::EGraph => {
                let egraph = &outcome.egraph;
                let view = EGraphView::new(egraph, &outcome.roots, |node| node_cost(egraph, node));
                let label = |node| operators.label(view.enode(node)).into_owned();
                let mut json = Vec::new();
                NamedGraph::numbered(view.graph().clone(), label)
                    .write_json(&mut json)
                    .map_err(Error::failed)?;
                Ok(json)
            }
            Self::Dot(Drawing::Egraph) => Ok(dot::egraph(outcome, operators).into()),
            Self::Dot(Drawing::Tree) => Ok(dot::search_tree(&outcome.tree).into()),
        }
    }
}
