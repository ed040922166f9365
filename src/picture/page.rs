//! The page around the map: the title, the sentence, the coordinates and the legend.

use noto_sans_mono_bitmap::FontWeight::{Bold, Regular};

use super::canvas::{Canvas, Colour, GLYPH_WIDTH, LINE_HEIGHT, PixelPos, mix, text_width};
use super::marks::Symbol;
use super::side::SideView;
use super::view::View;
use super::{INK, PAPER};

const PADDING: f64 = 14.0;
const MIN_WIDTH: f64 = 720.0;
const FAINT: Colour = [105, 108, 116];
const AXES: &str = "x runs east (right), z south (down)";

fn wrapped(text: &str, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(line) + GLYPH_WIDTH + text_width(word) <= width => {
                *line = format!("{line} {word}");
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// The least round number of blocks that takes `spacing` pixels.
fn round_step(pixels_per_block: f64, spacing: f64) -> i64 {
    let mut steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    steps.find(|step| *step as f64 * pixels_per_block >= spacing).unwrap_or(i64::from(i32::MAX))
}

fn height_ticks(side: &SideView) -> Vec<(String, f64)> {
    let step = round_step(side.pixels_per_block, 24.0);
    let round = side.heights.clone().filter(|y| i64::from(*y) % step == 0);
    round.map(|y| (y.to_string(), side.row_of(f64::from(y) + 0.5))).collect()
}

/// `rows` are the labels on its left, with their pixels.
fn paste_framed(page: &mut Canvas, part: &Canvas, [left, top]: PixelPos, rows: Vec<(String, f64)>) {
    let far = [left + part.size[0] as f64, top + part.size[1] as f64];
    page.frame([left, top], far, 2.0, mix(PAPER, INK, 0.5));
    page.paste(part, [left as usize, top as usize]);
    for (text, row) in rows {
        page.fill([left - 5.0, top + row - 0.5], [left, top + row + 0.5], FAINT);
        page.text([left - 8.0 - text_width(&text), top + row - 8.0], &text, Regular, FAINT);
    }
}

/// Round coordinates along an axis, at least `spacing` pixels apart, with their pixels.
fn ticks(view: &View, axis: usize, spacing: f64) -> Vec<(String, f64)> {
    let scale = view.pixels_per_block();
    let step = round_step(scale, spacing);
    let min = i64::from(view.min[axis]);
    let values = (min + (-min).rem_euclid(step)..).step_by(step as usize);
    let ticks = values.map(|value| (value.to_string(), ((value - min) as f64 + 0.5) * scale));
    ticks.take_while(|(_, pixel)| *pixel < view.pixels()[axis] as f64).collect()
}

/// Where each entry begins, as x and a row.
fn flow(words: impl Iterator<Item = f64>, width: f64) -> Vec<(f64, f64)> {
    let (mut x, mut row) = (0.0, 0.0);
    let places = words.map(|own| {
        if x > 0.0 && x + own > width {
            (x, row) = (0.0, row + 1.0);
        }
        x += own + 20.0;
        (x - own - 20.0, row)
    });
    places.collect()
}

pub(super) fn lay_out(
    map: &Canvas,
    view: &View,
    side: Option<&SideView>,
    [title, caption]: [&str; 2],
    legend: &[(Symbol, &str)],
) -> Canvas {
    let [map_width, map_height] = map.size.map(|pixels| pixels as f64);
    let rows = ticks(view, 1, 40.0);
    let heights = side.map(height_ticks).unwrap_or_default();
    let labels = rows.iter().chain(&heights).map(|(text, _)| text_width(text));
    let left = PADDING + 8.0 + labels.fold(0.0, f64::max);
    let width = (left + map_width + 2.0 * PADDING).max(MIN_WIDTH);
    let inner = width - 2.0 * PADDING;
    let mut heading: Vec<_> =
        wrapped(title, inner).into_iter().map(|line| (line, Regular)).collect();
    let caption = wrapped(caption, inner);
    heading.extend(caption.into_iter().map(|line| (line, Bold)));
    let top = PADDING + (heading.len() as f64 + 1.5) * LINE_HEIGHT;
    let widths = legend.iter().map(|(_, words)| 28.0 + text_width(words)).chain([text_width(AXES)]);
    let places = flow(widths, inner);
    let side_top = top + map_height + PADDING + 1.25 * LINE_HEIGHT;
    let below =
        PADDING + side.map_or(top + map_height, |side| side_top + side.canvas.size[1] as f64);
    let height = below + (places[legend.len()].1 + 1.0) * (LINE_HEIGHT + 4.0) + PADDING / 2.0;

    let mut page = Canvas::new([width as usize, height as usize], PAPER);
    for (row, (line, weight)) in heading.iter().enumerate() {
        page.text([PADDING, PADDING + row as f64 * LINE_HEIGHT], line, *weight, INK);
    }
    paste_framed(&mut page, map, [left, top], rows);
    if let Some(side) = side {
        let title = format!("{}; y runs up", side.title);
        page.text([left, side_top - 1.1 * LINE_HEIGHT], &title, Regular, FAINT);
        paste_framed(&mut page, &side.canvas, [left, side_top], heights);
    }
    for (text, x) in ticks(view, 0, text_width(&view.min[0].to_string()) + 40.0) {
        page.fill([left + x - 0.5, top - 5.0], [left + x + 0.5, top], FAINT);
        page.text([left + x - text_width(&text) / 2.0, top - 22.0], &text, Regular, FAINT);
    }
    for (index, (x, row)) in places.into_iter().enumerate() {
        let [x, y] = [PADDING + x, below + row * (LINE_HEIGHT + 4.0)];
        let Some((symbol, words)) = legend.get(index) else {
            page.text([x, y], AXES, Regular, FAINT);
            break;
        };
        match symbol {
            Symbol::Line(_) | Symbol::Dashes(_) => {
                symbol.draw(&mut page, [x + 1.0, y + 8.0], [x + 21.0, y + 8.0], 3.0);
            }
            _ => symbol.draw(&mut page, [x + 12.0, y + 8.0], [x + 12.0, y + 8.0], 7.0),
        }
        page.text([x + 28.0, y], words, Regular, INK);
    }
    page
}
