//! What a file is for, going by its path.

use crate::types::file_name;
use bstr::ByteSlice;

/// What a file is for. Only [`Role::Source`] is analysed by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Production code, in a known language or not.
    Source,
    /// Tests, their fixtures, and benchmarks.
    Test,
    /// Prose, examples, changelogs and licences.
    Documentation,
    /// Settings of tools, manifests, data and translations.
    Configuration,
    /// Somebody else's code.
    Vendored,
    /// Lock files, build output and media.
    Generated,
}

impl Role {
    /// Judges a path that is relative to the repository's root.
    pub fn of(path: &[u8]) -> Self {
        let lower = path.to_ascii_lowercase().to_str_lossy().into_owned();
        let (folders, name) = lower.rsplit_once('/').unwrap_or(("", &lower));
        let by_folder = role_of_folders(folders);
        match role_of_name(name, file_name(path)) {
            // A test's data belongs to the test, whatever its format.
            _ if matches!(by_folder, Self::Vendored | Self::Test) => by_folder,
            Self::Source => by_folder,
            // Products have snapshots too, so only data there is a test's.
            _ if folders.split('/').any(|folder| folder == "snapshots") => Self::Test,
            by_name => by_name,
        }
    }

    /// The role that a folder gives to the code in it.
    pub fn of_folder(path: &[u8]) -> Self {
        role_of_folders(&path.to_ascii_lowercase().to_str_lossy())
    }

    /// What a file would be the test of, if no tool demands that ending, and so a product's class may have it too.
    pub fn doubtful_subject(name: &[u8]) -> Option<&[u8]> {
        let stem = name.rsplit_once_str(".")?.0;
        let endings = [
            (stem, "Test"),
            (stem, "Spec"),
            (name, "_test.rb"),
            (name, "_spec.rb"),
            (name, "_spec.py"),
            (name, "_spec.rs"),
            (name, "_spec.go"),
        ];
        endings.iter().find_map(|(text, ending)| text.strip_suffix(ending.as_bytes()))
    }
}

fn role_of_folders(folders: &str) -> Role {
    let mut in_source_root = false;
    // Below these, Maven and Gradle have only the product's packages.
    let roots = ["src/main/java/", "src/main/kotlin/", "src/main/scala/", "src/main/groovy/"];
    let packages = folders.find("src/main/").filter(|&at| roots.iter().any(|root| folders[at..].starts_with(root)));
    let mut end = 0;
    for folder in folders.split('/') {
        end += folder.len() + 1;
        return match folder {
            "test" | "tests" | "spec" | "specs" | "vendor" | "fixtures" if packages.is_some_and(|at| end > at + 1) => {
                continue;
            }
            "vendor" | "vendored" | "third_party" | "third-party" | "thirdparty" | "3rdparty" | "node_modules"
            | "bower_components" | ".yarn" => Role::Vendored,
            "test" | "tests" | "spec" | "specs" | "__tests__" | "__mocks__" | "__snapshots__" | "__fixtures__"
            | "e2e" | "fixtures" | "testdata" | "test-data" | "test_data" | "testsuite" | "unittests" | "benches"
            | "benchmarks" | "androidtest" | "testfixtures" | "cypress" | "mdtest" | "test-fixtures"
            | "test_fixtures" | "test-resources" | "test_resources" | "test-cases" | "test_cases" | "testcases" => {
                Role::Test
            }
            // Further down, it mostly holds the helpers that a product offers for its users' tests.
            "testing" if end == folder.len() + 1 => Role::Test,
            "generated" | "__generated__" => Role::Generated,
            ".github" | ".gitlab" | ".circleci" | ".ci" | ".vscode" | ".idea" | ".devcontainer" | ".husky"
            | ".changeset" => Role::Configuration,
            // Below a source root these are package names, as in `src/main/java/com/example`.
            "doc" | "docs" | "documentation" | "example" | "examples" | "samples" | "demo" | "demos" | "playground"
            | "guides" | "man" | "changelogs" | "changelog.d"
                if !in_source_root =>
            {
                Role::Documentation
            }
            "deps" | "pods" if !in_source_root && folders.starts_with(folder) => Role::Vendored,
            "dist" if !in_source_root => Role::Generated,
            _ if [".tests", ".test", ".unittests", "-tests", "_tests"].iter().any(|end| folder.ends_with(end)) => {
                Role::Test
            }
            _ => {
                in_source_root |= matches!(folder, "src" | "lib" | "app" | "java" | "kotlin" | "pkg" | "internal");
                continue;
            }
        };
    }
    Role::Source
}

fn role_of_name(lower: &str, original: &[u8]) -> Role {
    let (stem, extension) = lower.rsplit_once('.').unwrap_or((lower, ""));
    let ends_with_any = |text: &str, ends: &[&str]| ends.iter().any(|end| text.ends_with(end));
    let cased_stem = original.rsplit_once_str(".").map_or(original, |(stem, _)| stem);
    match extension {
        "snap" | "golden" | "ambr" => Role::Test,
        "lock" | "lockb" | "sum" | "map" | "svg" | "png" | "jpg" | "jpeg" | "gif" | "ico" | "pdf" | "jar" | "zip"
        | "gz" | "woff" | "woff2" | "ttf" | "pbxproj" | "resolved" | "ai" | "eps" => Role::Generated,
        _ if ends_with_any(stem, &[".min", "-min", "-lock", "shrinkwrap", ".pb", "_pb2", "_pb2_grpc", ".g"])
            || ends_with_any(stem, &[".generated", "_generated", ".gen", ".designer", ".freezed", ".bundle"])
            || stem.starts_with("zz_generated") =>
        {
            Role::Generated
        }
        "txt" if stem == "cmakelists" => Role::Configuration,
        "md" | "markdown" | "mdx" | "rst" | "adoc" | "asciidoc" | "txt" | "rdoc" | "pod" | "textile" | "ngdoc"
        | "apt" => Role::Documentation,
        "" | "html" | "xml" | "old" if is_notice(stem) => Role::Documentation,
        _ if ends_with_any(stem, &["_test", "-test", ".test", "_tests", ".tests", "_spec", "-spec", ".spec"])
            || ends_with_any(stem, &["_unittest", ".e2e", ".cy", ".stories"])
            || stem.starts_with("test_") && matches!(extension, "py" | "c" | "cc" | "cpp" | "sh" | "lua")
            || matches!(stem, "tests" | "conftest")
            || ["Test", "Tests", "TestCase"].iter().any(|end| cased_stem.ends_with_str(end))
            || cased_stem.ends_with(b"Spec") && matches!(extension, "js" | "scala" | "groovy" | "hs") =>
        {
            Role::Test
        }
        "json" | "jsonc" | "json5" | "yml" | "yaml" | "toml" | "ini" | "cfg" | "properties" | "csv" | "tsv" | "po"
        | "pot" | "xlf" | "dic" | "gemspec" | "csproj" | "vcxproj" | "sln" | "dsp" | "dsw" | "iml" => {
            Role::Configuration
        }
        _ if lower.starts_with('.') || matches!(lower, "go.mod" | "gemfile" | "pom.xml" | "codeowners") => {
            Role::Configuration
        }
        _ => Role::Source,
    }
}

fn is_notice(stem: &str) -> bool {
    let word = stem.split(['-', '_', '.']).next().unwrap_or(stem);
    matches!(
        word,
        "readme" | "changelog" | "changes" | "news" | "license" | "licence" | "copying" | "notice" | "authors"
    ) || matches!(stem, "contributors" | "maintainers" | "todo" | "status" | "version" | "history" | "install")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_get_their_roles() {
        for (path, role) in [
            ("lib/router.js", Role::Source),
            ("src/main/java/com/example/App.java", Role::Source),
            ("kernel/thing.unknown", Role::Source),
            ("src/latest.rs", Role::Source),
            ("src/history.js", Role::Source),
            ("lib/changes.rb", Role::Source),
            ("src/router.spec.ts", Role::Test),
            ("pkg/api/server_test.go", Role::Test),
            ("java/FooTest.java", Role::Test),
            ("test/data/page.json", Role::Test),
            ("testing/python/approx.py", Role::Test),
            ("shop/testing/client.py", Role::Source),
            ("crates/types/resources/mdtest/call.md", Role::Test),
            ("src/rules/snapshots/unused.snap", Role::Test),
            ("src/snapshots/restore.go", Role::Source),
            ("core/src/main/java/org/shop/test/Client.java", Role::Source),
            ("src/test/resources/app/src/main/java/App.java", Role::Test),
            ("CHANGES", Role::Documentation),
            ("docs/conf.py", Role::Documentation),
            ("package.json", Role::Configuration),
            ("vendor/lib/a.go", Role::Vendored),
            ("package-lock.json", Role::Generated),
            ("static/app.min.js", Role::Generated),
        ] {
            assert_eq!(Role::of(path.as_bytes()), role, "{path}");
        }
    }
}
