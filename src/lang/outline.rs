//! A file's functions, types and test cases, by their first lines and their indentation.

use bstr::ByteSlice;

use super::headers::Header;
use super::skips::{DISABLED, has_skip_option, is_skip, skips, skips_file};
use super::{Role, Syntax, indentation, words};
use crate::types::Lines;

/// What a definition is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    /// A function or a method.
    Function,
    /// A class, a module or a suite of tests.
    Group,
    /// A test case.
    Test,
}

/// A function, a type or a test case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// What it is.
    pub kind: DefinitionKind,
    /// Its own name. Untrusted text.
    pub name: String,
    /// The line with that name.
    pub header: u32,
    /// All its lines, from its annotations to its end.
    pub lines: Lines,
    /// The index of the definition that it is in.
    pub parent: Option<usize>,
    /// Whether it is a test case, is in one, or is only compiled for tests.
    pub is_test_code: bool,
    /// Whether it, or what it is in, is marked so that it never runs as a test.
    pub is_skipped: bool,
}

/// The definitions of a file.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// By their first lines, so each comes before those inside it.
    pub definitions: Vec<Definition>,
}

impl Outline {
    /// Reads a file.
    pub fn of(path: &[u8], text: &[u8]) -> Self {
        let syntax = Syntax::of(path);
        Self::of_lexed(path, &syntax.code(text), &syntax.structure(text))
    }

    pub(super) fn of_lexed(path: &[u8], code: &[u8], structure: &[u8]) -> Self {
        let (syntax, is_in_test_file) = (Syntax::of(path), Role::of(path) == Role::Test);
        let lines: Vec<_> = structure.lines().filter(|_| syntax.is_program()).collect();
        let (mut outline, mut open) = (Self::default(), Vec::<usize>::new());
        for ((at, line), code) in
            lines.iter().enumerate().zip(code.lines()).filter(|((_, it), _)| !it.trim_ascii().is_empty())
        {
            outline.extend_or_close(&mut open, &lines, at, syntax);
            let parent = open.last().copied();
            let is_in_function = parent.is_some_and(|it| outline.definitions[it].kind != DefinitionKind::Group);
            if let Some((kind, name)) =
                (Header { syntax, lines: &lines[at..], code, is_in_test_file, is_in_function }).read()
            {
                open.push(outline.definitions.len());
                let definition = outline.define(kind, &name, &lines[..=at], parent, is_in_test_file && !is_in_function);
                outline.definitions.push(definition);
            } else if let Some(parent) = parent.map(|it| &mut outline.definitions[it]) {
                let first = lines[parent.header as usize + 1..].iter().find(|line| !line.trim_ascii().is_empty());
                let is_for_a_platform = || lines[parent.header as usize..at].iter().any(|it| it.starts_with(b"#if"));
                let returns_at_once = parent.kind == DefinitionKind::Test
                    && matches!(line.trim_ascii(), b"return" | b"return;")
                    && first.is_some_and(|first| first.as_ptr() == line.as_ptr());
                parent.is_skipped |= (skips(line) || returns_at_once)
                    && first.is_some_and(|first| indentation(first) == indentation(line))
                    && !is_for_a_platform();
            }
        }
        if is_in_test_file && lines.iter().any(|line| skips_file(line)) {
            outline.definitions.iter_mut().for_each(|definition| definition.is_skipped = true);
        }
        outline
    }

    /// The innermost function or test case that holds a line, or else the innermost type.
    pub fn at(&self, line: u32) -> Option<&Definition> {
        let mut around = self.around(line);
        around.clone().find(|it| it.kind != DefinitionKind::Group).or_else(|| around.next())
    }

    /// The definitions that hold a line, the innermost first.
    pub fn around(&self, line: u32) -> impl Iterator<Item = &Definition> + Clone {
        let last = self.definitions.partition_point(|it| it.lines.start <= line).checked_sub(1);
        let outwards = std::iter::successors(last, |&index| self.definitions[index].parent);
        outwards.map(|index| &self.definitions[index]).filter(move |it| it.lines.contains(&line))
    }

    /// Whether a line belongs to tests.
    pub fn is_test_code(&self, line: u32) -> bool {
        self.around(line).any(|definition| definition.is_test_code)
    }

    /// The test cases.
    pub fn tests(&self) -> impl Iterator<Item = &Definition> {
        self.definitions.iter().filter(|definition| definition.kind == DefinitionKind::Test)
    }

    /// Gives a line to the open definitions that it is in or ends, and closes the others.
    fn extend_or_close(&mut self, open: &mut Vec<usize>, lines: &[&[u8]], at: usize, syntax: Syntax) {
        let (line, depth) = (lines[at].trim_ascii(), indentation(lines[at]));
        let is_end = line.starts_with(b"}") && !line.ends_with(b"{") || words(line).next() == Some(b"end");
        let depth_of = |definition: &Definition| indentation(lines[definition.header as usize]);
        let is_over =
            |it: &Definition| depth < depth_of(it) || depth == depth_of(it) && !is_end && !continues(line, syntax);
        while !is_aside(line, depth, syntax) && open.pop_if(|index| is_over(&self.definitions[*index])).is_some() {}
        open.iter().for_each(|&index| self.definitions[index].lines.end = at as u32 + 1);
        open.pop_if(|index| is_end && depth == depth_of(&self.definitions[*index]));
    }

    /// A definition whose header is the last of `lines`.
    fn define(
        &self,
        kind: DefinitionKind,
        name: &[u8],
        lines: &[&[u8]],
        parent: Option<usize>,
        may_be_test: bool,
    ) -> Definition {
        let (header, start) = (lines.len() - 1, start_of_annotations(lines));
        let marks = || lines[start..header].iter().filter(|line| is_annotation(line));
        let mark_names = || marks().filter_map(|line| words(line.split_str("(").next()?).next_back());
        let is_marked_test = mark_names().any(|it| {
            it.ends_with(b"test")
                || it.ends_with(b"Test")
                || matches!(it, b"Fact" | b"Theory" | b"test_case" | b"TestMethod")
        });
        let is_named_test = may_be_test && (name.starts_with(b"test") || name.starts_with(b"Test"));
        let is_test = kind == DefinitionKind::Function && (is_marked_test || is_named_test);
        let kind = if is_test { DefinitionKind::Test } else { kind };
        let is_disabled = kind == DefinitionKind::Test && name.contains_str(DISABLED);
        let is_for_tests = marks().any(|line| line.contains_str("cfg(test") || line.contains_str("cfg(all(test"));
        let callee = lines[header].trim_ascii().split(|byte| b"( ".contains(byte)).next().unwrap_or_default();
        let outer = parent.map(|index| &self.definitions[index]);
        Definition {
            kind,
            name: if is_disabled {
                name.to_str_lossy().replace(DISABLED, "")
            } else {
                name.to_str_lossy().into_owned()
            },
            header: header as u32,
            lines: start as u32..header as u32 + 1,
            parent,
            is_test_code: kind == DefinitionKind::Test || is_for_tests || outer.is_some_and(|it| it.is_test_code),
            is_skipped: mark_names().chain(words(callee)).any(is_skip)
                || is_disabled
                || kind != DefinitionKind::Function && marks().chain(lines.last()).any(|line| has_skip_option(line))
                || outer.is_some_and(|it| it.is_skipped),
        }
    }
}

/// Whether a line as far out as a header still belongs to it, as the end of its parameters does.
fn continues(line: &[u8], syntax: Syntax) -> bool {
    b"){}]>".contains(&line[0])
        || matches!(line, b"where")
        || syntax == Syntax::Ruby && matches!(words(line).next(), Some(b"rescue" | b"ensure" | b"else"))
}

/// Whether a line's indentation says nothing: the end of a long string, a label or a preprocessor's line.
fn is_aside(line: &[u8], depth: usize, syntax: Syntax) -> bool {
    let is_label = depth == 0 && line.ends_with(b":") && words(line).count() == 1;
    line[0] == b'"' && depth == 0
        || matches!(syntax, Syntax::C | Syntax::Go | Syntax::Java) && (line[0] == b'#' || is_label)
}

fn is_annotation(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.starts_with(b"@") || line.starts_with(b"#[") || line.starts_with(b"[") && line.ends_with(b"]")
}

/// The first of the annotations above the last line. Their arguments may take lines of their own.
fn start_of_annotations(lines: &[&[u8]]) -> usize {
    let (mut start, mut is_in_arguments) = (lines.len() - 1, false);
    let depth = indentation(lines[start]);
    for (at, line) in lines.iter().enumerate().rev().skip(1) {
        if indentation(line) == depth && is_annotation(line) {
            (start, is_in_arguments) = (at, false);
        } else if indentation(line) == depth
            && matches!(line.trim_ascii(), b")" | b")]" | b"])" | b"})")
            && !is_in_arguments
        {
            is_in_arguments = true;
        } else if !is_in_arguments || indentation(line) <= depth {
            break;
        }
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each definition as `name first-last`, with `!` after a test and `~` after a skipped one.
    fn outline(path: &str, text: &str) -> String {
        let describe = |it: &Definition| {
            let sign = match it.kind {
                DefinitionKind::Test if it.is_skipped => "~",
                DefinitionKind::Test => "!",
                _ => "",
            };
            format!("{}{sign} {}-{}", it.name, it.lines.start + 1, it.lines.end)
        };
        Outline::of(path.as_bytes(), text.as_bytes()).definitions.iter().map(describe).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn definitions_are_found_with_their_lines() {
        for (path, text, expected) in [
            (
                "a.py",
                "class A:\n  @cached\n  def f(\n    a,\n  ):\n    x = '''\ndef no():\n'''\n\ndef g(): pass",
                "A 1-8, f 2-8, g 10-10",
            ),
            ("a.rb", "module A\n  def self.ok?(a)\n    b\n  rescue E\n    c\n  end\n  x\nend", "A 1-8, ok? 2-6"),
            (
                "a.c",
                "API(int) f(int a,\n      int b)\n{\n  EACH(a) {\n#if A\n  }\nout:\n  g();\n}\nint h(void);",
                "f 1-9",
            ),
            (
                "A.java",
                "class A {\n  public <T> List<T> f(T a)\n      throws E {\n    if (a) {\n    }\n  }\n}",
                "A 1-7, f 2-6",
            ),
            ("a.go", "func (s *S) F(a int) error {\n\tgo func() {\n\t}()\n}\nvar x = 1", "F 1-4"),
            (
                "a.rs",
                "impl<T> Show for A<T> {\n    pub(crate) async fn f<U>()\n    where\n        U: V,\n    {\n    }\n}",
                "A 1-7, f 2-6",
            ),
            (
                "a.ts",
                "export const f = (a: A): B => {\n  each(a, () => {\n  })\n}\nA.prototype.g = function () {\n};",
                "f 1-4, A.prototype.g 5-6",
            ),
            ("a.js", "class A {\n  async f(a) {\n    g(a)\n    if (a) {\n    }\n  }\n}", "A 1-7, f 2-6"),
            ("a.ts", "const f = (\n  a: A,\n): B => {\n  g(a)\n}\nconst x = (\n  a\n)", "f 1-5"),
            ("A.java", "synchronized void f() {\n  synchronized (a) {\n  }\n}", "f 1-4"),
            ("a.php", "    public static function f($a)\n    {\n    }", "f 1-3"),
            (
                "a.rs",
                "#[cfg(test)]\nmod tests {\n    #[async_std::test]\n    #[ignore]\n    async fn f() {}\n}",
                "tests 1-6, f~ 3-5",
            ),
            ("a.py", "def test_link():\n  pass", "test_link 1-2"),
            (
                "test_a.py",
                "@mark.parametrize(\n  'a', [1]\n)\ndef test_a():\n  pass\n@mark.skip\ndef test_b(): pass",
                "test_a! 1-5, test_b~ 6-7",
            ),
            (
                "a.spec.js",
                "describe('A', () => {\n  it('does \"b\"', () => {\n  });\n  it.skip('c', f);\n});",
                "A 1-5, does \"b\"! 2-3, c~ 4-4",
            ),
            (
                "a_test.go",
                "func TestA(t *T) {\n\tif a {\n\t\tt.Skip()\n\t}\n}\nfunc TestB(t *T) {\n\tt.Skip()\n}",
                "TestA! 1-5, TestB~ 6-8",
            ),
            ("test/a.c", "TEST_IMPL(pipe) {\n}", "pipe! 1-2"),
        ] {
            assert_eq!(outline(path, text), expected, "{text}");
        }
    }
}
