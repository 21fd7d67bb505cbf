//! A struct to its [`Definition`].

use rustc_hash::{FxHashMap, FxHashSet};
use typekube_syntax::Diagnostic;

use super::enums::Enums;
use super::methods::custom_body;
use super::{Body, Definition, Object, extensions, validation};
use crate::markers::{MarkerId, Tags};
use crate::{Named, Package, Struct, Type, TypeDecl, prose};

/// Makes definitions, from any thread.
pub struct Deriver<'a> {
    pub(super) view: View<'a>,
    pub(super) enums: Enums<'a>,
}

/// Whose idea of a type is followed where two differ.
pub(super) enum View<'a> {
    /// encoding/json's: what is really sent. Every package's comments count.
    Wire,
    /// openapi-gen's, which reads the type comments and constants of its input packages alone.
    Generator {
        inputs: FxHashSet<&'a Package<'a>>,
        /// A type that shows no comment takes that of an alias of it.
        aliases: FxHashMap<TypeDecl<'a>, TypeDecl<'a>>,
    },
}

/// The errors of one definition, each with the JSON name of the field that it is under.
pub(super) type Errors = Vec<(String, Diagnostic)>;

impl<'a> Deriver<'a> {
    pub(super) fn new(view: View<'a>) -> Self {
        Self { view, enums: Enums::default() }
    }

    /// A deriver that sees what openapi-gen sees when it is run on these packages.
    pub fn for_generator(packages: &[&'a Package<'a>]) -> Self {
        let inputs: FxHashSet<_> = packages.iter().copied().collect();
        let mut aliases = FxHashMap::default();
        for alias in
            packages.iter().flat_map(|package| package.types()).filter(|decl| decl.spec.is_alias)
        {
            if let Ok(Type::Named(Named { decl, .. })) = Type::Named(alias.named()).unaliased()
                && (!inputs.contains(decl.package()) || decl.tags().lines().is_empty())
                && !alias.tags().lines().is_empty()
            {
                aliases.entry(decl).or_insert(alias);
            }
        }
        Self::new(View::Generator { inputs, aliases })
    }

    /// The structs that `+k8s:openapi-gen=true` asks definitions for, sorted by path and name.
    pub fn requested(&self) -> Vec<TypeDecl<'a>> {
        let View::Generator { inputs, aliases } = &self.view else { return Vec::new() };
        let says =
            |tags: &Tags, value| tags.values(MarkerId::OpenApiGen).any(|given| given == value);
        let whole: FxHashSet<_> =
            inputs.iter().filter(|package| says(&package.tags(), "true")).collect();
        let declared =
            inputs.iter().flat_map(|package| package.types()).filter(|decl| !decl.spec.is_alias);
        let borrowed = aliases.keys().copied().filter(|decl| !inputs.contains(decl.package()));
        let mut requested: Vec<TypeDecl> = declared.chain(borrowed).collect();
        requested.retain(|&decl| {
            let is_asked = match whole.contains(&decl.package()) {
                true => !says(&self.tags_of(decl), "false"),
                false => says(&self.tags_of(decl), "true"),
            };
            // An error is kept, to be reported when the definition is made.
            is_asked
                && !decl.name().starts_with("codecSelfer")
                && matches!(decl.named().underlying(), Ok(Type::Struct(_)) | Err(_))
        });
        requested.sort_by_cached_key(|decl| format!("{}.{}", decl.package().path(), decl.name()));
        requested
    }

    /// The definition of a struct, or all that is wrong with it.
    pub fn definition(&self, named: &Named<'a>) -> Result<Definition<'a>, Vec<Diagnostic>> {
        let mut errors = Errors::new();
        let definition = self.derive(named, &mut errors);
        let at_field =
            |(field, error): (String, Diagnostic)| match field.is_empty() || error.note.is_some() {
                true => error,
                false => error.note(format!("in {named}.{field}")),
            };
        if errors.is_empty() {
            Ok(definition)
        } else {
            Err(errors.into_iter().map(at_field).collect())
        }
    }

    /// As much of a definition as can be made.
    pub(super) fn derive(&self, named: &Named<'a>, errors: &mut Errors) -> Definition<'a> {
        let (tags, ty) = (self.tags_of(named.decl), Type::Named(named.clone()));
        self.advise("", &tags, named.decl.package(), errors);
        let mut fail = |error| errors.push((String::new(), error));
        let fields = match named.underlying() {
            Ok(Type::Struct(fields)) => Some(fields),
            other => {
                let no_struct =
                    || Diagnostic::error("unsupported-type", format!("`{named}` is no struct"));
                fail(other.err().unwrap_or_else(|| no_struct().at(named.decl.location())));
                None
            }
        };
        let constraints = validation::constraints(&tags, &ty).map_err(&mut fail).ok().flatten();
        let custom = custom_body(named.decl).map_err(fail).ok().flatten();
        let object = |fields: &Struct<'a>| self.object(fields, named.decl.package(), errors, 0);
        Definition {
            named: named.clone(),
            description: description(tags.lines(), &[]),
            constraints,
            extensions: extensions::of(&tags),
            unions: fields.as_ref().map(|fields| self.unions(&tags, fields)).unwrap_or_default(),
            body: custom
                .unwrap_or_else(|| Body::Object(fields.as_ref().map(object).unwrap_or_default())),
        }
    }

    pub(super) fn object(
        &self,
        fields: &Struct<'a>,
        owner: &'a Package<'a>,
        errors: &mut Errors,
        depth: usize,
    ) -> Object<'a> {
        let mut properties = Vec::new();
        for member in self.members(fields, owner, errors) {
            self.advise(&member.name, &member.tags, member.owner, errors);
            let mut inner = Errors::new();
            match self.property(&member, &mut inner, depth) {
                Ok(property) => properties.push(property),
                Err(error) => errors.push((member.name.clone(), error)),
            }
            errors.extend(
                inner.into_iter().map(|(path, error)| (format!("{}.{path}", member.name), error)),
            );
        }
        Object { properties }
    }

    /// Adds the warnings about a comment that the user can change. openapi-gen has none.
    fn advise(&self, field: &str, tags: &Tags, package: &Package, errors: &mut Errors) {
        if matches!(self.view, View::Wire) && !package.source().in_module_cache() {
            let warnings = extensions::unknown_values(tags).into_iter();
            errors.extend(warnings.map(|warning| (field.to_owned(), warning)));
        }
    }

    pub(super) fn sees(&self, package: &'a Package<'a>) -> bool {
        match &self.view {
            View::Wire => true,
            View::Generator { inputs, .. } => inputs.contains(package),
        }
    }

    pub(super) fn tags_of(&self, decl: TypeDecl<'a>) -> Tags<'a> {
        match &self.view {
            View::Generator { aliases, .. } if aliases.contains_key(&decl) => aliases[&decl].tags(),
            _ if self.sees(decl.package()) => decl.tags(),
            _ => Tags::default(),
        }
    }
}

pub(super) fn description(lines: &[&str], enum_lines: &[String]) -> String {
    let lines = lines.iter().copied().chain(enum_lines.iter().map(String::as_str));
    let mut text = prose::reflow(lines.take_while(|line| *line != "---"));
    text.truncate(text.trim_end().len());
    text.drain(..text.len() - text.trim_start().len());
    text
}
