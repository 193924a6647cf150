//! `locate --post` on an `issues` event.

use std::process::Command;

use serde_json::{Value, json};

use super::world::{GitHub, World};
use crate::support::{Repo, Run};

fn world() -> World {
    World::new(GitHub, Repo::with_hotspot())
}

fn issue(title: &str) -> Value {
    json!({ "action": "edited", "issue": { "number": 8, "title": title, "body": null } })
}

/// The world's job for an event, with `locate` in place of its command.
fn job(world: &World, checkout: &Repo, event: &Value, option: &str) -> Command {
    let (review, mut job) = (world.event_job(checkout, event), checkout.linespots());
    job.envs(review.get_envs().filter_map(|(name, value)| Some((name, value?)))).args(["locate", option]);
    job
}

#[test]
fn an_issue_gets_one_comment_that_follows_its_text() {
    let world = world();
    // As on a runner, the checkout is shallow.
    let checkout = world.checkout("main");
    let post = |title| Run::of(&mut job(&world, &checkout, &issue(title), "--post")).ok();
    post("The query is lost on a redirect");
    assert!(world.summary().contains("1. `src/router.js`, lines "), "{}", world.summary());
    assert!(world.summary().contains("https://forge.example/acme/shop/commit/"), "{}", world.summary());
    assert_eq!(world.writes(), 1);
    post("The query is lost on a redirect");
    assert_eq!(world.writes(), 0);
    post("Wrong greeting in calm.js");
    assert!(world.summary().contains("1. `src/calm.js`"), "{}", world.summary());
    assert_eq!((world.writes(), world.threads().len()), (1, 1));
    post("Zebra");
    assert!(world.threads().is_empty());
}

#[test]
fn a_dry_run_shows_the_comment_and_writes_nothing() {
    let world = world();
    let shown = Run::of(&mut job(&world, &world.repo, &issue("Lost query"), "--dry-run")).ok();
    assert!(shown.contains("Would add a comment") && shown.contains("| 1. `src/router.js`"), "{shown}");
    assert_eq!(world.writes(), 0);
}

#[test]
fn posting_needs_an_issue_and_a_token_that_works() {
    let world = world();
    let post = |event: &Value| job(&world, &world.repo, event, "--post");
    world.repo.run(&["locate", "query", "--post"]).fails(2, &["`issues` event"]);
    Run::of(&mut post(&json!({ "ref": "refs/heads/main" }))).fails(2, &["`issues` event"]);
    Run::of(post(&issue("Lost query")).env("GITHUB_TOKEN", "")).fails(2, &["GITHUB_TOKEN", "issues: write"]);
    let refused = Run::of(post(&issue("Lost query")).env("GITHUB_TOKEN", "expired"));
    assert!(refused.code == 3 && refused.stderr.contains("cannot comment"), "{refused:?}");
}
