//! A backtest's cost-effectiveness curves, as SVG. It holds no text from a repository.

use std::io::{self, Write};

use super::data::verdicts;
use crate::evaluate::{Evaluation, MODELS};
use crate::output::wording::count;

/// The size of each plot, the room around it, and the room above for the heading.
const SIDE: f64 = 320.0;
const MARGIN: f64 = 60.0;
const TOP: f64 = 110.0;
const POINTS: u32 = 200;
/// The share of lines that each plot reaches to.
const REACHES: [f64; 2] = [0.05, 1.0];
/// For each of the models, from a palette that the colour-blind can tell apart.
const COLOURS: [&str; 3] = ["#e69f00", "#009e73", "#0072b2"];
const RANDOM: &str = r##"stroke="#777" stroke-dasharray="4""##;

/// Draws the share of faults reached against the share of lines read: the start, and the whole.
pub fn write(evaluation: &Evaluation, out: &mut dyn Write) -> io::Result<()> {
    let (width, height) = (2.0 * SIDE + 3.0 * MARGIN, TOP + SIDE + MARGIN);
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    writeln!(out, r#"viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="13">"#)?;
    let faults = count(evaluation.summary.faults, "fault", "faults");
    let title = format!("Cost-effectiveness: {faults} in {}", count(evaluation.samples.len(), "sample", "samples"));
    writeln!(out, "<title>{title}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>")?;
    writeln!(out, r#"<text x="{MARGIN}" y="28" font-size="16" font-weight="bold">{title}</text>"#)?;
    for (y, sentence) in [48, 65].into_iter().zip(verdicts(evaluation)) {
        writeln!(out, r#"<text x="{MARGIN}" y="{y}">{sentence}</text>"#)?;
    }
    let stroke = |model: usize| format!(r#"stroke="{}" stroke-width="2""#, COLOURS[model]);
    let keys = (0..MODELS.len()).rev().map(|model| (MODELS[model].name(), stroke(model)));
    for (nth, (name, stroke)) in (0..).zip(keys.chain([("random order", RANDOM.to_owned())])) {
        let x = MARGIN + 120.0 * f64::from(nth);
        writeln!(out, r#"<path d="M{x} 88h24" {stroke}/><text x="{}" y="92">{name}</text>"#, x + 30.0)?;
    }
    for (nth, reach) in (0..).zip(REACHES) {
        writeln!(out, r#"<g transform="translate({} {TOP})">"#, MARGIN + f64::from(nth) * (SIDE + MARGIN + 20.0))?;
        axes(reach, out)?;
        writeln!(out, r#"<path d="M0 {SIDE}L{SIDE} {}" {RANDOM}/>"#, SIDE * (1.0 - reach))?;
        for model in (0..MODELS.len()).filter(|_| evaluation.summary.faults > 0) {
            let point = |along: f64| {
                format!("{:.1},{:.1}", SIDE * along, SIDE * (1.0 - evaluation.reached(model, reach * along)))
            };
            let points: Vec<_> = (0..=POINTS).map(|nth| point(f64::from(nth) / f64::from(POINTS))).collect();
            writeln!(out, r#"<polyline fill="none" {} points="{}"/>"#, stroke(model), points.join(" "))?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

fn axes(reach: f64, out: &mut dyn Write) -> io::Result<()> {
    for percent in [0.0, 20.0, 40.0, 60.0, 80.0, 100.0] {
        let (at, lines) = (SIDE * percent / 100.0, reach * percent);
        writeln!(out, r##"<path d="M0 {at}H{SIDE}M{at} 0V{SIDE}" stroke="#ddd"/>"##)?;
        writeln!(out, r#"<text x="{at}" y="{}" text-anchor="middle">{lines:.0}%</text>"#, SIDE + 18.0)?;
        writeln!(out, r#"<text x="-6" y="{}" text-anchor="end">{percent}%</text>"#, SIDE - at + 4.0)?;
    }
    let middle = SIDE / 2.0;
    writeln!(out, r#"<text x="{middle}" y="{}" text-anchor="middle">lines read</text>"#, SIDE + 40.0)?;
    writeln!(out, r#"<text transform="rotate(-90)" x="-{middle}" y="-42" text-anchor="middle">faults reached</text>"#)
}
