//! GitHub's rules for pull request 7 and issue 8 of `acme/shop`, at the addresses of GitHub Enterprise Server.

use serde_json::{Value, json};

use super::diff::Row;
use super::server::{Request, Response};
use super::state::{BOT, Note, Place, State, Thread};

/// Pull request 7 comes from this owner's fork, and from a branch whose name needs escaping in an address.
pub const HEAD_OWNER: &str = "visitor";
pub const HEAD_BRANCH: &str = "fix/a&b+c#1";

const MAX_FILES: usize = 3000;
const MAX_BODY: usize = 65_536;

pub fn route(state: &mut State, request: &Request) -> Response {
    if !request.headers.get("user-agent").is_some_and(|name| name.starts_with("linespots/")) {
        return Response::error(403, "Request forbidden by administrative rules");
    }
    let path: Vec<_> = request.path.split('/').skip(1).collect();
    let rest = match path[..] {
        ["api", "graphql"] | ["graphql"] if request.method == "POST" => return graphql(state, &request.body),
        ["api", "v3", "user"] | ["user"] => return Response::error(403, "Resource not accessible by integration"),
        ["api", "v3", "repos", "acme", "shop", ref rest @ ..] | ["repos", "acme", "shop", ref rest @ ..] => rest,
        _ => return Response::error(404, "Not Found"),
    };
    let is_in = |thread: &Thread| thread.place.is_some() == (rest[0] == "pulls");
    match (request.method.as_str(), rest, text(&request.body)) {
        ("GET", ["pulls"], _) => pulls(state, request),
        ("GET", ["pulls", "7", "files"], _) if state.has_no_diff => invalid("This diff is taking too long to generate"),
        ("GET", ["pulls", "7", "files"], _) => files(state, request),
        ("DELETE", ["pulls" | "issues", "comments", id], _) => state.change(is_in, id, None),
        ("POST" | "PATCH", _, None) => invalid("Body is missing or too long"),
        ("POST", ["pulls", "7", "reviews"], _) => review(state, &request.body),
        ("POST", ["issues", "7" | "8", "comments"], Some(body)) => Response::new(201, state.start(BOT, None, body)),
        ("PATCH", ["pulls" | "issues", "comments", id], body) => state.change(is_in, id, body),
        _ => Response::error(404, "Not Found"),
    }
}

fn text(object: &Value) -> Option<&str> {
    object["body"].as_str().filter(|body| (1..=MAX_BODY).contains(&body.chars().count()))
}

fn invalid(reason: &str) -> Response {
    Response::new(422, json!({ "message": "Unprocessable Entity", "errors": [reason] }))
}

/// The newest first: 9 has the same commit in another fork, and 8 is closed. A filter with no owner is ignored.
fn pulls(state: &State, request: &Request) -> Response {
    let wanted_state = request.query.get("state").map_or("open", String::as_str);
    let wanted_head = request.query.get("head").filter(|head| head.contains(':'));
    let mut pulls = Vec::new();
    for (number, status, owner) in [(9, "open", "copier"), (8, "closed", HEAD_OWNER), (7, "open", HEAD_OWNER)] {
        let label = format!("{owner}:{HEAD_BRANCH}");
        if [status, "all"].contains(&wanted_state) && wanted_head.is_none_or(|head| *head == label) {
            let base = json!({ "label": "acme:main", "sha": state.commit("main") });
            let head = json!({ "label": label, "sha": state.commit("topic") });
            pulls.push(json!({ "number": number, "base": base, "head": head }));
        }
    }
    state.page(request, &pulls, 30)
}

fn files(state: &mut State, request: &Request) -> Response {
    let mut files = Vec::new();
    for file in state.files().into_iter().take(MAX_FILES) {
        let mut entry = json!({ "filename": file.path });
        if file.old_path != file.path {
            entry["previous_filename"] = file.old_path.into();
        }
        if !file.patch.is_empty() {
            entry["patch"] = file.patch.into();
        }
        files.push(entry);
    }
    state.page(request, &files, 30)
}

/// One bad comment rejects all.
fn review(state: &mut State, review: &Value) -> Response {
    if review["event"] != "COMMENT" || review["commit_id"] != state.commit("topic") {
        return invalid("The review is pending, or not on the head");
    }
    let comments = review["comments"].as_array().unwrap().iter();
    let comments: Option<Vec<_>> = comments.map(|comment| Some((place(state, comment)?, text(comment)?))).collect();
    let Some(comments) = comments else { return invalid("Line could not be resolved") };
    for (place, body) in comments {
        state.start(BOT, Some(place), body);
    }
    state.reviews += 1;
    Response::new(200, json!({ "id": state.reviews }))
}

fn place(state: &mut State, comment: &Value) -> Option<Place> {
    if comment.as_object()?.values().any(Value::is_null) {
        return None;
    }
    let file = state.commentable(&comment["path"])?;
    let rows = file.rows();
    let find = |line: &str, side: &str| {
        let (line, side) = (comment[line].as_u64()?, comment[side].as_str()?);
        rows.iter().position(|row: &Row| match side {
            "LEFT" => row.old == Some(line) && row.new.is_none(),
            _ => side == "RIGHT" && row.new == Some(line),
        })
    };
    let last = find("line", "side")?;
    let first = match comment.get("start_line") {
        Some(_) => {
            find("start_line", "start_side").filter(|&first| first < last && rows[first].hunk == rows[last].hunk)?
        }
        None => last,
    };
    let rows = rows[first..=last].iter().map(|row| row.text.clone()).collect();
    Some(Place { path: file.path, line: comment["line"].as_u64()?, rows })
}

/// Answers the two queries that the crate asks. `.ci/peers/openapi.sh` checks their text against the real schema.
fn graphql(state: &State, request: &Value) -> Response {
    let (query, variables) = (request["query"].as_str().unwrap(), &request["variables"]);
    let is_pull_request = query.contains("pullRequest(");
    let number = if is_pull_request { 7 } else { 8 };
    if variables["owner"] != "acme" || variables["name"] != "shop" || variables["number"] != number {
        let errors = json!([{ "type": "NOT_FOUND", "message": "Could not resolve to a Repository" }]);
        return Response::new(200, json!({ "data": { "repository": null }, "errors": errors }));
    }
    let node = |note: &Note| json!({ "fullDatabaseId": note.id.to_string(), "body": note.body, "viewerDidAuthor": note.author == BOT });
    let (threads, comments): (Vec<_>, Vec<_>) = state.threads.iter().partition(|thread| thread.place.is_some());
    let comments = comments.iter().flat_map(|thread| &thread.notes).map(node).collect();
    let mut subject = json!({ "comments": connection(comments, &variables["comments"]) });
    if is_pull_request {
        let thread = |thread: &&Thread| {
            let comments = json!({ "totalCount": thread.notes.len(), "nodes": [node(&thread.notes[0])] });
            json!({ "isResolved": thread.is_resolved, "comments": comments })
        };
        subject["headRefOid"] = state.commit("topic").into();
        subject["reviewThreads"] = connection(threads.iter().map(thread).collect(), &variables["threads"]);
    }
    Response::new(200, json!({ "data": { "repository": { "subject": subject } } }))
}

fn connection(nodes: Vec<Value>, after: &Value) -> Value {
    let start = after.as_str().map_or(0, |cursor| cursor.parse().unwrap());
    let end = nodes.len().min(start + 100);
    let cursor = (start < end).then(|| end.to_string());
    json!({ "nodes": nodes[start..end], "pageInfo": { "hasNextPage": end < nodes.len(), "endCursor": cursor } })
}
