//! The description of a map.

use glam::Vec3;
use rustc_hash::FxHashMap;
use wandwork_package::Install;
use wandwork_world::stored::PolyFlags;

use crate::geometry::Role;
use crate::progress::UNOBSERVED;
use crate::{Actor, Brush, Error};

/// Brushes, actors and paths, from which a map package is built.
///
/// The world starts as solid rock, and rooms are subtracted from it. Only a map with no brushes is all open.
#[derive(Debug, Clone)]
pub struct Map {
    pub(crate) name: String,
    pub(crate) brushes: Vec<(Brush, Role)>,
    /// The actors in slot order. The first is the `LevelInfo`.
    pub(crate) actors: Vec<Actor>,
    pub(crate) links: Vec<[String; 2]>,
    pub(crate) longest_walk: Option<f32>,
    /// How many actors each class has, by its lower-case name.
    counts: FxHashMap<String, usize>,
}

impl Map {
    /// A map with only its `LevelInfo`.
    pub fn new(name: &str) -> Self {
        let (brushes, actors, links, counts) = Default::default();
        let mut map = Self { name: name.to_owned(), brushes, actors, links, longest_walk: None, counts };
        map.place("LevelInfo", Vec3::ZERO);
        map
    }

    fn with(&mut self, brush: Brush, role: Role) -> &mut Self {
        self.brushes.push((brush, role));
        self
    }

    /// Hollows out whatever has been added so far.
    pub fn subtract(&mut self, brush: Brush) -> &mut Self {
        self.with(brush, Role::Structure { solid: false })
    }

    /// Fills in whatever has been subtracted so far. The brush's sides repaint the walls that they are flush
    /// with.
    pub fn add(&mut self, brush: Brush) -> &mut Self {
        let role = Role::of_solid(&brush, Role::Structure { solid: true });
        self.with(brush, role)
    }

    /// Adds a semisolid brush, for a detail such as a pillar. It blocks like any solid, but nothing is
    /// subtracted from it, and it splits the BSP only within the room that it stands in.
    pub fn add_semisolid(&mut self, brush: Brush) -> &mut Self {
        let role = Role::of_solid(&brush, Role::Semisolid);
        self.with(brush, role)
    }

    /// Adds something that is drawn, but blocks neither movement nor light.
    pub fn add_non_solid(&mut self, brush: Brush) -> &mut Self {
        self.with(brush, Role::NonSolid)
    }

    /// Adds a zone portal: an invisible sheet that closes the opening between two zones, or the sides of a
    /// solid. It may reach into the walls. A `ZoneInfo` placed in a zone governs that zone.
    pub fn add_portal(&mut self, brush: Brush) -> &mut Self {
        self.add_non_solid(brush.flagged(PolyFlags::PORTAL | PolyFlags::INVISIBLE | PolyFlags::TWO_SIDED))
    }

    /// Places an actor of the class `Package.Name`. A class with no package is taken from `Engine`. Actors
    /// take their slots in the order in which they are placed.
    pub fn place(&mut self, class: &str, location: impl Into<Vec3>) -> &mut Actor {
        let stem = class.rsplit('.').next().unwrap_or(class);
        let count = self.counts.entry(stem.to_ascii_lowercase()).or_default();
        let name = format!("{stem}{count}");
        *count += 1;
        self.actors.push_mut(Actor {
            class: class.to_owned(),
            name,
            location: location.into(),
            rotation: None,
            brushes: Vec::new(),
            lit_at: None,
            properties: Vec::new(),
        })
    }

    /// The `LevelInfo`.
    pub fn info(&mut self) -> &mut Actor {
        &mut self.actors[0]
    }

    /// Adds a one-way `ReachSpec` between two navigation points, given by name, whatever lies between them.
    pub fn link(&mut self, from: &str, to: &str) -> &mut Self {
        self.links.push([from, to].map(str::to_owned));
        self
    }

    /// Adds a `ReachSpec` wherever a pawn can walk straight between two navigation points that are at most
    /// `longest` units apart. Movers do not block the way.
    pub fn link_walkable(&mut self, longest: f32) -> &mut Self {
        self.longest_walk = Some(longest);
        self
    }

    /// Builds the bytes of the `.unr` file. `install` must hold the classes, textures and other objects that
    /// the map names.
    ///
    /// The build runs on the current rayon pool, and gives the same bytes with any number of threads.
    pub fn build(&self, install: &Install) -> Result<Vec<u8>, Error> {
        let built = crate::level::build(self, install, UNOBSERVED)?;
        built.flaws.into_iter().next().map_or(Ok(built.bytes), Err)
    }
}
