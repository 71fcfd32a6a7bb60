//! Rectangles of pixels.

/// A rectangle of pixels, from the bottom left.
#[derive(Clone, Copy, Default)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn whole([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    pub fn pixels(self) -> f64 {
        f64::from(self.width) * f64::from(self.height)
    }

    /// Three more pixels on each side, as far as the picture goes.
    pub fn around(self, [width, height]: [u32; 2]) -> Self {
        let (x, y) = (self.x.saturating_sub(3), self.y.saturating_sub(3));
        Self { x, y, width: (self.width + 6).min(width - x), height: (self.height + 6).min(height - y) }
    }

    /// The part that lies in a rectangle of x, y, width and height.
    pub fn within(self, [x, y, width, height]: [i64; 4]) -> Self {
        let span = |start: u32, length: u32, from: i64, extent: i64| {
            let [from, to] =
                [from, from + extent].map(|edge| edge.clamp(start.into(), (start + length).into()) as u32);
            (from, to.saturating_sub(from))
        };
        let ((x, width), (y, height)) =
            (span(self.x, self.width, x, width), span(self.y, self.height, y, height));
        Self { x, y, width, height }
    }

    /// At most so many rows, and the rest.
    pub fn split_rows(self, rows: u32) -> (Self, Self) {
        let height = rows.min(self.height);
        (Self { height, ..self }, Self { y: self.y + height, height: self.height - height, ..self })
    }

    pub fn split_columns(self, columns: u32) -> (Self, Self) {
        let width = columns.min(self.width);
        (Self { width, ..self }, Self { x: self.x + width, width: self.width - width, ..self })
    }
}

/// A pixel counted from the top left, as OpenGL counts it. `None` outside the picture.
pub fn from_bottom([x, y]: [u32; 2], [width, height]: [u32; 2]) -> Option<[u32; 2]> {
    (x < width && y < height).then(|| [x, height - 1 - y])
}
