//! An alphabet of pen strokes.
//!
//! A stroke is a run of points, each written as two digits in base 36: across, then up. Descenders reach down
//! to 0, the baseline is 3, small letters end at 9 and capitals at c. A stroke that starts with `~` is a
//! curve that cuts its corners.

use glam::{Vec2, vec2};

/// The height of the grid, which is above the accents on capitals.
pub(super) const TOP: f32 = 16.0;
/// How much higher an accent sits on a capital.
const CAPITAL_RISE: f32 = 3.0;
const PIECES_IN_A_BEND: u8 = 5;

#[rustfmt::skip]
const PLAIN: &[(char, &str)] = &[
    ('a', "5953 ~565909035356"), ('b', "0c03 ~060959530306"), ('c', "~584909034354"), ('d', "5c53 ~565909035356"),
    ('e', "0656 ~565909034354"), ('f', "~4c1c19 1913 0949"), ('g', "5953 ~53501001 ~565909035356"),
    ('h', "0c03 ~06095956 5653"), ('i', "0903 0c0c"), ('j', "2c2c 2922 ~222000"), ('k', "0c03 4905 1653"),
    ('l', "0c05 ~050323"), ('m', "0903 ~07094947 4743 ~47498987 8783"), ('n', "0903 ~06095956 5653"),
    ('o', "~060959530306"), ('p', "0900 ~060959530306"), ('q', "5950 ~565909035356"), ('r', "0903 ~060939"),
    ('s', "~4839090646431304"), ('t', "1b15 ~151343 0949"), ('u', "0906 ~06035356 5953"), ('v', "093369"),
    ('w', "0923486389"), ('x', "0953 5903"), ('y', "0933 6921 ~211000"), ('z', "09590353"), ('ı', "1913"),
    ('A', "033c63 1656"), ('B', "0c03 0c2c ~2c5c5828 0828 ~28686323 2303"), ('C', "~6b5c0c035364"),
    ('D', "0c03 0c2c ~2c6c6323 2303"), ('E', "5c0c0353 0848"), ('F', "5c0c03 0848"), ('G', "~6b5c0c036367 6737"),
    ('H', "0c03 6c63 0868"), ('I', "1c13 0c2c 0323"), ('J', "4c46 ~46431304"), ('K', "0c03 5c06 2863"),
    ('L', "0c0353"), ('M', "030c458c83"), ('N', "030c636c"), ('O', "~080c7c730308"),
    ('P', "030c2c ~2c6c6727 2707"), ('Q', "~080c7c730308 4572"), ('R', "030c2c ~2c6c6727 2707 3763"),
    ('S', "~5b4c0c0857531304"), ('T', "0c6c 3c33"), ('U', "0c07 ~07036367 676c"), ('V', "0c336c"),
    ('W', "0c235b83ac"), ('X', "0c63 6c03"), ('Y', "0c376c 3733"), ('Z', "0c6c0363"),
    ('0', "~080c5c530308"), ('1', "0a2c23"), ('2', "~0b1c5c5803 0353"), ('3', "~0b1c5c5828 ~2858531304"),
    ('4', "434c0565"), ('5', "5c1c08 ~0859531304"), ('6', "~4c0c06 ~060353580806"), ('7', "0c5c23"),
    ('8', "~28080c5c5828 ~280803535828"), ('9', "~135359 ~595c0c075759"),
    ('!', "0c06 0303"), ('"', "0c0a 2c2a"), ('#', "2c13 5c43 0969 0666"), ('$', "~5b4c0c0857531304 3d22"),
    ('%', "7c03 ~0a0c3c39090a ~444676734344"), ('&', "~63090c4c4907034367"), ('\'', "0c0a"), ('(', "~2d0a0421"),
    (')', "~0d2a2401"), ('*', "2c28 0b49 4b09"), ('+', "0767 3a34"), (',', "1301"), ('-', "0737"), ('.', "0303"),
    ('/', "4c02"), (':', "0808 0303"), (';', "1818 1301"), ('<', "5a0754"), ('=', "0959 0555"), ('>', "0a5704"),
    ('?', "~0b1c5c592826 2323"), ('@', "~666929256566 696585 ~858c0c0262"), ('[', "2d0d0121"), ('\\', "0c42"),
    (']', "0d2d2101"), ('^', "092c49"), ('_', "0161"), ('`', "0c2a"), ('{', "~3d1d1807 ~07161131"), ('|', "0d01"),
    ('}', "~0d2d2837 ~37262101"), ('~', "~07294567"),
    ('¡', "0909 0600"), ('¿', "3939 ~363403004051"), ('«', "290623 593653"), ('»', "092603 395633"),
    ('°', "~0b0d3d39090b"), ('·', "0707"), ('×', "0954 5904"), ('÷', "0767 3a3a 3434"),
    ('Æ', "034c9c 5c5393 5888 1656"), ('æ', "5953 ~565909035356 56a6 ~a6a9595393a4"), ('Ø', "~080c7c730308 7c03"),
    ('ø', "~060959530306 5903"), ('ß', "0309 ~090c4c4928 ~28585323"), ('Ð', "1c13 1c3c ~3c7c7333 3313 0838"),
    ('ð', "~565808035356 ~565a1c 2a5c"), ('Þ', "0c03 0a2a ~2a6a6525 2505"), ('þ', "0c00 ~060959530306"),
];

/// Each row is the strokes of an accent, centred on X = 2, the letters that have it, and those letters
/// without it.
const MARKED: &[(&str, &str, &str)] = &[
    ("1d3b", "ÀÈÌÒÙàèìòù", "AEIOUaeıou"),
    ("1b3d", "ÁÉÍÓÚÝáéíóúý", "AEIOUYaeıouy"),
    ("0b2d4b", "ÂÊÎÔÛâêîôû", "AEIOUaeıou"),
    ("~0b1d3b4d", "ÃÑÕãñõ", "ANOano"),
    ("0c0c 4c4c", "ÄËÏÖÜäëïöüÿ", "AEIOUaeıouy"),
    ("~1c1d3d3b1b1c", "Åå", "Aa"),
    ("~23324010", "Çç", "Cc"),
];

/// A glyph as straight segments, some of which may be points.
pub(super) type Pieces = Vec<[Vec2; 2]>;

fn pieces(strokes: &str) -> Pieces {
    let mut pieces = Pieces::new();
    for stroke in strokes.split(' ') {
        let digits: Vec<f32> = stroke.chars().filter_map(|c| Some(c.to_digit(36)? as f32)).collect();
        let points: Vec<Vec2> = digits.chunks(2).map(Vec2::from_slice).collect();
        let path = if stroke.starts_with('~') { curve(&points) } else { points };
        pieces.extend(path.windows(2).map(|ends| [ends[0], ends[1]]));
    }
    pieces
}

/// Smooths a stroke with quadratic curves. The result keeps the two ends, and touches the middle of each side
/// between them.
fn curve(points: &[Vec2]) -> Vec<Vec2> {
    let mut path = vec![points[0]];
    for (index, bend) in points.windows(3).enumerate() {
        let from = path[path.len() - 1];
        let to = if index + 3 == points.len() { bend[2] } else { bend[1].midpoint(bend[2]) };
        let shares = (1..=PIECES_IN_A_BEND).map(|step| f32::from(step) / f32::from(PIECES_IN_A_BEND));
        path.extend(shares.map(|share| from.lerp(bend[1], share).lerp(bend[1].lerp(to, share), share)));
    }
    path
}

pub(super) fn width(pieces: &Pieces) -> f32 {
    pieces.iter().flatten().map(|point| point.x).fold(0.0, f32::max)
}

/// ASCII, every letter of Latin-1, and its common signs.
pub(super) fn alphabet() -> Vec<(char, Pieces)> {
    let mut all: Vec<_> = PLAIN.iter().map(|&(letter, strokes)| (letter, pieces(strokes))).collect();
    for (mark, marked, bare) in MARKED {
        for (letter, bare) in marked.chars().zip(bare.chars()) {
            let (_, body) = all.iter().find(|(known, _)| *known == bare).expect("it is in the table");
            let middle = if bare == 'ı' { 1.0 } else { width(body) / 2.0 };
            let lift = |point: Vec2| if bare.is_uppercase() && point.y > 9.0 { CAPITAL_RISE } else { 0.0 };
            let moved = |point: Vec2| point + vec2(middle - 2.0, lift(point));
            let mut whole = body.clone();
            whole.extend(pieces(mark).into_iter().map(|ends| ends.map(moved)));
            let overhang = whole.iter().flatten().map(|point| point.x).fold(0.0, f32::min);
            for point in whole.iter_mut().flatten() {
                point.x -= overhang;
            }
            all.push((letter, whole));
        }
    }
    all.retain(|(letter, _)| *letter != 'ı');
    all
}
