//! Draws egui's meshes and the [`Special`] shapes with macroquad's graphics context.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, ImageData, Mesh, Rect, TextureFilter, TexturesDelta};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType, BufferUsage, Equation,
    FilterMode, MipmapFilterMode, PassAction, Pipeline, PipelineParams, RenderingBackend, ShaderMeta, ShaderSource,
    TextureId, UniformBlockLayout, UniformDesc, UniformType, UniformsSource, VertexAttribute, VertexFormat, gl, window,
};

use crate::view::{Screenshot, Special};

/// In the order of the list in [`pipeline`].
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Uniforms {
    screen: [f32; 2],
    cells: [f32; 2],
    decade: [f32; 2],
    cell_pixels: f32,
}

pub(super) struct Painter {
    meshes: Pipeline,
    squares: Pipeline,
    hexagons: Pipeline,
    textures: HashMap<egui::TextureId, TextureId>,
    vertices: Buffer<Vertex>,
    indices: Buffer<u32>,
}

impl Painter {
    pub(super) fn new() -> Self {
        with_graphics(|graphics| Self {
            meshes: pipeline(graphics, include_str!("shaders/mesh.glsl")),
            squares: pipeline(graphics, include_str!("shaders/squares.glsl")),
            hexagons: pipeline(graphics, include_str!("shaders/hexagons.glsl")),
            textures: HashMap::new(),
            vertices: Buffer::new(graphics, BufferType::VertexBuffer),
            indices: Buffer::new(graphics, BufferType::IndexBuffer),
        })
    }

    pub(super) fn paint(&mut self, textures: &mut TexturesDelta, primitives: &[ClippedPrimitive], scale: f32) {
        with_graphics(|graphics| {
            for (id, deltas) in textures.set.drain() {
                deltas.iter().for_each(|delta| self.set_texture(graphics, id, delta));
            }
            let ranges: Vec<_> = primitives.iter().map(|clipped| self.gather(&clipped.primitive)).collect();
            self.vertices.upload(graphics);
            self.indices.upload(graphics);
            graphics.begin_default_pass(PassAction::Nothing);
            for (clipped, indices) in primitives.iter().zip(ranges) {
                self.draw(graphics, clipped, indices, scale);
            }
            graphics.end_render_pass();
            for texture in textures.free.drain().filter_map(|id| self.textures.remove(&id)) {
                graphics.delete_texture(texture);
            }
        });
    }

    fn set_texture(&mut self, graphics: &mut dyn RenderingBackend, id: egui::TextureId, delta: &ImageDelta) {
        let ImageData::Color(image) = &delta.image;
        let ([width, height], bytes) = (image.resolution(), image.as_raw());
        match (self.textures.get(&id), delta.pos) {
            (Some(&texture), Some([x, y])) => {
                graphics.texture_update_part(texture, x as i32, y as i32, width as i32, height as i32, bytes);
            }
            (Some(&texture), None) if graphics.texture_size(texture) == (width as u32, height as u32) => {
                graphics.texture_update(texture, bytes);
            }
            (Some(&texture), None) => graphics.texture_resize(texture, width as u32, height as u32, Some(bytes)),
            (None, _) => {
                let texture = graphics.new_texture_from_rgba8(width as u16, height as u16, bytes);
                if delta.options.magnification == TextureFilter::Nearest {
                    graphics.texture_set_filter(texture, FilterMode::Nearest, MipmapFilterMode::None);
                }
                self.textures.insert(id, texture);
            }
        }
    }

    /// Adds the primitive's triangles to the buffers, and says where their indices are.
    fn gather(&mut self, primitive: &Primitive) -> Range<usize> {
        let (base, first) = (self.vertices.items.len() as u32, self.indices.items.len());
        if let Some(mesh) = mesh_of(primitive) {
            self.vertices.items.extend_from_slice(&mesh.vertices);
            self.indices.items.extend(mesh.indices.iter().map(|index| base + index));
        }
        first..self.indices.items.len()
    }

    fn draw(&self, graphics: &mut dyn RenderingBackend, clipped: &ClippedPrimitive, indices: Range<usize>, scale: f32) {
        let (width, height) = window::screen_size();
        let mut uniforms = Uniforms { screen: [width / scale, height / scale], ..Uniforms::default() };
        let clip = framebuffer_box(clipped.clip_rect * scale);
        let pipeline = match special(&clipped.primitive) {
            None => &self.meshes,
            Some(Special::Screenshot(deliver)) => return deliver(read_pixels(clip)),
            Some(Special::Cells(quad)) => {
                (uniforms.cells, uniforms.decade, uniforms.cell_pixels) = (quad.cells, quad.decade, quad.cell_pixels);
                if quad.hexagons { &self.hexagons } else { &self.squares }
            }
        };
        let Some(&texture) = mesh_of(&clipped.primitive).and_then(|mesh| self.textures.get(&mesh.texture_id)) else {
            return;
        };
        graphics.apply_pipeline(pipeline);
        graphics.apply_scissor_rect(clip[0], clip[1], clip[2], clip[3]);
        graphics.apply_bindings_from_slice(&[self.vertices.id], self.indices.id, &[texture]);
        graphics.apply_uniforms(UniformsSource::table(&uniforms));
        graphics.draw(indices.start as i32, indices.len() as i32, 1);
    }
}

fn special(primitive: &Primitive) -> Option<&Special> {
    let Primitive::Callback(callback) = primitive else { return None };
    callback.callback.downcast_ref()
}

fn mesh_of(primitive: &Primitive) -> Option<&Mesh> {
    match (primitive, special(primitive)) {
        (Primitive::Mesh(mesh), _) => Some(mesh),
        (_, Some(Special::Cells(quad))) => Some(&quad.mesh),
        _ => None,
    }
}

/// Left, bottom, width and height within the window, with y growing upwards as in OpenGL.
fn framebuffer_box(pixels: Rect) -> [i32; 4] {
    let (width, height) = window::screen_size();
    let [left, right] = [pixels.left(), pixels.right()].map(|x| x.clamp(0.0, width).round() as i32);
    let [top, bottom] = [pixels.top(), pixels.bottom()].map(|y| (height - y.clamp(0.0, height)).round() as i32);
    [left, bottom, (right - left).max(0), (top - bottom).max(0)]
}

#[allow(unsafe_code)]
fn with_graphics<T>(act: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: the borrow of macroquad's global context ends with `act`, and no caller uses macroquad inside that.
    act(unsafe { macroquad::window::get_internal_gl() }.quad_context)
}

#[allow(unsafe_code)]
fn read_pixels([x, y, width, height]: [i32; 4]) -> Screenshot {
    let row = width as usize * 4;
    let mut bytes = vec![0u8; row * height as usize];
    // SAFETY: a context is current while painting, and `bytes` holds exactly the pixels asked for, whose
    // rows of four-byte pixels need no padding.
    unsafe { gl::glReadPixels(x, y, width, height, gl::GL_RGBA, gl::GL_UNSIGNED_BYTE, bytes.as_mut_ptr().cast()) };
    let opaque =
        bytes.rchunks(row.max(1)).flat_map(|row| row.chunks(4)).flat_map(|rgba| [rgba[0], rgba[1], rgba[2], 255]);
    Screenshot { width: width as u32, height: height as u32, rgba: opaque.collect() }
}

fn pipeline(graphics: &mut dyn RenderingBackend, fragment: &str) -> Pipeline {
    let uniforms = vec![
        UniformDesc::new("screen", UniformType::Float2),
        UniformDesc::new("cells", UniformType::Float2),
        UniformDesc::new("decade", UniformType::Float2),
        UniformDesc::new("cell_pixels", UniformType::Float1),
    ];
    let meta = ShaderMeta { uniforms: UniformBlockLayout { uniforms }, images: vec!["image".to_owned()] };
    let source = ShaderSource::Glsl { vertex: include_str!("shaders/vertex.glsl"), fragment };
    let shader = graphics.new_shader(source, meta).expect("the built-in shaders are plain GLSL 100");
    let attributes = [
        VertexAttribute::new("position", VertexFormat::Float2),
        VertexAttribute::new("texture_position", VertexFormat::Float2),
        VertexAttribute::new("tint", VertexFormat::Byte4),
    ];
    let premultiplied =
        BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
    let params = PipelineParams { color_blend: Some(premultiplied), ..PipelineParams::default() };
    graphics.new_pipeline(&[BufferLayout::default()], &attributes, shader, params)
}

/// A buffer on the graphics card that grows to fit each frame's items.
struct Buffer<T> {
    id: BufferId,
    kind: BufferType,
    items: Vec<T>,
}

impl<T> Buffer<T> {
    fn new(graphics: &mut dyn RenderingBackend, kind: BufferType) -> Self {
        Self { id: Self::allocate(graphics, kind, 1 << 14), kind, items: Vec::new() }
    }

    fn allocate(graphics: &mut dyn RenderingBackend, kind: BufferType, items: usize) -> BufferId {
        graphics.new_buffer(kind, BufferUsage::Stream, BufferSource::empty::<T>(items))
    }

    fn upload(&mut self, graphics: &mut dyn RenderingBackend) {
        if graphics.buffer_size(self.id) < size_of_val(self.items.as_slice()) {
            graphics.delete_buffer(self.id);
            self.id = Self::allocate(graphics, self.kind, self.items.len().next_power_of_two());
        }
        graphics.buffer_update(self.id, BufferSource::slice(&self.items));
        self.items.clear();
    }
}
