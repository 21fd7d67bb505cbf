//! A Go type to its schema.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use typekube_api::{Additional, Schema, SchemaType};
use typekube_syntax::{Diagnostic, Location, Severity};

use super::description::description;
use super::draft::{Draft, Target};
use super::flatten::{Flat, Flattener};
use super::{Options, RECURSIVE_TYPE, known};
use crate::markers::{Family, MarkerId};
use crate::{Basic, Field, JsonTag, Named, Package, Type, TypeDecl};

/// How many types may lie between a kind and a value, pointers and slices included.
const MAX_DEPTH: usize = 100;

/// Derives each named type once, and collects what is wrong.
pub struct Deriver<'a, 'run> {
    pub options: &'run Options,
    /// The packages that were asked for. Advice is about these alone.
    roots: usize,
    /// Those, and then each package that a schema has used a type of.
    pub packages: IndexSet<&'a Package<'a>, FxBuildHasher>,
    done: FxHashMap<Named<'a>, Derived>,
    /// The types being derived, outermost first, each with the length of `path` at its start.
    open: IndexMap<Named<'a>, usize, FxBuildHasher>,
    /// The kind being derived.
    kind: Option<&'a str>,
    /// Each field from the kind down to the current one, after the name of its struct.
    pub path: Vec<(&'a str, Field<'a>)>,
    /// How often a marker has been switched on by a named feature gate.
    pub gate_uses: usize,
    depth: usize,
    /// The greatest depth reached below the innermost open type.
    deepest: usize,
    flattener: Flattener,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Default)]
struct Derived {
    target: Target,
    /// The type and format that are known without following another package's name.
    outline: (Option<SchemaType>, String),
    uses_gate: bool,
    /// How much deeper than its use it goes.
    height: usize,
}

/// Where a type is written.
pub struct Site<'a> {
    pub package: &'a Package<'a>,
    pub location: Location,
}

impl<'a, 'run> Deriver<'a, 'run> {
    pub fn new(roots: &[&'a Package<'a>], options: &'run Options) -> Self {
        let packages: IndexSet<_, _> = roots.iter().copied().collect();
        Self {
            options,
            roots: packages.len(),
            packages,
            done: FxHashMap::default(),
            open: IndexMap::default(),
            kind: None,
            path: Vec::new(),
            gate_uses: 0,
            depth: 0,
            deepest: 0,
            flattener: Flattener::default(),
            diagnostics: Vec::new(),
        }
    }

    /// The schema of a kind.
    pub fn root(&mut self, decl: TypeDecl<'a>) -> Flat {
        self.kind = Some(decl.name());
        let mut schema = Arc::new(self.declared(&decl.named()).finish());
        let flat = self.flatten(&mut schema, decl);
        self.kind = None;
        flat
    }

    /// All errors and warnings.
    pub fn finish(self) -> Vec<Diagnostic> {
        if let Some(package) = self.packages.first() {
            package.model().free_later((self.flattener, Vec::from_iter(self.done.into_values())));
        }
        self.diagnostics
    }

    /// Merges the schema of a declaration. Only inlining can bring two types to one value.
    fn flatten(&mut self, schema: &mut Arc<Schema>, decl: TypeDecl<'a>) -> Flat {
        let flat = self.flattener.flatten(schema);
        for ([first, second], origin) in std::mem::take(&mut self.flattener.conflicts) {
            let message =
                format!("inlining makes one value both {} and {}", first.name(), second.name());
            let error = Diagnostic::error("conflicting-types", message)
                .at(decl.package().model().locate(origin).unwrap_or_else(|| decl.location()))
                .help("give the field a JSON name of its own");
            self.report(decl.package(), error);
            // Or each use of the type would meet the conflict again.
            *schema = Arc::clone(&flat.schema);
        }
        flat
    }

    /// Records an error with the path from the kind, or a warning if it is about a root package.
    pub fn report(&mut self, package: &'a Package<'a>, diagnostic: Diagnostic) {
        let json_name =
            |field: &Field| field.json().as_ref().map_or(field.name(), JsonTag::name).to_owned();
        let fields = self.path.iter().map(|(_, field)| json_name(field));
        let names = self.kind.map(str::to_owned).into_iter().chain(fields);
        let path: Vec<String> = names.filter(|name| !name.is_empty()).collect();
        if diagnostic.severity > Severity::Warning && diagnostic.note.is_none() && !path.is_empty()
        {
            self.diagnostics.push(diagnostic.note(format!("reached by {}", path.join("."))));
        } else if diagnostic.severity > Severity::Warning
            || self.packages.get_index_of(package).is_some_and(|at| at < self.roots)
        {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn draft(&mut self, ty: &Type<'a>, site: &Site<'a>) -> Result<Draft, Diagnostic> {
        self.reach(self.depth + 1, site)?;
        self.depth += 1;
        let draft = self.draft_here(ty, site);
        self.depth -= 1;
        draft
    }

    fn reach(&mut self, depth: usize, site: &Site<'a>) -> Result<(), Diagnostic> {
        if depth > MAX_DEPTH {
            let message = format!("this type is nested more than {MAX_DEPTH} levels deep");
            return Err(Diagnostic::error("limit", message).at(site.location.clone()));
        }
        self.deepest = self.deepest.max(depth);
        Ok(())
    }

    fn draft_here(&mut self, ty: &Type<'a>, site: &Site<'a>) -> Result<Draft, Diagnostic> {
        let unsupported = |message: String, help: &str| {
            Err(Diagnostic::error("unsupported-type", message).at(site.location.clone()).help(help))
        };
        let mut draft: Draft = match ty {
            Type::Basic(basic) if basic.is_float() && !self.options.allow_dangerous_types => {
                let help = "use a string, an integer or resource.Quantity, or set the option `allowDangerousTypes`";
                return unsupported(
                    "floats do not pass through every client unchanged".into(),
                    help,
                );
            }
            Type::Basic(basic) => match scalar(*basic) {
                Some(schema) => schema.into(),
                None => {
                    return unsupported(format!("JSON cannot hold a `{ty}`"), "use two numbers");
                }
            },
            Type::Named(named) => self.reference(named, site)?,
            Type::Pointer(element) => self.draft(element, site)?,
            Type::Slice(item) if **item == Type::Basic(Basic::Byte) => {
                Schema { format: "byte".into(), ..Schema::of(SchemaType::String) }.into()
            }
            Type::Slice(item) | Type::Array(_, item) => Draft {
                items: Some(Box::new(self.draft(item, site)?)),
                ..Schema::of(SchemaType::Array).into()
            },
            Type::Map(key, _)
                if key.underlying()? != Type::Basic(Basic::String)
                    && !marshals(key, "MarshalText") =>
            {
                return unsupported(
                    format!("this map's keys are `{key}`, not strings"),
                    "use a string type, or one with `MarshalText`",
                );
            }
            Type::Map(_, value) => {
                let values = Additional::Schema(Arc::new(self.draft(value, site)?.finish()));
                Schema { additional_properties: Some(values), ..Schema::of(SchemaType::Object) }
                    .into()
            }
            Type::Struct(fields) => self.object(fields, None).into(),
            Type::Any | Type::Interface { .. } => {
                let help = "use a concrete type, or apiextensionsv1.JSON for any value";
                return unsupported("an interface has no schema".into(), help);
            }
            _ => {
                return unsupported(
                    format!("JSON cannot hold a `{ty}`"),
                    "tag the field `json:\"-\"`, or change its type",
                );
            }
        };
        draft.own.origin =
            draft.target.as_ref().map_or(draft.own.origin, |target| target.schema.origin);
        Ok(draft)
    }

    /// A use of a named type. How much of the type shows on the draft itself decides what
    /// `+k8s:required` and `default={}` come to, so it is exactly as much as upstream sees.
    fn reference(&mut self, written: &Named<'a>, site: &Site<'a>) -> Result<Draft, Diagnostic> {
        let is_local = written.decl.package() == site.package;
        let named = match written.definition() {
            Ok(Type::Named(aliased)) if is_local && written.decl.spec.is_alias => {
                self.warn_of_dropped_markers(written.decl, &aliased);
                aliased
            }
            _ => written.clone(),
        };
        let Derived { target, outline, .. } = self.derived(&named, site)?;
        let mut own = Schema::default();
        // A known type's definition may be in a package that nothing else needs.
        match known::schema(named.decl, self.options)
            .is_none()
            .then(|| named.underlying())
            .transpose()?
        {
            Some(Type::Basic(_)) if is_local && named.decl.package() == site.package => {
                (own.ty, own.format) = outline
            }
            Some(Type::Slice(_)) => own.ty = target.flat.ty.or(Some(SchemaType::Array)),
            Some(Type::Map(..)) => own.ty = target.flat.ty.or(Some(SchemaType::Object)),
            _ => {}
        }
        Ok(Draft { own, target: Some(target), items: None })
    }

    fn derived(&mut self, named: &Named<'a>, site: &Site<'a>) -> Result<Derived, Diagnostic> {
        if let Some(derived) = self.done.get(named).cloned() {
            self.gate_uses += usize::from(derived.uses_gate);
            return self.reach(self.depth + derived.height, site).map(|()| derived);
        }
        if let Some(&start) = self.open.get(named) {
            return if self.options.allow_recursion {
                Ok(Derived::default())
            } else {
                Err(self.cycle(named, start, site))
            };
        }
        self.packages.insert(named.decl.package());
        self.open.insert(named.clone(), self.path.len());
        let (gate_uses, deepest) =
            (self.gate_uses, std::mem::replace(&mut self.deepest, self.depth));
        let draft = known::schema(named.decl, self.options)
            .map_or_else(|| self.declared(named), Draft::from);
        self.open.pop();
        let outline = (draft.own.ty, draft.own.format.clone());
        let mut schema = Arc::new(draft.finish());
        let target = Target { flat: self.flatten(&mut schema, named.decl).schema, schema };
        let derived = Derived {
            target,
            outline,
            uses_gate: self.gate_uses > gate_uses,
            height: self.deepest - self.depth,
        };
        self.deepest = self.deepest.max(deepest);
        self.done.insert(named.clone(), derived.clone());
        Ok(derived)
    }

    /// The schema of a declaration, with its markers.
    fn declared(&mut self, named: &Named<'a>) -> Draft {
        let (decl, ty) = (named.decl, Type::Named(named.clone()));
        let markers = self.markers(decl.package(), |family| decl.markers(family));
        let site = Site { package: decl.package(), location: decl.scope.locate(decl.spec.ty.span) };
        // A type that marshals itself gets no description.
        let marshals_json = marshals(&ty, "MarshalJSON");
        let has_type = markers.all(MarkerId::Type).last().is_some_and(|marker| marker.value != "");
        let draft = if marshals_json && (has_type || markers.has(MarkerId::K8sEnum)) {
            Ok(Draft::default())
        } else if !marshals_json && marshals(&ty, "MarshalText") {
            Ok(Schema::of(SchemaType::String).into())
        } else if decl.is("time", "Time") {
            let error = Diagnostic::error("unsupported-type", "`time.Time` has no schema")
                .at(decl.location());
            Err(error.help("use metav1.Time"))
        } else {
            let draft = named.definition().and_then(|definition| match &definition {
                Type::Struct(fields) => Ok(self.object(fields, Some((decl, &markers))).into()),
                _ => self.draft(&definition, &site),
            });
            let description =
                description(decl.scope, decl.doc(), self.options.max_description_length);
            draft.map(|draft| Draft { own: Schema { description, ..draft.own }, ..draft })
        };
        draft.map_err(|error| self.report(site.package, error)).map_or_else(
            |()| Draft::default(),
            |mut draft| {
                draft.own.origin = decl.origin();
                self.apply(&mut draft, &markers, site.package, Some(decl));
                draft
            },
        )
    }

    fn cycle(&self, named: &Named<'a>, start: usize, site: &Site<'a>) -> Diagnostic {
        let name = named.to_string();
        let fields = self.path[start..].iter().map(|(owner, it)| format!("{owner}.{}", it.name()));
        let cycle: Vec<String> = fields.chain([name.clone()]).collect();
        Diagnostic::error(RECURSIVE_TYPE, format!("`{name}` contains itself, which no CRD can say: {}", cycle.join(" → ")))
            .at(site.location.clone())
            .help("mark a field of the cycle `+kubebuilder:validation:Schemaless` and `+kubebuilder:pruning:PreserveUnknownFields`")
    }

    fn warn_of_dropped_markers(&mut self, alias: TypeDecl<'a>, aliased: &Named<'a>) {
        for marker in alias.markers(Family::Crd).iter().filter(|marker| marker.id.shapes_schema()) {
            let message =
                format!("`+{}` has no effect on an alias of a named type", marker.id.name());
            let help = format!(
                "move it to `{aliased}` or to the field, or drop the `=` to declare a new type"
            );
            self.report(
                alias.package(),
                Diagnostic::warning("misplaced-marker", message).at(marker.location()).help(help),
            );
        }
    }
}

fn scalar(basic: Basic) -> Option<Schema> {
    let (ty, format) = match basic {
        Basic::Bool => (SchemaType::Boolean, ""),
        Basic::String => (SchemaType::String, ""),
        Basic::Int32 | Basic::Uint32 | Basic::Rune => (SchemaType::Integer, "int32"),
        Basic::Int64 | Basic::Uint64 => (SchemaType::Integer, "int64"),
        _ if basic.is_integer() => (SchemaType::Integer, ""),
        _ if basic.is_float() => (SchemaType::Number, ""),
        _ => return None,
    };
    Some(Schema { format: format.into(), ..Schema::of(ty) })
}

/// Whether a type has a method of this name that returns bytes and an error.
fn marshals(ty: &Type, method: &str) -> bool {
    ty.find_method(method).is_some_and(|method| {
        method.syntax.parameters.is_empty()
            && matches!(method.results().as_deref(), Ok([Type::Slice(_), Type::Interface { .. }]))
    })
}
