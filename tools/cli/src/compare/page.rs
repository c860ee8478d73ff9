//! A comparison as one self-contained HTML page.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value, json};

use super::drift::{Drift, Spread};
use super::milestones::{Pair, Standing};
use super::run::Run;
use super::verdict::{Judgement, Tolerance};
use super::{Comparison, Entry};
use crate::output::cell;
use crate::page::{document, escape, table};

const WIDTH: f64 = 1200.0;
/// The room for labels at a chart's left, and for the last label of time at its right.
const LEFT: f64 = 110.0;
const RIGHT: f64 = 24.0;
const ROW_HEIGHT: f64 = 20.0;
const DRIFT_HEIGHT: f64 = 130.0;
/// The milestones within this width share one mark.
const MARK_WIDTH: f64 = 3.0;
const NAMED_IN_A_MARK: usize = 6;
const LETTER_WIDTH: f64 = 7.0;
const COST_BAR_WIDTH: f64 = 160.0;
const DIFFERENCES: usize = 10;

pub(super) fn html(comparison: &Comparison) -> String {
    let reference = &comparison.rounds[0][0].run;
    let Tolerance { seconds, units } = comparison.tolerance;
    let mut body = format!(
        "<p class=\"note\">A milestone is an entry to a level, a trigger, or the first time that an actor enters a state, \
        is spawned or is destroyed. It is on time within {seconds} s, and an actor strays beyond {units} units. \
        Cost is a tick's time, as a share of the reference's. Point at a mark to see its milestones.</p>{}\n",
        verdicts(comparison)
    );
    for (index, (entry, reference)) in comparison.with_references().enumerate() {
        if let Some(judgement) = &entry.judgement {
            _ = writeln!(
                body,
                "<article id=\"run{index}\">{}</article>",
                article(entry, judgement, reference, units)
            );
        }
    }
    document(&format!("Schedulers against {}", reference.scheduler), include_str!("page.css"), &body)
}

fn badge(entry: &Entry) -> String {
    format!("<mark class=\"{0}\">{0}</mark>", entry.verdict())
}

fn verdicts(comparison: &Comparison) -> String {
    let columns = ["on_time", "shifted", "missed", "extra", "strayed", "median_ms"];
    let costs = comparison.with_references().filter_map(|(entry, reference)| entry.cost(reference));
    let dearest = costs.fold(1.0, f64::max);
    let headings: String = columns.map(|key| format!("<th>{}</th>", key.replace('_', " "))).concat();
    let mut rows = format!("<tr><th>scheduler</th><th>verdict</th>{headings}<th>cost</th></tr>");
    for (index, (entry, reference)) in comparison.with_references().enumerate() {
        let (overview, mut name) = (entry.overview(reference), escape(&entry.run.title()));
        if entry.judgement.is_some() {
            name = format!("<a href=\"#run{index}\">{name}</a>");
        }
        let text = |key| overview.get(key).map_or_else(String::new, |value| escape(&cell(key, value)));
        let cells: String = columns.map(|key| format!("<td>{}</td>", text(key))).concat();
        let cost = entry.cost(reference).map_or_else(String::new, |cost| {
            let width = cost / dearest * COST_BAR_WIDTH;
            format!("<span class=\"cost\" style=\"width: {width:.0}px\"></span>{cost:.2}")
        });
        _ = write!(rows, "<tr><td>{name}</td><td>{}</td>{cells}<td>{cost}</td></tr>", badge(entry));
    }
    format!("<table class=\"verdicts\">{rows}</table>")
}

fn article(entry: &Entry, judgement: &Judgement, reference: &Run, tolerance: f32) -> String {
    let names = [reference, &entry.run].map(|run| run.scheduler.as_str());
    let mut html = format!("<h2>{} {}</h2>", escape(&entry.run.title()), badge(entry));
    _ = write!(html, "<p>{}</p>", escape(&judgement.summary(names[0]).join(" ")));
    if let Some(finding) = judgement.first_that_matters() {
        _ = write!(
            html,
            "<p><b>The first difference that matters:</b> {}.</p>",
            escape(&finding.describe(names))
        );
    }
    if let Some(found) = &judgement.divergence {
        let [ours, theirs] = &found.values;
        let text =
            format!("{}.{} is {ours} against {theirs}, in tick {}", found.actor, found.field, found.tick);
        _ = write!(html, "<p class=\"note\">The first value that differs: {}.</p>", escape(&text));
    }
    let axis = Axis { seconds: reference.end.seconds.max(entry.run.end.seconds).max(0.001) };
    _ = write!(html, "<h3>Milestones</h3>{}", axis.timeline([reference, &entry.run], &judgement.pairs));
    let drift = &judgement.drift;
    if !drift.farthest.is_empty() {
        _ = write!(html, "<h3>Drift, in units</h3>{}", axis.drift_chart(drift, tolerance));
    }
    let differences = judgement.differences_for_people(DIFFERENCES);
    if differences != json!([]) {
        _ = write!(
            html,
            "<div class=\"differences\"><h3>The first differences</h3>{}</div>",
            table(&differences)
        );
    }
    let farthest: Value = (drift.farthest.iter().take(6))
        .map(|stray| {
            let (units, at) = (format!("{:.1}", stray.units), format!("{:.1} s", stray.when.seconds));
            json!({ "actor": stray.actor, "map": stray.map, "units": units, "at": at })
        })
        .collect();
    let tables = [
        ("Milestones by kind", judgement.tally()),
        ("The actors furthest off", farthest),
        ("The scheduler's counters", entry.run.counters_json()),
    ];
    let tables = tables.iter().filter(|(_, rows)| *rows != json!([]) && *rows != json!({}));
    let tables: String =
        tables.map(|(title, rows)| format!("<div><h3>{title}</h3>{}</div>", table(rows))).collect();
    html + &format!("<section>{tables}</section>")
}

/// A label at a chart's left.
fn label(text: &str, y: f64) -> String {
    let text = escape(&shortened(text, LEFT - 8.0));
    format!(r#"<text class="axis" x="{}" y="{y:.1}" text-anchor="end">{text}</text>"#, LEFT - 8.0)
}

fn shortened(text: &str, width: f64) -> String {
    match (width / LETTER_WIDTH) as usize {
        room if text.chars().count() <= room => text.to_owned(),
        0..3 => String::new(),
        room => text.chars().take(room - 1).chain(['…']).collect(),
    }
}

/// The axis of time that a run's charts share.
struct Axis {
    seconds: f64,
}

impl Axis {
    fn x(&self, seconds: f64) -> f64 {
        LEFT + seconds / self.seconds * (WIDTH - LEFT - RIGHT)
    }

    /// Draws `marks` over a grid of round times, whose labels go below `height`.
    fn chart(&self, height: f64, marks: &str) -> String {
        let power = 10f64.powf((self.seconds / 10.0).log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
        let step = steps.into_iter().find(|step| self.seconds / step <= 12.0).unwrap_or(10.0 * power);
        let mut grid = String::new();
        for index in 0..=(self.seconds / step + 1e-6) as usize {
            let seconds = (index as f64 * step * 1e6).round() / 1e6;
            let (x, y) = (self.x(seconds), height + 15.0);
            _ = write!(grid, r#"<path class="grid" d="M{x:.1} 0V{height}"/>"#);
            _ = write!(
                grid,
                r#"<text class="axis" x="{x:.1}" y="{y}" text-anchor="middle">{seconds} s</text>"#
            );
        }
        format!(r#"<svg viewBox="0 0 {WIDTH} {}">{grid}{marks}</svg>"#, height + ROW_HEIGHT)
    }

    /// Each run's levels, and then a row of marks for each standing.
    fn timeline(&self, runs: [&Run; 2], pairs: &[Pair]) -> String {
        let (mut svg, mut y) = (String::new(), 0.0);
        for run in runs {
            svg += &label(&run.scheduler, y + 14.0);
            let ends = run.levels.iter().skip(1).map(|(_, when)| when).chain([&run.end]);
            for ((map, start), end) in run.levels.iter().zip(ends) {
                let (x, width) = (self.x(start.seconds), self.x(end.seconds) - self.x(start.seconds));
                _ = write!(svg, "<g><title>{} from {:.2} s</title>", escape(map), start.seconds);
                _ = write!(
                    svg,
                    r#"<rect class="level" x="{x:.1}" y="{y}" width="{width:.1}" height="{ROW_HEIGHT}"/>"#
                );
                let name = escape(&shortened(map, width - 6.0));
                _ = write!(svg, r#"<text x="{:.1}" y="{}">{name}</text></g>"#, x + 4.0, y + 14.0);
            }
            y += ROW_HEIGHT;
        }
        for standing in Standing::ALL {
            svg += &label(&standing.name().replace('_', " "), y + 16.0);
            let marks = self.marks(pairs.iter().filter(|pair| pair.standing == standing), y + 5.0);
            _ = write!(svg, r#"<g class="marks {}">{marks}</g>"#, standing.name());
            y += ROW_HEIGHT;
        }
        self.chart(y + 4.0, &svg)
    }

    fn marks<'a>(&self, pairs: impl Iterator<Item = &'a Pair>, y: f64) -> String {
        let mut columns = BTreeMap::<usize, Vec<&Pair>>::new();
        for pair in pairs {
            columns.entry((self.x(pair.first.seconds) / MARK_WIDTH) as usize).or_default().push(pair);
        }
        let mut svg = String::new();
        for (column, pairs) in columns {
            let x = column as f64 * MARK_WIDTH;
            _ = write!(svg, r#"<rect x="{x}" y="{y}" width="{MARK_WIDTH}" height="14"><title>"#);
            for pair in pairs.iter().take(NAMED_IN_A_MARK) {
                _ = writeln!(svg, "{:.2} s: {}", pair.first.seconds, escape(&pair.to_string()));
            }
            if pairs.len() > NAMED_IN_A_MARK {
                _ = write!(svg, "and {} more", pairs.len() - NAMED_IN_A_MARK);
            }
            svg += "</title></rect>";
        }
        svg
    }

    /// The scale is logarithmic from one unit up, since drift starts as a hair and grows to a level's width.
    fn drift_chart(&self, drift: &Drift, tolerance: f32) -> String {
        const TOP: f64 = 8.0;
        let most = drift.farthest.first().map_or(0.0, |stray| stray.units).max(tolerance);
        let decades = f64::from(most).log10().ceil().clamp(1.0, 6.0);
        let y = |units: f32| {
            let share = (f64::from(units).max(1.0).log10() / decades).min(1.0);
            DRIFT_HEIGHT - share * (DRIFT_HEIGHT - TOP)
        };
        let (mut svg, right) = (String::new(), WIDTH - RIGHT);
        for decade in 0..=decades as i32 {
            let units = 10f32.powi(decade);
            svg +=
                &label(&if decade == 0 { "1 or less".to_owned() } else { units.to_string() }, y(units) + 4.0);
            _ = write!(svg, r#"<path class="grid" d="M{LEFT} {:.1}H{right}"/>"#, y(units));
        }
        _ = write!(svg, r#"<path class="limit" d="M{LEFT} {:.1}H{right}"/>"#, y(tolerance));
        type Measure = fn(&Spread) -> Option<f32>;
        let lines: [(&str, Measure); 3] = [
            ("max", |spread| Some(spread.max)),
            ("median", |spread| Some(spread.median)),
            ("player", |spread| spread.player),
        ];
        for (style, measure) in lines {
            let (mut path, mut command) = (String::new(), 'M');
            for spread in &drift.spreads {
                match spread.as_ref().and_then(|spread| Some((spread.when.seconds, measure(spread)?))) {
                    Some((seconds, units)) => {
                        _ = write!(path, "{command}{:.1} {:.1}", self.x(seconds), y(units));
                        command = 'L';
                    }
                    None => command = 'M',
                }
            }
            _ = write!(svg, r#"<path class="line {style}" d="{path}"/>"#);
        }
        format!(
            "<p class=\"note\"><span class=\"key player\">the player</span>, \
            <span class=\"key median\">the median of the moving actors</span> and \
            <span class=\"key max\">the furthest</span>. The dashes are the tolerance. \
            There is no line while the runs are in different levels.</p>{}",
            self.chart(DRIFT_HEIGHT + 4.0, &svg)
        )
    }
}
