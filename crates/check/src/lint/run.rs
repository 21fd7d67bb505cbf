//! Running rules over packages.

use std::sync::{Arc, mpsc};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use typekube_api::crd::Crd;
use typekube_model::markers::{self, Family, MarkerId};
use typekube_model::{Model, Package, Type, TypeDecl, catalog, custom};
use typekube_syntax::{Diagnostic, Severity};

use super::finding::{Draft, Finding, Findings};
use super::rule::{Check, Group, Rule};
use super::silence::Silences;
use super::subject::{ApiField, ApiType, Definition, Marked};
use super::surface;
use super::types::{Member, Types};

const FAMILIES: [Family; 5] =
    [Family::Crd, Family::FeatureGate, Family::Object, Family::Rbac, Family::Webhook];

/// What to check, and by which rules.
pub struct Lint<'r, 'a> {
    /// The model of the packages.
    pub model: &'a Model<'a>,
    /// The packages in which findings are reported.
    pub packages: &'r [&'a Package<'a>],
    /// Those that were named without a wildcard, and so are an API whatever they look like.
    pub named: &'r [&'a Package<'a>],
    /// The rules that are on.
    pub rules: &'r [&'static Rule],
    /// How the project makes its CRDs.
    pub options: &'r custom::Options,
}

impl<'a> Lint<'_, 'a> {
    /// The findings that no comment silences, by file and line, and the errors that are no rule's.
    pub fn run(&self) -> (Vec<Finding<'a>>, Vec<Diagnostic>) {
        let (of_crds, of_source) = rayon::join(|| self.check_crds(), || self.check_source());
        let (mut findings, mut errors) = self.place(of_crds.into_iter().chain(of_source));
        let rank: FxHashMap<_, _> = Rule::all().map(|rule| rule.name).zip(0..).collect();
        findings.sort_by(|a, b| {
            let key = |it: &Finding<'a>| {
                let path = it.file.syntax.source.path().as_os_str();
                (path, it.offset, rank.get(it.diagnostic.rule))
            };
            key(a).cmp(&key(b))
        });
        drop_repeats(&mut findings);
        let files: Vec<_> = self.packages.iter().flat_map(|package| package.files()).collect();
        let silences: FxHashMap<_, _> = files
            .iter()
            .map(|&file| (Arc::as_ptr(&file.syntax.source), Silences::of(file, &mut errors)))
            .collect();
        findings.retain(|finding| {
            let silences = silences.get(&Arc::as_ptr(&finding.file.syntax.source));
            !silences.is_some_and(|it| it.cover(finding.diagnostic.rule, finding.offset))
        });
        (findings, errors)
    }

    /// Parts the findings of the rules that are on, in our packages, from the errors.
    fn place(&self, drafts: impl Iterator<Item = Draft>) -> (Vec<Finding<'a>>, Vec<Diagnostic>) {
        let files = self.packages.iter().flat_map(|package| package.files());
        let files: FxHashMap<_, _> = files
            .map(|file| (Arc::as_ptr(&file.syntax.source), (file, file.syntax.is_generated())))
            .collect();
        let (mut findings, mut errors) = (Vec::new(), Vec::new());
        for Draft { mut diagnostic, fix } in drafts {
            let rule = diagnostic.rule;
            if self.rules.iter().all(|on| on.name != rule) {
                errors.extend(Rule::all().all(|known| known.name != rule).then_some(diagnostic));
            } else if let Some(location) = &diagnostic.location
                && let Some(&(file, is_generated)) = files.get(&Arc::as_ptr(&location.source))
                && !(is_generated && Group::Conventions.has(rule))
            {
                let offset = location.span.start();
                diagnostic.severity = Severity::Error;
                findings.push(Finding {
                    diagnostic,
                    file,
                    offset,
                    fix: fix.filter(|_| !is_generated),
                });
            }
        }
        (findings, errors)
    }

    /// Each CRD is checked while the next is derived.
    fn check_crds(&self) -> Vec<Draft> {
        let mut checked = Vec::new();
        let diagnostics = rayon::in_place_scope(|scope| {
            custom::each_crd(self.packages, self.options, surface::is_custom_kind, |crd| {
                let (sender, receiver) = mpsc::sync_channel(1);
                checked.push(receiver);
                scope.spawn(move |_| drop(sender.send(self.check_crd(crd))));
            })
        });
        drafts(diagnostics).chain(checked.into_iter().flatten().flatten()).collect()
    }

    fn check_crd(&self, crd: Crd) -> Vec<Draft> {
        let (definition, mut findings) = (Definition::new(&crd, self), Findings::default());
        self.each_rule(&mut findings, |check, findings| {
            if let Check::Crd(check) = check {
                check(&definition, findings);
            }
        });
        // Freeing it here would contend for the heap of the thread that is deriving.
        std::mem::forget(crd);
        findings.drafts
    }

    fn check_source(&self) -> Vec<Draft> {
        let types = Types::default();
        let packages = self.packages.par_iter();
        let custom: FxHashSet<_> = packages
            .clone()
            .copied()
            .filter(|package| catalog::has_custom_kinds(package))
            .collect();
        let of_markers = packages.flat_map_iter(|it| drafts(markers::check(it, &FAMILIES)));
        let of_types = surface::api_types(&types, self.packages, self.named)
            .into_par_iter()
            .flat_map_iter(|decl| self.check_type(&types, decl, custom.contains(decl.package())));
        of_markers.chain(of_types).collect()
    }

    fn check_type(&self, types: &Types<'a>, decl: TypeDecl<'a>, is_custom: bool) -> Vec<Draft> {
        let (mut findings, declared) = (Findings::default(), types.declared(decl));
        let definition = match declared.marshals_itself {
            true => Type::Any,
            false => match decl.named().definition() {
                Ok(definition) => definition,
                Err(error) => return drafts([error]).collect(),
            },
        };
        let ty = ApiType::new(types, decl, definition);
        let marked = Marked {
            types,
            name: &ty,
            file: decl.scope,
            location: decl.location(),
            markers: &declared.markers,
            lines: decl.marker_lines().collect(),
            ty: &ty.definition,
            value: &types.resolve(&ty.definition),
        };
        self.each_rule(&mut findings, |check, findings| match check {
            Check::Type(check) => check(&ty, findings),
            Check::Marked(check) => check(&marked, findings),
            _ => {}
        });
        for siblings in ty.structs.iter().map(|fields| types.members(fields)) {
            for member in siblings {
                findings.drafts.extend(drafts(member.error.clone()));
                let value = types.resolve(&member.ty);
                let field = ApiField { types, owner: decl, member, siblings, value, is_custom };
                self.check_field(&field, &mut findings);
            }
        }
        findings.drafts
    }

    fn check_field(&self, field: &ApiField<'_, 'a>, findings: &mut Findings) {
        let is_ordinary = !is_list_kind(field.siblings) && !field.markers.has(MarkerId::Schemaless);
        let marked = Marked {
            types: field.types,
            name: field,
            file: field.field.scope(),
            location: field.location(),
            markers: &field.member.markers,
            lines: field.field.marker_lines().collect(),
            ty: &field.ty,
            value: &field.value,
        };
        self.each_rule(findings, |check, findings| match check {
            Check::EveryField(check) => check(field, findings),
            Check::Field(check) if is_ordinary => check(field, findings),
            Check::Marked(check) => check(&marked, findings),
            _ => {}
        });
    }

    fn each_rule(&self, findings: &mut Findings, run: impl Fn(&Check, &mut Findings)) {
        for rule in self.rules {
            findings.rule = rule.name;
            run(&rule.check, findings);
        }
    }
}

fn drafts(diagnostics: impl IntoIterator<Item = Diagnostic>) -> impl Iterator<Item = Draft> {
    diagnostics.into_iter().map(|diagnostic| Draft { diagnostic, fix: None })
}

/// A list kind has a fixed form, which is not the conventions' for other types.
fn is_list_kind(members: &[Member]) -> bool {
    let has = |name| {
        let type_name = |it: &Member| it.ty.as_named().map(|named| named.decl.name() == name);
        members.iter().any(|it| it.field.name() == name || type_name(it) == Some(true))
    };
    members.len() == 3 && ["TypeMeta", "ListMeta", "Items"].into_iter().all(has)
}

/// A fault is met once for each kind that reaches it, and one bad marker can break several rules.
fn drop_repeats(findings: &mut Vec<Finding>) {
    let (mut seen, mut first_rules) = (FxHashSet::default(), FxHashMap::default());
    findings.retain(|Finding { diagnostic, file, offset, .. }| {
        let place = (Arc::as_ptr(&file.syntax.source), *offset);
        let is_marker = file.syntax.source.text()[*offset..].starts_with('+');
        (!is_marker || *first_rules.entry(place).or_insert(diagnostic.rule) == diagnostic.rule)
            && seen.insert((place, diagnostic.message.clone()))
    });
}
