//! The events that the engine raises for each frame, and the screen flash.

use super::House;

#[test]
fn the_hud_and_what_it_spawns_exist_once_with_no_display() {
    let mut house = House::new();
    assert_eq!(
        house.desk("Order"),
        "Tick Console.PreRender PreRender RenderOverlays PostRender Console.PostRender"
    );
    // The map's own sleeper ran in the first tick, but the sleeper that the HUD spawned after that tick did not.
    assert_eq!(house.ticks(9).show("Board.Draws Sleeper.Ticks"), "10 10 9");
}

#[test]
fn render_events_come_once_a_tick_however_often_a_frame_is_drawn() {
    let [mut headless, mut drawn] = [House::new(), House::new()];
    headless.ticks(20);
    for _ in 0..20 {
        drawn.ticks(1);
        (0..3).for_each(|_| drop(drawn.0.frame()));
    }
    assert_eq!([headless.show("Board.Draws"), drawn.show("Board.Draws")], ["21", "21"]);
    assert_eq!(headless.0.state_hash(), drawn.0.state_hash());
}

#[test]
fn the_console_ticks_and_draws_in_a_pause_with_no_world() {
    let mut house = House::new();
    house.run("set Level.Pauser Menu");
    house.call("Tell bNoDrawWorld True");
    assert_eq!(
        [house.ticks(4).desk("Ticks"), house.show("Dozer.Ticks"), house.desk("bDrewWorld")],
        ["5", "1", "False"]
    );
    assert!(!house.desk("Order").contains("RenderOverlays"));
    assert!(house.0.frame().hides_world);
    assert_eq!(house.tiles().len(), 1);
}

#[test]
fn the_fade_is_the_player_s_even_with_a_camera() {
    let mut house = House::new();
    for line in ["set Player.ViewTarget Dozer", "set Player.FlashFog.W 0", "set Player.FadeRate 1"] {
        house.run(line);
    }
    assert_eq!(house.ticks(16).0.frame().flash.scale, 0.25);
    house.run("set ini:Engine.Engine.ViewportManager ScreenFlashes False");
    assert_eq!((house.0.frame().flash.scale, house.show("Player.FlashFog.W").as_str()), (1.0, "0.250000"));
}
