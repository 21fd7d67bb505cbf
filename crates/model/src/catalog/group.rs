//! The group and version that a package declares.

use typekube_api::GroupVersion;
use typekube_syntax::ast::DeclarationKind;
use typekube_syntax::literal;

use crate::markers::{Family, MarkerId};
use crate::{META_V1, Package};

/// What the package's built-in kinds are registered under, if it says.
pub fn of<'a>(package: &'a Package<'a>) -> Option<GroupVersion> {
    package.group_version.get_or_init(|| read(package)).clone()
}

fn read<'a>(package: &'a Package<'a>) -> Option<GroupVersion> {
    // Status and its like belong to no group, whatever their package is called.
    if package.path() == META_V1 {
        return Some(GroupVersion::new("", "v1"));
    }
    let markers = std::cell::LazyCell::new(|| package.markers(Family::Crd));
    let marked = |id| Some(markers.get(id)?.value.as_str().unwrap_or_default().to_owned());
    let group = group_name(package).or_else(|| marked(MarkerId::GroupName))?;
    let folder = package.path().rsplit('/').next().filter(|folder| is_version(folder));
    Some(GroupVersion::new(group, folder.unwrap_or(package.name())))
}

/// `GroupName`, a constant in Kubernetes' packages and a variable in OpenShift's.
fn group_name<'a>(package: &'a Package<'a>) -> Option<String> {
    if let Some(constant) = package.find_constant("GroupName") {
        return Some(constant.value().ok()?.as_str()?.to_owned());
    }
    package.files().find_map(|file| {
        let specs =
            file.syntax.declarations.iter().flat_map(|declaration| match &declaration.kind {
                DeclarationKind::Variables(specs) => &specs[..],
                _ => &[],
            });
        let mut variables = specs.flat_map(|spec| spec.names.iter().zip(&spec.values));
        let (_, value) = variables.find(|(name, _)| file.text(**name) == "GroupName")?;
        Some(literal::unquote(file.text(value.span))?.into_owned())
    })
}

fn is_version(name: &str) -> bool {
    name.strip_prefix('v')
        .is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}
