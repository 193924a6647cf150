//! Paths as git stores them: bytes, with `/` between the parts.

use bstr::ByteSlice;

/// A path's last component.
pub fn file_name(path: &[u8]) -> &[u8] {
    path.rfind_byte(b'/').map_or(path, |slash| &path[slash + 1..])
}

/// All of a path but its last component; empty at the root.
pub fn folder(path: &[u8]) -> &[u8] {
    &path[..path.rfind_byte(b'/').unwrap_or(0)]
}

/// What follows the last dot of a path's last component; empty without one.
pub fn extension(path: &[u8]) -> &[u8] {
    file_name(path).rsplit_once_str(".").map_or(&[], |(_, extension)| extension)
}
