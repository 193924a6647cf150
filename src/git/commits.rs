//! Reading one commit.

use bstr::ByteSlice;

use super::{Error, Reader, Result};
use crate::types::{Author, Commit, ObjectId, Parent};

impl Reader<'_> {
    /// Reads a commit. Its parents' trees are not known yet, and hold their ids.
    pub fn commit(&mut self, id: ObjectId) -> Result<Option<Commit>> {
        let Some((_, object)) = self.object(id)? else { return Ok(None) };
        parse_commit(id, object).map(Some).ok_or_else(|| Error::corrupt(id, "it is not a commit"))
    }
}

/// Reads only what we need, and as leniently as git: old histories hold malformed names and dates.
fn parse_commit(id: ObjectId, object: &[u8]) -> Option<Commit> {
    let seconds = |identity: &[u8]| {
        let date = identity.rsplit_once_str(">")?.1;
        date.fields().next()?.to_str().ok()?.parse().ok()
    };
    let (mut tree, mut parents, mut time, mut author_time) = (None, Vec::new(), None, None);
    let (mut rest, mut author) = (object, Author::default());
    while let Some((line, after)) = rest.split_once_str("\n") {
        rest = after;
        if line.is_empty() {
            break;
        } else if let Some(hex) = line.strip_prefix(b"tree ") {
            tree = ObjectId::from_hex(hex);
        } else if let Some(hex) = line.strip_prefix(b"parent ") {
            let id = ObjectId::from_hex(hex)?;
            parents.push(Parent { position: None, id, tree: id });
        } else if let Some(identity) = line.strip_prefix(b"author ") {
            author_time = seconds(identity);
            author = Author::of(address(identity));
        } else if let Some(identity) = line.strip_prefix(b"committer ") {
            time = seconds(identity);
        }
    }
    let message = rest.to_str_lossy().into_owned();
    Some(Commit {
        id,
        tree: tree?,
        parents,
        time: time.unwrap_or(0),
        author_time: author_time.unwrap_or(0),
        author,
        message,
    })
}

/// The email address in `Name <address> date`. Imported histories may have only the name.
fn address(identity: &[u8]) -> &[u8] {
    let person = identity.rsplit_once_str(">").map_or(identity, |(person, _)| person);
    person.rsplit_once_str("<").map(|(_, address)| address.trim()).filter(|it| !it.is_empty()).unwrap_or(person)
}
