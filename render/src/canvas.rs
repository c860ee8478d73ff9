//! Draws over the world, in order: coronas, the canvas's tiles, meshes and portals, and the flash.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use wandwork_world::scene::{Blend, Texture};
use wandwork_world::stored::{Image, PolyFlags};
use wandwork_world::{CanvasFit, CanvasItem, CanvasMesh, Flash, Frame, Rect, Style, Tile, View};

use crate::gpu::{Gpu, LARGEST_SIDE};
use crate::mirrored::Mirrored;
use crate::pipelines::Kind;
use crate::renderer::Studio;
use crate::target::Easel;
use crate::view::Views;

/// A tile looks back through this many draws for one like itself.
const LOOK_BACK: usize = 8;
/// Of a 4:3 screen's width, at a `DrawScale` of 1.
const CORONA_SIDE: f32 = 0.8;
const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };

/// As `canvas.wgsl` declares it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    rect: [Vec2; 2],
    uv: [Vec2; 2],
    tint: [f32; 4],
    flags: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Texture(usize),
    /// Of the world's easel.
    Picture(usize),
}

#[derive(Clone, Copy, PartialEq)]
struct Brush {
    kind: Kind,
    blend: Blend,
    source: Source,
}

enum Step {
    /// The quads are moved to the buffer when all have come, and `placed` then says where.
    Quads {
        brush: Brush,
        covers: Rect,
        quads: Vec<Quad>,
        placed: Range<u32>,
    },
    Mesh {
        view: usize,
        pixels: Rect,
    },
}

/// What is drawn in one pass after the world.
pub(crate) struct Layer {
    steps: Vec<Step>,
    buffer: Mirrored,
    /// What the draws that read no texture bind.
    blank: Arc<Texture>,
}

impl Layer {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let blank = Arc::new(Texture::from_image(Image { width: 1, height: 1, pixels: vec![[255; 4]] }));
        Self { steps: Vec::new(), buffer: Mirrored::new(gpu, wgpu::BufferUsages::VERTEX, 0), blank }
    }

    pub(crate) fn clear(&mut self) {
        self.steps.clear();
    }

    /// `screen` is the size of what the layer is drawn on.
    pub(crate) fn add_items(
        &mut self,
        studio: &mut Studio,
        views: &mut Views,
        frame: &Frame,
        items: &[CanvasItem],
        screen: Vec2,
    ) {
        let fit = CanvasFit::new(frame.canvas.size, screen);
        for item in items {
            match item {
                CanvasItem::Tile(tile) => self.add_tile(studio, frame, tile, &fit, screen),
                CanvasItem::Mesh(item) => self.add_mesh(studio, views, frame, item, &fit, screen),
                CanvasItem::Portal { camera, rect } => {
                    let (pixels, size) = (fit.snap(*rect), rect.size());
                    if is_drawable(pixels, screen)
                        && let Some(view) =
                            views.add_root(studio, frame, &camera.view_across(size.x / size.y))
                    {
                        self.add_picture(view, share(pixels, screen));
                    }
                }
            }
        }
    }

    fn add_tile(&mut self, studio: &mut Studio, frame: &Frame, tile: &Tile, fit: &CanvasFit, screen: Vec2) {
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
        let brush = Brush {
            kind: Kind::Tile,
            blend,
            source: Source::Texture(studio.texture(frame, &tile.texture, flags)),
        };
        self.add(brush, share(pixels, screen), share(texels, tile.texture.size()), tint.extend(1.0), flags);
    }

    fn add_mesh(
        &mut self,
        studio: &mut Studio,
        views: &mut Views,
        frame: &Frame,
        item: &CanvasMesh,
        fit: &CanvasFit,
        screen: Vec2,
    ) {
        let (pixels, view) = match item.rect {
            Some(rect) => (fit.snap(rect), item.camera.view_across(rect.size().x / rect.size().y)),
            None => (Rect { min: Vec2::ZERO, max: screen }, studio.main_view(&item.camera, screen)),
        };
        if item.clear_depth {
            self.add_plain(studio, frame, Kind::ClearDepth, Vec4::ZERO);
        }
        if is_drawable(pixels, screen) {
            let view = views.add_lone_mesh(studio, frame, &view, &item.mesh);
            self.steps.extend(view.map(|view| Step::Mesh { view, pixels }));
        }
    }

    pub(crate) fn add_coronas(&mut self, studio: &mut Studio, frame: &Frame, view: &View, screen: Vec2) {
        let width = screen.x.min(screen.y * 4.0 / 3.0);
        for corona in &frame.coronas {
            let reach = CORONA_SIDE * corona.draw_scale * width / screen / 2.0;
            let rect =
                view.project(corona.location).map(|centre| Rect { min: centre - reach, max: centre + reach });
            if let Some(rect) = rect.filter(|rect| rect.intersection(WHOLE).is_some()) {
                let flags = PolyFlags::TRANSLUCENT;
                let source = Source::Texture(studio.texture(frame, &corona.texture, flags));
                self.add(
                    Brush { kind: Kind::Tile, blend: Blend::Translucent, source },
                    rect,
                    WHOLE,
                    corona.colour.extend(1.0),
                    flags,
                );
            }
        }
    }

    /// Shows a picture of the world's easel in a share of the screen.
    pub(crate) fn add_picture(&mut self, number: usize, rect: Rect) {
        let brush = Brush { kind: Kind::Tile, blend: Blend::Opaque, source: Source::Picture(number) };
        self.add(brush, rect, WHOLE, Vec4::ONE, PolyFlags::empty());
    }

    pub(crate) fn add_flash(&mut self, studio: &mut Studio, frame: &Frame) {
        let flash = frame.flash;
        if flash != Flash::default() {
            self.add_plain(studio, frame, Kind::Plain, flash.fog.extend(1.0 - flash.scale.clamp(0.0, 1.0)));
        }
    }

    fn add_plain(&mut self, studio: &mut Studio, frame: &Frame, kind: Kind, colour: Vec4) {
        let source = Source::Texture(studio.texture(frame, &self.blank, PolyFlags::empty()));
        self.add(
            Brush { kind, blend: Blend::Premultiplied, source },
            WHOLE,
            WHOLE,
            colour,
            PolyFlags::empty(),
        );
    }

    /// Joins an earlier draw with the same brush, if nothing that has come since lies under it.
    fn add(&mut self, brush: Brush, rect: Rect, uv: Rect, tint: Vec4, flags: PolyFlags) {
        let quad =
            Quad { rect: [rect.min, rect.max], uv: [uv.min, uv.max], tint: tint.into(), flags: flags.bits() };
        for step in self.steps.iter_mut().rev().take(LOOK_BACK) {
            match step {
                Step::Quads { brush: earlier, covers, quads, .. } if *earlier == brush => {
                    *covers = covers.union(rect);
                    return quads.push(quad);
                }
                Step::Quads { covers, .. } if covers.intersection(rect).is_none() => {}
                _ => break,
            }
        }
        self.steps.push(Step::Quads { brush, covers: rect, quads: vec![quad], placed: 0..0 });
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        let mut all = Vec::new();
        for step in &mut self.steps {
            if let Step::Quads { quads, placed, .. } = step {
                *placed = all.len() as u32..(all.len() + quads.len()) as u32;
                all.append(quads);
            }
        }
        self.buffer.set(gpu, &all);
    }

    pub(crate) fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        studio: &Studio,
        views: &Views,
        world: &Easel,
        screen: Vec2,
    ) {
        for step in &self.steps {
            match step {
                Step::Quads { brush, placed, .. } => {
                    pass.set_pipeline(studio.pipeline(brush.kind, brush.blend));
                    let texture = match brush.source {
                        Source::Texture(number) => studio.textures.group(number),
                        Source::Picture(number) => world.picture(number),
                    };
                    pass.set_bind_group(2, texture, &[]);
                    pass.set_vertex_buffer(0, self.buffer.buffer.slice(..));
                    pass.draw(0..6, placed.clone());
                }
                &Step::Mesh { view, pixels } => {
                    pass.set_viewport(pixels.min.x, pixels.min.y, pixels.size().x, pixels.size().y, 0.0, 1.0);
                    views.draw_lone_mesh(pass, studio, view);
                    pass.set_viewport(0.0, 0.0, screen.x, screen.y, 0.0, 1.0);
                }
            }
        }
    }
}

fn share(rect: Rect, whole: Vec2) -> Rect {
    Rect { min: rect.min / whole, max: rect.max / whole }
}

/// Whether it is on the screen, and no larger than a viewport may be.
fn is_drawable(pixels: Rect, screen: Vec2) -> bool {
    share(pixels, screen).intersection(WHOLE).is_some()
        && pixels.size().max_element() < LARGEST_SIDE as f32 + 0.5
}
