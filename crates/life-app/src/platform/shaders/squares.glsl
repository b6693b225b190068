#version 100
// One texel is one square cell. uv counts cells, and colour is that of the grid lines.
precision highp float;
uniform sampler2D image;
uniform vec2 cells;
uniform vec2 decade;
uniform float cell_pixels;
varying highp vec2 uv;
varying lowp vec4 colour;

void main() {
    vec2 cell = floor(uv);
    vec2 pixels_in = (uv - cell) * cell_pixels;
    // Small cells are no whole number of pixels: blend the one pixel that two of them share.
    vec2 blend = min(pixels_in - 0.5, 0.0) + max(pixels_in - cell_pixels + 0.5, 0.0);
    vec4 fill = texture2D(image, (cell + 0.5 + blend * step(cell_pixels, 3.9)) / cells);

    vec2 on_line = step(pixels_in, vec2(0.999));
    vec2 strength = on_line * (1.0 + step(mod(cell + decade + 0.5, 10.0), vec2(1.0)));
    vec4 line = colour * max(strength.x, strength.y);
    gl_FragColor = line + fill * (1.0 - line.a);
}
