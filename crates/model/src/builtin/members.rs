//! The fields that a struct shows in JSON, once embedded structs are inlined.

use rustc_hash::{FxHashMap, FxHashSet};
use typekube_syntax::{Diagnostic, MAX_NESTING, is_exported};

use super::deriver::{Deriver, Errors, View};
use crate::markers::{MarkerId, Tags};
use crate::{Field, JsonTag, Package, Struct, Type};

/// A field that has a JSON name.
pub struct Member<'a> {
    pub name: String,
    pub field: Field<'a>,
    pub tags: Tags<'a>,
    pub json: Option<JsonTag<'a>>,
    /// The package of the type that has the field, which `ref(…)` looks in.
    pub owner: &'a Package<'a>,
    /// How many inlined structs lie between it and the struct that was asked about.
    depth: usize,
}

/// What becomes of a field.
pub enum Role {
    Named(String),
    Inlined,
    Hidden,
}

impl<'a> Deriver<'a> {
    /// In source order, each name once.
    pub(super) fn members(
        &self,
        fields: &Struct<'a>,
        owner: &'a Package<'a>,
        errors: &mut Errors,
    ) -> Vec<Member<'a>> {
        let mut collector =
            Collector { deriver: self, members: Vec::new(), visits: FxHashMap::default(), errors };
        collector.collect(fields, owner, 0);
        without_shadowed(collector.members)
    }

    pub(super) fn role(&self, field: &Field<'a>, json: Option<&JsonTag>) -> Role {
        let (text, name) = (json.map(JsonTag::text), json.map_or("", JsonTag::name));
        match &self.view {
            View::Generator { .. } => match (text, name) {
                (Some(_), "") if field.is_embedded() => Role::Inlined,
                (None | Some(""), _) => Role::Named(field.name().to_owned()),
                (_, "" | "-") => Role::Hidden,
                _ => Role::Named(name.to_owned()),
            },
            View::Wire if text == Some("-") => Role::Hidden,
            // A type that does not resolve counts as a struct, so that its error is reported.
            View::Wire
                if name.is_empty()
                    && field.is_embedded()
                    && !matches!(embedded_struct(field), Ok(None)) =>
            {
                Role::Inlined
            }
            View::Wire if !is_exported(field.name()) => Role::Hidden,
            View::Wire => Role::Named(if name.is_empty() { field.name() } else { name }.to_owned()),
        }
    }
}

struct Collector<'a, 'run> {
    deriver: &'run Deriver<'a>,
    members: Vec<Member<'a>>,
    /// For each struct, the least depth that it was inlined at, and how often.
    visits: FxHashMap<Struct<'a>, (usize, usize)>,
    errors: &'run mut Errors,
}

impl<'a> Collector<'a, '_> {
    fn collect(&mut self, fields: &Struct<'a>, owner: &'a Package<'a>, depth: usize) {
        // A deeper copy is shadowed, and a second at the same depth already cancels the first.
        let (least, count) = self.visits.entry(fields.clone()).or_insert((depth, 0));
        (*least, *count) = if depth < *least {
            (depth, 1)
        } else {
            (*least, *count + usize::from(depth == *least))
        };
        if depth > *least || *count > 2 {
            return;
        }
        for field in fields.fields() {
            let (tags, json) = (field.tags(), field.json());
            if is_switched_off(&tags) {
                continue;
            }
            match self.deriver.role(&field, json.as_ref()) {
                Role::Named(name) => {
                    self.members.push(Member { name, field, tags, json, owner, depth })
                }
                Role::Inlined if depth == MAX_NESTING => {
                    self.errors.push((String::new(), too_deep(&field)))
                }
                Role::Inlined => match embedded_struct(&field) {
                    Ok(Some((inner, owner))) => self.collect(&inner, owner, depth + 1),
                    Ok(None) => {}
                    Err(error) => self.errors.push((String::new(), error)),
                },
                Role::Hidden => {}
            }
        }
    }
}

pub fn is_switched_off(tags: &Tags) -> bool {
    tags.values(MarkerId::OpenApiGen).any(|value| value == "false")
}

pub fn too_deep(field: &Field) -> Diagnostic {
    let message =
        format!("this type holds itself, or is nested more than {MAX_NESTING} levels deep");
    Diagnostic::error("limit", message)
        .at(field.type_location())
        .help("put a named struct in the cycle")
}

/// The struct that a field embeds, and the package that names it.
fn embedded_struct<'a>(
    field: &Field<'a>,
) -> Result<Option<(Struct<'a>, &'a Package<'a>)>, Diagnostic> {
    let ty = field.ty()?.pointee().unaliased()?;
    let owner = ty.as_named().map_or(field.scope().package, |named| named.decl.package());
    Ok(match ty.underlying()? {
        Type::Struct(fields) => Some((fields, owner)),
        _ => None,
    })
}

/// encoding/json's rule: of fields with one name the shallowest wins, then the one that is named
/// by its tag. If that leaves two, neither is shown.
fn without_shadowed(mut members: Vec<Member>) -> Vec<Member> {
    let mut names = FxHashSet::with_capacity_and_hasher(members.len(), Default::default());
    if members.iter().all(|member| names.insert(member.name.as_str())) {
        return members;
    }
    let rank = |member: &Member| {
        (member.depth, member.json.as_ref().is_none_or(|json| json.name().is_empty()))
    };
    let mut best: FxHashMap<String, ((usize, bool), usize)> = FxHashMap::default();
    for member in &members {
        let (least, count) = best.entry(member.name.clone()).or_insert((rank(member), 0));
        *count =
            if rank(member) < *least { 1 } else { *count + usize::from(rank(member) == *least) };
        *least = rank(member).min(*least);
    }
    members.retain(|member| best[&member.name] == (rank(member), 1));
    members
}
