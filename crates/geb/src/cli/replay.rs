//! `geb replay`.

use std::path::PathBuf;

use clap::Args;
use geb_harness::theory::Theory;
use geb_lang::{Domain, Term, canonical};

use super::input::{DomainArgs, Terms, TermsArgs};
use super::report::{Cost, Optimized, Steps, term_text};
use super::saved_plan::{self, Header, SavedPlan};
use super::{Error, Result, output};

/// The rules and the terms default to those that the plans were made for. Any that are given must be
/// the same.
#[derive(Args)]
#[command(mut_group("DomainArgs", |group| group.required(false)))]
pub struct Replay {
    /// A file from `geb optimize --save-plan`
    plan: PathBuf,
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    domain: Option<DomainArgs>,
    /// Print the rewrite steps from each input to its result
    #[arg(long)]
    explain: bool,
    /// Print one JSON object for each term
    #[arg(long)]
    json: bool,
}

impl Replay {
    pub fn run(&self) -> Result {
        let (header, plans) = saved_plan::read(&self.plan)?;
        let domain = match &self.domain {
            Some(given) => given.load()?,
            None if header.built_in => Domain::built_in(&header.source)?,
            None => Domain::open(header.source.as_ref())?,
        };
        header.check_rules(&domain)?;
        let mut given = self.terms.named(&domain)?;
        let theory = header.cost.theory(domain)?;
        for saved in plans {
            let saved = saved?;
            let input = theory
                .domain()
                .parse_term(&saved.name, &named(&saved.input))?;
            given
                .as_mut()
                .map(|terms| check_input(terms, &saved.name, &input))
                .transpose()?;
            let text = self.replay(&header, &theory, &saved, &input);
            output::print(text.map_err(|error| error.about(&saved.name))?)?;
        }
        match given.and_then(|mut terms| terms.next()).transpose()? {
            Some(extra) => Err(Error::bad_input(format!(
                "there is no plan for the input `{}`",
                extra.name
            ))),
            None => Ok(()),
        }
    }

    fn replay(
        &self,
        header: &Header,
        theory: &Theory,
        saved: &SavedPlan,
        input: &Term,
    ) -> Result<String> {
        let problem = theory.problem(input);
        let state = geb_plan::replay(&problem, &saved.plan)?;
        if let Some(fault) = state.fault() {
            return Err(Error::failed(fault));
        }
        let result = state.extract(&problem).terms.term(0);
        let expected =
            theory
                .domain()
                .parse_term_beside(input, &saved.name, &named(&saved.term))?;
        if canonical(&result) != expected.expr {
            return Err(Error::failed(
                "the plan does not give the term that was saved with it",
            ));
        }
        let explanation = self
            .explain
            .then(|| theory.explain(input, &saved.plan, &result))
            .transpose()?;
        let report = Optimized {
            name: &saved.name,
            planner: &header.planner,
            initial_cost: Cost(theory.cost(input, &input.expr)),
            cost: Cost(theory.cost(input, &result)),
            term: term_text(header.cost.model(), &input.operators, &result),
            run: None,
            explanation: explanation
                .map(|steps| Steps::new(theory, &input.operators, &input.expr, &steps)),
        };
        report.render(self.json)
    }
}

fn check_input(given: &mut Terms, name: &str, input: &Term) -> Result {
    match given.next().transpose()? {
        Some(term)
            if term.operators.print_shared(&term.expr)
                == input.operators.print_shared(&input.expr) =>
        {
            Ok(())
        }
        Some(term) => Err(Error::bad_input(format!(
            "the plan for `{name}` was made for another input than the given `{}`",
            term.name
        ))),
        None => Err(Error::bad_input(format!(
            "the input has no term for the plan of `{name}`"
        ))),
    }
}

/// At the start of a line, a leaf such as `#t` would be a comment.
fn named(term: &str) -> String {
    format!("saved: {term}")
}
