//! Reading the file, with errors that say how to mend it.

use super::Config;

const MAX_BYTES: usize = 1 << 20;

/// What is wrong with a configuration.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is far larger than any real one.
    #[error("it is larger than 1 MiB")]
    TooLarge,
    /// It is in another encoding.
    #[error("it is not UTF-8; save it as UTF-8")]
    NotUtf8,
    /// It is not YAML, or has a wrong key or value.
    #[error("{}{}", in_plain_words(&cause.to_string()), advice(&cause.to_string()))]
    Invalid {
        /// The parser's account, with the line.
        cause: serde_yaml::Error,
    },
    /// It has settings that contradict each other.
    #[error("`fix-pattern` replaces the automatic detection that `fixes` corrects; keep only one of them")]
    PatternWithCorrections,
}

impl Config {
    /// Parses the content of a configuration file.
    pub fn parse(content: &[u8]) -> Result<Self, Error> {
        if content.len() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
        let text = decode(content).ok_or(Error::NotUtf8)?;
        let config: Option<Self> =
            serde_yaml::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| Error::Invalid { cause })?;
        match config.unwrap_or_default() {
            Self { fix_pattern: Some(_), fixes: Some(_), .. } => Err(Error::PatternWithCorrections),
            config => Ok(config),
        }
    }

    /// Whether content that cannot be parsed seems to ask for `fail-on`, in any spelling and encoding.
    pub fn mentions_failing(content: &[u8]) -> bool {
        let settings = content.split(|&byte| byte == b'\n').filter_map(|line| line.split(|&byte| byte == b'#').next());
        let letters = settings.flatten().filter(|byte| byte.is_ascii_alphabetic() || **byte == b',');
        let letters: String = letters.map(|&letter| char::from(letter.to_ascii_lowercase())).collect();
        letters.split("failon").skip(1).any(|value| !value.starts_with("never") || value.starts_with("never,"))
    }
}

/// UTF-8, or UTF-16 with a byte order mark, which is what `>` writes in Windows PowerShell.
fn decode(content: &[u8]) -> Option<String> {
    let unit = match content {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8(content.to_vec()).ok(),
    };
    let (pairs, []) = content.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect::<Result<_, _>>().ok()
}

fn in_plain_words(message: &str) -> String {
    message.replace("a nonzero usize", "a whole number above 0").replace("usize", "a whole number")
}

/// The parser names the wrong word and then the right ones, each in backticks.
fn advice(message: &str) -> String {
    if message.contains("alias") || message.contains("unknown anchor") {
        return "; put a pattern that starts with `*` in quotes".to_owned();
    } else if message.contains("escape character") {
        return "; put a pattern with backslashes in single quotes".to_owned();
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    let Some(wrong) = quoted.next().filter(|_| message.contains("unknown ")) else { return String::new() };
    let likeness = |word: &str| strsim::jaro_winkler(&wrong.to_lowercase(), word);
    let closest = quoted.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|word| likeness(word) > 0.7);
    closest.map(|word| format!("; did you mean `{word}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        Config::parse(text.as_bytes()).unwrap_err().to_string()
    }

    #[test]
    fn a_misspelt_key_gets_its_line_and_a_suggestion() {
        let message = error("depth: 9\nexlude: [a]\n");
        assert!(message.contains("line 2") && message.ends_with("did you mean `exclude`?"), "{message}");
        assert!(error("fixes:\n  drop_commits: abcdef1\n").ends_with("did you mean `drop-commits`?"));
        assert!(error("fail-on: hotspots\n").ends_with("did you mean `hotspot`?"));
    }

    #[test]
    fn files_as_people_save_them_mean_the_same() {
        for text in
            ["depth: 9\nexclude: [a]\n", "\u{feff}depth: 9\r\nexclude:\r\n  - a\r\n", "---\nexclude: a\ndepth: 9"]
        {
            let config = Config::parse(text.as_bytes()).unwrap();
            assert_eq!((config.depth.unwrap().get(), config.exclude.0), (9, vec!["a".to_owned()]), "{text:?}");
        }
        for text in ["", "\n", "# nothing yet\n", "---\n", "exclude:\nfixes:\n"] {
            assert!(Config::parse(text.as_bytes()).unwrap().exclude.0.is_empty(), "{text:?}");
        }
    }

    #[test]
    fn slips_of_yaml_name_their_cause() {
        assert!(error("exclude: *.js\n").contains("in quotes"));
        assert!(error("fix-pattern: \"^fix\\d\"\n").contains("single quotes"));
        assert!(error("fix-pattern: \"^fix\\b\"\n").contains("single quotes"));
        assert!(error("fix-pattern: '('\n").contains("unclosed group"));
        assert!(error("depth: 0\n").contains("a whole number above 0 at line 1"));
        assert!(matches!(Config::parse(b"# caf\xe9"), Err(Error::NotUtf8)));
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels = (1..30).map(|level| format!("  - &a{level} [*a{0}, *a{0}, *a{0}, *a{0}]\n", level - 1));
        assert!(error(&format!("exclude:\n  - &a0 x\n{}", levels.collect::<String>())).contains("line 3"));
    }
}
