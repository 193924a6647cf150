//! One report at one revision: reading what the methods need, and scoring the files by each.

use std::sync::{Mutex, PoisonError};

use bstr::BString;

use super::archive::{Archive, Record};
use super::{
    Bags, Clues, Matcher, Matches, Method, Metrics, Names, Precedents, Query, Result, Space, Table, TermReader, learn,
    measure,
};
use crate::git::Repository;
use crate::types::{File, ObjectId, SkipReason, Skipped, is_binary};

/// A report, with the files in scope and their past. Files are indices into `files`.
pub(super) struct Study {
    pub query: Query,
    pub files: Vec<File>,
    pub record: Record,
    pub skipped: Vec<Skipped>,
    paths: Vec<BString>,
    names: Names,
    matches: Vec<Matches>,
    similarities: Vec<f32>,
}

impl Study {
    /// Searches a revision's files for a report, while their past is read.
    pub fn new(archive: &mut Archive, rev: ObjectId, report: &str) -> Result<Self> {
        let (repo, query) = (archive.repo, Query::new(report));
        let tree = repo.tree_of(rev)?;
        let mut files = repo.files(tree, None)?;
        archive.options.scope.retain(repo, tree, &mut files, |file| &file.path)?;
        let paths: Vec<BString> = files.iter().map(|file| file.path.clone()).collect();
        let names = Names::new(&paths);
        let (past, found) = rayon::join(
            || -> Result<_> {
                let record = archive.read(rev, &paths)?;
                Ok((Bags::new(&query.text, &record.past).similarities(), record))
            },
            || read_texts(repo, &files, || Matcher::new(&query, &names), |matcher, _, text| matcher.search(text)),
        );
        let ((similarities, record), found) = (past?, found?);
        let mut skipped = record.skipped.clone();
        let keep = |(file, found): (&File, std::result::Result<_, _>)| {
            found.map_err(|reason| skipped.push(Skipped { path: file.path.clone(), reason })).unwrap_or_default()
        };
        let matches = files.iter().zip(found).map(keep).collect();
        let skipped = archive.options.tolerate(skipped)?;
        Ok(Self { query, files, record, skipped, paths, names, matches, similarities })
    }

    /// What the combined method and the reasons go by.
    pub fn evidence(&self) -> Clues<'_> {
        Clues::new(&self.query, (&self.paths, &self.names, &self.matches), (&self.record.past, &self.similarities))
    }

    /// What the paper's methods go by.
    pub fn precedents(&self) -> Precedents<'_> {
        Precedents::new(&self.query.text, &self.record.past, &self.paths)
    }

    /// The precedents among word vectors, from a table or else learnt here, and each file's metrics.
    pub fn space<'a>(
        &self,
        repo: &Repository,
        precedents: &'a Precedents,
        table: Option<&Table>,
    ) -> Result<(Space<'a>, Vec<Metrics>)> {
        let lexicon = &precedents.bags.lexicon;
        let read = |reader: &mut TermReader, path: &[u8], text: &[u8]| {
            (if table.is_none() { reader.read(text) } else { Vec::new() }, measure(path, text))
        };
        let found = read_texts(repo, &self.files, || TermReader::new(lexicon), read)?;
        let (mut texts, metrics): (Vec<_>, Vec<_>) = found.into_iter().map(|it| it.unwrap_or_default()).unzip();
        let vectors = table.map(|table| table.vectors(lexicon)).unwrap_or_else(|| {
            let mut reader = TermReader::new(lexicon);
            texts.extend(precedents.fixes.iter().map(|fix| reader.read(fix.text.as_bytes())));
            learn(lexicon.terms.len(), &texts)
        });
        Ok((Space::new(precedents, vectors), metrics))
    }

    /// How many of the files are text.
    pub fn searched(&self) -> usize {
        self.matches.iter().filter(|file| file.lines > 0).count()
    }

    /// The text files that a method has something to say about, the best first.
    pub fn rank(&self, method: Method, scores: &[f32]) -> Vec<usize> {
        let mut files = method.rank(scores);
        files.retain(|&file| self.matches[file].lines > 0);
        files
    }
}

/// Maps each file's text on all cores; a binary file's is empty. Each thread keeps one `reader` for all its files.
fn read_texts<R: Send, T: Send>(
    repo: &Repository,
    files: &[File],
    reader: impl Fn() -> R,
    read: impl Fn(&mut R, &[u8], &[u8]) -> T + Sync,
) -> Result<Vec<std::result::Result<T, SkipReason>>> {
    let readers: Vec<Mutex<R>> = (0..rayon::current_num_threads()).map(|_| Mutex::new(reader())).collect();
    let read = |file: &File, content: Vec<u8>| {
        let reader = &readers[rayon::current_thread_index().unwrap_or(0)];
        let text = if is_binary(&content) { &[] } else { &content[..] };
        read(&mut reader.lock().unwrap_or_else(PoisonError::into_inner), &file.path, text)
    };
    Ok(repo.map_blobs(files, |file| file.blob, |file, blob| blob.map(|content| read(file, content)))?)
}
