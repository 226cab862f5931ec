//! The options that name rules and terms.

use std::io::{self, BufReader, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use geb_lang::{Domain, ReadError, Term};

use super::{Error, Result};

pub type Terms = Box<dyn Iterator<Item = Result<Term, ReadError>> + Send>;

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct DomainArgs {
    /// A built-in domain
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Domain::built_in_names()))]
    domain: Option<String>,
    /// A rule file: ours, Ruler's, Tensat's or egglog's
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
}

#[derive(Args)]
pub struct TermsArgs {
    /// A file of s-expressions, each with an optional `name:` in front; `-` is standard input
    #[arg(value_name = "TERMS")]
    terms: Option<PathBuf>,
    /// One term
    #[arg(
        long,
        value_name = "S",
        conflicts_with = "terms",
        allow_hyphen_values = true
    )]
    expr: Option<String>,
}

impl DomainArgs {
    pub fn load(&self) -> Result<Domain> {
        Ok(match &self.rules {
            Some(path) => Domain::open(path)?,
            None => Domain::built_in(self.domain.as_deref().unwrap_or_default())?,
        })
    }
}

impl TermsArgs {
    pub fn path(&self) -> Option<&Path> {
        self.terms.as_deref()
    }

    /// The terms that the options name, if they name any.
    pub fn named(&self, domain: &Domain) -> Result<Option<Terms>> {
        Ok(Some(match (&self.expr, self.path()) {
            (Some(text), _) => Box::new(std::iter::once(domain.parse_term("--expr", text))),
            (None, Some(path)) if path == Path::new("-") => standard_input(domain),
            (None, Some(path)) => Box::new(domain.open_terms(path).map_err(|error| {
                let is_term = path.to_string_lossy().starts_with('(');
                let hint = if is_term {
                    "; give a term with --expr"
                } else {
                    ""
                };
                Error::bad_input(format!("{error}{hint}"))
            })?),
            (None, None) => return Ok(None),
        }))
    }

    /// The named terms, or else those of the rule file, or else piped ones.
    pub fn open(&self, domain: &Domain) -> Result<Terms> {
        match self.named(domain)? {
            Some(terms) => Ok(terms),
            None if domain.terms().len() > 0 => Ok(Box::new(domain.terms().map(Ok))),
            None if !io::stdin().is_terminal() => Ok(standard_input(domain)),
            None => Err(no_terms()),
        }
    }
}

pub fn no_terms() -> Error {
    Error::bad_input(
        "the input has no terms; give a file of terms, `-` for standard input, or --expr",
    )
}

fn standard_input(domain: &Domain) -> Terms {
    Box::new(domain.read_terms("<stdin>", BufReader::new(io::stdin())))
}
