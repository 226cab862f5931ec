//! The lines of a rule file that are not rules.

use super::ReadError;
use super::rule_file::{RuleFile, cost};
use super::sexp::Sexp;
use crate::function::Function;
use crate::number;
use crate::semantics::{Declarations, Meaning};

pub(super) fn is_keyword(form: Sexp) -> bool {
    matches!(
        form.text(),
        "operators" | "leaves" | "cost" | "default-cost" | "number-cost" | "fold" | "matrices"
    )
}

pub(super) fn apply(
    file: &mut RuleFile,
    keyword: Sexp,
    arguments: &[Sexp],
) -> Result<(), ReadError> {
    if let Some(list) = arguments.iter().find(|argument| argument.is_list()) {
        return Err(list.error(format!("`{}` takes no brackets", keyword.text())));
    }
    let declarations = &mut file.declarations;
    match (keyword.text(), arguments) {
        ("operators", [_, ..]) => {
            file.closed = true;
            for &argument in arguments {
                let (name, Some(arity)) = name_and_arity(argument) else {
                    return Err(
                        argument.error("expected an operator with its arity, such as `+/2`")
                    );
                };
                file.operators.intern(name, arity);
            }
        }
        ("leaves", [_, ..]) => file
            .leaves
            .extend(arguments.iter().map(|leaf| leaf.text().to_owned())),
        ("cost", &[operator, value]) => {
            let (name, arity) = name_and_arity(operator);
            if number::parse(name) != Ok(None) {
                return Err(operator.error("all numbers have one cost; set it with `number-cost`"));
            }
            if !declarations.costs.insert(name, arity, cost(value)?) {
                return Err(operator.error(format!("`{}` already has a cost", operator.text())));
            }
        }
        ("default-cost", &[value]) => declarations.default_cost = Some(cost(value)?),
        ("number-cost", &[value]) => declarations.number_cost = Some(cost(value)?),
        ("fold", []) => declarations.fold_all = true,
        ("fold", _) => arguments
            .iter()
            .try_for_each(|&argument| fold(declarations, argument))?,
        ("matrices", []) => declarations.matrices = true,
        (name, _) => {
            let example = match name {
                "operators" => " +/2 neg/1",
                "leaves" => " x y 0 1",
                "cost" => " * 4",
                "matrices" => "",
                _ => " 2",
            };
            return Err(keyword.error(format!("expected a line such as `{name}{example}`")));
        }
    }
    Ok(())
}

/// Splits `name/2`. The arity is optional.
fn name_and_arity(atom: Sexp<'_>) -> (&str, Option<usize>) {
    let split = atom
        .text()
        .rsplit_once('/')
        .filter(|(name, _)| !name.is_empty());
    let split =
        split.and_then(|(name, arity)| Some((name, Some(arity.parse::<u16>().ok()?.into()))));
    split.unwrap_or((atom.text(), None))
}

/// Declares `+`, `-/1`, or `plus:+` for an operator that folds like another.
fn fold(declarations: &mut Declarations, atom: Sexp) -> Result<(), ReadError> {
    let (text, only_arity) = name_and_arity(atom);
    let (name, like) = text.rsplit_once(':').unwrap_or((text, text));
    let arities = (1..=2).filter(|&arity| only_arity.is_none_or(|only| only == arity));
    let functions: Vec<_> = arities
        .filter_map(|arity| Some((arity, Function::named(like, arity)?)))
        .collect();
    if functions.is_empty() {
        return Err(atom.error(format!(
            "cannot fold `{}`; name a known operator that it behaves like, as in `plus:+`",
            atom.text()
        )));
    }
    for (arity, function) in functions {
        if !declarations
            .meanings
            .insert(name, Some(arity), Meaning::Folds(function))
        {
            return Err(atom.error(format!("`{name}` already folds")));
        }
    }
    Ok(())
}
