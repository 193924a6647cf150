//! Names of git objects.

use std::fmt;

/// How many digits of an id people are shown.
const SHORT_DIGITS: usize = 7;

/// The SHA-1 or SHA-256 name of a git object. In JSON it is its digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(gix_hash::ObjectId);

impl ObjectId {
    /// Takes the 20 or 32 bytes of a hash.
    pub fn from_bytes(hash: &[u8]) -> Self {
        Self(gix_hash::ObjectId::from_bytes_or_panic(hash))
    }

    /// Parses exactly 40 or 64 hexadecimal digits.
    pub fn from_hex(hex: &[u8]) -> Option<Self> {
        gix_hash::ObjectId::from_hex(hex).ok().map(Self)
    }

    /// The first digits, for people.
    pub fn short(&self) -> String {
        self.0.to_hex_with_len(SHORT_DIGITS).to_string()
    }
}

impl std::ops::Deref for ObjectId {
    type Target = gix_hash::ObjectId;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl serde::Serialize for ObjectId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
