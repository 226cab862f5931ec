//! A chart after layout: shapes in CSS pixels, with the origin at the top left.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};
use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

pub(super) type Position = (f64, f64);

pub(super) const INK: RGBColor = RGBColor(34, 34, 34);
pub(super) const MUTED: RGBColor = RGBColor(102, 102, 102);
pub(super) const MARGIN: f64 = 16.0;
pub(super) const TEXT_SIZE: f64 = 12.0;

/// Embedded, so that charts need no system font and come out the same everywhere.
pub(super) static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid")
});

pub(crate) struct Drawing {
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) shapes: Vec<Shape>,
}

pub(super) enum Shape {
    Rectangle {
        corners: [Position; 2],
        colour: RGBColor,
    },
    Polygon {
        corners: Vec<Position>,
        colour: RGBColor,
    },
    Circle {
        centre: Position,
        radius: f64,
        colour: RGBColor,
    },
    Line {
        through: Vec<Position>,
        width: f64,
        colour: RGBColor,
        is_dashed: bool,
    },
    Text(Text),
}

/// One line of text, centred vertically on `at`.
pub(super) struct Text {
    pub content: String,
    pub at: Position,
    pub size: f64,
    pub colour: RGBColor,
    pub align: HPos,
    /// Whether it reads upward.
    pub is_turned: bool,
}

impl Text {
    pub fn new(content: &str, at: Position, align: HPos) -> Self {
        let content = content.replace(char::is_control, " ");
        Self {
            content,
            at,
            size: TEXT_SIZE,
            colour: INK,
            align,
            is_turned: false,
        }
    }

    pub fn turned(self) -> Self {
        Self {
            is_turned: true,
            ..self
        }
    }
}

impl Drawing {
    /// A drawing that holds its title and note. Its height is where they end.
    pub(super) fn with_heading(width: f64, title: &str, note: &str) -> Self {
        let mut drawing = Self {
            width,
            height: MARGIN / 2.0,
            shapes: Vec::new(),
        };
        for (paragraph, size, colour) in [(title, 15.0, INK), (note, 11.0, MUTED)] {
            for line in wrap(paragraph, (width - 2.0 * MARGIN) * TEXT_SIZE / size) {
                drawing.text(Text {
                    size,
                    colour,
                    ..Text::new(&line, (MARGIN, drawing.height + size), HPos::Left)
                });
                drawing.height += 1.45 * size;
            }
        }
        drawing.height += MARGIN;
        drawing
    }

    pub(super) fn text(&mut self, text: Text) {
        self.shapes.push(Shape::Text(text));
    }

    pub(super) fn line(&mut self, through: impl Into<Vec<Position>>, width: f64, colour: RGBColor) {
        self.shapes.push(Shape::Line {
            through: through.into(),
            width,
            colour,
            is_dashed: false,
        });
    }

    pub(super) fn rectangle(&mut self, a: Position, b: Position, colour: RGBColor) {
        let corners = [(a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))];
        self.shapes.push(Shape::Rectangle { corners, colour });
    }
}

/// The width of `text` at [`TEXT_SIZE`].
pub(super) fn text_width(text: &str) -> f64 {
    let units: f32 = text
        .chars()
        .map(|c| FONT.h_advance_unscaled(FONT.glyph_id(c)))
        .sum();
    f64::from(units / FONT.units_per_em().expect("the embedded font is valid")) * TEXT_SIZE
}

pub(super) fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts
        .into_iter()
        .map(|text| text_width(text))
        .fold(0.0, f64::max)
}

/// Drops the middle of a long label, since names in a family differ most at their ends.
pub(super) fn shortened(label: &str) -> String {
    const END: usize = 22;
    let chars: Vec<char> = label.chars().collect();
    if chars.len() <= 2 * END + 1 {
        return label.to_owned();
    }
    chars[..END]
        .iter()
        .chain(&['…'])
        .chain(&chars[chars.len() - END..])
        .collect()
}

fn wrap(text: &str, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(&format!("{line} {word}")) <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
