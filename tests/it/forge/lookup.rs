//! Finding a fork's pull request by its head.

use std::time::Duration;

use linespots::forge::{Access, PullRequest, find_pull_request};
use linespots::types::ObjectId;

use super::fake_github::{HEAD_BRANCH, HEAD_OWNER};
use super::server::Response;
use super::state::{Fault, TOKEN};
use super::world::*;

#[test]
fn only_the_open_pull_request_with_exactly_that_head_is_found() {
    let world = World::new(GitHub, undoing(&FILES[..1]));
    let access = Access {
        api: world.api(&world.server.origin()).parse().unwrap(),
        token: TOKEN.into(),
        extra_roots: Vec::new(),
        time_limit: Duration::from_secs(60),
    };
    let id = |revision| ObjectId::from_hex(world.repo.git(&["rev-parse", revision]).as_bytes()).unwrap();
    let find = |head, owner, branch| find_pull_request(&access, "acme/shop", id(head), owner, branch).unwrap();

    world.state().faults.push(("GET /pulls", Fault::Answer(Response::error(502, "Bad Gateway"))));
    assert_eq!(find("topic", HEAD_OWNER, HEAD_BRANCH), Some(PullRequest { number: 7, base: id("main") }));
    assert_eq!(find("topic~1", HEAD_OWNER, HEAD_BRANCH), None);
    assert_eq!(find("topic", "acme", HEAD_BRANCH), None);
    assert_eq!(find("topic", HEAD_OWNER, "another"), None);
}
