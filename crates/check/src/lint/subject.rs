//! What rules look at: a type, a field, either of them, or a CRD.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Deref;

use typekube_api::Origin;
use typekube_api::crd::Crd;
use typekube_model::markers::{Marker, MarkerId, Markers};
use typekube_model::{Field, FileScope, Package, Struct, Type, TypeDecl};
use typekube_syntax::{Location, MAX_NESTING};

use super::refusal::{self, Cause, Refusal};
use super::run::Lint;
use super::types::{Declared, Member, Resolved, Types};

/// A declared type of the API.
pub struct ApiType<'r, 'a> {
    pub types: &'r Types<'a>,
    pub declared: &'a Declared<'a>,
    /// What is on the right of its name, or `any` if it marshals itself.
    pub definition: Type<'a>,
    /// The structs that are written out in it.
    pub structs: Vec<Struct<'a>>,
}

/// A field of the API. A message shows it as `` `Type.Field` ``.
pub struct ApiField<'r, 'a> {
    pub types: &'r Types<'a>,
    pub owner: TypeDecl<'a>,
    pub member: &'a Member<'a>,
    /// All members of its struct.
    pub siblings: &'a [Member<'a>],
    pub value: Resolved<'a>,
    /// Whether its package has custom kinds, so that controller-gen reads its markers.
    pub is_custom: bool,
}

/// A type or a field, for a rule that holds for both.
pub struct Marked<'r, 'a> {
    pub types: &'r Types<'a>,
    pub name: &'r dyn fmt::Display,
    pub file: FileScope<'a>,
    pub location: Location,
    pub markers: &'a Markers<'a>,
    /// Its markers as they are written, other tools' too.
    pub lines: Vec<&'a str>,
    /// Its type as it is written.
    pub ty: &'r Type<'a>,
    pub value: &'r Resolved<'a>,
}

/// A CRD, and the way back to its source.
pub struct Definition<'r, 'a> {
    pub crd: &'r Crd,
    lint: &'r Lint<'r, 'a>,
    refusals: OnceCell<Vec<Refusal>>,
}

impl<'r, 'a> ApiType<'r, 'a> {
    pub fn new(types: &'r Types<'a>, decl: TypeDecl<'a>, definition: Type<'a>) -> Self {
        let (mut structs, mut pending) = (Vec::new(), vec![&definition]);
        while let Some(ty) = pending.pop() {
            match ty {
                Type::Pointer(inner) | Type::Slice(inner) => pending.push(inner),
                Type::Array(_, inner) | Type::Map(_, inner) => pending.push(inner),
                Type::Struct(fields) if !structs.contains(fields) => {
                    structs.push(fields.clone());
                    pending.extend(types.members(fields).iter().map(|member| &member.ty));
                }
                _ => {}
            }
        }
        Self { types, declared: types.declared(decl), structs, definition }
    }
}

impl fmt::Display for ApiType<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}`", self.declared.decl.name())
    }
}

impl<'a> ApiField<'_, 'a> {
    pub fn location(&self) -> Location {
        self.field.location()
    }

    /// The first of its own markers that is one of these, or else of its type's.
    pub fn marker_or_types(&self, ids: &[MarkerId]) -> Option<&'a Marker<'a>> {
        self.member.marker(ids).or_else(|| self.value.marker(ids))
    }

    /// Its Go name and its JSON name, unless it is embedded and so named by its type.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [self.field.name(), self.json_name()].into_iter().filter(|_| !self.field.is_embedded())
    }

    /// Whether one of its [`Self::names`] holds a word, in any case.
    pub fn has_in_name(&self, word: &str) -> bool {
        let mut parts = self.names().flat_map(|name| name.as_bytes().windows(word.len()));
        parts.any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    }
}

impl<'a> Deref for ApiField<'_, 'a> {
    type Target = Member<'a>;

    fn deref(&self) -> &Member<'a> {
        self.member
    }
}

impl fmt::Display for ApiField<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}.{}`", self.owner.name(), self.field.name())
    }
}

impl<'a> Marked<'_, 'a> {
    /// Where one of its [`Self::lines`], or a part of one, is written.
    pub fn locate(&self, part: &str) -> Location {
        self.file.locate(self.file.syntax.source.span_of(part).unwrap_or_default())
    }

    /// Each of its markers that a type which it names has too: that one, and the type's name.
    /// Only a type of its own package counts.
    pub fn also_on_its_type(&self) -> impl Iterator<Item = (&Marker<'a>, &Marker<'a>, &'a str)> {
        let own = self.value.names.iter().filter(|name| name.decl.package() == self.file.package);
        own.flat_map(move |name| {
            let pairs =
                self.markers.iter().filter(|it| it.id.shapes_schema()).flat_map(move |marker| {
                    name.markers.iter().map(move |inherited| (marker, inherited, name.decl.name()))
                });
            pairs.filter(|(a, b, _)| (a.id, a.is_for_items) == (b.id, b.is_for_items))
        })
    }

    /// Asks about its type, then its items or values, and so on, through the names that its own
    /// package declares. Another package's types are that package's business.
    pub fn find_in_type<T>(&self, find: impl Fn(&Type<'a>) -> Option<T>) -> Option<T> {
        let mut ty = self.ty.clone();
        for _ in 0..MAX_NESTING {
            if let Some(found) = find(&ty) {
                return Some(found);
            }
            ty = match ty {
                Type::Pointer(inner) | Type::Slice(inner) => *inner,
                Type::Array(_, inner) | Type::Map(_, inner) => *inner,
                Type::Named(named)
                    if named.decl.package() == self.file.package
                        && !self.types.declared(named.decl).marshals_itself =>
                {
                    named.definition().ok()?
                }
                _ => return None,
            };
        }
        None
    }
}

impl<'r, 'a> Definition<'r, 'a> {
    pub fn new(crd: &'r Crd, lint: &'r Lint<'r, 'a>) -> Self {
        Self { crd, lint, refusals: OnceCell::new() }
    }

    /// What a server would refuse for one cause, each with its place in our source.
    pub fn refusals(&self, cause: Cause) -> impl Iterator<Item = (&Refusal, Location)> {
        let all = self.refusals.get_or_init(|| refusal::all(self.crd)).iter();
        all.filter(move |it| it.cause == cause).filter_map(|it| Some((it, it.locate(self)?)))
    }

    /// The field that a property was derived from.
    pub fn field(&self, origin: Origin) -> Option<Field<'a>> {
        self.lint.model.field_at(origin)
    }

    /// Where a part of the schema was written, if that is in a package that was asked for.
    pub fn locate_own(&self, origin: Origin) -> Option<Location> {
        let location = self.lint.model.locate(origin)?;
        let folder = location.source.path().parent();
        let holds = |package: &&Package| Some(package.source().dir()) == folder;
        self.lint.packages.iter().any(holds).then_some(location)
    }
}
