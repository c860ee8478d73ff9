//! Puts a map's geometry, light, paths and actors together in one package.

use glam::{DAffine3, DMat3};
use wandwork_package::portable::Float;
use wandwork_package::{Install, ObjectFlags, ObjectRef, Stored};
use wandwork_world::Bsp;
use wandwork_world::stored::{Level, MAX_ZONES, Model, Polygon, Polys, ReachSpec, Url};

use crate::actors::{Encoder, Placed};
use crate::error::Outcome;
use crate::geometry::Geometry;
use crate::light::{Lighting, StaticLight};
use crate::progress::{Observer, UNOBSERVED};
use crate::{Error, Map, Value, paths};

const LEVEL_FLAGS: ObjectFlags = ObjectFlags::LOADED.union(ObjectFlags::TRANSACTIONAL);
const DEFAULT_PORT: i32 = 7777;

/// The result of building a map.
pub(crate) struct Built {
    pub bytes: Vec<u8>,
    /// Mistakes that leave the map playable, such as a `ZoneInfo` that governs nothing.
    pub flaws: Vec<Error>,
}

pub(crate) fn build(map: &Map, install: &Install, observer: Observer) -> Result<Built, Error> {
    let mut encoder = Encoder::new(install);
    let place =
        |actor| Placed::new(actor, &mut encoder).map_err(|cause| Error::new(&map.name, &actor.name, cause));
    let actors = map.actors.iter().map(place).collect::<Result<_, _>>()?;
    let mut build = Build { map, encoder, actors, flaws: Vec::new() };
    build.each_actor(|actor, encoder| actor.describe(&map.actors[0].name, encoder))?;

    let zone_infos = build.actors.iter().skip(1).filter(|placed| placed.class.is("ZoneInfo"));
    let marked: Vec<_> = zone_infos.map(|placed| placed.actor.location.as_dvec3()).collect();
    if marked.len() >= MAX_ZONES - 1 {
        let cause = format!("it has {} ZoneInfos, but {} is the limit", marked.len(), MAX_ZONES - 2);
        build.flaws.push(build.error("the level", cause));
    }
    let mut level = Geometry::new(&map.brushes, !map.brushes.is_empty(), &marked, observer)
        .map_err(|(number, why)| build.error(&format!("brush {number}"), why))?;
    for actor in &map.actors {
        level.preserve_point_sides(actor.location);
    }
    let lighting = Lighting::new(build.lights(), &level);
    lighting.apply(&mut level, DAffine3::IDENTITY, observer);
    build.each_actor(|actor, encoder| add_brush(actor, &lighting, encoder))?;

    let bsp = paint(level, &mut build.encoder).and_then(|model| Ok(Bsp::new(model)?));
    let bsp = bsp.map_err(|cause| build.error("the level", cause))?;
    let reach_specs = paths::link(map, &bsp, &mut build.actors, &mut build.encoder, observer)?;
    let model = build.add_zone_actors(&bsp)?;
    let flaws = std::mem::take(&mut build.flaws);
    let bytes =
        build.finish(model, reach_specs).map_err(|cause| Error::new(&map.name, "the level", cause))?;
    Ok(Built { bytes, flaws })
}

struct Build<'a> {
    map: &'a Map,
    encoder: Encoder<'a>,
    actors: Vec<Placed<'a>>,
    flaws: Vec<Error>,
}

impl Build<'_> {
    fn error(&self, part: &str, cause: impl ToString) -> Error {
        Error::new(&self.map.name, part, cause)
    }

    fn each_actor(
        &mut self,
        mut step: impl FnMut(&mut Placed, &mut Encoder) -> Outcome<()>,
    ) -> Result<(), Error> {
        self.actors.iter_mut().try_for_each(|placed| {
            step(placed, &mut self.encoder)
                .map_err(|cause| Error::new(&self.map.name, &placed.actor.name, cause))
        })
    }

    /// The lights whose shadows are baked. Lights that may move are left out: they cast no shadows, and the
    /// engine finds at run time what they fall on.
    fn lights(&mut self) -> Vec<StaticLight> {
        let light = |placed: &Placed| {
            let mut number = |name| placed.number(name, &mut self.encoder);
            let is_fixed_light = number("LightType") != 0.0
                && number("bDynamicLight") == 0.0
                && number("bStatic") + number("bNoDelete") != 0.0;
            is_fixed_light.then(|| StaticLight {
                actor: placed.object,
                location: placed.actor.location.as_dvec3(),
                radius: 25.0 * (number("LightRadius") + 1.0) * number("DrawScale").at_least(1.0),
                special: number("bSpecialLit") != 0.0,
            })
        };
        self.actors.iter().filter_map(light).collect()
    }

    /// Gives each zone its `ZoneInfo`, and each actor its `Region`.
    fn add_zone_actors(&mut self, bsp: &Bsp) -> Result<Model, Error> {
        let mut model = bsp.model().clone();
        let mut names = vec![&self.map.actors[0].name; model.zones.len()];
        for placed in self.actors.iter().skip(1).filter(|placed| placed.class.is("ZoneInfo")) {
            let zone = usize::from(bsp.region(placed.actor.location).zone);
            if zone == 0 {
                self.flaws.push(self.error(&placed.actor.name, "it is not in any room"));
                continue;
            }
            if !model.zones[zone].actor.is_none() {
                self.flaws
                    .push(self.error(&placed.actor.name, format!("no portal parts it from {}", names[zone])));
            }
            model.zones[zone].actor = placed.object;
            names[zone] = &placed.actor.name;
        }
        self.each_actor(|placed, encoder| {
            let region = bsp.region(placed.actor.location);
            let members: [(_, Value); 3] = [
                ("Zone", names[usize::from(region.zone)].as_str().into()),
                ("iLeaf", region.leaf.map_or(-1, |leaf| leaf as i32).into()),
                ("ZoneNumber", region.zone.into()),
            ];
            placed.set_if_unset("Region", Value::members(members), encoder)
        })?;
        Ok(model)
    }

    fn finish(mut self, mut model: Model, reach_specs: Vec<ReachSpec>) -> Outcome<Vec<u8>> {
        let encoder = &mut self.encoder;
        let mut actors: Vec<_> = self.actors.iter().map(|placed| placed.object).collect();
        // The editor keeps slot 1 for its builder brush.
        actors.insert(1, ObjectRef::NONE);
        for placed in self.actors {
            placed.write(encoder);
        }

        model.primitive.bounds.valid = 0;
        model.polys = add_object("Polys", "LevelPolys", &Polys::default(), encoder)?;
        let url = Url {
            protocol: "unreal".into(),
            map: self.map.name.clone(),
            port: DEFAULT_PORT,
            valid: 1,
            ..Url::default()
        };
        let model = add_object("Model", "LevelModel", &model, encoder)?;
        add_object(
            "Level",
            "MyLevel",
            &Level { actors, url, model, reach_specs, ..Level::default() },
            encoder,
        )?;
        Ok(self.encoder.writer.finish())
    }
}

fn add_object(class: &str, name: &str, data: &impl Stored, encoder: &mut Encoder) -> Outcome<ObjectRef> {
    let class = encoder.writer.import_class("Engine", class);
    let object = encoder.export(class, name, LEVEL_FLAGS).map_err(|cause| format!("{name}: {cause}"))?;
    let mut body = encoder.writer.body();
    body.tags(&[]);
    body.write(data);
    encoder.writer.set_body(object, body);
    Ok(object)
}

/// Gives the surfaces their textures.
fn paint(mut geometry: Geometry, encoder: &mut Encoder) -> Outcome<Model> {
    for (stored, surface) in geometry.model.surfaces.iter_mut().zip(&geometry.surfaces) {
        stored.texture = encoder.object(surface.paint.texture.as_deref().unwrap_or("None"))?;
    }
    Ok(geometry.model)
}

/// Builds an actor's own model, lit where the actor stands.
fn add_brush(placed: &mut Placed, lighting: &Lighting, encoder: &mut Encoder) -> Outcome<()> {
    let actor = placed.actor;
    if actor.brushes.is_empty() {
        return Ok(());
    }
    let mut geometry = Geometry::new(&actor.brushes, false, &[], UNOBSERVED)
        .map_err(|(number, why)| format!("brush {number}: {why}"))?;
    let turn = actor.rotation.map_or(DMat3::IDENTITY, |rotation| rotation.exact_axes());
    let as_placed = DAffine3::from_mat3_translation(turn, actor.location.as_dvec3())
        * DAffine3::from_translation(-actor.vector("PrePivot"));
    lighting.apply(&mut geometry, actor.lit_at.unwrap_or(as_placed), UNOBSERVED);
    let mut model = paint(geometry, encoder)?;
    let polys = polygons(&mut model, placed.object, encoder);
    model.polys = add_object("Polys", &format!("{}Polys", actor.name), &polys, encoder)?;
    let name = format!("{}Model", actor.name);
    add_object("Model", &name, &model, encoder)?;
    placed.set("Brush", &name.into(), encoder)?;
    placed.set_if_unset("BasePos", actor.location, encoder)?;
    placed.set_if_unset("BaseRot", actor.rotation.unwrap_or_default(), encoder)
}

/// Makes the `Polys` that a mover is drawn from, and points each surface at one of its polygons.
fn polygons(model: &mut Model, brush: ObjectRef, encoder: &mut Encoder) -> Polys {
    let polygons = model.nodes.iter().zip(0..).map(|(node, index)| {
        let surface = &mut model.surfaces[node.surface as usize];
        surface.brush = brush;
        surface.brush_polygon = index;
        let vertices = &model.vertices[node.first_vertex as usize..][..node.vertex_count.into()];
        Polygon {
            base: model.points[surface.base as usize],
            normal: node.plane.normal,
            u_axis: model.vectors[surface.u_axis as usize],
            v_axis: model.vectors[surface.v_axis as usize],
            corners: vertices.iter().map(|vertex| model.points[vertex.point as usize]).collect(),
            flags: surface.flags,
            brush,
            texture: surface.texture,
            item_name: encoder.writer.name("None"),
            link: node.surface,
            brush_polygon: surface.lightmap,
            pan: surface.pan,
        }
    });
    Polys { polygons: polygons.collect() }
}
