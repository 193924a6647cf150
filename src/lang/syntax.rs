//! Just enough about languages to tell comments from code.

use bstr::ByteSlice;

use crate::types::{extension, file_name};

/// How a language writes comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    /// `//` and `/* */`.
    Slashes,
    /// `#`.
    Hashes,
    /// `#` and docstrings.
    Python,
    /// `--`.
    Dashes,
    /// `<!-- -->`.
    Markup,
    /// Unknown, so that everything counts as code.
    Unknown,
}

impl Syntax {
    /// Judges by a path.
    pub fn of(path: &[u8]) -> Self {
        match extension(path).to_str().unwrap_or_default() {
            "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "m" | "mm" | "cs" | "java" | "aj" | "kt" | "kts"
            | "scala" | "groovy" | "gradle" | "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" | "vue"
            | "svelte" | "go" | "rs" | "swift" | "dart" | "php" | "css" | "scss" | "less" | "zig" | "proto" | "sol"
            | "cu" | "d" | "fs" | "v" | "sv" => Self::Slashes,
            "py" | "pyi" | "pyx" | "ex" | "exs" | "jl" => Self::Python,
            "rb" | "rake" | "sh" | "bash" | "zsh" | "pl" | "pm" | "r" | "R" | "coffee" | "cmake" | "mk" | "nix"
            | "tf" | "ps1" | "yml" | "yaml" | "toml" | "nim" | "cr" => Self::Hashes,
            "sql" | "lua" | "hs" | "elm" | "adb" | "ads" | "vhd" => Self::Dashes,
            "html" | "htm" | "xml" | "xsl" | "erb" | "jsp" => Self::Markup,
            _ if matches!(file_name(path), b"Makefile" | b"Dockerfile" | b"Rakefile") => Self::Hashes,
            _ => Self::Unknown,
        }
    }

    fn line_marker(self) -> Option<&'static str> {
        match self {
            Self::Slashes => Some("//"),
            Self::Hashes | Self::Python => Some("#"),
            Self::Dashes => Some("--"),
            Self::Markup | Self::Unknown => None,
        }
    }

    fn block_markers(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Slashes => Some(("/*", "*/")),
            Self::Python => Some(("\"\"\"", "\"\"\"")),
            Self::Markup => Some(("<!--", "-->")),
            _ => None,
        }
    }

    /// The code of each line of `text`, trimmed, and empty for a comment. `above` is the text before it.
    ///
    /// Block comments count only if they begin a line: elsewhere, their markers are often in strings.
    pub fn code<'a>(self, above: &[u8], text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let mut in_block = !text.is_empty() && self.ends_in_block(above);
        text.lines().map(move |line| {
            let mut line = line.trim_ascii();
            if let Some((open, close)) = self.block_markers() {
                if !in_block && let Some(rest) = line.strip_prefix(open.as_bytes()) {
                    (in_block, line) = (true, rest);
                }
                if in_block {
                    let Some((_, rest)) = line.split_once_str(close) else { return &[][..] };
                    (in_block, line) = (false, rest.trim_ascii());
                }
            }
            self.without_line_comment(line)
        })
    }

    fn ends_in_block(self, text: &[u8]) -> bool {
        let Some((open, close)) = self.block_markers() else { return false };
        let recent = &text[text.len().saturating_sub(if self == Self::Slashes { 1 << 12 } else { 1 << 14 })..];
        // Searching for one byte is far quicker, and the second of a marker is the rarer.
        let mut starts = memchr::memrchr_iter(open.as_bytes()[1], recent).filter_map(|second| second.checked_sub(1));
        let Some(start) = starts.find(|&start| recent[start..].starts_with(open.as_bytes())) else {
            // A longer comment is known by the stars down its side.
            let above = recent.lines().next_back().unwrap_or_default().trim_ascii();
            return self == Self::Slashes && (above == b"*" || above.starts_with(b"* ")) && !recent.contains_str(close);
        };
        if !recent[..start].iter().rev().take_while(|&&byte| byte != b'\n').all(u8::is_ascii_whitespace) {
            return false;
        } else if open != close {
            return !recent[start..].contains_str(close);
        }
        // The same quotes open and close a docstring. Text follows those that open one, or a heading is above them.
        let (above, rest) = (recent[..start].trim_ascii_end(), &recent[start + open.len()..]);
        rest.trim_start_with(|it| it == ' ').first().is_some_and(u8::is_ascii_alphanumeric)
            || above.is_empty()
            || above.ends_with(b":")
    }

    fn without_line_comment(self, line: &[u8]) -> &[u8] {
        let Some(marker) = self.line_marker().map(str::as_bytes) else { return line };
        let is_comment = |&at: &usize| {
            let outside = |quote| memchr::memchr_iter(quote, &line[..at]).count().is_multiple_of(2);
            line[at..].starts_with(marker)
                && (at == 0 || line[at - 1].is_ascii_whitespace() && outside(b'"') && outside(b'\'') && outside(b'`'))
        };
        // A bound, as each try rereads the line.
        let start = memchr::memchr_iter(marker[0], line).take(16).find(is_comment);
        start.map_or(line, |start| line[..start].trim_ascii_end())
    }
}

/// Whether a line of code only names something that the file uses.
pub fn is_import(code: &[u8]) -> bool {
    let mut words = code.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').filter(|word| !word.is_empty());
    matches!(words.next(), Some(b"import" | b"include" | b"use" | b"using" | b"from" | b"require"))
        || words.any(|word| word == b"require")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(path: &str, above: &str, text: &str) -> Vec<String> {
        let lines = Syntax::of(path.as_bytes()).code(above.as_bytes(), text.as_bytes());
        lines.map(|line| line.to_str_lossy().into_owned()).collect()
    }

    #[test]
    fn comments_are_not_code() {
        assert_eq!(code("a.c", "", "  x = 1; // why\n// note\n/* a\n b */ y;\n"), ["x = 1;", "", "", "y;"]);
        assert_eq!(code("a.java", "/**\n * Docs\n", " * more\n */\nint x;\n"), ["", "", "int x;"]);
        assert_eq!(code("a.py", "def f():\n    \"\"\"Docs\n", "    more\n    \"\"\"\n    f()\n"), ["", "", "f()"]);
    }

    #[test]
    fn markers_in_strings_are_code() {
        assert_eq!(code("a.js", "glob('src/*.js')\n", "get('a // b')\n"), ["get('a // b')"]);
        assert_eq!(code("a.py", "def f():\n    \"\"\"\n    Docs.\n    \"\"\"\n", "    f()\n"), ["f()"]);
        assert_eq!(code("a.py", "run(\"\"\"\n    select 1\n    \"\"\")\n", "f()\n"), ["f()"]);
        assert_eq!(code("a.py", "sql = \"\"\"\n", "select 1\n"), ["select 1"]);
        assert_eq!(code("a.c", "", "#include <a.h>\n"), ["#include <a.h>"]);
    }
}
