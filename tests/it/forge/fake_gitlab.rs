//! GitLab's rules for merge request 7 of project 42.

use serde_json::{Value, json};

use super::diff::git;
use super::server::{Request, Response};
use super::state::{BOT, Note, Place, State, Thread};

pub fn route(state: &mut State, request: &Request) -> Response {
    let path: Vec<_> = request.path.split('/').skip(1).collect();
    let rest = match path[..] {
        ["api", "v4", "user"] => return Response::new(200, json!({ "id": BOT })),
        ["api", "v4", "projects", "42", "merge_requests", "7", ref rest @ ..] => rest,
        _ => return Response::error(404, "404 Not Found"),
    };
    let is_in = |thread: &Thread| discussion_id(thread) == rest[1];
    let body = request.body["body"].as_str().filter(|body| !body.is_empty());
    if body.is_some_and(|body| body.replace('\r', "").lines().any(|line| line.starts_with('/'))) {
        return Response::error(418, "A quick action would have run");
    }
    match (request.method.as_str(), rest, body) {
        ("GET", ["versions"], _) => {
            let older = json!({ "base_commit_sha": null, "start_commit_sha": null, "head_commit_sha": "1".repeat(40) });
            state.page(request, &[version(state), older], 20)
        }
        ("GET", ["diffs"], _)
            if request.query.get("per_page").is_some_and(|size| size.parse::<u32>().unwrap() > 30) =>
        {
            Response::error(500, "500 Internal Server Error")
        }
        ("GET", ["diffs"], _) => {
            let files = state.files().into_iter();
            let files: Vec<_> = files
                .map(|file| json!({ "old_path": file.old_path, "new_path": file.path, "diff": file.patch }))
                .collect();
            state.page(request, &files, 20)
        }
        ("GET", ["discussions"], _) => {
            state.page(request, &state.threads.iter().map(discussion).collect::<Vec<_>>(), 20)
        }
        ("POST", ["discussions"], Some(body)) => match place(state, &request.body["position"]) {
            Some(place) => Response::new(201, state.start(BOT, Some(place), body)),
            None => Response::error(400, "400 Bad request - Note {:line_code=>[\"must be a valid line code\"]}"),
        },
        ("POST", ["notes"], Some(body)) => Response::new(201, state.start(BOT, None, body)),
        ("PUT", ["discussions", _, "notes", id], Some(_)) => state.change(is_in, id, body),
        ("DELETE", ["discussions", _, "notes", id], _) => state.change(is_in, id, None),
        _ => Response::error(404, "404 Not Found"),
    }
}

fn version(state: &State) -> Value {
    json!({
        "base_commit_sha": git(&state.repository, &["merge-base", "main", "topic"]),
        "start_commit_sha": state.commit("main"),
        "head_commit_sha": state.commit("topic"),
    })
}

fn discussion_id(thread: &Thread) -> String {
    format!("{:040x}", thread.id)
}

fn discussion(thread: &Thread) -> Value {
    let note = |note: &Note| {
        let mut entry =
            json!({ "id": note.id, "body": note.body, "author": { "id": note.author }, "system": note.is_system });
        if thread.place.is_some() && !note.is_system {
            entry["resolved"] = thread.is_resolved.into();
        }
        entry
    };
    json!({ "id": discussion_id(thread), "notes": thread.notes.iter().map(note).collect::<Vec<_>>() })
}

/// A position must name the newest version, both paths, and exactly the numbers that its line has.
fn place(state: &mut State, position: &Value) -> Option<Place> {
    let version = version(state);
    let is_current = ["base", "start", "head"]
        .iter()
        .all(|name| position[format!("{name}_sha")] == version[format!("{name}_commit_sha")]);
    let file = state.commentable(&position["new_path"]).filter(|file| position["old_path"] == file.old_path)?;
    let numbers = (position["old_line"].as_u64(), position["new_line"].as_u64());
    let row = file.rows().into_iter().find(|row| (row.old, row.new) == numbers)?;
    let place = Place { path: file.path, line: row.new.or(row.old)?, rows: vec![row.text] };
    (is_current && position["position_type"] == "text").then_some(place)
}
