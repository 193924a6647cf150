//! File content as git sees it: bytes, in lines that end at a line feed.

/// Whether content has no lines worth following: git's test for binary files, or a Git LFS pointer.
pub fn is_binary(content: &[u8]) -> bool {
    memchr::memchr(0, &content[..content.len().min(8000)]).is_some()
        || content.starts_with(b"version https://git-lfs.github.com/spec/")
}

/// How many lines a text has; the last needs no line feed.
pub fn line_count(text: &[u8]) -> u32 {
    let feeds = memchr::memchr_iter(b'\n', text).count();
    (feeds + usize::from(text.last().is_some_and(|&last| last != b'\n'))) as u32
}

/// A text's bytes other than whitespace.
pub fn non_space(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().copied().filter(|byte| !byte.is_ascii_whitespace())
}

/// A hash that only differences in whitespace leave unchanged; 0 for a blank text.
pub fn spaceless_hash(text: &[u8]) -> u64 {
    non_space(text.trim_ascii())
        .fold(0, |hash: u64, byte| (hash.rotate_left(23) ^ (u64::from(byte) + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
