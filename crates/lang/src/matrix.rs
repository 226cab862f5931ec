//! Shapes of matrices, and the multiplications that an operation needs.

use std::fmt;

use crate::limits::DIMENSION;

/// The size of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// How many rows.
    pub rows: u32,
    /// How many columns.
    pub columns: u32,
}

impl Shape {
    /// The shape in a name such as `A@10x20`.
    pub(crate) fn of_leaf(name: &str) -> Option<Self> {
        let (rows, columns) = name.rsplit_once('@')?.1.split_once('x')?;
        let dimension = |text: &str| text.parse().ok().filter(|n| (1..=DIMENSION).contains(n));
        Some(Self {
            rows: dimension(rows)?,
            columns: dimension(columns)?,
        })
    }

    /// Rows for columns.
    pub fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

/// An operator whose shape follows from its operands', in a rule file that says `matrices`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixOperator {
    /// `*`
    Product,
    /// `+`
    Sum,
    /// `transpose`
    Transpose,
}

impl MatrixOperator {
    /// The operator with a name and an arity.
    pub fn named(name: &str, arity: usize) -> Option<Self> {
        match (name, arity) {
            ("*", 2) => Some(Self::Product),
            ("+", 2) => Some(Self::Sum),
            ("transpose", 1) => Some(Self::Transpose),
            _ => None,
        }
    }

    /// The result's shape, if the operands fit. `Transpose` reads only `a`.
    pub(crate) fn shape(self, a: Shape, b: Shape) -> Option<Shape> {
        match self {
            Self::Product => (a.columns == b.rows).then_some(Shape {
                rows: a.rows,
                columns: b.columns,
            }),
            Self::Sum => (a == b).then_some(a),
            Self::Transpose => Some(a.transposed()),
        }
    }
}

pub(crate) fn multiplications(a: Shape, b: Shape) -> f64 {
    f64::from(a.rows) * f64::from(a.columns) * f64::from(b.columns)
}
