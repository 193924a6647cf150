//! Reading one commit.

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};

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
    let (mut rest, mut author, mut encoding) = (object, Author::default(), UTF_8);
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
        } else if let Some(name) = line.strip_prefix(b"encoding ") {
            encoding = encoding_named(name).unwrap_or(UTF_8);
        }
    }
    let message = encoding.decode_without_bom_handling(rest).0.into_owned();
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

/// Git takes the names of iconv, which has more than the web's standard.
fn encoding_named(name: &[u8]) -> Option<&'static Encoding> {
    let name = name.to_ascii_lowercase();
    let standard: &[u8] = match &name[..] {
        b"cp932" | b"windows-932" => b"shift_jis",
        b"cp936" | b"windows-936" | b"euc-cn" | b"euccn" => b"gbk",
        b"cp949" | b"uhc" | b"euckr" => b"euc-kr",
        b"cp950" | b"big-5" => b"big5",
        b"eucjp" | b"ujis" => b"euc-jp",
        b"latin-1" => b"latin1",
        other => other,
    };
    // A message holds no NUL, so it is never UTF-16.
    Encoding::for_label(standard).map(Encoding::output_encoding)
}

/// The email address in `Name <address> date`. Imported histories may have only the name.
fn address(identity: &[u8]) -> &[u8] {
    let person = identity.rsplit_once_str(">").map_or(identity, |(person, _)| person);
    person.rsplit_once_str("<").map(|(_, address)| address.trim()).filter(|it| !it.is_empty()).unwrap_or(person)
}
