//! Which matches a round applies first.

use egg::Id;
use rand::Rng;
use rustc_hash::FxHashMap;

use super::Round;
use super::detour::Detour;
use super::slack::{Slacks, node_cost};
use crate::rewriting::Part;
use crate::search::SearchRng;
use crate::{PlanAnalysis, PlanLanguage, Problem, State};

/// Ranks matches by slack within a rule, and lets the rules take turns.
pub(super) struct Ranking {
    rules: Vec<RankedRule>,
    /// The mean node cost.
    pub unit: f32,
    fairness: f32,
    pub caution: f32,
 
    noise: f32,
}

struct RankedRule {
    /// A guess at the cost of the right side's own nodes.
    node_costs: f64,
    /// The right side's variables, and how often each occurs.
    registers: Vec<(usize, f64)>,
    handicap: f32,
    /// Matches whose key is above this would not get their turn, and are not collected.
    bar: f32,
}

impl Ranking {
    pub fn new<L: PlanLanguage, N: PlanAnalysis<L>>(
        problem: &Problem<L, N>,
        state: &State<L, N>,
        round: Round,
        detour: Option<Detour>,
        rng: &mut SearchRng,
    ) -> Self {
        // A node's cost may depend on its children, so a pattern's is guessed from its like.
        let mut cheapest: FxHashMap<L::Discriminant, f64> = FxHashMap::default();
        let mut total = 0.0;
        for node in state.egraph().classes().flat_map(|class| class.iter()) {
            let cost = node_cost(problem, state.egraph(), node, detour);
            total += cost;
            let least = cheapest.entry(node.discriminant()).or_insert(cost);
            *least = least.min(cost);
        }
        let mean = (total / state.live_nodes() as f64).clamp(1e-30, 1e30);
        let unit = mean as f32;
        let fairness = f32::from(round.fairness) * unit;
        let rank = |rule| {
            let handicap = f32::from(round.spread) * fairness * rng.random::<f32>();
            let mut ranked = RankedRule {
                node_costs: 0.0,
                registers: Vec::new(),
                handicap,
                bar: f32::INFINITY,
            };
            let right = problem
                .rules()
                .shape(rule)
                .map_or(&[][..], |shape| &shape.right);
            for right in right {
                match &right.part {
                    Part::Register(register) => {
                        ranked.registers.push((*register, right.occurrences))
                    }
                    Part::Node(node) => {
                        ranked.node_costs +=
                            right.occurrences * cheapest.get(&node.discriminant()).unwrap_or(&mean);
                    }
                }
            }
            if right.is_empty() {
                // With nothing known of the right side, it is taken to cost what the class does.
                ranked.registers.push((0, 1.0));
            }
            ranked
        };
        Self {
            rules: (0..problem.rules().len()).map(rank).collect(),
            unit,
            fairness,
            caution: f32::from(round.caution) / 100.0,
            noise: f32::from(round.noise) * unit ,
        }
    }

    /// How much more than its class a match's right side costs.
    #[inline]
    pub fn change<L: PlanLanguage>(
        &self,
        slacks: &Slacks<L>,
        rule: usize,
        registers: &[Id],
    ) -> f32 {
        let rule = &self.rules[rule];
        let variables = rule
            .registers
            .iter()
            .map(|&(register, times)| times * slacks.cost(registers[register]));
        (rule.node_costs + variables.sum::<f64>() - slacks.cost(registers[0])) as f32
    }

    /// A match's place within its rule, from the slacks of its two sides. Least goes first.
    #[inline]
    pub fn key(&self, left: f32, change: f32, rng: &mut SearchRng) -> f32 {
        let slack = left + self.caution * change;
        (slack + self.noise * rng.random::<f32>()).max(0.0)
    }

    

/// A match's place among all rules, given how many of its rule's come before it.
    pub fn turn(&self, rule: usize, key: f32, before: u32) -> f32 {
        key + self.rules[rule].handicap + self.fairness * ((before + 1) as f32).ln()
    }

    #[inline]
    pub fn bar(&self, rule: usize) -> f32 {
        self.rules[rule].bar
    }

    /// Sets a rule's bar for the next pass: just above the first match that did not get its turn.
    pub fn move_bar(&mut self, rule: usize, first_left_out: Option<f32>) {
        let (step, bar) = (self.unit + 0.2 * self.noise, &mut self.rules[rule].bar);
        *bar = first_left_out.map_or(1.5 * *bar + 2.0 * step, |key| key + step);
    }

    pub fn lift_bars(&mut self) {
        self.rules
            .iter_mut()
            .for_each(|rule| rule.bar = f32::INFINITY);
    }
}
