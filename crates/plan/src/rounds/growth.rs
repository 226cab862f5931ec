//! Growing an e-graph in passes, where it is most promising.

use std::ops::ControlFlow;

use egg::Id;
use rand::Rng;

use super::Round;
use super::detour::Detour;
use super::ranking::Ranking;
use super::slack::Slacks;
use crate::rewriting::{Match, Presence};
use crate::search::SearchRng;
use crate::{Alarm, PlanAnalysis, PlanLanguage, Problem, State};

/// A pass adds this share of the e-graph, and a few nodes more.
const GROWTH_RATE: f32 = 0.6;
const LEAST_GROWTH: usize = 30;
/// Below the top of a pattern, a pass tries only this many of a class's nodes of one operator.
/// Rules such as `a*0 => 0` give a few classes hundreds of nodes, which would take all the time.
const BREADTH: usize = 3;
/// Bounds on the work of a pass, for each node that the e-graph may hold.
const FUEL_PER_NODE: usize = 400;
const MATCHES_PER_NODE: usize = 8;
/// A cycle that still has room after this many passes ends anyway.
const MAX_PASSES: usize = 200;

pub(super) struct Growth<'a, L: PlanLanguage, N: PlanAnalysis<L>> {
    problem: &'a Problem<L, N>,
    ranking: Ranking,
    detour: Option<Detour>,
    shrinking_passes: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grown {
    Full,
    Saturated,
    Interrupted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// The most promising matches.
    Growing,
    /// Every match. Only this can show saturation.
    Exhaustive,
    /// Only matches that make their class cheaper, or add no node.
    Shrinking,
}

/// The matches of one pass.
#[derive(Default)]
struct Candidates {
    /// Those that make a class cheaper or only merge classes. All of them go first.
    urgent: Vec<Match>,
    ranked: Vec<(f32, Match)>,
    /// Whether one of them makes a class cheaper.
    gains: bool,
    /// Whether no bound cut the search short.
    complete: bool,
    work: u64,
}

impl<'a, L: PlanLanguage, N: PlanAnalysis<L>> Growth<'a, L, N> {
    pub fn new(
        problem: &'a Problem<L, N>,
        state: &State<L, N>,
        round: Round,
        detour: Option<Detour>,
        rng: &mut SearchRng,
    ) -> Self {
        let ranking = Ranking::new(problem, state, round, detour, rng);
        Self {
            problem,
            ranking,
            detour,
            shrinking_passes: round.shrinking,
        }
    }

    /// Grows the e-graph to `nodes`, or until it has a fault.
    pub fn fill(
        mut self,
        state: &mut State<L, N>,
        nodes: usize,
        alarm: &Alarm,
        rng: &mut SearchRng,
    ) -> Grown {
        // The last part of the room is for what the shrinking rules make of the last growth.
        let grown_size = nodes - nodes.saturating_sub(state.live_nodes()) / 10;
        let mut pass = Pass::Growing;
        for _ in 0..MAX_PASSES {
            if alarm.ringing().is_some() {
                return Grown::Interrupted;
            }
            let live = state.live_nodes();
            let target = grown_size.min(
                live + (live as f32 * super::tune("rate", GROWTH_RATE)) as usize + LEAST_GROWTH,
            );
            let candidates = self.search(state, pass, nodes, rng);
            let complete = candidates.complete;
            let applied = self.apply(state, candidates, pass, target);
            pass = match pass {
                _ if state.fault().is_some() || (applied.full && target == grown_size) => break,
                _ if applied.changed => Pass::Growing,
                Pass::Exhaustive if complete => return Grown::Saturated,
                Pass::Exhaustive => break,
                _ => {
                    self.ranking.lift_bars();
                    Pass::Exhaustive
                }
            };
        }
        for _ in 0..self.shrinking_passes {
            if alarm.ringing().is_some() {
                return Grown::Interrupted;
            } else if state.fault().is_some() {
                break;
            }
            let candidates = self.search(state, Pass::Shrinking, nodes, rng);
            let gains = candidates.gains;
            self.apply(state, candidates, Pass::Shrinking, nodes);
            if !gains {
                break;
            }
        }
        Grown::Full
    }

    fn search(
        &self,
        state: &State<L, N>,
        pass: Pass,
        nodes: usize,
        rng: &mut SearchRng,
    ) -> Candidates {
        let (rules, ranking, egraph) = (self.problem.rules(), &self.ranking, state.egraph());
        let slacks = Slacks::new(self.problem, state, self.detour);
        let breadth = if pass == Pass::Exhaustive {
            usize::MAX
        } else {
            super::tune("breadth", BREADTH as f32) as usize
        };
        let mut index = slacks.index(state, rules);
        index.put_first(breadth, |excess| {
            (excess + 2.0 * ranking.unit * rng.random::<f32>()).to_bits()
        });
        let bar = |rule| {
            if pass == Pass::Shrinking {
                f32::NEG_INFINITY
            } else {
                ranking.bar(rule)
            }
        };
        let shrinks = |rule| rules.shape(rule).is_some_and(|shape| shape.shrinks);
        let reaches: Vec<f32> = (0..rules.len()).map(|rule| if shrinks(rule) { f32::INFINITY } else { bar(rule) }).collect();
 let mut scan = rules.matcher().scan(&index, &reaches);
        let fuel = nodes.saturating_mul(FUEL_PER_NODE);
        let most = nodes.saturating_mul(MATCHES_PER_NODE);
        (scan.breadth, scan.fuel) = (breadth, fuel);

        let mut found = Candidates::default();
        let mut scratch = Vec::new();
        // A search that a bound cuts short must not always miss the same classes.
        let (late, early) = index
            .classes()
            .split_at(rng.random_range(0..index.classes().len()));
        let flow = early.iter().chain(late).try_for_each(|&class| {
            let class_slack = slacks.of_class(slacks.view.class(class));
            scan.class(class, class_slack, &mut |rule, registers: &[Id], left| {
                let Some(shape) = rules
                    .shape(rule)
                else {
                    return ControlFlow::Continue(());
                };
                let change = if shape.shrinks || ranking.caution > 0.0 { ranking.change(&slacks, rule, registers) } else { 0.0 };
                let urgent = shape.shrinks && (change < 0.0 || shape.is_bare());
                let key = ranking.key(left, change, rng);
                if !urgent && key > bar(rule) {
                    return ControlFlow::Continue(());
                }
                found.work += 4;
                let candidate = || Match {
                    rule,
                    class,
                    subst: shape.substitution(registers),
                };
                match shape.presence(egraph, registers, &mut scratch) {
                    Presence::Whole(other) if other == class => {}
                    Presence::Whole(_) => {
                        found.gains |= change < 0.0;
                        found.urgent.push(candidate())
                    }
                    _ if urgent => {
                        found.gains |= change < 0.0;
                        found.urgent.push(candidate())
                    }
                    _ => found.ranked.push((key, candidate())),
                }
                match found.urgent.len() + found.ranked.len() < most {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            })
        });
        found.complete = flow.is_continue();
        found.work += (fuel - scan.fuel + 8 * state.live_nodes() + 2 * rules.len()) as u64;

        for rule in
            (0..rules.len()).filter(|&rule| pass != Pass::Shrinking && rules.shape(rule).is_none())
        {
            let matches = state.search(rules, rule, most);
            found.complete &= matches.len() < most;
            found.work += (4 * matches.len() + state.live_nodes()) as u64;
            for candidate in matches {
                let slack = slacks.of_class(slacks.view.class(egraph.find(candidate.class)));
                found
                    .ranked
                    .push((ranking.key(slack, 0.0, rng), candidate));
            }
        }
        found
    }

    /// Applies the candidates in their turns until the e-graph holds `target` nodes.
    fn apply(
        &mut self,
        state: &mut State<L, N>,
        mut found: Candidates,
        pass: Pass,
        target: usize,
    ) -> crate::rewriting::Applied {
        let rules = self.problem.rules();
        state.confirm(rules, &mut found.urgent, |found| found);
        state.confirm(rules, &mut found.ranked, |(_, found)| found);
        let ranked = &found.ranked;
        // Floats that are not negative sort as their bits do.
        let mut order: Vec<u64> = (ranked.iter().zip(0..))
            .map(|((key, _), at)| u64::from(key.to_bits()) << 32 | at)
            .collect();
        order.sort_unstable();
        let position = |entry: u64| entry as u32 as usize;
        let mut counts = vec![0; rules.len()];
        for entry in &mut order {
            let (key, Match { rule, .. }) = ranked[position(*entry)];
            *entry = u64::from(self.ranking.turn(rule, key, counts[rule]).to_bits()) << 32
                | position(*entry) as u64;
            counts[rule] += 1;
        }
        order.sort_unstable();

        let mut turns = order.iter().map(|&entry| &ranked[position(entry)]);
        let applied = state.apply(
            self.problem,
            found
                .urgent
                .iter()
                .chain(turns.by_ref().map(|(_, found)| found))
                .cloned(),
            target,
        );
        state.work += found.work + 3 * ranked.len() as u64;
        if pass != Pass::Shrinking {
            let mut first_left_out = vec![None; rules.len()];
            for (key, found) in turns {
                first_left_out[found.rule].get_or_insert(*key);
            }
            for (rule, key) in first_left_out.into_iter().enumerate() {
                self.ranking.move_bar(rule, key);
            }
        }
        applied
    }
}
