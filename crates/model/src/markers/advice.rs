//! The mistakes in markers that controller-gen passes over in silence.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use typekube_syntax::ast::DeclarationKind;
use typekube_syntax::{CommentGroup, Diagnostic};

use super::attachment::{free_groups, marker_lines};
use super::registry::{self, DEFINITIONS, Found, ITEMS_PREFIX, VALIDATION_PREFIX};
use super::{Family, Markers, Target};
use crate::suggest::nearest;
use crate::{FileScope, Package, suggest};

/// Markers of other tools that look like ours.
const FOREIGN_PREFIXES: [&str; 6] = [
    "kubebuilder:scaffold:",
    "kubebuilder:ac:",
    "kubebuilder:docs-gen:",
    "k8s:",
    "openshift:",
    "groupGoName",
];

/// What a comment group is attached to.
#[derive(Clone, Copy, PartialEq)]
enum Site {
    Package,
    /// Detached above a type, where the package's markers count too.
    AboveType,
    Type,
    Field,
    /// The doc comment of a function, a value or a group.
    OtherDoc,
    Nowhere,
}

/// Errors for the markers of these families that do not parse, and warnings for those that have no
/// effect because they are misspelt or misplaced.
pub fn check<'a>(package: &'a Package<'a>, families: &[Family]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut sites = sites_in_types(package);
    for scope in package.files() {
        let key = |group| address(scope, group);
        sites.extend(free_groups(scope).into_iter().map(|group| (key(group), Site::Package)));
        for declaration in &scope.syntax.declarations {
            if declaration.grouped || !matches!(declaration.kind, DeclarationKind::Types(_)) {
                sites.extend(declaration.doc.map(|group| (key(group), Site::OtherDoc)));
            }
        }
        for &group in &scope.syntax.comments {
            let site = sites.get(&key(group)).copied().unwrap_or(Site::Nowhere);
            // Code that is commented out, as a tombstone is, keeps its markers.
            let is_tombstone = LazyCell::new(|| is_code(scope.text(group.span)));
            let faults =
                marker_lines(scope, group).filter_map(|line| judge(scope, line, site, families));
            diagnostics.extend(faults.filter(|it| it.rule != "misplaced-marker" || !*is_tombstone));
        }
    }
    diagnostics
}

fn is_code(comment: &str) -> bool {
    comment.contains("`json:\"") || comment.contains("//type ")
}

/// Tells a group from those of the package's other files too.
fn address(scope: FileScope, group: CommentGroup) -> *const u8 {
    scope.text(group.span).as_ptr()
}

fn sites_in_types<'a>(package: &'a Package<'a>) -> FxHashMap<*const u8, Site> {
    let mut sites = FxHashMap::default();
    for decl in package.types() {
        let (key, above) = (|group| address(decl.scope, group), decl.above());
        sites.extend(above.detached.map(|group| (key(group), Site::AboveType)));
        sites.extend(above.doc.map(|group| (key(group), Site::Type)));
        let mut pending = Vec::from_iter(decl.own_struct());
        while let Some(fields) = pending.pop() {
            for field in fields.fields() {
                sites.extend(field.above().groups().map(|group| (key(group), Site::Field)));
                pending.extend(field.own_struct().filter(|_| field.syntax.names.len() == 1));
            }
        }
    }
    sites
}

fn judge<'a>(
    scope: FileScope<'a>,
    line: &'a str,
    site: Site,
    families: &[Family],
) -> Option<Diagnostic> {
    let at = |text: &str| scope.locate(scope.syntax.source.span_of(text).unwrap_or_default());
    let Some(found) = registry::look_up(line) else {
        let name = line[1..].split('=').next()?.trim_end_matches(':');
        return Some(unknown(name, families)?.at(at(name)));
    };
    let definition = found.definition;
    let family = *families.iter().find(|&&family| family == definition.family)?;
    let targets: &[Target] = match site {
        Site::Package => &[Target::Package],
        Site::AboveType => &[Target::Type, Target::Package],
        Site::Type => &[Target::Type],
        Site::Field => &[Target::Field],
        Site::OtherDoc | Site::Nowhere => &[],
    };
    let Some(&target) = targets.iter().find(|&&target| definition.fits(target)) else {
        return Some(misplaced(found, site)?.at(at(line)));
    };
    match found.parse(line) {
        Ok(parsed) => parsed.lost_word.map(|word| {
            Diagnostic::warning(
                "marker-spacing",
                format!("the space after `{word}` drops it from the value"),
            )
            .at(at(line))
            .help("remove the space, or put the value in quotes")
        }),
        Err(_) => {
            let mut markers = Markers::default();
            markers.read(scope, line, family, target);
            markers.errors.pop()
        }
    }
}

fn misplaced(found: Found, site: Site) -> Option<Diagnostic> {
    let definition = found.definition;
    // Kubernetes' own generators read these in more places.
    if definition.name.starts_with("k8s:") || definition.name == "default" {
        return None;
    }
    let help = match site {
        Site::Type | Site::OtherDoc
            if definition.fits(Target::Package) && !definition.fits(Target::Field) =>
        {
            "it is for the package; put a blank line between it and the declaration below"
                .to_owned()
        }
        _ => {
            let places: Vec<&str> =
                definition.targets.iter().map(|target| target.place()).collect();
            format!("move it to the comment above {}", places.join(" or "))
        }
    };
    Some(
        Diagnostic::warning(
            "misplaced-marker",
            format!("`+{}` has no effect here", definition.name),
        )
        .help(help),
    )
}

fn unknown(name: &str, families: &[Family]) -> Option<Diagnostic> {
    if FOREIGN_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        return None;
    }
    let plain = name
        .strip_prefix(ITEMS_PREFIX)
        .map_or(name.to_owned(), |last| format!("{VALIDATION_PREFIX}{last}"));
    // The last word may be the first argument's name, and prose may follow.
    let stems = [
        plain.as_str(),
        plain.rsplit_once(':').map_or("", |(stem, _)| stem),
        plain.split(' ').next()?,
    ];
    let names = || DEFINITIONS.iter().map(|definition| definition.name);
    let is_ours = name.starts_with("kubebuilder:");
    // A short name that is near one of ours may well be another tool's.
    let edits = |stem: &str| usize::from(stem.len() >= 7) + usize::from(stem.len() >= 16);
    let close = stems.iter().find_map(|stem| nearest(stem, names(), edits(stem)));
    let by_last_word = || {
        let written = Some(last_word(&plain)).filter(|&word| word != "validation")?;
        let word = suggest(written, names().map(last_word))?;
        // kubebuilder's own marker takes the same value, where `+default` wants JSON.
        let alike = names().filter(|name| last_word(name).eq_ignore_ascii_case(word));
        alike.min_by_key(|name| !name.starts_with("kubebuilder:"))
    };
    let meant = close.or_else(|| is_ours.then(by_last_word).flatten());
    let meant =
        meant.and_then(|meant| DEFINITIONS.iter().find(|definition| definition.name == meant));
    let family = meant.map_or(is_ours.then_some(Family::Crd), |meant| Some(meant.family))?;
    let help = match meant.map(|meant| meant.name) {
        Some(_) if name.starts_with(' ') => "remove the space after `+`".to_owned(),
        Some(meant) if stems.contains(&meant) => {
            format!("the form is `{}`", registry::named(meant)?.usage())
        }
        Some(meant)
            if plain.strip_suffix(last_word(&plain)) == meant.strip_suffix(last_word(meant)) =>
        {
            format!("did you mean `{}`?", last_word(meant))
        }
        Some(meant) => format!("did you mean `+{meant}`?"),
        None => "`typekube controller-gen crd -w` lists the markers".to_owned(),
    };
    let warning =
        Diagnostic::warning("unknown-marker", format!("no marker is called `{name}`")).help(help);
    families.contains(&family).then_some(warning)
}

fn last_word(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}
