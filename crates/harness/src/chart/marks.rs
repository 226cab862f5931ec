//! Bars, dots and lines with error bars, and their legend.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::drawing::{Drawing, INK, MARGIN, MUTED, Position, Text, shortened, widest};
use super::frame::Frame;
use super::look::{Look, draw_sample};
use super::scale::ScaleKind;
use super::{Axis, Chart, Palette};
use crate::stats::Estimate;

const FRAME_WIDTH: f64 = 600.0;
const FRAME_HEIGHT: f64 = 320.0;
const LEGEND_STEP: f64 = 20.0;
/// Series past this many could not be told apart, and are left out.
const MAX_SERIES: usize = 24;
/// A line with more points than this has a marker and an error bar on only some.
const MAX_MARKERS: usize = 10;

/// Series of points on two axes.
#[derive(Clone, Debug)]
pub struct Marks {
    /// How the points are drawn.
    pub mark: Mark,
    /// The axis of the points' first coordinate.
    pub x: Axis,
    /// The axis of their estimates.
    pub y: Axis,
    /// The data.
    pub series: Vec<Series>,
    /// A value of `y` to rule a line at, such as 1 for a ratio.
    pub reference: Option<f64>,
}

/// How a series is drawn. On an axis of categories, the series stand side by side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// Bars from zero. On a logarithmic axis, which has no zero, they become dots.
    Bars,
    /// Dots.
    Dots,
    /// Dots, with `x` down the side: for categories with long names.
    Rows,
    /// Dots joined by lines.
    Lines,
    /// A line that holds each value until the next.
    Steps,
}

/// One entry of the legend, and its points.
#[derive(Clone, Debug)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// The method that gives it its colour. Series of one family differ in marker and dashes.
    pub family: String,
    /// `x` and `y`; for lines, in order of `x`.
    pub points: Vec<(f64, Estimate)>,
    /// Whether it is a dashed line, and no measurement of its own: a level to compare with, or a model.
    pub is_guide: bool,
}

impl Series {
    /// A series of measurements.
    pub fn new(
        name: impl Into<String>,
        family: impl Into<String>,
        points: impl IntoIterator<Item = (f64, Estimate)>,
    ) -> Self {
        let is_finite = |(x, y): &(f64, Estimate)| {
            [*x, y.value, y.low, y.high]
                .iter()
                .all(|value| value.is_finite())
        };
        Self {
            name: name.into(),
            family: family.into(),
            points: points.into_iter().filter(is_finite).collect(),
            is_guide: false,
        }
    }

    /// The same series as a guide.
    pub fn guide(self) -> Self {
        Self {
            is_guide: true,
            ..self
        }
    }
}

impl Marks {
    /// Marks with no reference line.
    pub fn new(mark: Mark, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self {
            mark,
            x,
            y,
            series,
            reference: None,
        }
    }

    /// Rules a line at `y`.
    pub fn with_reference(self, y: f64) -> Self {
        Self {
            reference: Some(y),
            ..self
        }
    }

    pub(super) fn lay_out(&self, chart: &Chart, palette: &Palette) -> Drawing {
        let mut names: Vec<String> = self
            .series
            .iter()
            .take(MAX_SERIES)
            .map(|s| shortened(&s.name))
            .collect();
        if self.series.len() > names.len() {
            names.push(format!(
                "{} more, not drawn",
                self.series.len() - names.len()
            ));
        }
        let mut frame = self.frame();
        let legend_left = frame.left + frame.width + MARGIN;
        let mut drawing = Drawing::with_heading(
            legend_left + 34.0 + widest(&names) + MARGIN,
            &chart.title,
            &chart.note,
        );
        frame.top = drawing.height;
        frame.draw_grid(&mut drawing);
        let (across, up) = self.oriented(&self.x, &self.y);
        frame.draw_labels(&mut drawing, &across.label, &up.label);
        let mark = if self.mark == Mark::Bars && frame.up.kind == ScaleKind::Log {
            Mark::Dots
        } else {
            self.mark
        };

        if let Some(level) = self.reference {
            let ends = [f64::MIN, f64::MAX].map(|x| self.place(&frame, x, level));
            drawing.line(ends, 1.0, MUTED);
        }
        for index in 0..self.series.len().min(MAX_SERIES) {
            self.draw_series(
                &mut drawing,
                &frame,
                mark,
                index,
                self.look(index, mark, palette),
            );
        }
        for (index, name) in names.iter().enumerate() {
            let y = frame.top + LEGEND_STEP * (index as f64 + 0.5);
            if index < MAX_SERIES {
                draw_sample(
                    &mut drawing,
                    (legend_left + 13.0, y),
                    mark,
                    self.look(index, mark, palette),
                );
            }
            drawing.text(Text::new(name, (legend_left + 34.0, y), HPos::Left));
            drawing.height = drawing.height.max(y + MARGIN);
        }
        drawing
    }

    /// Puts `x` and `y` in the order across, up.
    fn oriented<T>(&self, x: T, y: T) -> (T, T) {
        if self.mark == Mark::Rows {
            (y, x)
        } else {
            (x, y)
        }
    }

    fn place(&self, frame: &Frame, x: f64, y: f64) -> Position {
        let (across, up) = self.oriented(x, y);
        frame.at(across, up)
    }

    fn frame(&self) -> Frame {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let xs: Vec<f64> = points().map(|(x, _)| *x).collect();
        let ys: Vec<f64> = points()
            .flat_map(|(_, y)| [y.low, y.value, y.high])
            .chain(self.reference)
            .collect();
        let mut x = self.x.fit(&xs, false);
        if self.mark == Mark::Lines {
            x.prefer_ticks(&xs);
        }
        // Side by side, each series needs room in each category.
        let (count, series) = (x.ticks.len() as f64, self.series.len() as f64);
        let (width, height) = match (x.kind, self.mark) {
            (ScaleKind::Categories, Mark::Rows) => (
                0.8 * FRAME_WIDTH,
                (count * (12.0 + 9.0 * series)).clamp(160.0, 2400.0),
            ),
            (ScaleKind::Categories, _) => (
                (count * (14.0 + 8.0 * series)).clamp(FRAME_WIDTH, 2.0 * FRAME_WIDTH),
                FRAME_HEIGHT,
            ),
            _ => (FRAME_WIDTH, FRAME_HEIGHT),
        };
        let (across, up) = self.oriented(x, self.y.fit(&ys, self.mark == Mark::Bars));
        Frame {
            left: Frame::left_margin(&up, &self.oriented(&self.x, &self.y).1.label),
            top: 0.0,
            width,
            height,
            across,
            up,
        }
    }

    fn look(&self, index: usize, mark: Mark, palette: &Palette) -> Look {
        let series = &self.series[index];
        let (mut colour, marker) = palette.look(&series.family);
        let is_kin =
            |other: &&Series| other.family == series.family && other.is_guide == series.is_guide;
        let elders = self.series[..index].iter().filter(is_kin).count();
        let is_bare = series.is_guide && self.series.iter().filter(is_kin).count() == 1;
        if mark == Mark::Bars {
            // Bars have no marker to tell a family apart by.
            let paler =
                |channel: u8| 255 - (f64::from(255 - channel) * 0.6f64.powi(elders as i32)) as u8;
            colour = RGBColor(paler(colour.0), paler(colour.1), paler(colour.2));
        }
        Look {
            colour,
            marker: (!is_bare).then_some(marker + elders),
            is_dashed: series.is_guide || elders % 2 == 1,
            // Steps often coincide, so each is thinner than those beneath it.
            width: match mark {
                Mark::Steps => 1.3 + 2.4 * (1.0 - (index + 1) as f64 / self.series.len() as f64),
                _ => 1.7,
            },
        }
    }

    fn draw_series(
        &self,
        drawing: &mut Drawing,
        frame: &Frame,
        mark: Mark,
        index: usize,
        look: Look,
    ) {
        let is_grouped = self.oriented(&frame.across, &frame.up).0.kind == ScaleKind::Categories
            && mark != Mark::Lines;
        let slot = if is_grouped {
            0.8 / self.series.len() as f64
        } else {
            0.0
        };
        let rank = index as f64 - (self.series.len() - 1) as f64 / 2.0;
        let place = |x: f64, y: f64| self.place(frame, x + slot * rank, y);
        let points = &self.series[index].points;

        let is_line = matches!(mark, Mark::Lines | Mark::Steps) || self.series[index].is_guide;
        if is_line {
            let mut through: Vec<Position> = Vec::new();
            for (x, y) in points {
                let next = place(*x, y.value);
                through.extend(
                    through
                        .last()
                        .filter(|_| mark == Mark::Steps)
                        .map(|last| (next.0, last.1)),
                );
                through.push(next);
            }
            look.draw_line(drawing, through);
        }
        // Series mark different points, so that lines which coincide can all be seen.
        let stride = if is_line {
            points.len().div_ceil(MAX_MARKERS).max(1)
        } else {
            1
        };
        for (x, y) in points
            .iter()
            .skip(index % stride)
            .step_by(stride)
            .filter(|_| look.marker.is_some())
        {
            if mark == Mark::Bars {
                drawing.rectangle(
                    place(x - 0.45 * slot, 0.0),
                    place(x + 0.45 * slot, y.value),
                    look.colour,
                );
            }
            if y.low < y.high {
                let (ends, colour) = (
                    [place(*x, y.low), place(*x, y.high)],
                    if mark == Mark::Bars { INK } else { look.colour },
                );
                let (across, up) = self.oriented(2.5, 0.0);
                drawing.line(ends, 1.0, colour);
                for (x, y) in ends {
                    drawing.line([(x - across, y - up), (x + across, y + up)], 1.0, colour);
                }
            }
            if mark != Mark::Bars {
                look.draw_marker(drawing, place(*x, y.value));
            }
        }
    }
}
