//! One thread's access to the objects of a repository.

use std::sync::{Arc, PoisonError};

use foldhash::HashMap;
use gix::objs::{Find, FindHeader, Kind};
use rayon::prelude::*;

use super::packs::{Packs, Unpacker};
use super::{Error, Repository, Result};
use crate::types::{MAX_FILE_SIZE, ObjectId, SkipReason, is_binary};

const DELTA_BASE_BYTES: usize = 8 << 20;
const TREE_BYTES: usize = 1 << 20;

/// A file's content, or why it cannot be had.
pub type Blob = std::result::Result<Vec<u8>, SkipReason>;

/// Reads objects on one thread.
pub struct Reader<'a> {
    repo: &'a Repository,
    /// Present until the reader is dropped.
    caches: Option<Caches>,
}

/// What a reader hands on to the next one.
pub(super) struct Caches {
    unpacker: Unpacker,
    /// For loose objects, alternates, packs fetched since the start, and errors.
    objects: gix::odb::Cache<gix::odb::store::Handle<Arc<gix::odb::Store>>>,
    buffer: Vec<u8>,
    trees: HashMap<ObjectId, Arc<[u8]>>,
    older_trees: HashMap<ObjectId, Arc<[u8]>>,
    tree_bytes: usize,
}

impl Repository {
    /// A reader for this thread. Keep it for a whole run of reads: it caches.
    pub fn reader(&self) -> Reader<'_> {
        let idle = self.idle_caches.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Reader { repo: self, caches: idle }
    }

    /// Reads each item's blob on all cores, and maps it. The results keep the items' order.
    pub fn map_blobs<I: Sync, T: Send>(
        &self,
        items: &[I],
        blob: impl Fn(&I) -> ObjectId + Sync,
        map: impl Fn(&I, Blob) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.prefetch(items.iter().map(&blob));
        self.progress().begin("files read");
        let mut order: Vec<_> = items.iter().enumerate().collect();
        self.sort_for_reading(&mut order, |(_, item)| Some(blob(item)));
        let read = |reader: &mut Reader, &(index, item): &(usize, &I)| {
            self.progress().advance(1);
            Ok((index, map(item, reader.blob(blob(item))?)))
        };
        let mut mapped = order.par_iter().map_init(|| self.reader(), read).collect::<Result<Vec<_>>>()?;
        mapped.sort_unstable_by_key(|(index, _)| *index);
        Ok(mapped.into_iter().map(|(_, value)| value).collect())
    }

    /// Sorts items as their blobs lie in the packs, where those that share deltas are together.
    pub fn sort_for_reading<I>(&self, items: &mut [I], blob: impl Fn(&I) -> Option<ObjectId>) {
        items.sort_by_cached_key(|item| self.packs().place(&blob(item)?));
    }

    fn packs(&self) -> &Packs {
        self.packs.get_or_init(|| Packs::open(&self.shared.objects))
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        self.repo.idle_caches.lock().unwrap_or_else(PoisonError::into_inner).extend(self.caches.take());
    }
}

impl Reader<'_> {
    /// A file's content. Binary content is returned at any size that can be read.
    pub fn blob(&mut self, id: ObjectId) -> Result<Blob> {
        let content = match self.object(id) {
            Ok(Some(_)) => Some(std::mem::take(&mut self.caches().buffer)),
            Ok(None) => self.repo.unwritten.lock().unwrap_or_else(PoisonError::into_inner).get(&id).cloned(),
            // The allocation cap turns a huge object into an error.
            Err(error) => match self.size(id) {
                Some(size) if size > MAX_FILE_SIZE => return Ok(Err(SkipReason::TooLarge)),
                _ => return Err(error),
            },
        };
        Ok(match content {
            Some(content) if content.len() > MAX_FILE_SIZE && !is_binary(&content) => Err(SkipReason::TooLarge),
            content => content.ok_or(SkipReason::Missing),
        })
    }

    /// An object's size in bytes, which is much cheaper than its content.
    pub fn size(&mut self, id: ObjectId) -> Option<usize> {
        let packs = self.repo.packs();
        if let Some(size) = self.caches().unpacker.size(packs, &id) {
            return Some(size);
        }
        let header = self.caches().objects.try_header(&id).ok()??;
        usize::try_from(header.size).ok()
    }

    pub(super) fn contains(&mut self, id: ObjectId) -> bool {
        self.repo.packs().place(&id).is_some() || self.caches().objects.exists_without_refresh(&id)
    }

    pub(super) fn tree(&mut self, id: ObjectId) -> Result<Arc<[u8]>> {
        let caches = self.caches();
        if let Some(tree) = caches.trees.get(&id) {
            return Ok(tree.clone());
        }
        let tree = match caches.older_trees.remove(&id) {
            Some(tree) => tree,
            None if id.is_empty_tree() => Arc::default(),
            None => self.object(id)?.ok_or(Error::MissingObject(id))?.1.into(),
        };
        let caches = self.caches();
        caches.tree_bytes += tree.len();
        if caches.tree_bytes > TREE_BYTES {
            caches.older_trees = std::mem::take(&mut caches.trees);
            caches.tree_bytes = tree.len();
        }
        caches.trees.insert(id, tree.clone());
        Ok(tree)
    }

    pub(super) fn peel_to_commit(&mut self, mut id: ObjectId) -> Result<Option<ObjectId>> {
        loop {
            let target = match self.object(id)? {
                Some((Kind::Commit, _)) => return Ok(Some(id)),
                Some((Kind::Tag, tag)) => gix::objs::TagRefIter::from_bytes(tag, id.kind()).target_id(),
                _ => return Ok(None),
            };
            id = ObjectId::from_bytes(target.map_err(|cause| Error::corrupt(id, cause))?.as_bytes());
        }
    }

    pub(super) fn object(&mut self, id: ObjectId) -> Result<Option<(Kind, &[u8])>> {
        let packs = self.repo.packs();
        let Caches { unpacker, objects, buffer, .. } = self.caches();
        if let Some(kind) = unpacker.read(packs, &id, buffer) {
            return Ok(Some((kind, buffer)));
        }
        let object = objects.try_find(&id, buffer).map_err(|cause| Error::corrupt(id, cause))?;
        Ok(object.map(|object| (object.kind, object.data)))
    }

    fn caches(&mut self) -> &mut Caches {
        self.caches.get_or_insert_with(|| Caches {
            objects: self
                .repo
                .shared
                .objects
                .to_cache_arc()
                .with_pack_cache(|| Box::new(gix::odb::pack::cache::lru::MemoryCappedHashmap::new(DELTA_BASE_BYTES))),
            unpacker: Unpacker::default(),
            buffer: Vec::new(),
            trees: HashMap::default(),
            older_trees: HashMap::default(),
            tree_bytes: 0,
        })
    }
}
