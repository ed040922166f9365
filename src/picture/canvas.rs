//! Pixels: rectangles, lines, discs and text, and the PNG file.

use std::io;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::world::Aabb;

pub(super) type Colour = [u8; 3];
pub(super) type PixelPos = [f64; 2];

pub(super) const LINE_HEIGHT: f64 = 20.0;
pub(super) const GLYPH_WIDTH: f64 =
    get_raster_width(FontWeight::Regular, RasterHeight::Size16) as f64;

pub(super) fn mix(below: Colour, above: Colour, share: f64) -> Colour {
    std::array::from_fn(|i| {
        (f64::from(below[i]) * (1.0 - share) + f64::from(above[i]) * share).round() as u8
    })
}

pub(super) fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * GLYPH_WIDTH
}

/// Whatever is drawn beyond its edges is cut off.
pub(super) struct Canvas {
    pub(super) size: [usize; 2],
    pixels: Vec<Colour>,
}

impl Canvas {
    pub(super) fn new(size: [usize; 2], background: Colour) -> Self {
        Self { size, pixels: vec![background; size[0] * size[1]] }
    }

    /// Lays a colour over the pixels between two corners, as strongly as `cover` says for each.
    fn paint(
        &mut self,
        min: PixelPos,
        max: PixelPos,
        colour: Colour,
        cover: impl Fn(PixelPos) -> f64,
    ) {
        let [xs, ys] =
            [0, 1].map(|i| min[i].round() as usize..(max[i].round() as usize).min(self.size[i]));
        for y in ys {
            for x in xs.clone() {
                let pixel = &mut self.pixels[y * self.size[0] + x];
                *pixel =
                    mix(*pixel, colour, cover([x as f64 + 0.5, y as f64 + 0.5]).clamp(0.0, 1.0));
            }
        }
    }

    pub(super) fn tint(&mut self, min: PixelPos, max: PixelPos, colour: Colour, share: f64) {
        self.paint(min, max, colour, |_| share);
    }

    pub(super) fn fill(&mut self, min: PixelPos, max: PixelPos, colour: Colour) {
        self.tint(min, max, colour, 1.0);
    }

    pub(super) fn frame(&mut self, min: PixelPos, max: PixelPos, width: f64, colour: Colour) {
        let corners = [min, [max[0], min[1]], max, [min[0], max[1]], min];
        corners.windows(2).for_each(|side| self.line(side[0], side[1], width, colour));
    }

    /// With round ends and smooth edges.
    pub(super) fn line(&mut self, from: PixelPos, to: PixelPos, width: f64, colour: Colour) {
        let (min, max) = (
            [0, 1].map(|i| from[i].min(to[i]) - width),
            [0, 1].map(|i| from[i].max(to[i]) + width),
        );
        let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
        self.paint(min, max, colour, |[x, y]| {
            let [x, y] = [x - from[0], y - from[1]];
            let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
            width / 2.0 + 0.5 - (x - along * dx).hypot(y - along * dy)
        });
    }

    /// A parabola, whose middle lies `bulge` away from the straight line's.
    pub(super) fn arc(
        &mut self,
        from: PixelPos,
        to: PixelPos,
        bulge: PixelPos,
        width: f64,
        colour: Colour,
    ) {
        const PIECES: u32 = 12;
        let at = |piece: u32| {
            let share = f64::from(piece) / f64::from(PIECES);
            let lift = 4.0 * share * (1.0 - share);
            [0, 1].map(|i| from[i] + (to[i] - from[i]) * share + bulge[i] * lift)
        };
        (0..PIECES).for_each(|piece| self.line(at(piece), at(piece + 1), width, colour));
    }

    /// The part of a line that lies on it.
    pub(super) fn clipped(&self, from: PixelPos, to: PixelPos) -> Option<[PixelPos; 2]> {
        let [width, height] = self.size.map(|pixels| pixels as f64);
        let own = Aabb { min: [-1.0; 3], max: [width + 1.0, height + 1.0, 1.0] };
        let entry = |from: PixelPos, to: PixelPos| {
            let share =
                own.entered_at([from[0], from[1], 0.0], [to[0] - from[0], to[1] - from[1], 0.0])?;
            Some([0, 1].map(|i| from[i] + (to[i] - from[i]) * share))
        };
        Some([entry(from, to)?, entry(to, from)?])
    }

    pub(super) fn disc(&mut self, centre: PixelPos, radius: f64, colour: Colour) {
        self.line(centre, centre, 2.0 * radius, colour);
    }

    /// `corner` is its top left. A character that the font lacks is a question mark.
    pub(super) fn text(
        &mut self,
        corner: PixelPos,
        text: &str,
        weight: FontWeight,
        colour: Colour,
    ) {
        let glyph = |character| get_raster(character, weight, RasterHeight::Size16);
        let glyphs = text.chars().filter_map(|character| glyph(character).or(glyph('?')));
        for (column, glyph) in glyphs.enumerate() {
            let min = [corner[0].round() + column as f64 * GLYPH_WIDTH, corner[1].round()];
            let max = [min[0] + glyph.width() as f64, min[1] + glyph.height() as f64];
            self.paint(min, max, colour, |[x, y]| {
                let ink = glyph.pixel((x - min[0]) as usize, (y - min[1]) as usize);
                f64::from(ink.unwrap_or(0)) / 200.0
            });
        }
    }

    pub(super) fn paste(&mut self, other: &Self, [left, top]: [usize; 2]) {
        for (y, row) in other.pixels.chunks(other.size[0]).enumerate() {
            self.pixels[(top + y) * self.size[0] + left..][..row.len()].copy_from_slice(row);
        }
    }

    pub(super) fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
