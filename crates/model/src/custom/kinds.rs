//! Finding the kinds of some packages, and the versions of each.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use typekube_api::crd::Crd;
use typekube_syntax::Diagnostic;

use super::Options;
use super::ahead::Ahead;
use super::deriver::Deriver;
use super::versions::{self, Versioned};
use crate::markers::{Family, MarkerId};
use crate::{META_V1, Package, Type, TypeDecl};

/// What a package's markers say of all its types.
#[derive(Default)]
pub struct Settings {
    /// Its group and version, if it has a `+groupName`.
    pub group_version: Option<(String, String)>,
    is_skipped: bool,
    fields_are_optional: bool,
}

impl<'a> Package<'a> {
    pub(super) fn settings(&'a self) -> &'a Settings {
        self.custom_settings.get_or_init(|| {
            let markers = self.markers(Family::Crd);
            let text =
                |id| markers.get(id).and_then(|marker| marker.value.as_str()).map(str::to_owned);
            let version = text(MarkerId::VersionName).unwrap_or_else(|| self.name().to_owned());
            Settings {
                group_version: text(MarkerId::GroupName).map(|group| (group, version)),
                is_skipped: markers.has(MarkerId::Skip),
                fields_are_optional: markers.has(MarkerId::KubebuilderOptional),
            }
        })
    }

    pub(super) fn fields_are_optional(&'a self) -> bool {
        self.settings().fields_are_optional
    }

    /// Its group, unless it is skipped.
    pub(crate) fn group(&'a self) -> Option<&'a str> {
        let Settings { group_version, is_skipped, .. } = self.settings();
        (!is_skipped).then(|| group_version.as_ref().map_or("", |(group, _)| group))
    }
}

/// A CRD for each struct that embeds both `TypeMeta` and `ObjectMeta`, sorted by kind and group, and
/// all errors and warnings. With any error, the CRDs are incomplete.
pub fn crds<'a>(packages: &[&'a Package<'a>], options: &Options) -> (Vec<Crd>, Vec<Diagnostic>) {
    crds_of(packages, options, |_| true)
}

/// As [`crds`], for the kinds of which some version is wanted.
pub fn crds_of<'a>(
    packages: &[&'a Package<'a>],
    options: &Options,
    is_wanted: impl Fn(TypeDecl<'a>) -> bool,
) -> (Vec<Crd>, Vec<Diagnostic>) {
    let mut crds = Vec::new();
    let diagnostics = each_crd(packages, options, is_wanted, |crd| crds.push(crd));
    (crds, diagnostics)
}

/// As [`crds_of`], but hands each CRD over when it is done, so that other threads can start on it.
pub fn each_crd<'a>(
    packages: &[&'a Package<'a>],
    options: &Options,
    is_wanted: impl Fn(TypeDecl<'a>) -> bool,
    take: impl FnMut(Crd),
) -> Vec<Diagnostic> {
    let (mut kinds, mut diagnostics) = (BTreeMap::<_, (_, Vec<_>)>::new(), Vec::new());
    for &package in packages {
        let mut found = package
            .types()
            .filter(|&decl| is_kind(decl, &mut diagnostics) && is_wanted(decl))
            .peekable();
        if let (Some(&first), Some(group)) = (found.peek(), package.group()) {
            for decl in found {
                let kind = kinds.entry(format!("{}.{group}", decl.name()));
                kind.or_insert(((group, decl.name()), Vec::new())).1.push(decl);
            }
            diagnostics.extend(package.settings().group_version.is_none().then(|| no_group(first)));
        }
    }
    let (kinds, versions): (Vec<_>, VecDeque<_>) = kinds.into_values().unzip();
    let ahead = Ahead { kinds: versions.into(), ..Ahead::default() };
    diagnostics.extend(
        ahead.during(packages, options, || in_order(&kinds, packages, options, &ahead, take)),
    );
    if let Some(package) = packages.first() {
        ahead.leave_to(package);
    }
    diagnostics
}

/// `kinds` has the group and name of each.
fn in_order<'a>(
    kinds: &[(&'a str, &'a str)],
    packages: &[&'a Package<'a>],
    options: &Options,
    ahead: &Ahead<'a>,
    mut take: impl FnMut(Crd),
) -> Vec<Diagnostic> {
    let mut deriver = Deriver::new(packages, options, ahead);
    let names: FxHashSet<&str> = kinds.iter().map(|&(_, kind)| kind).collect();
    let (mut declared, mut searched) = (FxHashMap::<_, Vec<TypeDecl>>::default(), 0);
    for &(group, kind) in kinds {
        ahead.kinds.lock().pop_front();
        // As upstream, a package that an earlier kind has used a type of gives versions too.
        let types = deriver.packages[searched..].iter().flat_map(|package| package.types());
        for decl in types.filter(|decl| names.contains(decl.name())) {
            declared.entry((decl.package().group(), decl.name())).or_default().push(decl);
        }
        searched = deriver.packages.len();
        let declaring = declared.remove(&(Some(group), kind)).unwrap_or_default();
        let versions: Vec<Versioned> =
            declaring.into_iter().filter_map(|decl| deriver.version(decl)).collect();
        versions::assemble(group, kind, versions, options, &mut deriver.diagnostics)
            .into_iter()
            .for_each(&mut take);
    }
    deriver.diagnostics
}

/// A type that looks like a kind but does not resolve is an error, or its CRD would vanish in silence.
fn is_kind(decl: TypeDecl, errors: &mut Vec<Diagnostic>) -> bool {
    let fields = decl
        .own_struct()
        .filter(|_| !decl.is_generic())
        .map(|fields| fields.fields())
        .unwrap_or_default();
    let embedded = ["TypeMeta", "ObjectMeta"]
        .map(|name| fields.iter().find(|field| field.is_embedded() && field.name() == name));
    embedded.iter().all(Option::is_some)
        && embedded.into_iter().flatten().all(|field| {
            let ty = field.ty().map_err(|error| errors.push(error));
            matches!(ty, Ok(Type::Named(named)) if named.decl.package().path() == META_V1)
        })
}

fn no_group(kind: TypeDecl) -> Diagnostic {
    Diagnostic::warning(
        "missing-group",
        format!("the package of `{}` names no API group", kind.name()),
    )
    .at(kind.location())
    .help("add `// +groupName=example.com` above `package`")
}
