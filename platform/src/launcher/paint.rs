//! How the launcher's backdrop and rows look.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, StrokeKind, TextureId, Vec2, pos2, vec2};

use super::Row;
use super::row::Kind;
use crate::theme::{ACCENT, BUTTON, DIM_TEXT, ERROR_TEXT, HORIZON, PANEL, SELECTION, SKY, TEXT};

const ARROW_WIDTH: f32 = 40.0;
const BUTTON_HEIGHT: f32 = 36.0;
const MIN_BUTTON_WIDTH: f32 = 84.0;
const BUTTON_FONT: FontId = FontId::proportional(17.0);
const PADDING: f32 = 12.0;

pub(super) fn night_sky(painter: &Painter, screen: Rect) {
    let mut mesh = Mesh::default();
    for (corner, colour) in [
        (screen.left_top(), SKY),
        (screen.right_top(), SKY),
        (screen.left_bottom(), HORIZON),
        (screen.right_bottom(), HORIZON),
    ] {
        mesh.colored_vertex(corner, colour);
    }
    mesh.add_triangle(0, 1, 2);
    mesh.add_triangle(1, 3, 2);
    painter.add(mesh);
    // Multiples of irrational numbers scatter the stars evenly. They are dim, since text is drawn over them.
    for star in 1..90 {
        let [x, y, size] = [0.754_877_7, 0.569_840_3, 0.414_213_6]
            .map(|step: f32| (star as f32 * star as f32 * step).fract());
        painter.circle_filled(
            screen.lerp_inside(vec2(x, y * y)),
            0.5 + size * 0.7,
            Color32::from_white_alpha((20.0 + size * 50.0) as u8),
        );
    }
}

pub(super) fn height_of(row: &Row) -> f32 {
    match row.kind {
        Kind::Card { .. } if row.has_buttons() => 156.0,
        Kind::Card { .. } => 100.0,
        Kind::Line => 18.0,
        _ if row.has_buttons() => 52.0,
        _ => 42.0,
    }
}

pub(super) fn left_arrow(row: Rect) -> Rect {
    Rect::from_min_size(row.left_top() + vec2(row.width() * 0.58, 0.0), vec2(ARROW_WIDTH, row.height()))
}

fn picture_frame(row: Rect) -> Rect {
    let height = row.height() - 2.0 * PADDING;
    Rect::from_min_size(row.min + Vec2::splat(PADDING), vec2(height * 16.0 / 9.0, height))
}

/// Where each of a row's controls can be clicked.
pub(super) fn control_rects(painter: &Painter, rect: Rect, row: &Row) -> Vec<Rect> {
    if !row.has_buttons() {
        return vec![rect];
    }
    let width_of =
        |label: &str| painter.layout_no_wrap(label.to_owned(), BUTTON_FONT, TEXT).size().x + 3.0 * PADDING;
    let widths: Vec<f32> =
        row.controls.iter().map(|control| width_of(&control.label).max(MIN_BUTTON_WIDTH)).collect();
    let centred = rect.center().y - BUTTON_HEIGHT / 2.0;
    let mut corner = match row.kind {
        Kind::Card { .. } => picture_frame(rect).right_bottom() + vec2(16.0, -BUTTON_HEIGHT),
        _ if row.label.is_empty() => pos2(rect.left(), centred),
        _ => pos2(rect.right() - widths.iter().map(|width| width + PADDING).sum::<f32>(), centred),
    };
    let place = |width: f32| {
        let button = Rect::from_min_size(corner, vec2(width, BUTTON_HEIGHT));
        corner.x += width + PADDING;
        button
    };
    widths.into_iter().map(place).collect()
}

/// Writes one line, cut short at `width`.
fn write(
    painter: &Painter,
    text: &str,
    font: FontId,
    colour: Color32,
    (at, anchor): (Pos2, Align2),
    width: f32,
) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, colour);
    rect
}

/// Paints a row. `selected` is the index of its control that is selected, if one is.
pub(super) fn row(
    painter: &Painter,
    rect: Rect,
    row: &Row,
    picture: Option<TextureId>,
    selected: Option<usize>,
) {
    let controls = control_rects(painter, rect, row);
    let is_lit = selected.is_some() && !row.has_buttons();
    if is_lit || !(row.label.is_empty() || matches!(row.kind, Kind::Line)) {
        painter.rect_filled(rect, 8, if is_lit { SELECTION } else { PANEL });
    }
    if selected.is_some() && !row.label.is_empty() && !matches!(row.kind, Kind::Line) {
        painter.rect_stroke(rect, 8, (1.5, if is_lit { ACCENT } else { SELECTION }), StrokeKind::Inside);
    }
    let (inner, colour) = (rect.shrink2(vec2(16.0, 0.0)), if is_lit { ACCENT } else { TEXT });
    let (left, large) = ((inner.left_center(), Align2::LEFT_CENTER), FontId::proportional(19.0));
    match &row.kind {
        Kind::Line => _ = write(painter, &row.label, FontId::monospace(13.0), DIM_TEXT, left, inner.width()),
        Kind::Card { remark, is_warning, .. } => {
            let frame = picture_frame(rect);
            card_picture(painter, frame, picture);
            let mut corner = frame.right_top() + vec2(16.0, 0.0);
            let lines = row.value.lines().map(|line| (line, 15.0, DIM_TEXT));
            let remark = (&remark[..], 15.0, if *is_warning { ERROR_TEXT } else { DIM_TEXT });
            for (text, size, colour) in
                [(&row.label[..], 22.0, colour)].into_iter().chain(lines).chain([remark])
            {
                let written = write(
                    painter,
                    text,
                    FontId::proportional(size),
                    colour,
                    (corner, Align2::LEFT_TOP),
                    inner.right() - corner.x,
                );
                corner.y = written.bottom() + 6.0;
            }
        }
        Kind::Dial => {
            let (from, to) = (left_arrow(rect).center(), inner.right_center() - vec2(6.0, 0.0));
            write(
                painter,
                &row.label,
                large.clone(),
                colour,
                left,
                from.x - inner.left() - ARROW_WIDTH / 2.0,
            );
            for (arrow, at) in [("‹", from), ("›", to)] {
                write(
                    painter,
                    arrow,
                    FontId::proportional(26.0),
                    colour,
                    (at, Align2::CENTER_CENTER),
                    ARROW_WIDTH,
                );
            }
            write(
                painter,
                &row.value,
                large,
                colour,
                (from.lerp(to, 0.5), Align2::CENTER_CENTER),
                to.x - from.x - 16.0,
            );
        }
        Kind::Plain => {
            let room = match () {
                _ if row.has_buttons() => controls[0].left() - inner.left() - PADDING,
                _ if row.value.is_empty() => inner.width(),
                _ => inner.width() * 0.6,
            };
            let label = write(painter, &row.label, large, colour, left, room.max(1.0));
            let right = (inner.right_center(), Align2::RIGHT_CENTER);
            write(
                painter,
                &row.value,
                FontId::proportional(16.0),
                DIM_TEXT,
                right,
                inner.right() - label.right() - 24.0,
            );
        }
    }
    for (index, (control, button)) in
        row.controls.iter().zip(controls).enumerate().filter(|_| row.has_buttons())
    {
        let (fill, ink) = if selected == Some(index) { (ACCENT, SKY) } else { (BUTTON, TEXT) };
        painter.rect_filled(button, 6, fill);
        write(
            painter,
            &control.label,
            BUTTON_FONT,
            ink,
            (button.center(), Align2::CENTER_CENTER),
            button.width(),
        );
    }
}

/// Paints a moment's picture, or with none a wand and its sparks.
fn card_picture(painter: &Painter, frame: Rect, picture: Option<TextureId>) {
    if let Some(picture) = picture {
        painter.image(picture, frame, Rect::from_min_size(Pos2::ZERO, Vec2::ONE), Color32::WHITE);
        return;
    }
    painter.rect_filled(frame, 4, HORIZON);
    let (unit, tip) = (frame.height() / 100.0, frame.lerp_inside(vec2(0.58, 0.36)));
    painter.line_segment([tip + vec2(-48.0, 44.0) * unit, tip], (4.0 * unit, DIM_TEXT));
    for (offset, radius) in [
        ([0.0, 0.0], 5.0),
        ([16.0, -8.0], 2.5),
        ([4.0, -18.0], 2.0),
        ([20.0, 10.0], 1.6),
        ([-13.0, -11.0], 1.4),
    ] {
        let centre = tip + Vec2::from(offset) * unit;
        painter.circle_filled(centre, 2.2 * radius * unit, ACCENT.gamma_multiply(0.15));
        painter.circle_filled(centre, radius * unit, ACCENT);
    }
}
