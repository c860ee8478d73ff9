//! From stored actors to a level that has begun play.

use glam::Vec3;
use wandwork_script::{ClassId, Obj, Str};

use crate::actors::{Birth, Collision, Kind};
use crate::engine::Engine;
use crate::variables::{actor, level, pawn};
use crate::{Error, events};

impl Engine {
    pub(super) fn begin_play(&mut self) -> Result<(), Error> {
        self.forget_the_editor();
        let info = self.map.info;
        let game = self.spawn_game_info()?;
        self.write(info, level::GAME, game);
        self.write(info, level::HAS_BEGUN_PLAY, true);
        self.write(info, level::IS_STARTING_UP, true);
        self.has_begun_play = true;

        let options = self.vm.string(&self.map.url.options());
        let reply = self.send(game, events::INIT_GAME, (options, Str::NONE));
        if let Some(cause) =
            reply.map(|reply| self.vm.argument::<Str>(reply, 1)).filter(|cause| !cause.is_none())
        {
            return Err(self.refusal(&self.vm.text(cause)));
        }
        for signal in
            [events::PRE_BEGIN_PLAY, events::BEGIN_PLAY, events::POST_BEGIN_PLAY, events::SET_INITIAL_STATE]
        {
            // One spawned meanwhile has had all four already.
            self.each_slot(|engine, actor| {
                if !engine.read(actor, actor::IS_SCRIPT_INITIALIZED) {
                    engine.send(actor, signal, ());
                }
            });
        }
        self.each_slot(|engine, actor| {
            engine.attach_by_tag(actor);
            engine.settle_at_start(actor);
        });
        self.write(info, level::IS_STARTING_UP, false);

        let mut order: Vec<Obj> = self.actors.all().collect();
        // The level info stays first. Script may have destroyed even that.
        order.get_mut(1..).unwrap_or_default().sort_by_key(|&actor| {
            match self.actors.record(actor).is_static {
                true => u8::from(self.read(actor, actor::IS_ALWAYS_RELEVANT)),
                false => 2,
            }
        });
        self.actors.reorder(order);
        self.send(game, events::DETAIL_CHANGE, ());
        Ok(())
    }

    pub(super) fn refusal(&self, cause: &str) -> Error {
        let cause = self.first_error().unwrap_or_else(|| cause.to_owned());
        Error::Refused { map: self.map.package.file().to_owned(), cause }
    }

    /// Goes through the slots in order, those that are added meanwhile too.
    pub(super) fn each_slot(&mut self, mut visit: impl FnMut(&mut Self, Obj)) {
        let mut slot = 0;
        while let Some(&actor) = self.actors.slots().get(slot) {
            if self.is_alive(actor) {
                visit(self, actor);
            }
            slot += 1;
        }
    }

    /// Maps hold the editor's clock, and regions from before the last rebuild.
    pub(super) fn forget_the_editor(&mut self) {
        self.each_slot(|engine, actor| {
            let location = engine.location(actor);
            engine.link_to_level(actor, engine.region_at(location));
            engine.start_emitter(actor);
            let fitted = engine.fit_collision_to_mesh(engine.get(actor), engine.get(actor));
            engine.set(actor, fitted);
            if engine.is(actor, Kind::PAWN) {
                let (feet, eyes) =
                    (engine.get::<Collision>(actor).height, engine.read(actor, pawn::EYE_HEIGHT));
                engine.write(actor, pawn::FOOT_REGION, engine.region_at(location - Vec3::Z * feet));
                engine.write(actor, pawn::HEAD_REGION, engine.region_at(location + Vec3::Z * eyes));
            }
        });
        let info = self.map.info;
        self.write(info, level::TIME_SECONDS, 0.0);
        self.write(info, level::PAWN_LIST, Obj::NONE);
        self.write(info, level::NET_MODE, 0);
        self.write(info, level::IS_HIGH_DETAIL, true);
        let build = self.vm.string(&self.vm.dialect().build.to_string());
        self.write(info, level::ENGINE_VERSION, build);
        self.write(info, level::MIN_NET_VERSION, build);
        let computer = self.vm.string("Wandwork");
        self.write(info, level::COMPUTER_NAME, computer);
        if self.read(info, level::ENTER_TEXT).is_none() {
            let map = self.vm.string(&self.map.url.map.clone());
            self.write(info, level::ENTER_TEXT, map);
        }
    }

    /// From the URL, else the map, else the ini.
    fn spawn_game_info(&mut self) -> Result<Obj, Error> {
        let of_map = self.vm.as_class(self.read(self.map.info, level::DEFAULT_GAME_TYPE));
        let named = self.map.url.option("Game").map(str::to_owned);
        let class = match of_map.filter(|_| named.is_none()) {
            Some(class) => class,
            None => {
                let path = named.or_else(|| self.setting("Engine.Engine", "DefaultGame"));
                self.class_or_engines_own(path, "Engine.GameInfo")?
            }
        };
        let game = self.spawn(Birth { class, ..Birth::default() });
        game.ok_or_else(|| {
            self.refusal(&format!(
                "the game class {} cannot be spawned",
                self.vm.path(self.vm.class_object(class))
            ))
        })
    }

    /// The class so named if it is there and derives from `own`. Otherwise says so, and gives `own`.
    pub(super) fn class_or_engines_own(&mut self, path: Option<String>, own: &str) -> Result<ClassId, Error> {
        let stand_in = self.vm.find_class(own)?;
        let Some(path) = path.filter(|path| !path.is_empty()) else { return Ok(stand_in) };
        let found = self.vm.find_class(&path).ok();
        let why = match found {
            Some(class) if self.vm.derives(class, stand_in) => return Ok(class),
            Some(_) => format!("{path} does not derive from {own}"),
            None => format!("{path} is absent"),
        };
        self.vm.diagnostics.missing_asset(&path, format!("{why}, so {own} stands in for it"));
        Ok(stand_in)
    }
}
