//! Making a frame changes nothing in the game, even if the frame meets a damaged asset.

use wandwork_builder::{Assets, Brush, Map, Paint};
use wandwork_compiler::{Compiler, Source};
use wandwork_engine::{Game, MessageKind, Options};
use wandwork_package::{Install, Package};
use wandwork_world::stored::Image;

const MARK: &str = "class Mark extends Decal;
    simulated event PostBeginPlay() {}
    function Stick() { AttachDecal(100); }
    defaultproperties {
        DrawType=DT_Sprite
        bHidden=False
        Texture=Texture'Paving.Stain'
    }";

/// Starts a strict game with one sprite. The file that replaces the sprite's texture is damaged, and nothing but a
/// frame needs that texture until `Mark.Stick` is called.
fn game_with_a_damaged_sprite() -> Game {
    let mut paving = Assets::new("Paving");
    for name in ["Slab", "Stain"] {
        paving.texture(name, &Image { width: 8, height: 8, pixels: vec![[90; 4]; 64] }).unwrap();
    }
    let mut files = wandwork_demo::base();
    files.push(("Textures/Paving.utx".into(), paving.finish()));
    files.push(("Textures/Paving.Stain.png".into(), b"not a picture".to_vec()));
    let install = Install::from_files(files);
    let compiled = Compiler::new("Trial", &install).compile(&[Source::new("Trial", MARK.as_bytes())]);
    let compiled = compiled.unwrap_or_else(|errors| panic!("{errors}"));
    install.add(Package::parse("Trial.u", compiled.finish()).unwrap());

    let mut map = Map::new("Yard");
    map.subtract(Brush::cuboid([-500.0, -500.0, 0.0], [500.0; 3]).painted(&Paint::new("Paving.Slab")));
    map.place("PlayerStart", [0.0, 0.0, 50.0]);
    map.place("Trial.Mark", [200.0, 0.0, 50.0]);
    install.add(Package::parse("Yard.unr", map.build(&install).unwrap()).unwrap());

    let mut options = Options::default();
    options.map = Some("Yard".into());
    options.strict = true;
    let mut game = Game::start(install, &options).unwrap();
    game.tick(1.0 / 60.0);
    game
}

fn notices_of_the_texture(game: &mut Game) -> usize {
    let notices = game.take_messages().into_iter().filter(|message| message.kind == MessageKind::Notice);
    notices.filter(|notice| notice.text.starts_with("Paving.Stain: ")).count()
}

#[test]
fn a_damaged_texture_that_only_a_frame_meets_gives_one_notice_and_does_not_fail_a_strict_game() {
    let mut game = game_with_a_damaged_sprite();
    assert_eq!(notices_of_the_texture(&mut game), 0);
    for expected in [1, 0] {
        assert_eq!(game.frame().sprites.len(), 1);
        game.tick(1.0 / 60.0);
        assert_eq!(notices_of_the_texture(&mut game), expected);
    }
    assert!(game.failure().is_none() && game.report().missing_assets.is_empty());
}

#[test]
fn a_damaged_texture_that_script_needs_fails_a_strict_game_even_if_a_frame_met_it_first() {
    for makes_frame in [false, true] {
        let mut game = game_with_a_damaged_sprite();
        if makes_frame {
            game.frame();
        }
        game.command("call Mark.Stick").unwrap();
        assert_eq!(game.report().missing_assets, ["Paving.Stain"]);
        assert!(game.failure().is_some());
        assert_eq!(notices_of_the_texture(&mut game), 1);
    }
}
