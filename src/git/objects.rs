//! Where objects are read from: the clone, and what has been added to it or to the scratch repository since.

use std::sync::{Arc, OnceLock, PoisonError};

use gix::odb::Store;

use super::packs::Packs;
use super::{Error, Repository, Result};

/// The size in bytes of the largest object that is unpacked.
pub(super) const ALLOCATION_LIMIT: usize = 256 << 20;

/// The objects that there were at one moment.
pub(super) struct Objects {
    pub store: Arc<Store>,
    packs: OnceLock<Packs>,
}

impl Objects {
    pub fn new(store: Arc<Store>) -> Self {
        Self { store, packs: OnceLock::new() }
    }

    pub fn packs(&self) -> &Packs {
        self.packs.get_or_init(|| Packs::open(&self.store))
    }
}

impl Repository {
    pub(super) fn objects(&self) -> Arc<Objects> {
        self.objects.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Makes what git has just written readable.
    pub(super) fn reopen_objects(&self) -> Result<()> {
        let own = &self.shared.objects;
        let folder = self.scratch.get().map_or_else(|| own.path().to_owned(), |scratch| scratch.objects());
        let options =
            gix::odb::store::init::Options { alloc_limit_bytes: Some(ALLOCATION_LIMIT), ..Default::default() };
        let store = Store::at_opts(folder, own.object_hash(), &mut own.replacements(), options);
        let objects = Objects::new(Arc::new(store.map_err(Error::reading("the new objects"))?));
        *self.objects.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(objects);
        Ok(())
    }
}
