//! Which columns a picture shows, and where. A *square* is one column, or in a picture of a
//! great area the first of several.

use super::canvas::PixelPos;

/// The side that a small area is enlarged to, and that a great one is reduced to, in pixels.
const USUAL_SIDE: i64 = 800;
const GREATEST_SIDE: i64 = 1600;
const GREATEST_ZOOM: i64 = 40;

pub(super) struct View {
    pub(super) min: [i32; 2],
    squares: [usize; 2],
    /// How many columns a square is wide.
    stride: i32,
    /// How many pixels a square is wide.
    zoom: usize,
}

impl View {
    pub(super) fn new(min: [i32; 2], max: [i32; 2]) -> Self {
        let sides = [0, 1].map(|i| (i64::from(max[i]) - i64::from(min[i])).max(0) + 1);
        let longer = sides[0].max(sides[1]);
        let stride = (longer + GREATEST_SIDE - 1) / GREATEST_SIDE;
        let zoom = (USUAL_SIDE + longer - 1) / longer;
        Self {
            min,
            squares: sides.map(|side| ((side + stride - 1) / stride) as usize),
            stride: stride as i32,
            zoom: zoom.clamp(1, GREATEST_ZOOM) as usize,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.squares[0] * self.squares[1]
    }

    pub(super) fn zoom(&self) -> f64 {
        self.zoom as f64
    }

    pub(super) fn pixels(&self) -> [usize; 2] {
        self.squares.map(|count| count * self.zoom)
    }

    pub(super) fn pixels_per_block(&self) -> f64 {
        self.zoom() / f64::from(self.stride)
    }

    pub(super) fn point(&self, [x, _, z]: [f64; 3]) -> PixelPos {
        [x - f64::from(self.min[0]), z - f64::from(self.min[1])]
            .map(|d| d * self.pixels_per_block())
    }

    pub(super) fn square_at(&self, position: [f64; 3]) -> Option<usize> {
        let [x, z] = self.point(position).map(|pixels| (pixels / self.zoom()).floor());
        let is_inside = |value: f64, axis: usize| (0.0..self.squares[axis] as f64).contains(&value);
        (is_inside(x, 0) && is_inside(z, 1)).then(|| z as usize * self.squares[0] + x as usize)
    }

    fn place(&self, square: usize) -> [usize; 2] {
        [square % self.squares[0], square / self.squares[0]]
    }

    pub(super) fn column(&self, square: usize) -> [i32; 2] {
        [0, 1].map(|i| {
            self.min[i].saturating_add((self.place(square)[i] as i32).saturating_mul(self.stride))
        })
    }

    pub(super) fn corners(&self, square: usize) -> [PixelPos; 2] {
        [0, 1].map(|far| self.place(square).map(|index| ((index + far) * self.zoom) as f64))
    }

    /// West, north, east and south.
    pub(super) fn neighbours(&self, square: usize) -> [Option<usize>; 4] {
        let ([x, z], [width, depth]) = (self.place(square), self.squares);
        [
            (x > 0).then(|| square - 1),
            (z > 0).then(|| square - width),
            (x + 1 < width).then(|| square + 1),
            (z + 1 < depth).then(|| square + width),
        ]
    }
}
