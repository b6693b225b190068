//! The window's icon: a glider.

use macroquad::miniquad::conf::Icon;

const GLIDER: [&[u8; 5]; 5] = [b".....", b"..o..", b"...o.", b".ooo.", b"....."];

pub(super) fn icon() -> Icon {
    Icon { small: square(16), medium: square(32), big: square(64) }
}

fn square<const BYTES: usize>(side: usize) -> [u8; BYTES] {
    let cell = |pixel: usize| (pixel + side / 8) * 4 / side;
    std::array::from_fn(|byte| {
        let (x, y) = (byte / 4 % side, byte / 4 / side);
        let colour = if GLIDER[cell(y)][cell(x)] == b'o' { [167, 237, 139, 255] } else { [37, 52, 31, 255] };
        colour[byte % 4]
    })
}
