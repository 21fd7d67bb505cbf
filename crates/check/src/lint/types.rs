//! Go types with their markers and fields, each read once however many rules ask.

use std::hash::Hash;
use std::sync::{PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};
use typekube_model::markers::{Family, Marker, MarkerId as Id, Markers};
use typekube_model::{Field, JsonTag, Struct, Type, TypeDecl};
use typekube_syntax::{Diagnostic, MAX_NESTING, is_exported};

pub const OPTIONAL: [Id; 3] = [Id::Optional, Id::KubebuilderOptional, Id::K8sOptional];
pub const REQUIRED: [Id; 3] = [Id::Required, Id::KubebuilderRequired, Id::K8sRequired];

/// What has been read so far. Like the model, it lasts until the process ends.
#[derive(Default)]
pub struct Types<'a> {
    declared: Memo<TypeDecl<'a>, &'a Declared<'a>>,
    members: Memo<Struct<'a>, &'a [Member<'a>]>,
    pub zeros: Memo<Struct<'a>, super::zero::StructZero>,
}

/// A declaration and its markers.
pub struct Declared<'a> {
    pub decl: TypeDecl<'a>,
    pub markers: Markers<'a>,
    /// Whether a method gives its JSON, so that its Go definition says nothing of that.
    pub marshals_itself: bool,
}

/// A field that JSON could hold.
pub struct Member<'a> {
    pub field: Field<'a>,
    pub json: Option<JsonTag<'a>>,
    pub markers: Markers<'a>,
    /// `any` if it has no schema, or does not resolve.
    pub ty: Type<'a>,
    pub error: Option<Diagnostic>,
}

/// A type with its leading pointers and its names followed.
pub struct Resolved<'a> {
    /// The declarations on the way, outermost first.
    pub names: Vec<&'a Declared<'a>>,
    /// What is left. It is a name only if that type marshals itself.
    pub underlying: Type<'a>,
}

/// Results by key. One is worked out with no lock held, since that may load a package.
pub struct Memo<K, V>(RwLock<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Clone + Eq + Hash, V: Copy> Memo<K, V> {
    pub fn get(&self, key: &K, make: impl FnOnce() -> V) -> V {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(key).copied();
        known.unwrap_or_else(|| {
            let made = make();
            self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key.clone(), made);
            made
        })
    }
}

impl<'a> Types<'a> {
    pub fn declared(&self, decl: TypeDecl<'a>) -> &'a Declared<'a> {
        self.declared.get(&decl, || {
            let markers = decl.markers(Family::Crd);
            let has_method =
                ["MarshalJSON", "MarshalText"].iter().any(|name| decl.method(name).is_some());
            // A method on a struct with tags only adjusts what they say.
            let is_sent = |field: &Field| field.json().is_some_and(|json| json.text() != "-");
            let has_tags = || decl.own_struct().is_some_and(|it| it.fields().iter().any(is_sent));
            let marshals_itself = has_method && (markers.has(Id::Type) || !has_tags());
            Box::leak(Box::new(Declared { decl, markers, marshals_itself }))
        })
    }

    pub fn members(&self, fields: &Struct<'a>) -> &'a [Member<'a>] {
        self.members
            .get(fields, || Vec::leak(fields.fields().into_iter().filter_map(member).collect()))
    }

    /// A struct's members, with those of each inlined struct in its place.
    pub fn properties(&self, fields: &Struct<'a>) -> Vec<&'a Member<'a>> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<_> = self.members(fields).iter().rev().collect();
        while let Some(member) = pending.pop() {
            if !member.is_inline() {
                found.push(member);
            } else if let Type::Struct(inner) = self.resolve(&member.ty).underlying
                && seen.insert(inner.clone())
            {
                pending.extend(self.members(&inner).iter().rev());
            }
        }
        found
    }

    pub fn resolve(&self, ty: &Type<'a>) -> Resolved<'a> {
        let (mut names, mut underlying) = (Vec::new(), ty.pointee().clone());
        while let Type::Named(named) = &underlying {
            let declared = self.declared(named.decl);
            names.push(declared);
            if declared.marshals_itself {
                break;
            }
            let definition = named.definition().ok().filter(|_| names.len() < MAX_NESTING);
            underlying = definition.unwrap_or(Type::Any);
        }
        Resolved { names, underlying }
    }
}

fn member(field: Field) -> Option<Member> {
    let json = field.json();
    let is_hidden = match &json {
        Some(json) => json.text() == "-",
        None => !field.is_embedded() && !is_exported(field.name()),
    };
    if is_hidden {
        return None;
    }
    let markers = field.markers(Family::Crd);
    let ty = if markers.has(Id::Schemaless) { Ok(Type::Any) } else { field.ty() };
    let (ty, error) = ty.map_or_else(|error| (Type::Any, Some(error)), |ty| (ty, None));
    Some(Member { field, json, markers, ty, error })
}

impl<'a> Member<'a> {
    /// The name in its tag, which may be empty.
    pub fn json_name(&self) -> &str {
        self.json.as_ref().map_or("", JsonTag::name)
    }

    pub fn has_option(&self, option: &str) -> bool {
        self.json.as_ref().is_some_and(|json| json.has(option))
    }

    pub fn is_inline(&self) -> bool {
        self.json_name().is_empty() && (self.field.is_embedded() || self.has_option("inline"))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.ty, Type::Pointer(_))
    }

    /// The first of its own markers that is one of these.
    pub fn marker(&self, ids: &[Id]) -> Option<&Marker<'a>> {
        ids.iter().find_map(|&id| self.markers.get(id))
    }

    pub fn is_marked_optional(&self) -> bool {
        self.marker(&OPTIONAL).is_some()
    }

    pub fn is_marked_required(&self) -> bool {
        self.marker(&REQUIRED).is_some()
    }

    /// Whether a CRD would require it, by a marker or for want of an omit option.
    pub fn is_required(&self) -> bool {
        self.json.as_ref().is_some_and(|json| self.field.is_required(json, &self.markers))
    }
}

impl<'a> Resolved<'a> {
    /// The markers of its declarations, outermost first.
    pub fn markers(&self) -> impl Iterator<Item = &Marker<'a>> {
        self.names.iter().flat_map(|name| name.markers.iter())
    }

    /// The first of its declarations' markers that is one of these.
    pub fn marker(&self, ids: &[Id]) -> Option<&'a Marker<'a>> {
        self.names.iter().find_map(|name| ids.iter().find_map(|&id| name.markers.get(id)))
    }

    /// Whether it is declared wholly in the package of a member, whose author can change it.
    pub fn is_local_to(&self, member: &Member<'a>) -> bool {
        self.names.iter().all(|name| name.decl.package() == member.field.scope().package)
    }

    /// The type of its items, if it is a list.
    pub fn item(&self) -> Option<&Type<'a>> {
        match &self.underlying {
            Type::Slice(item) | Type::Array(_, item) => Some(item),
            _ => None,
        }
    }

    /// Whether it is `[]byte`, which JSON holds as a string.
    pub fn is_bytes(&self) -> bool {
        use typekube_model::Basic::{Byte, Uint8};
        matches!(&self.underlying, Type::Slice(item) if matches!(**item, Type::Basic(Byte | Uint8)))
    }
}
