//! What both fake forges keep: one request from `topic` into `main`, its comments, and the faults to stage.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::diff::{self, File, git};
use super::server::{Request, Response};

pub const TOKEN: &str = "fake-token-that-must-stay-secret";

/// The user ids of the token's owner and of a reviewer.
pub const BOT: u64 = 1;
pub const PERSON: u64 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub id: u64,
    pub author: u64,
    pub body: String,
    /// Whether GitLab wrote it.
    pub is_system: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thread {
    pub id: u64,
    /// `None` for a comment on the request as a whole.
    pub place: Option<Place>,
    pub notes: Vec<Note>,
    pub is_resolved: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub path: String,
    /// The number of the last line.
    pub line: u64,
    /// The lines of the diff that the comment is on.
    pub rows: Vec<String>,
}

/// What to do instead of answering properly.
#[derive(Clone)]
pub enum Fault {
    Answer(Response),
    StoreThenAnswer(Response),
    Silence,
}

#[derive(Default)]
pub struct State {
    pub repository: PathBuf,
    pub threads: Vec<Thread>,
    pub reviews: usize,
    pub is_read_only: bool,
    /// Files shown without a patch, as big ones are.
    pub collapsed: Vec<String>,
    /// Files on which no comment is taken, though their patch is shown.
    pub refused: Vec<String>,
    /// Whether GitHub gives up on making the diff, as it does for a huge one.
    pub has_no_diff: bool,
    /// Splits the diff into more hunks than the crate sees.
    pub has_no_context: bool,
    /// The origin that `Link` headers name, if not our own.
    pub link_origin: Option<String>,
    /// Each strikes once, at the first request whose `METHOD PATH` holds its text.
    pub faults: Vec<(&'static str, Fault)>,
    pub last_id: u64,
    pub cached_files: (String, Vec<File>),
}

impl State {
    pub fn answer(&mut self, request: &Request, route: fn(&mut Self, &Request) -> Response) -> Option<Response> {
        let line = format!("{} {}", request.method, request.path);
        let fault = self.faults.iter().position(|(text, _)| text.split(' ').all(|word| line.contains(word)));
        match fault.map(|index| self.faults.remove(index).1) {
            Some(Fault::Silence) => None,
            Some(Fault::Answer(response)) => Some(response),
            Some(Fault::StoreThenAnswer(response)) => {
                assert!(route(self, request).status < 300);
                Some(response)
            }
            None if request.headers.get("authorization") != Some(&format!("Bearer {TOKEN}")) => Some(Response::new(
                401,
                json!({ "message": "Bad credentials", "error": request.headers.get("authorization") }),
            )),
            None if request.is_write() && self.is_read_only => Some(Response::error(403, "Resource not accessible")),
            None if !request.body.is_null() && request.headers["content-type"] != "application/json" => {
                Some(Response::error(415, "Unsupported media type"))
            }
            None => Some(route(self, request)),
        }
    }

    pub fn commit(&self, revision: &str) -> String {
        git(&self.repository, &["rev-parse", revision])
    }

    pub fn files(&mut self) -> Vec<File> {
        let key = git(&self.repository, &["rev-parse", "main", "topic"]);
        if self.cached_files.0 != key {
            self.cached_files = (key, diff::files(&self.repository, if self.has_no_context { 0 } else { 3 }));
        }
        let mut files = self.cached_files.1.clone();
        files.iter_mut().filter(|file| self.collapsed.contains(&file.path)).for_each(|file| file.patch.clear());
        files
    }

    /// The file that takes comments under this path.
    pub fn commentable(&mut self, path: &Value) -> Option<File> {
        self.files().into_iter().find(|file| *path == file.path && !self.refused.contains(&file.path))
    }

    fn note(&mut self, author: u64, body: &str) -> Note {
        // Past 32 bits, as GitHub's ids are.
        self.last_id = self.last_id.max(1 << 32) + 1;
        Note { id: self.last_id, author, body: body.trim_end().to_owned(), is_system: false }
    }

    pub fn start(&mut self, author: u64, place: Option<Place>, body: &str) -> Value {
        let note = self.note(author, body);
        self.threads.push(Thread { id: note.id, place, notes: vec![note], is_resolved: false });
        json!({ "id": self.last_id })
    }

    pub fn reply(&mut self, thread: usize, body: &str) -> &mut Note {
        let note = self.note(PERSON, body);
        self.threads[thread].notes.push(note);
        self.threads[thread].notes.last_mut().unwrap()
    }

    /// Edits a note, or deletes it for no body. As on the forges, a token that may write may change anybody's.
    pub fn change(&mut self, is_in: impl Fn(&Thread) -> bool, id: &str, body: Option<&str>) -> Response {
        let threads = self.threads.iter_mut().filter(|thread| is_in(thread));
        let Some(note) = threads.flat_map(|thread| &mut thread.notes).find(|note| note.id.to_string() == id) else {
            return Response::error(404, "Not Found");
        };
        let id = note.id;
        if let Some(body) = body {
            note.body = body.trim_end().to_owned();
            return Response::new(200, json!({ "id": id }));
        }
        self.threads.iter_mut().for_each(|thread| thread.notes.retain(|note| note.id != id));
        self.threads.retain(|thread| !thread.notes.is_empty());
        Response::new(204, Value::Null)
    }

    /// One page of a list, with a `Link` to the next.
    pub fn page(&self, request: &Request, items: &[Value], default_size: usize) -> Response {
        let number = |name, default| request.query.get(name).map_or(default, |text| text.parse().unwrap());
        let (page, size) = (number("page", 1), number("per_page", default_size).min(100));
        let response = Response::new(200, items.iter().skip((page - 1) * size).take(size).cloned().collect());
        if page * size >= items.len() {
            return response;
        }
        let origin = self.link_origin.clone().unwrap_or_else(|| format!("http://{}", request.headers["host"]));
        response.with("link", format!("<{origin}{}?per_page={size}&page={}>; rel=\"next\"", request.path, page + 1))
    }
}
