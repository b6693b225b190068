#version 100
attribute vec2 position;
attribute vec2 texture_position;
attribute vec4 tint;
uniform vec2 screen;
varying highp vec2 uv;
varying lowp vec4 colour;

void main() {
    gl_Position = vec4(2.0 * position.x / screen.x - 1.0, 1.0 - 2.0 * position.y / screen.y, 0.0, 1.0);
    uv = texture_position;
    colour = tint / 255.0;
}
