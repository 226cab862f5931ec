//! A table of numbers, coloured by size.

use plotters::style::text_anchor::HPos;
use plotters::style::{RGBColor, WHITE};

use super::drawing::{Drawing, INK, MARGIN, MUTED, Text, text_width, widest};
use super::frame::Frame;
use super::palette::heat;
use super::{Axis, Chart};
use crate::stats::rounded;

/// Rows and columns past this many are left out, and the note says so.
const MAX_SIDE: usize = 40;
const CELL_HEIGHT: f64 = 20.0;
const NO_VALUE: RGBColor = RGBColor(235, 235, 235);

/// A table of numbers, each written in its cell and coloured by size.
#[derive(Clone, Debug, Default)]
pub struct Heatmap {
    /// What the rows are.
    pub row_label: String,
    /// Their names, from the top.
    pub rows: Vec<String>,
    /// What the columns are.
    pub column_label: String,
    /// Their names.
    pub columns: Vec<String>,
    /// Row by row. `None` is grey.
    pub cells: Vec<Vec<Option<f64>>>,
    /// What the numbers are, with their unit.
    pub value_label: String,
}

impl Heatmap {
    pub(super) fn lay_out(&self, chart: &Chart) -> Drawing {
        let (rows, columns) = (
            self.rows.len().min(MAX_SIDE),
            self.columns.len().min(MAX_SIDE),
        );
        let mut note = chart.note.clone();
        if (rows, columns) != (self.rows.len(), self.columns.len()) {
            note += &format!(
                " Shows {rows} of {} rows and {columns} of {} columns.",
                self.rows.len(),
                self.columns.len()
            );
        }
        let cells = || {
            let of_row = |(y, row): (usize, &Vec<Option<f64>>)| {
                row.iter()
                    .take(columns)
                    .enumerate()
                    .map(|(x, cell)| (x as f64, y as f64, *cell))
                    .collect::<Vec<_>>()
            };
            self.cells.iter().take(rows).enumerate().flat_map(of_row)
        };
        // Zeros would rule out a logarithmic scale, so where nothing is less they are left white.
        let values: Vec<f64> = cells().filter_map(|(_, _, cell)| cell).collect();
        let has_negative = values.iter().any(|value| *value < 0.0);
        let is_blank = |value: f64| value == 0.0 && !has_negative;
        let mut colours = Axis::new("").fit(
            &values
                .iter()
                .copied()
                .filter(|value| !is_blank(*value))
                .collect::<Vec<_>>(),
            false,
        );

        if values.iter().all(|value| value.fract() == 0.0) {
            colours.ticks.retain(|(_, text)| !text.contains('.'));
        }

        let cell_width = (540.0 / columns as f64)
            .clamp(0.0, 110.0)
            .max(widest(&values.iter().map(|v| short(*v)).collect::<Vec<_>>()) + 6.0);
        let up = Axis::categories(&self.rows[..rows]).fit(&[], false);
        let mut frame = Frame {
            left: Frame::left_margin(&up, &self.row_label),
            top: 0.0,
            width: cell_width * columns as f64,
            height: (CELL_HEIGHT * rows as f64).max(200.0),
            across: Axis::categories(&self.columns[..columns]).fit(&[], false),
            up,
        };
        let bar = frame.left + frame.width + MARGIN;
        let label_x = bar + 34.0 + widest(colours.ticks.iter().map(|(_, text)| text));
        let mut drawing =
            Drawing::with_heading((label_x + 1.5 * MARGIN).max(520.0), &chart.title, &note);
        frame.top = drawing.height;
        frame.draw_labels(&mut drawing, &self.column_label, &self.row_label);

        for (x, y, cell) in cells() {
            let (a, b) = (frame.at(x - 0.5, y - 0.5), frame.at(x + 0.5, y + 0.5));
            let mut fill =
                |colour| drawing.rectangle((a.0 + 0.5, a.1 + 0.5), (b.0 - 0.5, b.1 - 0.5), colour);
            match cell {
                None => fill(NO_VALUE),
                Some(value) if is_blank(value) => drawing.text(Text {
                    size: 10.0,
                    colour: MUTED,
                    ..Text::new("0", frame.at(x, y), HPos::Center)
                }),
                Some(value) => {
                    let share = colours.share(value);
                    fill(heat(share));
                    let colour = if share > 0.56 { WHITE } else { INK };
                    drawing.text(Text {
                        size: 10.0,
                        colour,
                        ..Text::new(&short(value), frame.at(x, y), HPos::Center)
                    });
                }
            }
        }

        const SHADES: u8 = 24;
        let height = frame.height.min(240.0);
        let level = |share: f64| frame.top + height * (1.0 - share);
        for shade in 0..SHADES {
            let [low, middle, high] =
                [0.0, 0.5, 1.0].map(|part| (f64::from(shade) + part) / f64::from(SHADES));
            drawing.rectangle((bar, level(low)), (bar + 14.0, level(high)), heat(middle));
        }
        for (value, text) in &colours.ticks {
            drawing.text(Text::new(
                text,
                (bar + 19.0, level(colours.share(*value))),
                HPos::Left,
            ));
        }
        let middle = frame.top + height.max(text_width(&self.value_label)) / 2.0;
        drawing.text(Text::new(&self.value_label, (label_x, middle), HPos::Center).turned());
        drawing
    }
}

fn short(value: f64) -> String {
    if value.fract() == 0.0 {
        value.to_string()
    } else {
        rounded(value)
    }
}
