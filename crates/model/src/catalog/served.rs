//! A built-in kind's type to the resource that serves it.

use typekube_api::{Exchange, Kind, Resource, Subresource, Verb, known};
use typekube_syntax::Diagnostic;

use super::genclient::{self, Call, Client};
use super::{Builder, group};
use crate::{Package, Type, TypeDecl, did_you_mean};

/// The types of a package that ask to be served.
pub fn kinds<'a>(package: &'a Package<'a>) -> impl Iterator<Item = TypeDecl<'a>> {
    let version = group::of(package);
    package.types().filter(move |&decl| {
        genclient::is_marked(decl)
            || version
                .as_ref()
                .is_some_and(|version| known::is_served_unmarked(&version.group, decl.name()))
    })
}

impl<'a> Builder<'a> {
    /// The resource, unless it has no route at all. The schemas that it needs are asked for.
    pub(super) fn resource(&mut self, decl: TypeDecl<'a>) -> Option<Resource> {
        let client = Client::read(decl, &mut self.diagnostics);
        if client.verbs.is_empty() && client.calls.is_empty() {
            return None;
        }
        let kind = self.kind(decl)?;
        let mut resource = Resource { verbs: client.verbs, ..Resource::new(kind, client.scope) };
        if let Some(plural) = client.plural {
            resource.plural = plural.to_owned();
        }
        if let Some(list) = decl.package().find_type(&resource.list.gvk.kind) {
            resource.list = self.kind(list)?;
        }
        if client.updates_status && has_status(decl) {
            resource.subresources.push(Subresource::new(
                "status",
                resource.kind.clone(),
                &Verb::EDIT,
            ));
        }
        for call in &client.calls {
            self.add_call(&mut resource, decl, call);
        }
        let version = resource.group_version().clone();
        known::complete(&mut resource, |group, name| {
            let package = match group == version.group {
                true => decl.package(),
                false => decl
                    .package()
                    .import(&format!("k8s.io/api/{group}/{}", version.version))
                    .ok()?,
            };
            self.kind(package.find_type(name)?)
        });
        let options = resource.subresources.iter().filter(|below| !below.takes_objects());
        let options = options.filter_map(|below| decl.package().find_type(&below.kind.gvk.kind));
        options.for_each(|options| self.add_options(options));
        Some(resource)
    }

    fn add_call(
        &mut self,
        resource: &mut Resource,
        decl: TypeDecl<'a>,
        call: &Call<'a>,
    ) -> Option<()> {
        let Some(name) = call.subresource else {
            resource.verbs.insert(call.verb);
            return None;
        };
        let mut find = |written: Option<&str>| {
            self.reported(
                written.map_or(Ok(decl), |written| named_in(call, decl.package(), written)),
            )
        };
        let (input, result) = (find(call.input), find(call.result));
        let (verbs, sent): (&[Verb], _) = match call.verb {
            Verb::Create => (&[Verb::Create], input),
            Verb::Update | Verb::Patch => (&Verb::EDIT, result),
            _ => (&[call.verb], result),
        };
        let kind = self.kind(sent?)?;
        match resource.subresources.iter_mut().find(|below| below.name == name) {
            Some(below) => below.verbs.extend(verbs),
            None => {
                let exchange = Exchange::Objects(self.definitions.add(&result?.named()));
                resource
                    .subresources
                    .push(Subresource { exchange, ..Subresource::new(name, kind, verbs) });
            }
        }
        Some(())
    }

    /// Asks for the type's schema too, so that its errors are reported even if it has no group.
    fn kind(&mut self, decl: TypeDecl<'a>) -> Option<Kind> {
        let definition = self.definitions.add(&decl.named());
        let version = self.reported(group::of(decl.package()).ok_or_else(|| no_group(decl)))?;
        Some(Kind { gvk: version.with_kind(decl.name()), definition })
    }
}

/// The type that a marker calls `Scale` or `k8s.io/api/autoscaling/v1.Scale`.
fn named_in<'a>(
    call: &Call,
    home: &'a Package<'a>,
    written: &str,
) -> Result<TypeDecl<'a>, Diagnostic> {
    let here = |error: Diagnostic| Diagnostic {
        location: error.location.or(call.tags.error(written, "").location),
        ..error
    };
    let (package, name) = match written.rsplit_once('.') {
        Some((path, name)) => (home.import(path).map_err(here)?, name),
        None => (home, written),
    };
    package.find_type(name).ok_or_else(|| {
        let error =
            call.tags.error(written, format!("package {} has no type `{name}`", package.path()));
        match did_you_mean(name, package.types().map(TypeDecl::name)) {
            Some(help) => error.help(help),
            None => error,
        }
    })
}

fn has_status(decl: TypeDecl) -> bool {
    let Ok(Type::Struct(own)) = decl.named().underlying() else { return false };
    own.fields().iter().any(|field| field.name() == "Status")
}

fn no_group(decl: TypeDecl) -> Diagnostic {
    Diagnostic::error("missing-group", format!("the kind `{}` is in no API group", decl.name()))
        .at(decl.location())
        .help("write `// +groupName=GROUP` above `package`")
}
