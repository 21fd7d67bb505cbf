//! What a name means in one file: the package's own declarations, and the file's imports.

use typekube_api::Origin;
use typekube_syntax::ast::{File, Import};
use typekube_syntax::{CommentGroup, Diagnostic, Location, Span};

use super::Package;
use crate::did_you_mean;

/// One file of a package.
#[derive(Clone, Copy)]
pub struct FileScope<'a> {
    /// The package.
    pub package: &'a Package<'a>,
    /// The file's tree.
    pub syntax: &'a File,
    index: usize,
}

impl<'a> FileScope<'a> {
    pub(super) fn new(package: &'a Package<'a>, index: usize) -> Self {
        Self { package, syntax: package.files[index].syntax, index }
    }

    /// The text of a span.
    pub fn text(self, span: Span) -> &'a str {
        self.syntax.text(span)
    }

    /// A span together with this file.
    pub fn locate(self, span: Span) -> Location {
        self.syntax.locate(span)
    }

    /// A span in the form that a schema carries.
    pub fn origin(self, span: Span) -> Origin {
        let source = self.package.files[self.index].source_index;
        Origin(Some([source, span.start(), span.end()].map(|number| number as u32)))
    }

    /// The comment groups that lie between two offsets.
    pub fn comments_between(self, start: usize, end: usize) -> &'a [CommentGroup] {
        let before_end =
            &self.syntax.comments[..self.syntax.comments.partition_point(|c| c.span.start() < end)];
        &before_end[before_end.partition_point(|comment| comment.span.start() < start)..]
    }

    /// Finds what `name` or `qualifier.name` refers to, by `find` in each package that may declare it.
    pub(super) fn look_up<T>(
        self,
        qualifier: Option<Span>,
        name: &str,
        find: impl Fn(&'a Package<'a>, &str) -> Option<T>,
    ) -> Result<Option<T>, Diagnostic> {
        if let Some(qualifier) = qualifier {
            return Ok(find(self.imported_as(qualifier)?, name));
        }
        if let Some(found) = find(self.package, name) {
            return Ok(Some(found));
        }
        if typekube_syntax::is_exported(name) {
            for (index, import) in
                self.imports().filter(|(_, import)| self.given_name(import) == Some("."))
            {
                if let Some(found) = find(self.follow(index, import)?, name) {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// The error for a name that [`Self::look_up`] did not find among the `what`s, such as types.
    pub(super) fn undeclared(
        self,
        what: &str,
        (qualifier, name): (Option<Span>, Span),
        known: impl Fn(&'a Package<'a>) -> Vec<&'a str>,
    ) -> Diagnostic {
        let package = qualifier
            .and_then(|qualifier| self.imported_as(qualifier).ok())
            .unwrap_or(self.package);
        let message =
            format!("package {} declares no {what} `{}`", package.path(), self.text(name));
        let help = did_you_mean(self.text(name), known(package)).unwrap_or_else(|| {
            "check the name, the module's version and the build constraints of its file".into()
        });
        Diagnostic::error("unresolved", message).at(self.locate(name)).help(help)
    }

    /// Whether a qualifier names a package of the standard library. This loads nothing.
    pub(super) fn is_standard(self, qualifier: Span) -> bool {
        let mut imports =
            self.syntax.imports().filter(|import| self.likely_name(import) == self.text(qualifier));
        imports.next().is_some_and(|import| self.package.source().is_standard(&import.path))
    }

    fn imported_as(self, qualifier: Span) -> Result<&'a Package<'a>, Diagnostic> {
        let name = self.text(qualifier);
        if let Some((index, import)) =
            self.imports().find(|(_, import)| self.given_name(import) == Some(name))
        {
            return self.follow(index, import);
        }
        // Only its own clause tells a package's name, so the likeliest are opened first.
        let mut unnamed: Vec<_> =
            self.imports().filter(|(_, import)| import.name.is_none()).collect();
        unnamed.sort_by_key(|(_, import)| {
            (self.likely_name(import) != name, !import.path.contains(name))
        });
        for (index, import) in unnamed {
            match self.follow(index, import) {
                Ok(package) if package.name() == name => return Ok(package),
                Err(error) if import.path.contains(name) => return Err(error),
                _ => {}
            }
        }
        Err(Diagnostic::error(
            "unresolved",
            format!("this file imports no package called `{name}`"),
        )
        .at(self.locate(qualifier))
        .help("add the import"))
    }

    fn follow(self, index: usize, import: &Import) -> Result<&'a Package<'a>, Diagnostic> {
        let slot = &self.package.files[self.index].imported[index];
        if let Some(package) = slot.get() {
            return Ok(package);
        }
        // Loading is parallel work, so it must not happen under the slot's lock.
        match self.package.import(&import.path) {
            Ok(package) => Ok(slot.get_or_init(|| package)),
            Err(error) if error.location.is_some() => Err(error),
            Err(error) => Err(error.at(self.locate(import.span))),
        }
    }

    fn imports(self) -> impl Iterator<Item = (usize, &'a Import)> {
        self.syntax.imports().enumerate()
    }

    fn given_name(self, import: &Import) -> Option<&'a str> {
        import.name.map(|name| self.text(name))
    }

    fn likely_name(self, import: &'a Import) -> &'a str {
        self.given_name(import)
            .unwrap_or_else(|| import.path.rsplit('/').next().unwrap_or_default())
    }
}
