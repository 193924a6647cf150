//! Stack traces: their frames, and the files that those mean.

use std::sync::LazyLock;

use bstr::{BString, ByteSlice};
use foldhash::{HashMap, HashSet};
use regex::{Captures, Regex};

use crate::types::file_name;

/// A place that a report points to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The path as the trace has it, with forward slashes; for the JVM, the package as folders.
    pub path: String,
    /// The line, counted from 0.
    pub line: Option<u32>,
    /// Whether a file of the same name in another folder is certainly something else.
    pub needs_folder: bool,
}

/// A frame in one of the repository's files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// The file's index.
    pub file: usize,
    /// How many of the repository's files the traces pass through before this one.
    pub depth: usize,
    /// The line, counted from 0.
    pub line: Option<u32>,
    /// 1 divided by the number of files that fit the frame equally well.
    pub certainty: f32,
}

/// JVM frames, which trackers often wrap; Python's; and `path:line` as JavaScript, Rust, Go, Ruby and C's tools
/// print it, with .NET's `path:line 7` and PHP's `path(7)`.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x-u)
        (?<method>[\w$]+(?:\.[\w$<>-]+)+) \s* \( (?<class>[\w$]+\.(?:java|kt|scala|groovy|clj|aj)) (?::\s*(?<jvm>\d+))? \)
      | File\ "(?<script>(?u:[^"\n])+)",\ line\ (?<python>\d+)
      | (?<path>(?u:[^\x00-\x20"'`()<>\[\]{}:,;=|*])+\.[A-Za-z][A-Za-z0-9+]*) (?:\?[\w=&.]*)? (?::(?:line\ )?|\() (?<line>\d+)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// The frames of every trace in a text, each trace's innermost first.
pub fn frames(text: &str) -> Vec<Frame> {
    let mut frames = Vec::new();
    // Python prints the innermost frame last, and indents all of a traceback but its first and last lines.
    let mut traceback: Vec<Frame> = Vec::new();
    let mut end = 0;
    for found in FRAME.captures_iter(text) {
        let span = found.get_match().range();
        let is_python = found.name("script").is_some();
        if !is_python || text[end..span.start].contains("Traceback (") {
            frames.extend(traceback.drain(..).rev());
        }
        end = span.end;
        if is_python { &mut traceback } else { &mut frames }.push(frame(&found));
    }
    frames.extend(traceback.into_iter().rev());
    frames
}

fn frame(found: &Captures<'_>) -> Frame {
    let group = |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|group| group.as_str());
    let line = group(&["jvm", "python", "line"]).and_then(|digits| digits.parse::<u32>().ok()?.checked_sub(1));
    if let Some(method) = group(&["method"]) {
        let mut folders: Vec<&str> = method.split('.').collect();
        folders.truncate(folders.len().saturating_sub(2));
        folders.extend(group(&["class"]));
        return Frame { path: folders.join("/"), line, needs_folder: true };
    }
    let path = group(&["script", "path"]).unwrap_or_default().replace('\\', "/");
    // Firefox and Safari print `function@path`.
    let path = path.split_once('@').filter(|(before, _)| !before.contains('/')).map_or(&*path, |(_, after)| after);
    let libraries = ["node_modules/", "-packages/", "/lib/python", "/rustc/", "/.cargo/", "/go/", "/gems/", "/usr/lib"];
    Frame { needs_folder: libraries.iter().any(|folder| path.contains(folder)), path: path.to_owned(), line }
}

/// Finds each frame's file: the one whose path has the longest ending in common with the frame's.
pub fn sightings(frames: &[Frame], paths: &[BString]) -> Vec<Sighting> {
    let mut by_name: HashMap<&[u8], Vec<usize>> = HashMap::default();
    for (file, path) in paths.iter().enumerate() {
        by_name.entry(file_name(path)).or_default().push(file);
    }
    let mut resolved: HashMap<&str, (usize, Vec<usize>)> = HashMap::default();
    let (mut sightings, mut seen, mut next_depth) = (Vec::new(), HashSet::default(), 0);
    for frame in frames.iter().filter(|frame| seen.insert((&frame.path, frame.line))) {
        let Some(namesakes) = by_name.get(file_name(frame.path.as_bytes())) else { continue };
        let (depth, files) = resolved.entry(&frame.path).or_insert_with(|| {
            let files = best_fits(frame, namesakes, paths);
            let depth = next_depth;
            next_depth += usize::from(!files.is_empty());
            (depth, files)
        });
        let certainty = 1.0 / files.len() as f32;
        sightings.extend(files.iter().map(|&file| Sighting { file, depth: *depth, line: frame.line, certainty }));
    }
    sightings
}

/// A frame that fits more files than this equally well, such as a bare `index.js`, points nowhere.
const MOST_NAMESAKES: usize = 8;

fn best_fits(frame: &Frame, namesakes: &[usize], paths: &[BString]) -> Vec<usize> {
    let fit = |&file: &usize| {
        let pairs = paths[file].rsplit_str("/").zip(frame.path.as_bytes().rsplit_str("/"));
        let common = pairs.take_while(|(ours, theirs)| ours == theirs).count();
        (common, common == paths[file].split_str("/").count())
    };
    let best = namesakes.iter().map(fit).max().unwrap_or_default();
    let files: Vec<usize> = namesakes.iter().copied().filter(|file| fit(file) == best).collect();
    let is_elsewhere = frame.needs_folder && frame.path.contains('/') && best.0 < 2;
    if is_elsewhere || files.len() > MOST_NAMESAKES { Vec::new() } else { files }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn places(text: &str) -> Vec<String> {
        let place = |frame: Frame| format!("{}:{}", frame.path, frame.line.map_or(0, |line| line + 1));
        frames(text).into_iter().map(place).collect()
    }

    #[test]
    fn frames_are_read_in_every_language() {
        for (text, place) in [
            ("\tat com.shop.Cart$Line.<init>(Cart.java:42)", "com/shop/Cart.java:42"),
            ("at app//com.shop.Cart.lambda$add$0\n(Cart.kt:7)", "com/shop/Cart.kt:7"),
            ("at com.shop.Cart.add(Cart.java)", "com/shop/Cart.java:0"),
            ("  File \"C:\\my shop\\cart.py\", line 9, in add", "C:/my shop/cart.py:9"),
            ("    at Cart.add (/srv/lib/cart.js:12:5)", "/srv/lib/cart.js:12"),
            ("add@cart.js?v=3:12:5", "cart.js:12"),
            ("thread 'main' panicked at src/cart.rs:3:9:", "src/cart.rs:3"),
            ("main.(*Cart).Add(0x0)\n\t/home/shop/cart.go:21 +0x1d", "/home/shop/cart.go:21"),
            ("\tfrom app/cart.rb:8:in `add'", "app/cart.rb:8"),
            ("#1  0x0000555 in add (cart=0x0) at src/cart.c:77", "src/cart.c:77"),
            ("    #0 0x4f5 in Cart::add(int) /src/cart.cpp:5:3", "/src/cart.cpp:5"),
            ("at Shop.Cart.Add() in D:\\Shop\\Cart.cs:line 30", "/Shop/Cart.cs:30"),
            ("#0 /www/Cart.php(14): add()", "/www/Cart.php:14"),
        ] {
            assert_eq!(places(text), [place], "{text}");
        }
    }

    #[test]
    fn each_python_traceback_is_turned_innermost_first() {
        let traceback = |outer, inner| {
            format!("Traceback (most recent call last):\n  File \"{outer}\", line 1\n  File \"{inner}\", line 2\nE\n")
        };
        let text = traceback("a.py", "b.py") + &traceback("c.py", "d.py");
        assert_eq!(places(&text), ["b.py:2", "a.py:1", "d.py:2", "c.py:1"]);
    }

    #[test]
    fn impossible_line_numbers_are_dropped() {
        assert_eq!(places("a.rs:0 b.rs:99999999999999999999"), ["a.rs:0", "b.rs:0"]);
    }

    #[test]
    fn frames_find_the_file_with_the_longest_common_ending() {
        let paths = ["a/util.py", "b/util.py", "src/Thread.java", "util.py"].map(BString::from);
        let text = "at java.lang.Thread.run(Thread.java:1)\n/srv/b/util.py:4\n/srv/util.py:5\n/srv/b/util.py:6";
        let found: Vec<_> = sightings(&frames(text), &paths).iter().map(|seen| (seen.file, seen.depth)).collect();
        assert_eq!(found, [(1, 0), (3, 1), (1, 0)]);
    }

    const PIECE: &str = r#"at |File "|", line |Traceback \(|\.java|\.py|[a-c]{1,2}|[0-9]{1,11}|[./\\:()@$?\n\r ]|\PC"#;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_frame_is_found_after_any_noise(noise in prop::collection::vec(PIECE, 0..40), line in 1u32..) {
            let found = frames(&format!("{}\n\tat x.y.Z.run(Z.java:{line})", noise.concat()));
            let paths = ["a.py", "a/b.java", "src/x/y/Z.java"].map(BString::from);
            let sightings = sightings(&found, &paths);
            prop_assert!(sightings.iter().all(|seen| seen.certainty > 0.0 && seen.certainty <= 1.0));
            prop_assert_eq!(sightings.last().map(|seen| (seen.file, seen.line)), Some((2, Some(line - 1))));
        }
    }
}
