//! Which types of some packages are an API, and not the code around one.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use typekube_model::markers::{Family, MarkerId};
use typekube_model::{Package, Struct, Type, TypeDecl, catalog};
use typekube_syntax::is_exported;

use super::types::Types;

/// The types that look like an API's in packages that do, and all in `packages` that those use.
/// A package that the user has `named` needs no such look.
pub fn api_types<'a>(
    types: &Types<'a>,
    packages: &[&'a Package<'a>],
    named: &[&'a Package<'a>],
) -> Vec<TypeDecl<'a>> {
    let is_api = |package: &&&'a Package<'a>| {
        named.contains(package)
            || catalog::group_of(package).is_some()
            || package.types().any(has_markers)
    };
    let seeds = packages.par_iter().filter(is_api).flat_map_iter(|package| package.types());
    let mut found: Vec<_> = seeds.filter(|&decl| looks_public(decl)).collect();
    let asked: FxHashSet<_> = packages.iter().copied().collect();
    let mut seen: FxHashSet<_> = found.iter().copied().collect();
    let mut done = 0;
    while done < found.len() {
        let used: Vec<_> = found[done..].par_iter().flat_map_iter(|&it| uses(types, it)).collect();
        done = found.len();
        found
            .extend(used.into_iter().filter(|it| asked.contains(it.package()) && seen.insert(*it)));
    }
    found
}

/// Whether a kind is served by a CRD. One without kubebuilder's markers is, unless it is also sent
/// as protobuf or has a generated client, as built-in kinds are and have.
pub fn is_custom_kind(decl: TypeDecl) -> bool {
    let has_protobuf =
        |fields: Struct| fields.fields().iter().any(|field| field.tag().get("protobuf").is_some());
    catalog::is_marked(decl)
        || !(decl.own_struct().is_some_and(has_protobuf)
            || decl.markers(Family::OpenApi).has(MarkerId::GenClient))
}

fn has_markers(decl: TypeDecl) -> bool {
    let fields = decl.own_struct().map(|fields| fields.fields()).unwrap_or_default();
    catalog::is_marked(decl)
        || decl.markers(Family::Crd).iter().len() > 0
        || fields.iter().any(|field| field.markers(Family::Crd).iter().len() > 0)
}

/// A struct without one tag or marker is a helper, unless the API uses it.
fn looks_public(decl: TypeDecl) -> bool {
    let has_tags = |fields: Struct| fields.fields().iter().any(|field| field.json().is_some());
    is_exported(decl.name()) && (decl.own_struct().is_none_or(has_tags) || has_markers(decl))
}

/// The declarations that one names.
fn uses<'a>(types: &Types<'a>, decl: TypeDecl<'a>) -> Vec<TypeDecl<'a>> {
    let is_opaque = types.declared(decl).marshals_itself;
    let mut pending =
        Vec::from_iter((!is_opaque).then(|| decl.named().definition().ok()).flatten());
    let mut used = Vec::new();
    while let Some(ty) = pending.pop() {
        match ty {
            Type::Named(named) => {
                used.push(named.decl);
                pending.extend(named.arguments);
            }
            Type::Pointer(inner) | Type::Slice(inner) | Type::Array(_, inner) => {
                pending.push(*inner)
            }
            Type::Map(key, value) => pending.extend([*key, *value]),
            Type::Struct(fields) => {
                // `A, B struct{…}` would double the work at each level.
                let lines = types
                    .members(&fields)
                    .chunk_by(|a, b| a.field.syntax.span == b.field.syntax.span);
                pending.extend(lines.map(|line| line[0].ty.clone()));
            }
            _ => {}
        }
    }
    used
}
