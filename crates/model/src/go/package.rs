//! A package's declarations, by name.

use std::sync::OnceLock;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use typekube_api::Origin;
use typekube_syntax::Diagnostic;
use typekube_syntax::ast::{Declaration, DeclarationKind, File, Function, TypeSpec};

use super::constant::ConstantEntry;
use super::{Constant, FileScope, Method, Model, TypeDecl};

/// A parsed package. Handles to it compare by identity.
pub struct Package<'a> {
    pub(super) model: &'a Model<'a>,
    source: &'a typekube_loader::Package,
    pub(super) files: Vec<FileEntry<'a>>,
    types: IndexMap<&'a str, (usize, &'a Declaration, &'a TypeSpec), FxBuildHasher>,
    constants: IndexMap<&'a str, ConstantEntry<'a>, FxBuildHasher>,
    /// By the name of the receiver's type.
    methods: FxHashMap<&'a str, Vec<(usize, &'a Function)>>,
    constants_by_type: OnceLock<FxHashMap<TypeDecl<'a>, Vec<Constant<'a>>>>,
    /// What each derivation has read from its comments.
    pub(crate) model_package: OnceLock<Option<&'a str>>,
    pub(crate) group_version: OnceLock<Option<typekube_api::GroupVersion>>,
    pub(crate) custom_settings: OnceLock<crate::custom::Settings>,
}

pub(super) struct FileEntry<'a> {
    pub syntax: &'a File,
    /// Its place among the model's sources.
    pub source_index: usize,
    /// One for each import, filled when it is first followed.
    pub imported: Vec<OnceLock<&'a Package<'a>>>,
}

impl<'a> Package<'a> {
    pub(super) fn new(
        model: &'a Model<'a>,
        source: &'a typekube_loader::Package,
        files: Vec<&'a File>,
        first_source: usize,
    ) -> Self {
        let (mut types, mut constants) = (IndexMap::default(), IndexMap::default());
        let mut methods: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, &file) in files.iter().enumerate() {
            for (declaration, spec) in file.types() {
                types.insert(file.text(spec.name), (index, declaration, spec));
            }
            for (receiver, function) in file.methods() {
                methods.entry(receiver).or_default().push((index, function));
            }
            for declaration in &file.declarations {
                if let DeclarationKind::Constants(specs) = &declaration.kind {
                    let entries = ConstantEntry::of_group(index, specs);
                    constants.extend(entries.map(|entry| (file.text(entry.name), entry)));
                }
            }
        }
        types.shift_remove("_");
        constants.shift_remove("_");
        let entry = |(syntax, source_index): (&'a File, usize)| FileEntry {
            syntax,
            source_index,
            imported: syntax.imports().map(|_| OnceLock::new()).collect(),
        };
        let files = files.into_iter().zip(first_source..).map(entry).collect();
        Self {
            model,
            source,
            files,
            types,
            constants,
            methods,
            constants_by_type: OnceLock::new(),
            model_package: OnceLock::new(),
            group_version: OnceLock::new(),
            custom_settings: OnceLock::new(),
        }
    }

    /// Its import path.
    pub fn path(&self) -> &'a str {
        self.source.import_path()
    }

    /// The name in its package clauses.
    pub fn name(&self) -> &'a str {
        self.files.first().map_or("", |file| file.syntax.text(file.syntax.package))
    }

    /// The loader's view of it: its folder and file names.
    pub fn source(&self) -> &'a typekube_loader::Package {
        self.source
    }

    /// The model that it is a part of.
    pub fn model(&self) -> &'a Model<'a> {
        self.model
    }

    /// Its files, sorted by name.
    pub fn files(&'a self) -> impl Iterator<Item = FileScope<'a>> {
        (0..self.files.len()).map(|index| FileScope::new(self, index))
    }

    /// Its types and aliases, in the order of their declaration.
    pub fn types(&'a self) -> impl Iterator<Item = TypeDecl<'a>> {
        self.types.values().map(|&entry| self.type_decl(entry))
    }

    /// The last of its types that is declared at or before an origin.
    pub(super) fn type_above(&'a self, origin: Origin) -> Option<TypeDecl<'a>> {
        let after = self.types.partition_point(|_, &it| self.type_decl(it).origin().0 <= origin.0);
        Some(self.type_decl(*self.types.get_index(after.checked_sub(1)?)?.1))
    }

    /// The type or alias of this name.
    pub fn find_type(&'a self, name: &str) -> Option<TypeDecl<'a>> {
        self.types.get(name).map(|&entry| self.type_decl(entry))
    }

    /// Its constants, in the order of their declaration.
    pub fn constants(&'a self) -> impl Iterator<Item = Constant<'a>> {
        self.constants.values().map(|entry| Constant::new(self, entry))
    }

    /// Those of its constants that have the type `decl`.
    pub fn constants_of(&'a self, decl: TypeDecl<'a>) -> &'a [Constant<'a>] {
        // Finding a type may load a package, so it must not happen under the lock.
        let by_type = self.constants_by_type.get().unwrap_or_else(|| {
            let mut by_type: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for constant in self.constants() {
                if let Some(decl) = constant.named_type() {
                    by_type.entry(decl).or_default().push(constant);
                }
            }
            self.constants_by_type.get_or_init(|| by_type)
        });
        by_type.get(&decl).map_or(&[], Vec::as_slice)
    }

    /// The constant of this name.
    pub fn find_constant(&'a self, name: &str) -> Option<Constant<'a>> {
        self.constants.get(name).map(|entry| Constant::new(self, entry))
    }

    /// The package that an import path would mean here, whether or not a file imports it.
    pub fn import(&self, path: &str) -> Result<&'a Package<'a>, Diagnostic> {
        let source = self.model.loader.import(self.source, path)?;
        self.model.package(source).map_err(|mut errors| errors.swap_remove(0))
    }

    pub(super) fn find_method(&'a self, receiver: &str, name: &str) -> Option<Method<'a>> {
        let mut methods = self.methods.get(receiver)?.iter();
        let &(file, syntax) =
            methods.find(|(file, method)| self.files[*file].syntax.text(method.name) == name)?;
        Some(Method { scope: FileScope::new(self, file), syntax })
    }

    fn type_decl(
        &'a self,
        (file, declaration, spec): (usize, &'a Declaration, &'a TypeSpec),
    ) -> TypeDecl<'a> {
        TypeDecl { scope: FileScope::new(self, file), declaration, spec }
    }
}

impl PartialEq for Package<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Package<'_> {}

impl std::hash::Hash for Package<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}
