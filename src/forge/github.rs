//! GitHub: comments are read through GraphQL, which alone knows resolved threads, and written through REST.

use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::Http;
use super::patch::{Diff, ShownFile};
use super::{Comment, CommentWrite, Conversation, Error, Forge, NewThread, Side, Target};
use crate::types::ObjectId;

/// `viewerDidAuthor` tells our comments from look-alikes; `GET /user` is closed to a workflow's token.
const PULL_REQUEST_QUERY: &str = "
query($owner: String!, $name: String!, $number: Int!, $comments: String, $threads: String) {
  repository(owner: $owner, name: $name) {
    subject: pullRequest(number: $number) {
      headRefOid
      comments(first: 100, after: $comments) {
        pageInfo { hasNextPage endCursor }
        nodes { fullDatabaseId body viewerDidAuthor }
      }
      reviewThreads(first: 100, after: $threads) {
        pageInfo { hasNextPage endCursor }
        nodes { isResolved comments(first: 1) { totalCount nodes { fullDatabaseId body viewerDidAuthor } } }
      }
    }
  }
}";

const ISSUE_QUERY: &str = "
query($owner: String!, $name: String!, $number: Int!, $comments: String) {
  repository(owner: $owner, name: $name) {
    subject: issue(number: $number) {
      comments(first: 100, after: $comments) {
        pageInfo { hasNextPage endCursor }
        nodes { fullDatabaseId body viewerDidAuthor }
      }
    }
  }
}";

/// A review can never be deleted, so its own text must stay true whatever becomes of the comments.
const REVIEW_BODY: &str = "**linespots:** this version of the change touches lines that have needed fixing before.";

/// A pull request or an issue on GitHub.
pub(super) struct GitHub<'a> {
    http: &'a Http<'a>,
    target: &'a Target,
    query: &'static str,
    head: Option<ObjectId>,
}

#[derive(Deserialize)]
struct Answer {
    data: Option<Data>,
    #[serde(default)]
    errors: Vec<QueryError>,
}

#[derive(Deserialize)]
struct QueryError {
    #[serde(rename = "type")]
    kind: Option<String>,
    message: String,
}

#[derive(Deserialize)]
struct Data {
    repository: Option<RepositoryNode>,
}

#[derive(Deserialize)]
struct RepositoryNode {
    subject: Option<Subject>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Subject {
    head_ref_oid: Option<String>,
    comments: Connection<CommentNode>,
    review_threads: Option<Connection<ThreadNode>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Connection<T> {
    page_info: PageInfo,
    nodes: Vec<Option<T>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadNode {
    is_resolved: bool,
    comments: ThreadStart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadStart {
    total_count: u32,
    nodes: Vec<Option<CommentNode>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommentNode {
    full_database_id: Option<String>,
    body: String,
    viewer_did_author: bool,
}

#[derive(Deserialize)]
struct PullFile {
    filename: String,
    previous_filename: Option<String>,
    patch: Option<String>,
}

impl PageInfo {
    /// Moves a cursor past this page, and says whether there is another. A finished list keeps its last cursor.
    fn advance(self, cursor: &mut Value) -> bool {
        if let Some(end) = self.end_cursor {
            *cursor = end.into();
        }
        self.has_next_page
    }
}

impl<'a> GitHub<'a> {
    pub fn pull_request(http: &'a Http<'a>, target: &'a Target) -> Self {
        Self { http, target, query: PULL_REQUEST_QUERY, head: None }
    }

    pub fn issue(http: &'a Http<'a>, target: &'a Target) -> Self {
        Self { http, target, query: ISSUE_QUERY, head: None }
    }

    fn path(&self, rest: &str) -> String {
        format!("{}/repos/{}/{rest}", self.http.root(), self.target.project)
    }

    fn query(&self, variables: &Value) -> Result<Subject, Error> {
        // GitHub Enterprise Server has `/api/v3` and `/api/graphql`.
        let path = format!("{}/graphql", self.http.root().trim_end_matches("/v3"));
        let request = json!({ "query": self.query, "variables": variables });
        let answer: Answer = self.http.read(Method::POST, &path, Some(&request))?;
        // With any error the data may be partial, and a comment that we missed would be posted twice.
        if let Some(error) = answer.errors.first() {
            let text = format!("reading the comments failed ({})", self.http.quote(&error.message));
            return Err(match error.kind.as_deref() {
                Some("FORBIDDEN" | "INSUFFICIENT_SCOPES") => Error::Forbidden(text),
                Some("NOT_FOUND") => Error::NotFound(text),
                _ => Error::Unavailable(text),
            });
        }
        let subject = answer.data.and_then(|data| data.repository?.subject);
        subject.ok_or_else(|| Error::NotFound(format!("{} has no number {}", self.target.project, self.target.number)))
    }

    fn own(&self, node: CommentNode, collection: &str) -> Option<Comment> {
        let id: u64 = node.full_database_id.filter(|_| node.viewer_did_author)?.parse().ok()?;
        let address = self.path(&format!("{collection}/comments/{id}"));
        Some(Comment { address, body: node.body, is_resolved: false, is_answered: false })
    }

    fn own_thread(&self, thread: ThreadNode) -> Option<Comment> {
        let first = self.own(thread.comments.nodes.into_iter().next()??, "pulls")?;
        Some(Comment { is_resolved: thread.is_resolved, is_answered: thread.comments.total_count > 1, ..first })
    }
}

impl Forge for GitHub<'_> {
    fn read(&mut self) -> Result<Conversation, Error> {
        let (owner, name) = self.target.project.split_once('/').unwrap_or_default();
        let mut variables = json!({ "owner": owner, "name": name, "number": self.target.number });
        let mut comments = Vec::new();
        loop {
            let subject = self.query(&variables)?;
            self.head = subject.head_ref_oid.and_then(|id| ObjectId::from_hex(id.as_bytes()));
            comments.extend(subject.comments.nodes.into_iter().filter_map(|node| self.own(node?, "issues")));
            let mut has_more = subject.comments.page_info.advance(&mut variables["comments"]);
            if let Some(threads) = subject.review_threads {
                comments.extend(threads.nodes.into_iter().filter_map(|node| self.own_thread(node?)));
                has_more |= threads.page_info.advance(&mut variables["threads"]);
            }
            if !has_more {
                return Ok(Conversation { head: self.head, comments });
            }
        }
    }

    fn diff(&mut self, paths: &[&[u8]]) -> Result<Diff, Error> {
        let convert = |file: PullFile| ShownFile {
            old_path: file.previous_filename.unwrap_or_else(|| file.filename.clone()),
            path: file.filename,
            patch: file.patch.unwrap_or_default(),
        };
        let mut diff = Diff::default();
        let path = self.path(&format!("pulls/{}/files?per_page=100", self.target.number));
        self.http.pages(&path, |page| diff.gather(page.into_iter().map(convert), paths))?;
        Ok(diff)
    }

    fn open(&mut self, threads: &[NewThread]) -> Result<(), Error> {
        let comments: Vec<_> = threads.iter().map(review_comment).collect();
        let review = json!({ "commit_id": self.head, "event": "COMMENT", "body": REVIEW_BODY, "comments": comments });
        self.http.write(Method::POST, &self.path(&format!("pulls/{}/reviews", self.target.number)), Some(&review))
    }

    fn apply(&mut self, change: &CommentWrite) -> Result<(), Error> {
        match change {
            CommentWrite::Create { body } => {
                let path = self.path(&format!("issues/{}/comments", self.target.number));
                self.http.write(Method::POST, &path, Some(&json!({ "body": body })))
            }
            CommentWrite::Edit { address, body } => {
                self.http.write(Method::PATCH, address, Some(&json!({ "body": body })))
            }
            CommentWrite::Delete { address } => self.http.write(Method::DELETE, address, None),
        }
    }
}

fn review_comment(NewThread { anchor, body }: &NewThread) -> Value {
    let side = match anchor.side {
        Side::Old => "LEFT",
        Side::New => "RIGHT",
    };
    let mut comment = json!({ "path": anchor.path, "body": body, "line": anchor.last, "side": side });
    // A range of one line is refused, and so are null fields.
    if anchor.first < anchor.last {
        comment["start_line"] = anchor.first.into();
        comment["start_side"] = side.into();
    }
    comment
}
