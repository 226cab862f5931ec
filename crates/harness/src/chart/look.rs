//! How one series looks: its colour, line and marker.

use plotters::style::RGBColor;

use super::Mark;
use super::drawing::{Drawing, Position, Shape};

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub colour: RGBColor,
    pub marker: Option<usize>,
    pub is_dashed: bool,
    pub width: f64,
}

impl Look {
    pub fn draw_line(self, drawing: &mut Drawing, through: Vec<Position>) {
        drawing.shapes.push(Shape::Line {
            through,
            width: self.width,
            colour: self.colour,
            is_dashed: self.is_dashed,
        });
    }

    pub fn draw_marker(self, drawing: &mut Drawing, (x, y): Position) {
        let outline: &[Position] = match self.marker.map(|marker| marker % 5) {
            None => return,
            Some(0) => {
                return drawing.shapes.push(Shape::Circle {
                    centre: (x, y),
                    radius: 3.8,
                    colour: self.colour,
                });
            }
            Some(1) => &[(-3.3, -3.3), (3.3, -3.3), (3.3, 3.3), (-3.3, 3.3)],
            Some(2) => &[(0.0, -4.8), (4.4, 3.2), (-4.4, 3.2)],
            Some(3) => &[(0.0, -4.8), (4.4, 0.0), (0.0, 4.8), (-4.4, 0.0)],
            Some(_) => &[(0.0, 4.8), (4.4, -3.2), (-4.4, -3.2)],
        };
        let corners = outline
            .iter()
            .map(|(across, down)| (x + across, y + down))
            .collect();
        drawing.shapes.push(Shape::Polygon {
            corners,
            colour: self.colour,
        });
    }
}

/// A series' entry in the legend.
pub(super) fn draw_sample(drawing: &mut Drawing, (x, y): Position, mark: Mark, look: Look) {
    if matches!(mark, Mark::Lines | Mark::Steps) || look.marker.is_none() {
        look.draw_line(drawing, vec![(x - 14.0, y), (x + 15.0, y)]);
    }
    match mark {
        Mark::Bars => drawing.rectangle((x - 6.0, y - 6.0), (x + 6.0, y + 6.0), look.colour),
        _ => look.draw_marker(drawing, (x, y)),
    }
}
