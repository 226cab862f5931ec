//! The e-node of every domain.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use egg::{Id, Language};
use num_rational::BigRational;
use num_traits::ToPrimitive;

use crate::Op;

/// An operator with its operands, or a number, in 16 bytes.
///
/// An operator means something only beside the [`Operators`](crate::Operators) that numbered it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    /// The children past `arity` are zero.
    Inline {
        arity: u8,
        op: Op,
        children: [Id; 2],
    },
    /// Boxed twice for a thin pointer.
    Wide(Op, Box<Box<[Id]>>),
    Integer(i64),
    /// Never a value that fits `Integer`.
    Rational(Arc<BigRational>),
}

/// A [`Node`] without its children.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Head {
    /// An operator, which fixes the arity.
    Op(Op),
    /// A number that fits 64 bits.
    Integer(i64),
    /// Any other number.
    Rational(Arc<BigRational>),
}

impl Node {
    /// An operator applied to as many children as its arity.
    #[inline]
    pub fn apply(op: Op, children: &[Id]) -> Self {
        let zero = Id::from(0);
        let (arity, children) = match *children {
            [] => (0, [zero, zero]),
            [only] => (1, [only, zero]),
            [left, right] => (2, [left, right]),
            _ => return Self(Kind::Wide(op, Box::new(children.into()))),
        };
        Self(Kind::Inline {
            arity,
            op,
            children,
        })
    }

    /// A whole number.
    pub const fn integer(value: i64) -> Self {
        Self(Kind::Integer(value))
    }

    /// A number. Equal values give equal nodes.
    pub fn number(value: BigRational) -> Self {
        match value.numer().to_i64() {
            Some(integer) if value.is_integer() => Self::integer(integer),
            _ => Self(Kind::Rational(Arc::new(value))),
        }
    }

    /// `true` or `false`.
    pub fn boolean(value: bool) -> Self {
        Self::apply(if value { Op::TRUE } else { Op::FALSE }, &[])
    }

    /// The operator, unless this is a number.
    #[inline]
    pub fn op(&self) -> Option<Op> {
        match self.0 {
            Kind::Inline { op, .. } | Kind::Wide(op, _) => Some(op),
            Kind::Integer(_) | Kind::Rational(_) => None,
        }
    }

    /// The value of a number.
    pub fn as_number(&self) -> Option<BigRational> {
        match &self.0 {
            Kind::Integer(value) => Some(BigRational::from_integer((*value).into())),
            Kind::Rational(value) => Some((**value).clone()),
            Kind::Inline { .. } | Kind::Wide(..) => None,
        }
    }

    /// The value of a whole number that fits 64 bits.
    #[inline]
    pub fn as_integer(&self) -> Option<i64> {
        match self.0 {
            Kind::Integer(value) => Some(value),
            _ => None,
        }
    }

    /// The value of `true` or `false`.
    #[inline]
    pub fn as_boolean(&self) -> Option<bool> {
        match self.op()? {
            Op::TRUE => Some(true),
            Op::FALSE => Some(false),
            _ => None,
        }
    }

    /// Whether this is a number, `true` or `false`.
    #[inline]
    pub fn is_constant(&self) -> bool {
        self.op().is_none_or(|op| op == Op::TRUE || op == Op::FALSE)
    }

    #[cold]
    fn cmp_in_general(&self, other: &Self) -> Ordering {
        (self.discriminant(), self.children()).cmp(&(other.discriminant(), other.children()))
    }
}

#[inline]
fn packed(children: &[Id; 2]) -> u64 {
    (usize::from(children[0]) as u64) << 32 | usize::from(children[1]) as u64
}

/// By head and then by children, because egg finds a head's nodes by binary search.
impl Ord for Node {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (
                Kind::Inline {
                    op: a, children: x, ..
                },
                Kind::Inline {
                    op: b, children: y, ..
                },
            ) => (a, packed(x)).cmp(&(b, packed(y))),
            (Kind::Inline { .. }, Kind::Integer(_)) => Ordering::Less,
            (Kind::Integer(_), Kind::Inline { .. }) => Ordering::Greater,
            _ => self.cmp_in_general(other),
        }
    }
}

impl PartialOrd for Node {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Node {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Kind::Inline { op, children, .. } => (op, packed(children)).hash(state),
            Kind::Wide(op, children) => (op, children).hash(state),
            Kind::Integer(value) => (u32::MAX, value).hash(state),
            Kind::Rational(value) => (value.numer(), value.denom()).hash(state),
        }
    }
}

impl Language for Node {
    type Discriminant = Head;

    #[inline]
    fn discriminant(&self) -> Head {
        match &self.0 {
            Kind::Inline { op, .. } | Kind::Wide(op, _) => Head::Op(*op),
            Kind::Integer(value) => Head::Integer(*value),
            Kind::Rational(value) => Head::Rational(value.clone()),
        }
    }

    #[inline]
    fn matches(&self, other: &Self) -> bool {
        match self.op() {
            Some(op) => other.op() == Some(op),
            None => self == other,
        }
    }

    #[inline]
    fn children(&self) -> &[Id] {
        match &self.0 {
            Kind::Inline {
                arity, children, ..
            } => &children[..usize::from(*arity).min(2)],
            Kind::Wide(_, children) => children,
            Kind::Integer(_) | Kind::Rational(_) => &[],
        }
    }

    #[inline]
    fn children_mut(&mut self) -> &mut [Id] {
        match &mut self.0 {
            Kind::Inline {
                arity, children, ..
            } => &mut children[..usize::from(*arity).min(2)],
            Kind::Wide(_, children) => children,
            Kind::Integer(_) | Kind::Rational(_) => &mut [],
        }
    }

    #[inline]
    fn len(&self) -> usize {
        self.children().len()
    }

    #[inline]
    fn is_leaf(&self) -> bool {
        self.children().is_empty()
    }
}

const _: () = assert!(size_of::<Node>() <= 16);
