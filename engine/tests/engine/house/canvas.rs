//! What scripts draw on the canvas: tiles, text and portals.

use glam::{Vec2, vec2, vec3};
use wandwork_engine::InputEvent;
use wandwork_world::{CanvasItem, Rect, Style, Tile};

use super::House;

impl House {
    /// Starts a game whose canvas has a font, and these `Field=Value` settings.
    fn drawing(settings: &str) -> Self {
        let mut house = Self::new();
        for (field, value) in
            format!("Font=Art.Block {settings}").split_whitespace().filter_map(|pair| pair.split_once('='))
        {
            house.call(&format!("Set {field} {value}"));
        }
        house
    }

    pub(super) fn tiles(&mut self) -> Vec<Tile> {
        let items = self.0.frame().canvas.over_flash.into_iter();
        items.filter_map(|item| if let CanvasItem::Tile(tile) = item { Some(tile) } else { None }).collect()
    }

    fn corners(&mut self) -> Vec<[i32; 2]> {
        self.tiles().iter().map(|tile| tile.rect.min.as_ivec2().to_array()).collect()
    }
}

#[test]
fn a_menu_gets_a_centred_canvas_and_its_own_pixels() {
    let mut house = House::new();
    assert_eq!(house.call("Pointer"), "False 0 0");
    house.0.input(InputEvent::Screen { width: 1920, height: 1080 });
    // The width is 480 * 16 / 9, so that the HUD reaches the edges.
    assert_eq!([house.ticks(1).call("Get SizeX"), house.call("Get SizeY")], ["853", "480"]);
    house.call("ShowPointer True");
    assert!(house.0.shows_pointer());
    for (x, y, expected) in [(240.0, 0.0, "True 0 0"), (1680.0, 1080.0, "True 640 480")] {
        house.0.input(InputEvent::Pointer { x, y });
        assert_eq!(house.ticks(1).call("Pointer"), expected);
    }
    assert_eq!(house.0.frame().canvas.size, vec2(640.0, 480.0));
}

#[test]
fn a_tile_is_drawn_at_the_cursor_and_moves_it() {
    let mut house = House::drawing(
        "OrgX=100 OrgY=50 CurX=5 CurY=6 SpaceX=1 SpaceY=2 Style=3 DrawColor=(R=9,G=8,B=7) bNoSmooth=True",
    );
    house.call("Tile 32 20");
    assert_eq!(house.call("Cursor"), "38 6 22");
    house.call("Tile 0 20");
    house.call("Set Style 0");
    house.call("Tile 32 20");
    let [tile] = &house.tiles()[..] else { panic!("only the first has a size and a style") };
    assert_eq!((tile.rect, tile.tint), (Rect::new(105.0, 56.0, 32.0, 20.0), [9, 8, 7]));
    assert_eq!((tile.style, tile.smooth), (Style::Translucent, false));
}

#[test]
fn a_clipped_tile_loses_the_texels_that_it_loses_pixels() {
    let mut house = House::drawing("OrgX=100 CurX=-8 ClipX=16 ClipY=8");
    house.call("TileClipped 32 32");
    let tile = house.tiles().remove(0);
    assert_eq!([tile.rect, tile.texels], [Rect::new(100.0, 0.0, 16.0, 8.0), Rect::new(4.0, 0.0, 8.0, 4.0)]);
}

#[test]
fn only_the_texture_s_present_flag_masks_a_tile() {
    let mut house = House::drawing("Style=2");
    for line in ["Tile 8 8", "Mask True", "Tile 8 8"] {
        house.call(line);
    }
    assert_eq!(house.tiles().iter().map(|tile| tile.masked).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn text_wraps_at_spaces_and_is_measured_as_it_is_drawn() {
    let mut house = House::drawing("CurX=10 ClipX=65");
    // There is room for five characters: `AB CD`, `EFGHI` of a long word, and `J`.
    assert_eq!([house.call("Size AB CD EFGHIJ"), house.call("Wrapped AB CD EFGHIJ")], ["120 12", "50 36"]);
    house.call("Write True AB CD EFGHIJ");
    let rows = [(0, &[10, 20, 40, 50][..]), (12, &[10, 20, 30, 40, 50]), (24, &[10])];
    assert_eq!(
        house.corners(),
        rows.iter().flat_map(|(y, row)| row.iter().map(|&x| [x, *y])).collect::<Vec<_>>()
    );
    assert_eq!(house.call("Cursor"), "0 36 0");
    house.call("Write False AB");
    assert_eq!(house.call("Cursor"), "20 36 12");
    assert_eq!(house.call("Size"), "0 0");
}

#[test]
fn a_newline_starts_a_line_and_spacing_counts() {
    let mut house = House::drawing("SpaceX=1 SpaceY=3");
    house.call("WriteLines");
    assert_eq!(house.corners(), [[0, 0], [0, 30]]);
    assert_eq!(house.call("Size AB"), "22 15");
}

#[test]
fn centred_text_is_centred_on_the_cursor() {
    let mut house = House::drawing("CurX=200 ClipX=220 bCenter=True");
    house.call("Write True ABCDEFGH");
    assert_eq!((house.corners()[0], house.corners()[7]), ([160, 0], [230, 0]));
}

#[test]
fn clipped_text_stays_on_its_line_and_underlines_a_hot_key() {
    let mut house = House::drawing("ClipX=35");
    house.call("WriteClipped True A&B&&CD");
    // The tiles are A, the line under B, B, an ampersand, and half of C.
    assert_eq!(house.corners(), [[0, 0], [10, 0], [10, 0], [20, 0], [30, 0]]);
    assert_eq!((house.tiles()[4].rect.size(), house.call("Cursor").as_str()), (vec2(5.0, 12.0), "0 0 0"));
}

#[test]
fn glyphs_go_by_character_and_a_missing_text_is_marked() {
    let mut house = House::drawing("");
    // A small letter falls back to its capital, and a digit that the font lacks takes no room.
    assert_eq!(
        [house.call("Size é"), house.call("Size a"), house.call("Size A7")],
        ["7 14", "10 12", "10 12"]
    );
    assert_eq!(house.call("Text Hello"), "int Good day");
    assert!(house.call("Text Absent").starts_with("int <?"));
}

#[test]
fn a_system_font_has_cyrillic_and_outlives_its_level() {
    let mut house = House::new();
    house.call("UseNative 20");
    house.call("Leave Room_B False");
    house.ticks(2).call("UseMade");
    let size = |house: &mut House, text| {
        house.call(&format!("Size {text}")).split(' ').map(|it| it.parse().unwrap()).collect::<Vec<i32>>()
    };
    let [wide, narrow] = ["Ш", "і"].map(|text| size(&mut house, text));
    assert!(wide[0] > 2 * narrow[0] && narrow[0] > 0 && (20..=26).contains(&wide[1]), "{wide:?} {narrow:?}");
    house.call("Write True Ш");
    let tile = house.tiles().remove(0);
    let page = tile.texture.decode(false).remove(0);
    let [from, to] = [tile.texels.min, tile.texels.max].map(|corner: Vec2| corner.as_uvec2());
    let row = (from.x..to.x).map(|x| page.pixels[((from.y + to.y) / 2 * page.width + x) as usize][3] > 127);
    assert_eq!(
        row.collect::<Vec<_>>().chunk_by(|a, b| a == b).filter(|run| run[0]).count(),
        3,
        "the letter has three stems"
    );
}

#[test]
fn a_portal_is_another_camera_in_a_rectangle() {
    let mut house = House::new();
    house.call("Portal");
    let [CanvasItem::Portal { camera, rect }] = house.0.frame().canvas.over_flash[..] else { panic!() };
    assert_eq!((camera.location, camera.rotation.yaw, camera.fov), (vec3(1.0, 2.0, 3.0), 5, 90.0));
    assert_eq!(rect, Rect::new(10.0, 20.0, 30.0, 40.0));
}
