#version 100
// One texel is one hexagon. uv counts cells along slanted axes, and colour is that of the grid lines.
precision highp float;
uniform sampler2D image;
uniform vec2 cells;
uniform float cell_pixels;
varying highp vec2 uv;
varying lowp vec4 colour;

// From a cell's centre towards the nearest of its six sides, which is at 0.5.
float reach(vec2 cell) {
    vec2 offset = uv - cell - 0.5;
    vec2 sides = abs(offset - 0.5 * offset.yx);
    return max(max(sides.x, sides.y), 0.5 * abs(offset.x + offset.y));
}

vec2 nearest_in_row(float row) {
    return vec2(floor(uv.x - 0.5 * (uv.y - row - 0.5)), row);
}

void main() {
    vec2 above = nearest_in_row(floor(uv.y - 0.5));
    vec2 below = nearest_in_row(above.y + 1.0);
    vec2 cell = reach(above) < reach(below) ? above : below;
    vec2 inside = step(0.0, cell) * step(cell, cells - 1.0);

    vec4 fill = texture2D(image, (cell + 0.5) / cells);
    vec4 line = colour * 1.5 * clamp(1.0 - (0.5 - reach(cell)) * cell_pixels, 0.0, 1.0);
    gl_FragColor = (line + fill * (1.0 - line.a)) * inside.x * inside.y;
}
