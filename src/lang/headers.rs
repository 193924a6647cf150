//! Recognising the line that starts a function, a type or a test case.

use bstr::ByteSlice;

use super::{DefinitionKind, Syntax, is_word_byte, with_plain_spaces, words};

/// A longer line is data or minified.
const LONGEST_HEADER: usize = 400;
/// How many lines a list of parameters can take.
const PARAMETER_LINES: usize = 20;

/// A line that may start a definition.
pub(super) struct Header<'a> {
    pub syntax: Syntax,
    /// The line and those after it, with their strings emptied.
    pub lines: &'a [&'a [u8]],
    /// The line with its strings.
    pub code: &'a [u8],
    pub is_in_test_file: bool,
    pub is_in_function: bool,
}

impl Header<'_> {
    /// What the line defines, and its name.
    pub fn read(&self) -> Option<(DefinitionKind, Vec<u8>)> {
        let line = Some(self.lines[0].trim_ascii()).filter(|line| line.len() <= LONGEST_HEADER)?;
        let function = |name: &[u8]| (DefinitionKind::Function, name.to_vec());
        (self.is_in_test_file.then(|| self.test_call(line)).flatten())
            .or_else(|| after_keyword(line, self.syntax))
            .or_else(|| assigned_function(line).filter(|_| self.syntax != Syntax::Rust).map(function))
            .or_else(|| self.long_arrow_function(line).map(function))
            .or_else(|| self.with_parameters(line).map(function))
    }

    /// `it("name", ...)`, `describe "name" do` or `TEST(Suite, Name)`.
    fn test_call(&self, line: &[u8]) -> Option<(DefinitionKind, Vec<u8>)> {
        let callee = &line[..line.iter().take_while(|&&byte| is_word_byte(byte) || byte == b'.').count()];
        let mut parts = words(callee).skip_while(|word| matches!(*word, b"RSpec" | b"QUnit" | b"Deno"));
        let kind = match parts.next()? {
            b"it" | b"xit" | b"fit" | b"iit" | b"test" | b"xtest" | b"specify" | b"scenario" | b"they"
            | b"TEST_CASE" => DefinitionKind::Test,
            b"describe" | b"xdescribe" | b"context" | b"xcontext" | b"suite" => DefinitionKind::Group,
            b"TEST" | b"TEST_F" | b"TEST_P" | b"TEST_IMPL" | b"START_TEST" | b"BOOST_AUTO_TEST_CASE" => {
                return Some((DefinitionKind::Test, bstr::join(".", words(&line[callee.len()..]))));
            }
            _ => return None,
        };
        let arguments = line[callee.len()..].trim_start_with(|it| it == '(' || it == ' ');
        if !arguments.starts_with(b"\"") {
            // RSpec also describes a class.
            let class =
                words(arguments).next().filter(|word| word[0].is_ascii_uppercase() && line.ends_with(b" do"))?;
            return (kind == DefinitionKind::Group).then(|| (kind, class.to_vec()));
        }
        // The name may hold quotes, so it ends where the code after it starts.
        let name = self.code.split_once_str("\"")?.1;
        let end = name.find_iter("\"").find(|&at| name.get(at + 1).is_none_or(|next| b",) \r".contains(next)));
        Some((kind, with_plain_spaces(&name[..end.unwrap_or(name.len())])))
    }

    /// `const name = (`, with the parameters on the next lines and an arrow after them.
    fn long_arrow_function<'l>(&self, line: &'l [u8]) -> Option<&'l [u8]> {
        let (target, value) = line.split_once_str(" = ").filter(|_| self.syntax == Syntax::JavaScript)?;
        let opens = value.ends_with(b"(") && (matches!(value, b"(" | b"async (") || value.starts_with(b"<"));
        let mut rest = self.lines[1..].iter().take(if opens { PARAMETER_LINES } else { 0 });
        let closing = rest.find(|it| it.trim_ascii_start().starts_with(b")"))?;
        let target = target.split_once_str(":").map_or(target, |(name, _)| name);
        target.fields().last().filter(|_| closing.contains_str("=>"))
    }

    /// `type name(parameters) {`, in the languages that have no keyword for it.
    fn with_parameters<'l>(&self, line: &'l [u8]) -> Option<&'l [u8]> {
        if !matches!(self.syntax, Syntax::C | Syntax::Java | Syntax::JavaScript | Syntax::Shell) || line.ends_with(b";")
        {
            return None;
        }
        let mut open = line.find_byte(b'(')?;
        // A macro or an annotation may come first, as in `API(int) name(...)`.
        let is_macro = line.starts_with(b"@") || !words(&line[..open]).next_back()?.iter().any(u8::is_ascii_lowercase);
        let mut start = 0;
        if let Some(close) = line.find_byte(b')').filter(|_| is_macro)
            && let Some(next) = line[close..].find_byte(b'(')
        {
            (start, open) = (close + 1, close + next);
        }
        let lead = line[start..open].trim_ascii_end();
        let lead = if lead.ends_with(b">") { lead.split_once_str("<")?.0 } else { lead };
        let name = words(lead).next_back().filter(|name| lead.ends_with(name))?;
        let is_call = lead.find_byteset("=}!|\"@").is_some() || lead[..lead.len() - name.len()].ends_with(b".");
        let is_loop_macro = self.is_in_function && lead == name && self.syntax != Syntax::JavaScript;
        (!is_call
            && !is_loop_macro
            && name != b"synchronized"
            && !words(lead).any(is_statement)
            && self.has_body(&line[open..]))
        .then_some(name)
    }

    /// Whether a brace follows the parentheses that `first` opens.
    fn has_body(&self, first: &[u8]) -> bool {
        let mut lines =
            [first].into_iter().chain(self.lines[1..].iter().map(|line| line.trim_ascii())).take(PARAMETER_LINES);
        let mut depth = 0;
        while let Some(line) = lines.next() {
            let mut closes = |&byte: &u8| {
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
                depth == 0
            };
            let Some(close) = line.iter().position(&mut closes) else { continue };
            let after = line[close + 1..].trim_ascii();
            let next = lines.next().unwrap_or_default();
            return match after.find_byteset("{;") {
                _ if after.first().is_some_and(|first| b".,)(?&|+=".contains(first)) => false,
                Some(at) => after[at] == b'{',
                None => {
                    next.starts_with(b"{")
                        || next.starts_with(b"throws ")
                        || self.syntax == Syntax::C && next.starts_with(b": ")
                }
            };
        }
        false
    }
}

#[rustfmt::skip]
fn is_statement(word: &[u8]) -> bool {
    matches!(
        word,
        b"if" | b"else" | b"for" | b"foreach" | b"while" | b"switch" | b"catch" | b"try" | b"return" | b"new" | b"throw"
        | b"await" | b"using" | b"lock" | b"with" | b"function" | b"case" | b"define" | b"do"
    )
}

/// `def name`, `func (r *T) Name`, `class Name` and the like, after any modifiers.
fn after_keyword(line: &[u8], syntax: Syntax) -> Option<(DefinitionKind, Vec<u8>)> {
    let mut fields = line.fields().take_while(|field| field.starts_with(b"pub(") || is_word_byte(field[0]));
    let (keyword, kind) = fields.find_map(|field| {
        let keyword =
            words(field).next().filter(|word| matches!(field.get(word.len()), None | Some(b'*' | b'<' | b'!')))?;
        match keyword {
            b"def" | b"defp" | b"fn" | b"func" | b"fun" | b"function" | b"sub" | b"proc" | b"macro_rules" => {
                Some((keyword, DefinitionKind::Function))
            }
            b"struct" | b"enum" if syntax == Syntax::C => None,
            b"class" | b"struct" | b"enum" | b"trait" | b"interface" | b"impl" | b"module" | b"mod" | b"defmodule" => {
                Some((keyword, DefinitionKind::Group))
            }
            _ => None,
        }
    })?;
    let (before, rest) = line.split_at(keyword.as_ptr().addr() - line.as_ptr().addr());
    let mut rest = rest[keyword.len()..].trim_start_with(|it| matches!(it, '*' | '!' | '&' | ' '));
    if syntax == Syntax::Go && rest.starts_with(b"(") {
        rest = rest.split_once_str(") ")?.1;
    } else if keyword == b"impl"
        && let Some((_, implementer)) = rest.rsplit_once_str(" for ")
    {
        rest = implementer;
    } else if rest.starts_with(b"<") {
        rest = rest.split_once_str("> ")?.1;
    }
    let rest = rest.strip_prefix(b"self.").unwrap_or(rest);
    let is_part =
        |byte: u8| is_word_byte(byte) || b".$".contains(&byte) || syntax == Syntax::Ruby && b"?!=[]:<>".contains(&byte);
    let name = &rest[..rest.iter().take_while(|&&byte| is_part(byte)).count()];
    let is_declaration = line.ends_with(b";") && !line.contains(&b'{') || line.ends_with(b",");
    let is_variable =
        matches!(syntax, Syntax::C | Syntax::Java) && kind == DefinitionKind::Function && keyword != b"def";
    let opens_parameters = kind == DefinitionKind::Function && line.contains(&b'(') && line.ends_with(b",");
    let is_prose = words(before).any(|word| matches!(word, b"for" | b"if" | b"in" | b"import" | b"from" | b"as"));
    let is_definition =
        name.first().is_some_and(|&first| first != b'=' || name.starts_with(b"==")) && !is_variable && !is_prose;
    (is_definition && (!is_declaration || opens_parameters)).then(|| (kind, name.to_vec()))
}

/// `name = function (`, `name: function (` or `const name = (a) => {`.
fn assigned_function(line: &[u8]) -> Option<&[u8]> {
    let (target, value) = line.split_at(line.find(" = ").or_else(|| line.find(": "))?);
    let value = value[2..].trim_ascii_start();
    let value = value.strip_prefix(b"async ").unwrap_or(value);
    let is_arrow = [&b"=> {"[..], b"=>", b"->", b"=> ("].iter().any(|end| value.ends_with(end));
    let has_only_parameters = value.starts_with(b"(") || value.starts_with(b"<") || !value.contains(&b'(');
    let is_function =
        words(value).next().is_some_and(|word| value.starts_with(word) && matches!(word, b"function" | b"func"));
    let target = target.split_once_str(":").map_or(target, |(name, _)| name);
    let name = target.fields().last().filter(|_| !target.contains(&b'('))?;
    let name = name.strip_prefix(b"this.").unwrap_or(name);
    (words(name).next().is_some() && (is_function || is_arrow && has_only_parameters)).then_some(name)
}
