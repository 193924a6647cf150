//! A review as JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::output::Links;
use crate::output::json::{FixJson, RangeJson, document, text};
use crate::review::{Finding, FindingKind, Review};
use crate::types::ObjectId;

/// Writes a review.
pub fn write(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct ReviewJson<'a> {
        head: Option<ObjectId>,
        findings: Vec<FindingJson<'a>>,
        omitted: usize,
        hunks: Vec<RangeJson>,
    }
    #[derive(Serialize)]
    struct FindingJson<'a> {
        kind: FindingKind,
        #[serde(flatten)]
        range: RangeJson,
        message: String,
        fixes: Vec<FixJson<'a>>,
        tests: Vec<TestJson>,
        next_step: String,
    }
    #[derive(Serialize)]
    struct TestJson {
        path: String,
        touched: bool,
    }
    fn entry<'a>(finding: &'a Finding, links: Option<&Links>) -> FindingJson<'a> {
        FindingJson {
            kind: finding.kind,
            range: RangeJson::new(&finding.path, &finding.lines, finding.score, finding.linespots),
            message: super::wording::headline(finding),
            fixes: finding.fixes.iter().map(|fix| FixJson::new(fix, links)).collect(),
            tests: finding
                .tests
                .iter()
                .map(|test| TestJson { path: text(&test.path), touched: test.touched })
                .collect(),
            next_step: super::wording::next_step(finding, |path| text(&path.into())),
        }
    }
    let findings = review.shown().iter().map(|finding| entry(finding, links)).collect();
    let hunks = review.hunks.iter().map(|it| RangeJson::new(&it.path, &it.lines, it.score, it.linespots)).collect();
    document(&review.coverage, ReviewJson { head: review.head, findings, omitted: review.omitted(), hunks }, out)
}
