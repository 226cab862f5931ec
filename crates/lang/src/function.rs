//! The operators that constant folding and truth tables understand.

use num_traits::{Signed, Zero};

use crate::limits::NUMBER_BITS;
use crate::{Node, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Absolute,
    Minimum,
    Maximum,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Not,
    And,
    Or,
    Xor,
    Implies,
}

impl Function {
    /// The usual meaning of a name at an arity.
    pub fn named(name: &str, arity: usize) -> Option<Self> {
        Some(match (name, arity) {
            ("+", 2) => Self::Add,
            ("-", 2) => Self::Subtract,
            ("*", 2) => Self::Multiply,
            ("/", 2) => Self::Divide,
            ("pow", 2) => Self::Power,
            ("-" | "neg", 1) => Self::Negate,
            ("abs" | "fabs", 1) => Self::Absolute,
            ("min", 2) => Self::Minimum,
            ("max", 2) => Self::Maximum,
            ("<", 2) => Self::Less,
            ("<=", 2) => Self::AtMost,
            (">", 2) => Self::Greater,
            (">=", 2) => Self::AtLeast,
            ("=" | "==", 2) => Self::Equal,
            ("!=", 2) => Self::Unequal,
            ("~" | "!" | "not", 1) => Self::Not,
            ("&" | "&&" | "and", 2) => Self::And,
            ("|" | "||" | "or", 2) => Self::Or,
            ("^" | "xor", 2) => Self::Xor,
            ("->" | "implies", 2) => Self::Implies,
            _ => return None,
        })
    }

    /// A Boolean function of 64 rows at once. `Not` reads only `a`.
    #[inline]
    pub fn on_bits(self, a: u64, b: u64) -> Option<u64> {
        Some(match self {
            Self::Not => !a,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Implies => !a | b,
            _ => return None,
        })
    }

    /// The exact value, unless it is undefined, irrational or too large. A function of one operand
    /// is given it twice.
    pub fn evaluate(self, a: &Node, b: &Node) -> Option<Node> {
        if let (Some(a), Some(b)) = (a.as_boolean(), b.as_boolean()) {
            return self
                .on_bits(a.into(), b.into())
                .map(|bits| Node::boolean(bits & 1 == 1));
        }
        if let Some(value) = a
            .as_integer()
            .zip(b.as_integer())
            .and_then(|(a, b)| self.on_small(a, b))
        {
            return Some(Node::integer(value));
        }
        let (x, y) = (a.as_number()?, b.as_number()?);
        let truth = |value| Some(Node::boolean(value));
        number::within_limit(match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide if !y.is_zero() => x / y,
            Self::Power => {
                let exponent = i32::try_from(b.as_integer()?).ok()?;
                let least_bits =
                    number::bits(&x).saturating_sub(1) * u64::from(exponent.unsigned_abs());
                if least_bits > NUMBER_BITS || (x.is_zero() && exponent <= 0) {
                    return None;
                }
                x.pow(exponent)
            }
            Self::Negate => -x,
            Self::Absolute => x.abs(),
            Self::Minimum => x.min(y),
            Self::Maximum => x.max(y),
            Self::Less => return truth(x < y),
            Self::AtMost => return truth(x <= y),
            Self::Greater => return truth(x > y),
            Self::AtLeast => return truth(x >= y),
            Self::Equal => return truth(x == y),
            Self::Unequal => return truth(x != y),
            _ => return None,
        })
    }

    /// The common cases, without allocating.
    fn on_small(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            _ => None,
        }
    }
}
