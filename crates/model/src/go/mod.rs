//! Go's meaning of names: packages, types, fields, methods and constants.

mod basic;
mod constant;
mod declaration;
mod evaluate;
mod field;
mod method;
mod origins;
mod package;
mod scope;
mod types;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use elsa::sync::FrozenMap;
use rayon::prelude::*;
use typekube_api::Origin;
use typekube_loader::{Loader, Match};
use typekube_syntax::{Diagnostic, Location, Source, Span};

pub use basic::Basic;
pub use constant::Constant;
pub use declaration::{Named, TypeDecl};
pub use evaluate::ConstantValue;
pub use field::{Field, JsonTag, Struct};
pub use method::Method;
pub use origins::Origins;
pub use package::Package;
pub use scope::FileScope;
pub use types::{Length, Type};

/// What Kubernetes' generators write beside a package's types: three quarters of its bytes, with
/// nothing that a schema depends on.
const BULK: [&str; 7] = [
    "generated.pb.go",
    "generated.protomessage.pb.go",
    "types_swagger_doc_generated.go",
    "zz_generated.conversion.go",
    "zz_generated.defaults.go",
    "zz_generated.swagger_doc_generated.go",
    "zz_generated.swagger_doc.go",
];

/// Every package that a run has reached.
pub struct Model<'a> {
    loader: &'a Loader,
    /// By the address of the loader's package.
    packages: FrozenMap<usize, Box<Package<'a>>>,
    /// The files that an [`Origin`] can point into.
    sources: Mutex<Vec<Arc<Source>>>,
    leftovers: Mutex<Vec<Box<dyn Send>>>,
}

impl<'a> Model<'a> {
    /// A model that has read nothing yet.
    pub fn new(loader: &'a Loader) -> Self {
        Self {
            loader,
            packages: FrozenMap::new(),
            sources: Mutex::default(),
            leftovers: Mutex::default(),
        }
    }

    /// Parses the matched packages in parallel. Those that no build would compile are left out.
    pub fn packages(
        &'a self,
        matches: &[Match<'a>],
    ) -> Result<Vec<&'a Package<'a>>, Vec<Diagnostic>> {
        let loaded: Vec<_> =
            matches.par_iter().with_max_len(1).map(|found| self.package(found.package)).collect();
        let mut errors = Vec::new();
        let packages = loaded
            .into_iter()
            .filter_map(|package| package.map_err(|found| errors.extend(found)).ok());
        let packages: Vec<_> =
            packages.filter(|package| package.files().next().is_some()).collect();
        if errors.is_empty() { Ok(packages) } else { Err(errors) }
    }

    /// Parses and indexes one package.
    pub fn package(
        &'a self,
        source: &'a typekube_loader::Package,
    ) -> Result<&'a Package<'a>, Vec<Diagnostic>> {
        let key = std::ptr::from_ref(source).addr();
        if let Some(package) = self.packages.get(&key) {
            return Ok(package);
        }
        let mut files = source.files_named(|name| !BULK.contains(&name))?;
        // Then the types must be there after all, as they are where plain protoc wrote the file.
        if files.iter().all(|file| file.types().next().is_none()) {
            files = source.files()?;
        }
        let first_source = {
            let mut sources = self.sources();
            sources.extend(files.iter().map(|file| Arc::clone(&file.source)));
            sources.len() - files.len()
        };
        // If another thread came first, its package stays and is returned.
        Ok(self.packages.insert(key, Box::new(Package::new(self, source, files, first_source))))
    }

    /// The Go text that a part of a schema was derived from.
    pub fn locate(&self, origin: Origin) -> Option<Location> {
        let [source, start, end] = origin.0?.map(|number| number as usize);
        Some(self.sources().get(source)?.locate(Span::new(start, end)))
    }

    /// Keeps what is slow to free until the model goes, which for most commands is never.
    pub(crate) fn free_later(&self, leftover: impl Send + 'static) {
        self.leftovers.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(leftover));
    }

    fn sources(&self) -> MutexGuard<'_, Vec<Arc<Source>>> {
        self.sources.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests;
