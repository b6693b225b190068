//! The pixels of an Xvfb screen, which the server keeps in a file in X's own dump format.

use std::os::unix::fs::FileExt;
use std::path::Path;

pub(crate) type Colour = [u8; 3];

pub(crate) struct Screen {
    width: usize,
    pixels: Vec<Colour>,
}

/// The width of the screen, and where in the file its pixels start.
fn layout(header: &[u8]) -> (usize, usize) {
    let field = |index: usize| u32::from_be_bytes(header[4 * index..][..4].try_into().unwrap()) as usize;
    (field(4), field(0) + 12 * field(19))
}

impl Screen {
    pub(crate) fn read(path: &Path) -> Self {
        let bytes = std::fs::read(path).unwrap();
        let (width, start) = layout(&bytes);
        Self { width, pixels: bytes[start..].chunks_exact(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect() }
    }

    pub(crate) fn read_pixel(path: &Path, (x, y): (usize, usize)) -> Colour {
        let (file, mut header, mut pixel) = (std::fs::File::open(path).unwrap(), [0; 100], [0; 3]);
        file.read_exact_at(&mut header, 0).unwrap();
        let (width, start) = layout(&header);
        file.read_exact_at(&mut pixel, (start + 4 * (y * width + x)) as u64).unwrap();
        [pixel[2], pixel[1], pixel[0]]
    }

    /// The same, with everything above this row black.
    pub(crate) fn below(mut self, row: usize) -> Self {
        self.pixels[..row * self.width].fill([0; 3]);
        self
    }

    pub(crate) fn at(&self, (x, y): (usize, usize)) -> Colour {
        self.pixels[y * self.width + x]
    }

    pub(crate) fn count(&self, colour: Colour) -> usize {
        self.pixels.iter().filter(|pixel| **pixel == colour).count()
    }

    /// The left and top of the pixels of this colour, then the first column and row past them.
    pub(crate) fn bounds_of(&self, colour: Colour) -> Option<[usize; 4]> {
        let found = self.pixels.iter().enumerate().filter(|(_, pixel)| **pixel == colour);
        let boxes = found.map(|(index, _)| (index % self.width, index / self.width)).map(|(x, y)| [x, y, x + 1, y + 1]);
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }
}
