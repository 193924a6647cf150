//! `review`: which change it takes, and what it says.

use crate::support::{HOT_FILE, HOT_LINE, Repo};

#[test]
fn a_hotspot_cites_its_fixes_and_their_tests() {
    let repo = Repo::with_hotspot();
    repo.branch("topic").touch_hotspot().commit("Add a prefix");
    let finding = &repo.json(&["review"])["findings"][0];
    assert_eq!((&finding["path"], &finding["start_line"]), (&HOT_FILE.into(), &HOT_LINE.into()));
    assert_eq!(finding["fixes"].as_array().unwrap().len(), 4);
    assert_eq!(finding["tests"][0]["path"], "test/router.spec.js");
}
