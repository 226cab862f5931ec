//! Plays a drawing on plotters' SVG and bitmap backends.

use ab_glyph::{Font, ScaleFont};
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::bitmap::halved_png;
use super::drawing::{Drawing, FONT, Position, Shape, Text};
use crate::{Error, Result};

/// Backend units to a CSS pixel. plotters has whole coordinates and smooths no edges, so a PNG is
/// drawn this large and then halved.
const SCALE: f64 = 3.0;
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

type Area<Backend> = DrawingArea<Backend, Shift>;
type Drawn<Backend> = Result<(), DrawingAreaErrorKind<<Backend as DrawingBackend>::ErrorType>>;

impl Drawing {
    pub(crate) fn svg(&self) -> Result<String> {
        let (width, height) = self.size();
        let mut svg = String::new();
        self.play(
            &SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area(),
            svg_text,
        )
        .map_err(failed)?;
        // plotters repeats the defaults on every element, which doubles the file.
        let family = format!(" font-family=\"{FAMILY}\"");
        for default in [
            family.as_str(),
            " opacity=\"1\"",
            " stroke=\"none\"",
            " text-anchor=\"start\"",
        ] {
            svg = svg
                .split_inclusive('\n')
                .map(|line| {
                    if line.starts_with('<') {
                        line.replace(default, "")
                    } else {
                        line.to_owned()
                    }
                })
                .collect();
        }
        let shown = format!(
            "width=\"{:.0}\" height=\"{:.0}\"{family}",
            self.width, self.height
        );
        Ok(svg.replacen(&format!("width=\"{width}\" height=\"{height}\""), &shown, 1))
    }

    pub(crate) fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = self.size();
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        self.play(
            &BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area(),
            bitmap_text,
        )
        .map_err(failed)?;
        halved_png(&pixels, width, height).map_err(failed)
    }

    /// In backend units, and even.
    fn size(&self) -> (u32, u32) {
        let even = |length: f64| 2 * (length * SCALE / 2.0).ceil() as u32;
        (even(self.width), even(self.height))
    }

    fn play<B: DrawingBackend>(
        &self,
        area: &Area<B>,
        draw_text: fn(&Area<B>, &Text) -> Drawn<B>,
    ) -> Drawn<B> {
        let all =
            |positions: &[Position]| positions.iter().copied().map(scaled).collect::<Vec<_>>();
        area.fill(&WHITE)?;
        for shape in &self.shapes {
            match shape {
                Shape::Rectangle { corners, colour } => {
                    area.draw(&Rectangle::new(corners.map(scaled), colour.filled()))
                }
                Shape::Polygon { corners, colour } => {
                    area.draw(&Polygon::new(all(corners), colour.filled()))
                }
                Shape::Circle {
                    centre,
                    radius,
                    colour,
                } => area.draw(&Circle::new(
                    scaled(*centre),
                    (radius * SCALE).round() as i32,
                    colour.filled(),
                )),
                Shape::Line {
                    through,
                    width,
                    colour,
                    is_dashed,
                } => {
                    let style = colour.stroke_width((width * SCALE).round() as u32);
                    let mut through = all(through);
                    through.dedup();
                    match is_dashed {
                        true => area.draw(&DashedPathElement::new(through, 21, 12, style)),
                        false => area.draw(&PathElement::new(through, style)),
                    }
                }
                Shape::Text(text) => draw_text(area, text),
            }?;
        }
        area.present()
    }
}

fn scaled((x, y): Position) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::Other(format!("cannot draw a chart: {error}"))
}

fn svg_text<B: DrawingBackend>(area: &Area<B>, text: &Text) -> Drawn<B> {
    // plotters divides a font's size by 1.24.
    let font = (FAMILY, text.size * SCALE * 1.24).into_font();
    let font = if text.is_turned {
        font.transform(FontTransform::Rotate270)
    } else {
        font
    };
    area.draw_text(
        &text.content,
        &font
            .color(&text.colour)
            .pos(Pos::new(text.align, VPos::Center)),
        scaled(text.at),
    )
}

/// Sets the glyphs itself, because plotters drops their side bearings and so spaces letters unevenly.
fn bitmap_text<B: DrawingBackend>(area: &Area<B>, text: &Text) -> Drawn<B> {
    let em = (text.size * SCALE) as f32;
    let font = FONT.as_scaled(
        em * FONT.height_unscaled() / FONT.units_per_em().expect("the embedded font is valid"),
    );
    let width: f32 = text
        .content
        .chars()
        .map(|c| font.h_advance(font.glyph_id(c)))
        .sum();
    let mut pen = match text.align {
        HPos::Left => 0.0,
        HPos::Center => -width / 2.0,
        HPos::Right => -width,
    };
    let (x, y) = scaled(text.at);
    let mut drawn = Ok(());
    for id in text.content.chars().map(|c| font.glyph_id(c)) {
        // Half the height of an x below the centre, as in the SVG.
        let glyph = id.with_scale_and_position(font.scale(), (pen, 0.28 * em));
        pen += font.h_advance(id);
        let Some(outline) = font.outline_glyph(glyph) else {
            continue;
        };
        let corner = outline.px_bounds().min;
        outline.draw(|across, down, coverage| {
            let (across, down) = (
                corner.x as i32 + across as i32,
                corner.y as i32 + down as i32,
            );
            let pixel = if text.is_turned {
                (x + down, y - across)
            } else {
                (x + across, y + down)
            };
            if coverage > 0.02 && drawn.is_ok() {
                drawn = area.draw_pixel(pixel, &text.colour.mix(coverage.min(1.0).into()));
            }
        });
    }
    drawn
}
