//! Our own rule format, of which Ruler's and Tensat's are special cases.

use egg::{ENodeOrVar, Symbol, Var};

use super::expr::ExprReader;
use super::rule_file::{RuleFile, RuleList, Side, WrittenRule};
use super::sexp::{Forms, Sexp};
use super::{ReadError, directive};
use crate::semantics::Declarations;
use crate::{Guard, Operators};

/// The variables of random terms, unless the file has a `leaves` line.
const VARIABLES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

pub(super) fn read(mut forms: Forms) -> Result<RuleFile, ReadError> {
    let mut file = RuleFile {
        operators: Operators::new(),
        closed: false,
        declarations: Declarations::default(),
        rules: Vec::new(),
        branches: Vec::new(),
        leaves: Vec::new(),
        terms: Default::default(),
    };
    let mut rules = RuleList::default();
    while let Some(start) = forms.next() {
        if directive::is_keyword(start) && !forms.peek().is_some_and(Sexp::is_arrow) {
            if start.text() == "operators" && !rules.rules.is_empty() {
                return Err(start.error("`operators` must come before the rules"));
            }
            let arguments: Vec<_> =
                std::iter::from_fn(|| forms.next_if(|form| !form.starts_line())).collect();
            directive::apply(&mut file, start, &arguments)?;
        } else {
            rules.add(&rule(&mut file, start, &mut forms)?)?;
        }
    }

    let branches = file
        .operators
        .iter()
        .filter(|(_, operator)| operator.arity > 0);
    file.branches = branches.map(|(op, _)| op).collect();
    if file.leaves.is_empty() {
        file.leaves = VARIABLES.map(str::to_owned).into();
        file.leaves.extend(rules.leaves(&file.operators));
    }
    file.rules = rules.rules;
    file.operators = file.operators.into_shared();
    Ok(file)
}

fn rule<'a>(
    file: &mut RuleFile,
    start: Sexp<'a>,
    forms: &mut Forms<'a>,
) -> Result<WrittenRule<'a>, ReadError> {
    let is_pattern = |form: Sexp| !form.is_arrow() && form.as_name().is_none();
    let name = start.as_name();
    let left = if name.is_some() {
        forms.next()
    } else {
        Some(start)
    };
    let left = left.filter(|&form| is_pattern(form));
    let left = left.ok_or_else(|| start.error("expected a rule: `name: left => right`"))?;
    let Some(arrow) = forms.next_if(Sexp::is_arrow) else {
        return Err(match forms.peek().filter(|next| !next.starts_line()) {
            Some(next) => next.error("expected `=>` or `<=>` here"),
            None => left.error("expected `=>` or `<=>` after this pattern"),
        });
    };
    let right = forms.next_if(is_pattern);
    // A pattern that has an arrow of its own on a later line is the next rule's left side.
    let right =
        right.filter(|right| !(right.starts_line() && forms.peek().is_some_and(Sexp::is_arrow)));
    let right = right.ok_or_else(|| arrow.error("expected a pattern after this arrow"))?;

    let mut guards = Vec::new();
    while let Some(keyword) = forms.next_if(|form| form.text() == "if") {
        let first = forms
            .next()
            .ok_or_else(|| keyword.error("expected a guard after `if`"))?;
        guards.push((first, guard(first)?));
        while let Some(form) = forms.next_if(|form| form.is_list() && !form.starts_line()) {
            guards.push((form, guard(form)?));
        }
    }
    if let Some(extra) = forms.peek().filter(|form| !form.starts_line()) {
        return Err(extra.error("unexpected text after the rule"));
    }
    Ok(WrittenRule {
        start,
        name,
        left: side(file, left)?,
        right: side(file, right)?,
        both_ways: arrow.text().starts_with('<'),
        guards,
    })
}

fn side<'a>(file: &mut RuleFile, form: Sexp<'a>) -> Result<Side<'a>, ReadError> {
    let mut reader = ExprReader::new();
    let root = reader.read(form, |application| match application.is_variable() {
        true if application.bracketed => {
            Err(application.head.error("a variable cannot be an operator"))
        }
        true => Ok(ENodeOrVar::Var(variable(application.head))),
        false => application
            .node(&mut file.operators, file.closed)
            .map(ENodeOrVar::ENode),
    })?;
    Ok(Side {
        form,
        pattern: reader.into_expr(root),
    })
}

pub(super) fn variable(atom: Sexp) -> Var {
    Symbol::from(atom.text()).into()
}

fn guard(form: Sexp) -> Result<Guard, ReadError> {
    let parts: Vec<_> = form.elements().collect();
    let words: Vec<_> = parts.iter().map(|part| part.text()).collect();
    let operand = |index: usize| {
        let part = parts[index];
        let is_variable = part.text().starts_with('?');
        is_variable
            .then(|| variable(part))
            .ok_or_else(|| part.error("expected a `?` variable"))
    };
    Ok(match words[..] {
        ["const", _] => Guard::Constant(operand(1)?),
        ["nonzero", _] | ["!=", _, "0"] => Guard::NonZero(operand(1)?),
        ["maybe-nonzero", _] => Guard::MaybeNonZero(operand(1)?),
        ["distinct", _, _] => Guard::Distinct(operand(1)?, operand(2)?),
        _ => {
            let name = words.first().copied().unwrap_or(form.text());
            return Err(form.error(format!(
                "unsupported guard `{name}`; the guards are (const ?a), (nonzero ?a), \
                 (maybe-nonzero ?a) and (distinct ?a ?b)"
            )));
        }
    })
}
