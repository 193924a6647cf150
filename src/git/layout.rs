//! What the files around a path show, where its name alone would mislead.

use std::rc::Rc;

use bstr::{BString, ByteSlice};
use foldhash::HashMap;
use gix::objs::TreeRefIter;

use super::{Error, Reader, Result};
use crate::lang::Role;
use crate::types::{ObjectId, file_name, folder};

/// Files that make their folder the root of a package, where `test/` and `vendor/` mean what they usually do.
const MANIFESTS: &str = "package.json cargo.toml go.mod pom.xml build.gradle build.gradle.kts build.sbt setup.py \
    pyproject.toml composer.json gemfile rakefile mix.exs cmakelists.txt";
/// The parts of an application. Other people's code is not filed under them, or named after them.
const LAYERS: &str = "model controller service handler component page route feature domain api entity entities \
    repository repositories serializer admin job mailer policies form";
/// Languages in which a test is found by its name, so that a folder without such names holds none.
const NAMED_TESTS: [&str; 7] = [".py", ".rb", ".go", ".java", ".kt", ".php", ".cs"];

#[derive(Clone)]
struct FolderEntry {
    name: BString,
    /// Its tree, if it is a folder.
    tree: Option<ObjectId>,
}

/// The folders of a tree, read as they are asked about.
pub(super) struct Layout<'a> {
    reader: Reader<'a>,
    root: ObjectId,
    listings: HashMap<BString, Rc<[FolderEntry]>>,
    is_product: HashMap<BString, bool>,
}

impl<'a> Layout<'a> {
    pub fn new(reader: Reader<'a>, root: ObjectId) -> Self {
        Self { reader, root, listings: HashMap::default(), is_product: HashMap::default() }
    }

    /// A file's role, going by its path and its neighbours.
    pub fn role(&mut self, path: &[u8]) -> Result<Role> {
        let mut role = Role::of(path);
        if !matches!(role, Role::Test | Role::Vendored) {
            return Ok(role);
        }
        let mut neutral = path.to_vec();
        if let Some(doubtful) = doubtful_folder(path)
            && (!file_name(doubtful).eq_ignore_ascii_case(b"test")
                || NAMED_TESTS.iter().any(|it| path.ends_with_str(it)))
            && self.is_product_folder(doubtful)?
        {
            neutral = [folder(doubtful), &path[doubtful.len()..]].concat();
            role = Role::of(&neutral);
        }
        let is_by_name = role == Role::Test && Role::of_folder(folder(&neutral)) == Role::Source;
        Ok(if is_by_name && self.is_product_file(path)? { Role::Source } else { role })
    }

    fn is_product_folder(&mut self, path: &[u8]) -> Result<bool> {
        if let Some(&known) = self.is_product.get(path.as_bstr()) {
            return Ok(known);
        }
        let beside = self.listing(folder(path))?;
        let is_product = !self.listing(path)?.is_empty()
            && !beside.iter().any(|entry| is_listed(MANIFESTS, &entry.name))
            && match Role::of_folder(path) {
                Role::Vendored => self.is_about_vendors(path)?,
                _ => self.is_about_testing(path)?,
            };
        self.is_product.insert(path.into(), is_product);
        Ok(is_product)
    }

    /// Whether a folder is a part of an application, with nothing that a copied library brings along.
    fn is_about_vendors(&mut self, path: &[u8]) -> Result<bool> {
        let is_layer =
            |name: &[u8]| is_listed(LAYERS, name) || is_listed(LAYERS, name.strip_suffix(b"s").unwrap_or(name));
        let is_own = |entry: &FolderEntry| {
            let stem = entry.name.split_str(".").next().unwrap_or_default().to_ascii_lowercase();
            is_layer(&stem) || stem.starts_with(b"vendor") && Role::of(&entry.name) == Role::Source
        };
        let is_borrowed = |name: &[u8]| {
            let name = name.to_ascii_lowercase();
            is_listed(MANIFESTS, &name)
                || ["licen", "copying", ".min.", "modules.txt"].iter().any(|it| name.contains_str(it))
        };
        let is_in_application = folder(path).split_str("/").any(is_layer) || self.listing(path)?.iter().any(is_own);
        Ok(is_in_application && !self.holds(path, &is_borrowed)?)
    }

    /// Whether a folder holds no test, and either ships as a package or lies in a project that has its tests elsewhere.
    fn is_about_testing(&mut self, path: &[u8]) -> Result<bool> {
        let parent = folder(path);
        // Maven's layout.
        if file_name(parent) == b"src" && file_name(path) == b"test" {
            return Ok(false);
        }
        let mut is_shown = self.listing(parent)?.iter().any(|entry| entry.name == "__init__.py");
        let mut above = parent;
        while !is_shown && !above.is_empty() {
            above = folder(above);
            is_shown =
                self.listing(above)?.iter().any(|it| it.tree.is_some() && Role::of_folder(&it.name) == Role::Test);
        }
        let is_test =
            |name: &[u8]| Role::of(name) == Role::Test || name.starts_with(b"test-") || name.starts_with(b"test_");
        Ok(is_shown && !self.holds(path, &is_test)?)
    }

    /// Whether a name such as `ABTest.java` is that of a thing: no tests are beside it, nor anything that it could test.
    fn is_product_file(&mut self, path: &[u8]) -> Result<bool> {
        let name = file_name(path);
        let Some(subject) = Role::doubtful_subject(name) else { return Ok(false) };
        let beside = self.listing(folder(path))?;
        let count = |role: Role| beside.iter().filter(|it| it.tree.is_none() && Role::of(&it.name) == role).count();
        let is_in_test_module = folder(path)
            .to_ascii_lowercase()
            .split(|byte| !byte.is_ascii_alphabetic())
            .any(|word| word.starts_with(b"test"));
        Ok(beside.iter().any(|entry| entry.name == name)
            && !beside.iter().any(|entry| entry.name.split_str(".").next() == Some(subject))
            && !is_in_test_module
            && count(Role::Test) <= count(Role::Source).max(1))
    }

    /// Whether any file at or below a folder has such a name.
    fn holds(&mut self, path: &[u8], is_wanted: &dyn Fn(&[u8]) -> bool) -> Result<bool> {
        let mut pending = vec![path.to_vec()];
        while let Some(path) = pending.pop() {
            for entry in self.listing(&path)?.iter() {
                if entry.tree.is_some() {
                    pending.push([&path[..], b"/", &entry.name].concat());
                } else if is_wanted(&entry.name) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// What a folder holds; nothing if the tree lacks it.
    fn listing(&mut self, path: &[u8]) -> Result<Rc<[FolderEntry]>> {
        if let Some(known) = self.listings.get(path.as_bstr()) {
            return Ok(known.clone());
        }
        let mut tree = Some(self.root);
        if !path.is_empty() {
            tree = self.listing(folder(path))?.iter().find(|it| it.name == file_name(path)).and_then(|it| it.tree);
        }
        let mut entries = Vec::new();
        if let Some(id) = tree {
            for entry in TreeRefIter::from_bytes(&self.reader.tree(id)?, id.kind()) {
                let entry = entry.map_err(|cause| Error::corrupt(id, cause))?;
                let tree = entry.mode.is_tree().then(|| ObjectId::from_bytes(entry.oid.as_bytes()));
                entries.push(FolderEntry { name: entry.filename.into(), tree });
            }
        }
        Ok(self.listings.entry(path.into()).or_insert(entries.into()).clone())
    }
}

/// The folder that gives a path its role, if it is below the root and products use its name too.
fn doubtful_folder(path: &[u8]) -> Option<&[u8]> {
    let mut above = path.find_iter("/").skip(1).map(|slash| &path[..slash]);
    let doubtful = above.find(|above| is_listed("test spec specs vendor", file_name(above)))?;
    (Role::of_folder(folder(doubtful)) == Role::Source).then_some(doubtful)
}

fn is_listed(list: &str, name: &[u8]) -> bool {
    list.split_ascii_whitespace().any(|listed| name.eq_ignore_ascii_case(listed.as_bytes()))
}
