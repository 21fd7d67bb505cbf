//! The walk from a kind through its types: each named one once, within a depth, and with its faults.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use typekube_api::{Schema, SchemaType};
use typekube_syntax::{Diagnostic, Location, Severity};

use super::ahead::Ahead;
use super::draft::{Draft, Target};
use super::flatten::{Flat, Flattener};
use super::{Options, RECURSIVE_TYPE, known};
use crate::{Field, JsonTag, Named, Package, Type, TypeDecl};

/// How many types may lie between a kind and a value, pointers and slices included.
const MAX_DEPTH: usize = 100;

/// Derives each named type once, and collects what is wrong.
pub struct Deriver<'a, 'run> {
    pub options: &'run Options,
    /// The packages that were asked for. Advice is about these alone.
    roots: usize,
    /// Those, and then each package that a schema has used a type of.
    pub packages: IndexSet<&'a Package<'a>, FxBuildHasher>,
    /// The packages that the open types have used so far, other than roots.
    used: Vec<&'a Package<'a>>,
    ahead: &'run Ahead<'a>,
    /// The types that met a fault or a cycle, and so are this deriver's alone.
    unsettled: FxHashMap<Named<'a>, Derived<'a>>,
    /// How often one of those, or a cut cycle, has been used.
    unsettled_uses: usize,
    /// A type that the limit cut short is whole elsewhere, so from then on nothing is shared.
    has_met_limit: bool,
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
    flattener: Flattener<'run>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Default)]
pub struct Derived<'a> {
    pub target: Target,
    /// The type and format that are known without following another package's name.
    pub outline: (Option<SchemaType>, String),
    uses_gate: bool,
    /// How much deeper than its use it goes.
    height: usize,
    /// Those that it and the types in it are from, other than roots.
    packages: Vec<&'a Package<'a>>,
}

/// Where a type is written.
pub struct Site<'a> {
    pub package: &'a Package<'a>,
    pub location: Location,
}

impl<'a, 'run> Deriver<'a, 'run> {
    pub fn new(roots: &[&'a Package<'a>], options: &'run Options, ahead: &'run Ahead<'a>) -> Self {
        let packages: IndexSet<_, _> = roots.iter().copied().collect();
        Self {
            options,
            roots: packages.len(),
            packages,
            used: Vec::new(),
            ahead,
            unsettled: FxHashMap::default(),
            unsettled_uses: 0,
            has_met_limit: false,
            open: IndexMap::default(),
            kind: None,
            path: Vec::new(),
            gate_uses: 0,
            depth: 0,
            deepest: 0,
            flattener: Flattener { done: &ahead.flats, conflicts: Vec::new() },
            diagnostics: Vec::new(),
        }
    }

    /// The schema of a kind.
    pub fn root(&mut self, decl: TypeDecl<'a>) -> Flat {
        self.kind = Some(decl.name());
        let mut schema = Arc::new(self.declared(&decl.named()).finish());
        let flat = self.flatten(&mut schema, decl);
        self.kind = None;
        self.used.clear();
        flat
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
        } else if diagnostic.severity > Severity::Warning || self.is_root(package) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn is_root(&self, package: &'a Package<'a>) -> bool {
        self.packages.get_index_of(package).is_some_and(|at| at < self.roots)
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
            self.has_met_limit = true;
            let message = format!("this type is nested more than {MAX_DEPTH} levels deep");
            return Err(Diagnostic::error("limit", message).at(site.location.clone()));
        }
        self.deepest = self.deepest.max(depth);
        Ok(())
    }

    pub fn derived(
        &mut self,
        named: &Named<'a>,
        site: &Site<'a>,
    ) -> Result<Derived<'a>, Diagnostic> {
        let own = self.unsettled.get(named).cloned();
        self.unsettled_uses += usize::from(own.is_some());
        // One that is too deep here is derived again, so that the error is at the same place in every run.
        let fits =
            |derived: &Derived| !self.has_met_limit && self.depth + derived.height <= MAX_DEPTH;
        if let Some(derived) =
            own.or_else(|| self.ahead.settled.lock().get(named).cloned().filter(fits))
        {
            self.gate_uses += usize::from(derived.uses_gate);
            self.packages.extend(&derived.packages);
            self.used.extend(&derived.packages);
            return self.reach(self.depth + derived.height, site).map(|()| derived);
        }
        match self.open.get(named) {
            None => Ok(self.derive(named)),
            Some(&start) if !self.options.allow_recursion => Err(self.cycle(named, start, site)),
            Some(_) => {
                self.unsettled_uses += 1;
                Ok(Derived::default())
            }
        }
    }

    fn derive(&mut self, named: &Named<'a>) -> Derived<'a> {
        let (package, first_used) = (named.decl.package(), self.used.len());
        self.packages.insert(package);
        if !self.is_root(package) {
            self.used.push(package);
        }
        self.open.insert(named.clone(), self.path.len());
        let troubles = self.diagnostics.len() + self.unsettled_uses;
        let (gate_uses, deepest) =
            (self.gate_uses, std::mem::replace(&mut self.deepest, self.depth));
        let draft = known::schema(named.decl, self.options)
            .map_or_else(|| self.declared(named), Draft::from);
        self.open.pop();
        let outline = (draft.own.ty, draft.own.format.clone());
        let mut schema = Arc::new(draft.finish());
        let target = Target { flat: self.flatten(&mut schema, named.decl).schema, schema };
        let packages: IndexSet<_, FxBuildHasher> = self.used.drain(first_used..).collect();
        self.used.extend(&packages);
        let derived = Derived {
            target,
            outline,
            uses_gate: self.gate_uses > gate_uses,
            height: self.deepest - self.depth,
            packages: packages.into_iter().collect(),
        };
        self.deepest = self.deepest.max(deepest);
        if self.diagnostics.len() + self.unsettled_uses == troubles && !self.has_met_limit {
            return self.ahead.settled.lock().entry(named.clone()).or_insert(derived).clone();
        }
        self.unsettled.insert(named.clone(), derived.clone());
        derived
    }

    fn cycle(&self, named: &Named<'a>, start: usize, site: &Site<'a>) -> Diagnostic {
        let name = named.to_string();
        let fields = self.path[start..].iter().map(|(owner, it)| format!("{owner}.{}", it.name()));
        let cycle: Vec<String> = fields.chain([name.clone()]).collect();
        Diagnostic::error(RECURSIVE_TYPE, format!("`{name}` contains itself, which no CRD can say: {}", cycle.join(" → ")))
            .at(site.location.clone())
            .help("mark a field of the cycle `+kubebuilder:validation:Schemaless` and `+kubebuilder:pruning:PreserveUnknownFields`")
    }
}
