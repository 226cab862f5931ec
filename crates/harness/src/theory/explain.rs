//! Explanations: replaying a plan with rewrites that log what they do.

use std::fmt::Write;

use geb_lang::proof::{self, Explanation, Reason, Recorder};
use geb_lang::{Analysis, Contradiction, Expr, Node, Term};
use geb_plan::{Plan, Rules, State, Step, StopReason, replay};

use super::{CheckError, Goal, Outcome, Theory};

/// A contradiction's steps are shown if they are this few, and their terms this short.
const MAX_SHOWN_STEPS: usize = 12;
const MAX_SHOWN_BYTES: usize = 2_000;
/// A longer proof is compared with what this many iterations of stock egg give.
const SHORT_PROOF: usize = 8;
const DIRECT_ITERATIONS: usize = 6;

impl Theory {
    /// The checked steps from a term to the result that its plan gave.
    pub fn explain(
        &self,
        term: &Term,
        plan: &Plan,
        result: &Expr,
    ) -> Result<Explanation, CheckError> {
        let (recorder, _) = self.record(Goal::Optimize(term), plan)?;
        self.checked_steps(&recorder, term, &term.expr, result)
    }

    /// The checked steps from `left` to `right`, if the planner solved their [`Theory::proof_problem`].
    pub fn proof(
        &self,
        left: &Term,
        right: &Term,
        outcome: &Outcome,
    ) -> Result<Option<Explanation>, CheckError> {
        let goal = Goal::Prove(left, right);
        if let StopReason::Fault(fault) = &outcome.stop_reason {
            return Err(self.blame(goal, &outcome.plan, fault));
        }
        if outcome.roots[0] != outcome.roots[1] {
            return Ok(None);
        }
        let (recorder, _) = self.record(goal, &outcome.plan)?;
        let planned = self.checked_steps(&recorder, right, &left.expr, &right.expr)?;
        let length = planned.steps().len();
        let direct =
            (length > SHORT_PROOF).then(|| self.direct_proof(left, right, outcome.plan.node_limit));
        let shorter = direct
            .flatten()
            .filter(|direct| direct.steps().len() < length);
        Ok(shorter.or(Some(planned)))
    }

    /// The proof that a little of stock egg finds, if any. A planner simplifies subterms that the proof
    /// need not touch, so its steps for an easy identity can be many times as many.
    fn direct_proof(&self, left: &Term, right: &Term, node_limit: usize) -> Option<Explanation> {
        let steps = vec![Step::Runner(DIRECT_ITERATIONS)];
        let (recorder, state) = self
            .record(Goal::Prove(left, right), &Plan { node_limit, steps })
            .ok()?;
        let is_proved = state.fault().is_none() && state.roots()[0] == state.roots()[1];
        is_proved.then(|| {
            self.checked_steps(&recorder, right, &left.expr, &right.expr)
                .ok()
        })?
    }

    /// The name of a step's rule.
    pub fn reason_name(&self, reason: Reason) -> &str {
        match reason {
            Reason::Rule(index) => &self.domain.rules()[index].name,
            Reason::Fold => "constant folding",
        }
    }

    /// Adds the rules behind a contradiction to its message.
    pub(super) fn blame(&self, goal: Goal, plan: &Plan, fault: &str) -> CheckError {
        let culprits = self
            .culprits(goal, plan)
            .unwrap_or_else(|error| format!("\n  {error}"));
        CheckError::Unsound(format!("{fault}{culprits}"))
    }

    fn culprits(&self, goal: Goal, plan: &Plan) -> Result<String, CheckError> {
        let (recorder, state) = self.record(goal, plan)?;
        let Contradiction(a, b) = state
            .egraph()
            .analysis
            .contradiction()
            .ok_or(CheckError::NotDerived)?;
        let term = goal.last();
        let explanation = self.checked_steps(&recorder, term, &a.expr(), &b.expr())?;

        let mut used = vec![false; self.domain.rules().len()];
        for reason in explanation.reasons() {
            if let Reason::Rule(index) = reason {
                used[index] = true;
            }
        }
        let mut text = String::from("\n  The rules that did it:");
        for (rule, _) in self
            .domain
            .rules()
            .iter()
            .zip(used)
            .filter(|&(_, used)| used)
        {
            let (file, rule_text) = (self.domain.name(), rule.text(&term.operators));
            let _ = write!(
                text,
                "\n    {file}:{}: {}: {rule_text}",
                rule.line, rule.name
            );
        }
        if explanation.steps().len() <= MAX_SHOWN_STEPS {
            let mut steps = format!("\n  The steps:\n      {}", term.operators.print(&a.expr()));
            for step in explanation.steps() {
                let (after, name) = (
                    term.operators.print(&step.term),
                    self.reason_name(step.reason),
                );
                let _ = write!(steps, "\n    = {after}  by {name}");
            }
            text.extend(Some(steps).filter(|steps| steps.len() <= MAX_SHOWN_BYTES));
        }
        Ok(text)
    }

    fn record(
        &self,
        goal: Goal,
        plan: &Plan,
    ) -> Result<(Recorder, State<Node, Analysis>), CheckError> {
        let recorder = Recorder::default();
        let (analysis, rewrites) = self.domain.recording(goal.last(), &recorder);
        let compile = || Rules::new(&rewrites).with_plain_patterns();
        let rules = self.recording_rules.get_or_init(compile).clone();
        let problem = self.pose(goal, rules, analysis);
        Ok((recorder, replay(&problem, plan)?))
    }

    fn checked_steps(
        &self,
        recorder: &Recorder,
        term: &Term,
        from: &Expr,
        to: &Expr,
    ) -> Result<Explanation, CheckError> {
        let explanation = recorder.explain(from, to)?;
        proof::check(&self.domain, &term.operators, from, explanation.steps(), to)?;
        Ok(explanation)
    }
}
