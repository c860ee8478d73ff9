//! Draws under and over the world, in order: coronas, the canvas's tiles, meshes and portals, and the flash.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use wandwork_world::scene::{Blend, Texture};
use wandwork_world::stored::{Image, PolyFlags};
use wandwork_world::{CanvasFit, CanvasItem, CanvasMesh, Flash, Frame, Rect, Style, Tile, View};

use crate::Look;
use crate::diff_buffer::DiffBuffer;
use crate::gpu::{Gpu, LARGEST_SIDE};
use crate::measure::FramePart;
use crate::pipelines::PipelineKind;
use crate::renderer::RenderContext;
use crate::target::RenderTargets;
use crate::view::Views;

/// A tile looks back through this many draws for one that it can join.
const LOOK_BACK: usize = 8;
/// A corona's side at a `DrawScale` of 1, as a share of a 4:3 screen's width.
const CORONA_SIDE: f32 = 0.8;
const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };

/// One rectangle on the screen, laid out as `canvas.wgsl` declares it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    rect: [Vec2; 2],
    uv: [Vec2; 2],
    tint: [f32; 4],
    flags: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum QuadTexture {
    Texture(usize),
    /// The picture with this number among the world's [`RenderTargets`].
    Picture(usize),
}

/// What quads must share to be drawn in one call.
#[derive(Clone, Copy, PartialEq)]
struct QuadState {
    kind: PipelineKind,
    blend: Blend,
    source: QuadTexture,
}

enum Command {
    /// Quads that are drawn in one call. The upload moves them to the buffer, and `placed` then says where they
    /// are.
    Quads {
        state: QuadState,
        covers: Rect,
        quads: Vec<Quad>,
        placed: Range<u32>,
    },
    Mesh {
        view: usize,
        pixels: Rect,
    },
}

/// The coronas, tiles and meshes that are drawn in order, on one render target.
pub(crate) struct CanvasLayer {
    commands: Vec<Command>,
    buffer: DiffBuffer,
    /// A white texture, which is bound by draws that read no texture.
    blank: Arc<Texture>,
}

impl CanvasLayer {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let blank = Arc::new(Texture::from_image(Image { width: 1, height: 1, pixels: vec![[255; 4]] }));
        Self { commands: Vec::new(), buffer: DiffBuffer::new(gpu, wgpu::BufferUsages::VERTEX, 0), blank }
    }

    pub(crate) fn clear(&mut self) {
        self.commands.clear();
    }

    /// Adds the canvas's items. `screen` is the size of the target that the layer is drawn on.
    pub(crate) fn add_items(
        &mut self,
        context: &mut RenderContext,
        views: &mut Views,
        frame: &Frame,
        items: &[CanvasItem],
        screen: Vec2,
    ) {
        let fit = CanvasFit::new(frame.canvas.size, screen);
        for item in items {
            match item {
                CanvasItem::Tile(tile) => self.add_tile(context, frame, tile, &fit, screen),
                CanvasItem::Mesh(item) => self.add_mesh(context, views, frame, item, &fit, screen),
                CanvasItem::Portal { camera, rect } => {
                    let (pixels, size) = (fit.snap(*rect), rect.size());
                    context.meter.lap(FramePart::Canvas);
                    if is_drawable(pixels, screen)
                        && let Some(view) =
                            views.add_root(context, frame, &camera.view_across(size.x / size.y))
                    {
                        self.add_picture(view, share(pixels, screen));
                    }
                }
            }
        }
    }

    fn add_tile(
        &mut self,
        context: &mut RenderContext,
        frame: &Frame,
        tile: &Tile,
        fit: &CanvasFit,
        screen: Vec2,
    ) {
        let Some((pixels, texels)) = fit.place(tile) else { return };
        let mut flags = match tile.style {
            _ if Blend::of(tile.texture.flags()) == Blend::Alpha => tile.texture.flags(),
            Style::Translucent => PolyFlags::TRANSLUCENT,
            _ if tile.texture.has_palette_alpha() => PolyFlags::HIGHLIGHTED,
            style if tile.masked => style.flags() | PolyFlags::MASKED,
            style => style.flags() - PolyFlags::MASKED,
        };
        flags.set(PolyFlags::NO_SMOOTH, !tile.smooth);
        let blend = Blend::of(flags);
        let tint = if blend == Blend::Modulated { [255; 3] } else { tile.tint };
        let tint = glam::Vec3::from(tint.map(f32::from)) / 255.0;
        let state = QuadState {
            kind: PipelineKind::Tile,
            blend,
            source: QuadTexture::Texture(context.texture(frame, &tile.texture, flags)),
        };
        self.add(state, share(pixels, screen), share(texels, tile.texture.size()), tint.extend(1.0), flags);
    }

    fn add_mesh(
        &mut self,
        context: &mut RenderContext,
        views: &mut Views,
        frame: &Frame,
        item: &CanvasMesh,
        fit: &CanvasFit,
        screen: Vec2,
    ) {
        let (pixels, view) = match item.rect {
            Some(rect) => (fit.snap(rect), item.camera.view_across(rect.size().x / rect.size().y)),
            None => (Rect { min: Vec2::ZERO, max: screen }, context.main_view(&item.camera, screen)),
        };
        if item.clear_depth {
            self.add_plain(context, frame, PipelineKind::ClearDepth, Vec4::ZERO);
        }
        if is_drawable(pixels, screen)
            && let Some(view) = views.add_canvas_mesh(context, frame, &view, &item.mesh)
        {
            self.commands.push(Command::Mesh { view, pixels });
        }
    }

    pub(crate) fn add_coronas(
        &mut self,
        context: &mut RenderContext,
        frame: &Frame,
        view: &View,
        screen: Vec2,
    ) {
        let width = screen.x.min(screen.y * 4.0 / 3.0);
        for corona in &frame.coronas {
            let reach = CORONA_SIDE * corona.draw_scale * width / screen / 2.0;
            let rect =
                view.project(corona.location).map(|centre| Rect { min: centre - reach, max: centre + reach });
            if let Some(rect) = rect.filter(|rect| rect.intersection(WHOLE).is_some()) {
                let flags = PolyFlags::TRANSLUCENT;
                let source = QuadTexture::Texture(context.texture(frame, &corona.texture, flags));
                self.add(
                    QuadState { kind: PipelineKind::Tile, blend: Blend::Translucent, source },
                    rect,
                    WHOLE,
                    corona.colour.extend(1.0),
                    flags,
                );
            }
        }
    }

    /// Shows one of the world's pictures in `rect`, which runs from 0 to 1 across the screen.
    pub(crate) fn add_picture(&mut self, number: usize, rect: Rect) {
        let state = QuadState {
            kind: PipelineKind::Tile,
            blend: Blend::Opaque,
            source: QuadTexture::Picture(number),
        };
        self.add(state, rect, WHOLE, Vec4::ONE, PolyFlags::empty());
    }

    pub(crate) fn add_flash(&mut self, context: &mut RenderContext, frame: &Frame) {
        let flash = frame.flash;
        if flash != Flash::default() {
            self.add_plain(
                context,
                frame,
                PipelineKind::Plain,
                flash.fog.extend(1.0 - flash.scale.clamp(0.0, 1.0)),
            );
        }
    }

    /// Clears the depth of the layer's meshes, so that whatever is drawn next covers them.
    pub(crate) fn leave_no_depth(&mut self, context: &mut RenderContext, frame: &Frame) {
        if self.commands.iter().any(|command| matches!(command, Command::Mesh { .. })) {
            self.add_plain(context, frame, PipelineKind::ClearDepth, Vec4::ZERO);
        }
    }

    fn add_plain(&mut self, context: &mut RenderContext, frame: &Frame, kind: PipelineKind, colour: Vec4) {
        let source = QuadTexture::Texture(context.texture(frame, &self.blank, PolyFlags::empty()));
        self.add(
            QuadState { kind, blend: Blend::Premultiplied, source },
            WHOLE,
            WHOLE,
            colour,
            PolyFlags::empty(),
        );
    }

    /// Adds a quad. It joins an earlier draw with the same state, unless something drawn since then overlaps it.
    fn add(&mut self, state: QuadState, rect: Rect, uv: Rect, tint: Vec4, flags: PolyFlags) {
        let quad =
            Quad { rect: [rect.min, rect.max], uv: [uv.min, uv.max], tint: tint.into(), flags: flags.bits() };
        for command in self.commands.iter_mut().rev().take(LOOK_BACK) {
            match command {
                Command::Quads { state: earlier, covers, quads, .. } if *earlier == state => {
                    *covers = covers.union(rect);
                    quads.push(quad);
                    return;
                }
                Command::Quads { covers, .. } if covers.intersection(rect).is_none() => {}
                _ => break,
            }
        }
        self.commands.push(Command::Quads { state, covers: rect, quads: vec![quad], placed: 0..0 });
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        let mut all = Vec::new();
        for command in &mut self.commands {
            if let Command::Quads { quads, placed, .. } = command {
                *placed = all.len() as u32..(all.len() + quads.len()) as u32;
                all.append(quads);
            }
        }
        self.buffer.set(gpu, &all);
    }

    pub(crate) fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        context: &RenderContext,
        views: &Views,
        world: &RenderTargets,
        target: &RenderTargets,
    ) {
        let screen = target.extent();
        for command in &self.commands {
            match command {
                Command::Quads { state, placed, .. } => {
                    pass.set_pipeline(context.pipeline(target.look, state.kind, state.blend));
                    let texture = match state.source {
                        QuadTexture::Texture(number) => context.textures.group(number, Look::Original),
                        QuadTexture::Picture(number) => world.picture(number),
                    };
                    pass.set_bind_group(2, texture, &[]);
                    pass.set_vertex_buffer(0, self.buffer.buffer.slice(..));
                    pass.draw(0..6, placed.clone());
                    context.meter.count_draw(6, placed.len(), |counts| &mut counts.canvas_triangles);
                }
                &Command::Mesh { view, pixels } => {
                    pass.set_viewport(pixels.min.x, pixels.min.y, pixels.size().x, pixels.size().y, 0.0, 1.0);
                    views.draw_canvas_mesh(pass, context, target.look, view);
                    pass.set_viewport(0.0, 0.0, screen.x, screen.y, 0.0, 1.0);
                }
            }
        }
    }
}

fn share(rect: Rect, whole: Vec2) -> Rect {
    Rect { min: rect.min / whole, max: rect.max / whole }
}

/// Whether a rectangle is on the screen, and no larger than a viewport may be.
fn is_drawable(pixels: Rect, screen: Vec2) -> bool {
    share(pixels, screen).intersection(WHOLE).is_some()
        && pixels.size().max_element() < LARGEST_SIDE as f32 + 0.5
}
