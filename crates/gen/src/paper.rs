//! The paper's generator, draw for draw.

use geb_lang::{Domain, Operator, Term};
use rand_mt::Mt;

use crate::{GenError, named_term};

/// Terms grow by about half with each level.
pub const MAX_DEPTH: usize = 24;

const LEAF_CHANCE: f64 = 0.6;

/// Makes the paper's terms, named `DOMAIN-depth-seed`.
#[derive(Clone, Debug)]
pub struct PaperGenerator {
    domain: Domain,
    operators: Vec<Operator>,
    leaves: Leaves,
    depth: usize,
}

/// A leaf comes from `first` with the given chance, and otherwise from `second`.
#[derive(Clone, Debug)]
struct Leaves {
    chance: f64,
    first: &'static [&'static str],
    second: &'static [&'static str],
}

/// NumPy's legacy random source.
struct NumPy(Mt);

impl PaperGenerator {
    /// A generator for the built-in `math` or `prop`.
    pub fn new(domain: &Domain, depth: usize) -> Result<Self, GenError> {
        let leaves = match domain.name() {
            "math" => Leaves {
                chance: 0.6,
                first: &["0", "1", "2", "3", "-1"],
                second: &["0", "1", "2"],
            },
            "prop" => Leaves {
                chance: 0.5,
                first: &["true", "false"],
                second: &["a", "b", "c", "d"],
            },
            other => return Err(GenError::NotInPaper(other.to_owned())),
        };
        if !(1..=MAX_DEPTH).contains(&depth) {
            return Err(GenError::Depth(depth));
        }
        let operators: Vec<_> = domain.branches().cloned().collect();
        if operators.is_empty() {
            return Err(GenError::Nothing("operators"));
        }
        Ok(Self {
            domain: domain.clone(),
            operators,
            leaves,
            depth,
        })
    }

    /// The term of one seed.
    pub fn term(&self, seed: u64) -> Result<Term, GenError> {
        let mut random = NumPy(Mt::new(seed.try_into().map_err(|_| GenError::Seed(seed))?));
        let root = random.pick(&self.operators);
        let text = self.node(root, 0, &mut random);
        named_term(&self.domain, format_args!("{}-{seed}", self.depth), &text)
    }

    fn node(&self, operator: &Operator, level: usize, random: &mut NumPy) -> String {
        let leaf_chance = if level == 0 { 0.0 } else { LEAF_CHANCE };
        application(operator, || {
            if random.uniform() < leaf_chance || level >= self.depth {
                let Leaves {
                    chance,
                    first,
                    second,
                } = self.leaves;
                let choices = if random.uniform() < chance {
                    first
                } else {
                    second
                };
                (*random.pick(choices)).to_owned()
            } else {
                // The operands repeat the child's operator, so operators come in pairs.
                let child = random.pick(&self.operators);
                application(child, || self.node(child, level + 1, random))
            }
        })
    }
}

fn application(operator: &Operator, operand: impl FnMut() -> String) -> String {
    let operands: Vec<_> = std::iter::repeat_with(operand)
        .take(operator.arity)
        .collect();
    format!("({} {})", operator.name, operands.join(" "))
}

impl NumPy {
    /// 53 bits from two words.
    fn uniform(&mut self) -> f64 {
        let (high, low) = (self.0.next_u32() >> 5, self.0.next_u32() >> 6);
        (u64::from(high) << 26 | u64::from(low)) as f64 / (1u64 << 53) as f64
    }

    /// Masks words to the next power of two, and rejects those out of range.
    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        let mask = choices.len().next_power_of_two() - 1;
        loop {
            if let Some(choice) = choices.get(self.0.next_u32() as usize & mask) {
                return choice;
            }
        }
    }
}
