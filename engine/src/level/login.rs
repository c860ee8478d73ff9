//! The player's arrival. Script chooses or spawns the pawn; the engine only asks and links.

use wandwork_script::{Obj, Str, set_property_text};

use super::luggage::Luggage;
use crate::actors::Kind;
use crate::engine::Engine;
use crate::variables::{canvas, console, level, player_pawn, viewport};
use crate::{Error, Key, events};

impl Engine {
    /// `luggage` is what the player brings to a map. A saved level has had that already.
    pub(super) fn log_in(&mut self, luggage: Option<&Luggage>) -> Result<(), Error> {
        if self.player.viewport.is_none() {
            self.open_viewport()?;
        }
        let pawn = self.ask_for_pawn()?;
        self.write(pawn, player_pawn::PLAYER, self.player.viewport);
        self.write(self.player.viewport, viewport::ACTOR, pawn);
        self.take_control(pawn);
        self.press_held_keys_again();
        self.send(pawn, events::POSSESS, ());
        if let Some(luggage) = luggage {
            self.unpack(luggage, pawn);
        }
        self.send(self.read(self.map.info, level::GAME), events::POST_LOGIN, (pawn,));
        Ok(())
    }

    /// Once for the whole run.
    fn open_viewport(&mut self) -> Result<(), Error> {
        let (viewport_class, named) =
            (self.vm.find_class("Engine.Viewport")?, self.setting("Engine.Engine", "Console"));
        let console_class = self.class_or_engines_own(named.clone(), "Engine.Console")?;
        // Escape's binding counts on the game's own console: it opens a menu that only that could close.
        if named.is_some_and(|named| self.vm.find_class(&named).is_err()) {
            self.player.unbound = Key::from_name("Escape");
        }
        let (viewport, console) = (self.vm.new_object(viewport_class), self.vm.new_object(console_class));
        self.write(viewport, viewport::CONSOLE, console);
        self.write(console, console::VIEWPORT, viewport);
        let named = self.setting("Engine.Engine", "Canvas");
        let canvas_class = self.class_or_engines_own(named, "Engine.Canvas")?;
        let canvas = self.vm.new_object(canvas_class);
        self.write(canvas, canvas::VIEWPORT, viewport);
        (self.player.viewport, self.player.console, self.player.canvas) = (viewport, console, canvas);
        Ok(())
    }

    fn ask_for_pawn(&mut self) -> Result<Obj, Error> {
        let named = self.map.url.option("Class").map(str::to_owned).or_else(|| self.setting("URL", "Class"));
        let class = self.class_or_engines_own(named, "Engine.PlayerPawn")?;
        if class == self.variables.player_pawn.class {
            // It may stand in for a human class, and some maps admit no other. Not every game has the flag.
            let defaults = self.vm.defaults(class);
            _ = set_property_text(self, defaults, "bIsHuman", "True");
        }
        let [portal, options] =
            [self.map.url.portal.clone(), self.map.url.options()].map(|text| self.vm.string(&text));
        let arguments = (portal, options, Str::NONE, self.vm.class_object(class));
        let reply = self.send(self.read(self.map.info, level::GAME), events::LOGIN, arguments);
        let (pawn, cause) =
            reply.map(|reply| (self.vm.result(reply), self.vm.argument::<Str>(reply, 2))).unwrap_or_default();
        if self.is(pawn, Kind::PLAYER_PAWN) {
            return Ok(pawn);
        }
        Err(self.refusal(&if cause.is_none() {
            "Login gave no player".to_owned()
        } else {
            self.vm.text(cause)
        }))
    }
}
