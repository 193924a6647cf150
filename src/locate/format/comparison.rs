//! How well each method of `locate` did on a tracker's reports.

use std::io::{self, Write};

use serde::Serialize;

use crate::locate::{ALPHAS, Accuracy, DEFAULT_ALPHA, Method, MethodComparison};
use crate::output::json::document;
use crate::output::text::{BOLD, skipped};
use crate::output::wording::count;

#[derive(Clone, Copy, Serialize)]
struct MethodRow {
    method: Method,
    alpha: Option<f32>,
    map_at_1: f64,
    map_at_5: f64,
    map_at_10: f64,
    mrr: f64,
}

/// A row for each method as it runs by default, and a row for each value of alpha of those that have one.
fn rows(comparison: &MethodComparison) -> (Vec<MethodRow>, Vec<MethodRow>) {
    let row = |method, alpha, accuracy: &Accuracy| {
        let [map_at_1, map_at_5, map_at_10] = accuracy.precision;
        MethodRow { method, alpha, map_at_1, map_at_5, map_at_10, mrr: accuracy.reciprocal_rank }
    };
    let mut by_alpha = Vec::new();
    for (method, results) in [(Method::Embedding, &comparison.embedding), (Method::Bulner, &comparison.bulner)] {
        by_alpha.extend(ALPHAS.into_iter().zip(results).map(|(alpha, accuracy)| row(method, Some(alpha), accuracy)));
    }
    let mut methods = vec![row(Method::Bow, None, &comparison.bow)];
    methods.extend(by_alpha.iter().filter(|row| row.alpha == Some(DEFAULT_ALPHA)));
    methods.push(row(Method::Combined, None, &comparison.combined));
    (methods, by_alpha)
}

/// Writes the methods side by side, then each value of alpha.
pub fn text(comparison: &MethodComparison, out: &mut dyn Write) -> io::Result<()> {
    let (methods, by_alpha) = rows(comparison);
    for table in [methods, by_alpha] {
        writeln!(out, "{BOLD}method     alpha  MAP@1  MAP@5  MAP@10    MRR{BOLD:#}")?;
        for MethodRow { method, alpha, map_at_1, map_at_5, map_at_10, mrr } in table {
            let alpha = alpha.map(|alpha| format!("{alpha:.2}")).unwrap_or_default();
            writeln!(
                out,
                "{:<10} {alpha:>5}  {map_at_1:.3}  {map_at_5:.3}  {map_at_10:>6.3}  {mrr:.3}",
                method.name()
            )?;
        }
        writeln!(out)?;
    }
    let MethodComparison { given, tried, judged, .. } = *comparison;
    writeln!(
        out,
        "Means over {} of the {given} given, each as of when it was opened.",
        count(judged, "report", "reports")
    )?;
    if tried > judged {
        writeln!(out, "Left out {} whose files were not in scope then.", count(tried - judged, "report", "reports"))?;
    }
    skipped(&comparison.coverage, out)
}

/// Writes the same as JSON.
pub fn json(comparison: &MethodComparison, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct ComparisonJson {
        reports: Reports,
        methods: Vec<MethodRow>,
        alphas: Vec<MethodRow>,
    }
    #[derive(Serialize)]
    struct Reports {
        given: usize,
        tried: usize,
        judged: usize,
    }
    let MethodComparison { given, tried, judged, .. } = *comparison;
    let (methods, alphas) = rows(comparison);
    document(&comparison.coverage, ComparisonJson { reports: Reports { given, tried, judged }, methods, alphas }, out)
}
