//! What each template is given. Every string is in the site's format already.

mod field;
mod kind;

use std::collections::BTreeMap;

use minijinja::{Value, context};
use rayon::prelude::*;
use typekube_model::custom::description;
use typekube_syntax::Diagnostic;

use super::format::slug;
use super::site::{Site, Type, TypeId};
use super::templates::Templates;
use super::tree::{self, Tree};
use super::{Format, comment};

type File = (String, String);

struct Pages<'s, 'a, 'go> {
    site: &'s Site<'a, 'go>,
    templates: &'s Templates<'s>,
    /// The text of each field of each type.
    fields: Vec<Vec<String>>,
    /// The types on each page, less the kinds.
    homes: BTreeMap<&'s str, Vec<TypeId>>,
    /// Each version of each group, with its kinds.
    versions: Vec<(std::ops::Range<TypeId>, Value)>,
}

pub fn all(site: &Site, templates: &Templates) -> Result<Vec<File>, Diagnostic> {
    let of_type = |id: TypeId| -> Result<(Vec<String>, Vec<String>), Diagnostic> {
        let render = |field| {
            let (context, sentence) = field::context(site, id, field);
            Ok((templates.render("field", context)?, sentence))
        };
        site.types[id].fields.iter().map(render).collect()
    };
    let (fields, sentences): (_, Vec<_>) =
        in_order((0..site.types.len()).into_par_iter().map(of_type))?.into_iter().unzip();
    let mut homes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, ty) in site.types.iter().enumerate().skip(site.resources.len()) {
        homes.entry(ty.page.as_str()).or_default().push(id);
    }
    let pages = Pages { site, templates, fields, homes, versions: versions(site) };

    let kinds = (0..site.resources.len()).into_par_iter().with_max_len(1).map(|id| pages.kind(id));
    let packages: Vec<_> = pages.packages().collect();
    let packages =
        packages.into_par_iter().with_max_len(1).map(|(name, ids)| pages.package(name, ids));
    let (packages, kinds) = rayon::join(|| in_order(packages), || in_order(kinds));
    let (mut files, trees): (Vec<File>, Vec<Tree>) = kinds?.into_iter().unzip();
    files.extend(packages?);
    files.push(pages.index()?);
    files.extend(templates.assets());
    if site.format == Format::Html {
        files.push(("search.js".to_owned(), search_index(site, &trees, &sentences)));
    }
    Ok(files)
}

/// The results, or the first error whatever the threads' timing.
fn in_order<T: Send>(
    results: impl ParallelIterator<Item = Result<T, Diagnostic>>,
) -> Result<Vec<T>, Diagnostic> {
    results.collect::<Vec<_>>().into_iter().collect()
}

impl<'s> Pages<'s, '_, '_> {
    fn index(&self) -> Result<File, Diagnostic> {
        let packages = self.packages().map(|(page, ids)| {
            context! { page, path => self.site.format.text(self.site.types[ids[0]].package) }
        });
        let context = context! {
            title => "API reference",
            versions => Value::from_iter(self.versions.iter().map(|(_, version)| version.clone())),
            packages => Value::from_iter(packages),
        };
        Ok((
            format!("index.{}", self.site.format.extension()),
            self.templates.render("index", context)?,
        ))
    }

    fn kind(&self, id: TypeId) -> Result<(File, Tree), Diagnostic> {
        let (site, ty) = (self.site, &self.site.types[id]);
        let mut tree = Tree::default();
        let fields = match site.format {
            Format::Html => {
                tree = Tree::of(site, &self.fields, id);
                std::mem::take(&mut tree.html)
            }
            Format::Markdown => self.fields[id].concat(),
        };
        let own = self.homes.get(ty.page.as_str()).map_or(&[][..], Vec::as_slice);
        let version = self.versions.iter().filter(|(kinds, _)| kinds.contains(&id));
        let context = context! {
            title => site.format.text(&ty.name),
            page => &ty.page,
            versions => Value::from_iter(version.map(|(_, version)| version.clone())),
            kind => kind::context(site, id),
            fields,
            types => self.entries(own)?,
        };
        Ok(((ty.page.clone(), self.templates.render("kind", context)?), tree))
    }

    /// The pages that are no kind's.
    fn packages(&self) -> impl Iterator<Item = (&'s str, &[TypeId])> {
        let pages = self.homes.iter().filter(|(page, _)| page.starts_with("types_"));
        pages.map(|(&page, ids)| (page, ids.as_slice()))
    }

    fn package(&self, page: &str, ids: &[TypeId]) -> Result<File, Diagnostic> {
        let mut ids = ids.to_vec();
        ids.sort_by_key(|&id| &self.site.types[id].name);
        let title = self.site.format.text(self.site.types[ids[0]].package);
        let context =
            context! { title, page, versions => Vec::<Value>::new(), types => self.entries(&ids)? };
        Ok((page.to_owned(), self.templates.render("types", context)?))
    }

    fn entries(&self, ids: &[TypeId]) -> Result<Vec<Value>, Diagnostic> {
        in_order(ids.par_iter().map(|&id| self.entry(id)))
    }

    fn entry(&self, id: TypeId) -> Result<Value, Diagnostic> {
        let (site, format, ty) = (self.site, self.site.format, &self.site.types[id]);
        let fields = ty.fields.iter().zip(&self.fields[id]).map(|(field, text)| match format {
            Format::Html => tree::leaf(&format!("{}.{}", ty.anchor, slug(field.name)), text),
            Format::Markdown => text.clone(),
        });
        let users = ty
            .users
            .iter()
            .map(|&user| format.link(&format.text(&site.types[user].name), &site.address(user)));
        let (name, comment) = (format.text(&ty.name), ty.comment());
        let text = self.templates.render(
            "type",
            context! {
                name => &name,
                anchor => &ty.anchor,
                json_type => field::json_type(ty.schema),
                deprecated => comment::is_deprecation(&comment),
                comment => format.comment(&comment),
                values => field::constants(ty, format),
                users => Value::from_iter(users),
                fields => fields.collect::<String>(),
            },
        )?;
        Ok(context! { name, anchor => &ty.anchor, text })
    }
}

fn versions(site: &Site) -> Vec<(std::ops::Range<TypeId>, Value)> {
    let (format, mut start) = (site.format, 0);
    let versions = site.resources.chunk_by(|a, b| a.group_version() == b.group_version());
    let version = |resources: &[&typekube_api::Resource]| {
        let ids = start..start + resources.len();
        start = ids.end;
        let kinds = ids.clone().map(|id| {
            let (ty, comment) = (&site.types[id], site.types[id].comment());
            let deprecated = kind::deprecation(site, id, &comment).is_some();
            let summary = format.sentence(&comment::first_sentence(&comment));
            context! { name => format.text(&ty.name), page => &ty.page, summary, deprecated }
        });
        let name = format.text(&resources[0].group_version().to_string());
        let comment = format.comment(&package_comment(&site.types[ids.start]));
        (ids.clone(), context! { name, comment, kinds => Value::from_iter(kinds) })
    };
    versions.map(version).collect()
}

fn package_comment(kind: &Type) -> String {
    let files = kind.decl.into_iter().flat_map(|decl| decl.package().files());
    let mut comments = files.map(|file| description(file, file.syntax.doc, None));
    comments.find(|comment| comment.starts_with("Package ")).unwrap_or_default()
}

/// A script, since a page on disk may not fetch JSON.
fn search_index(site: &Site, trees: &[Tree], sentences: &[Vec<String>]) -> String {
    let kinds: Vec<_> = site
        .resources
        .iter()
        .zip(&site.types)
        .zip(trees)
        .map(|((resource, ty), tree)| {
            (
                &ty.name,
                resource.group_version().to_string(),
                &ty.page,
                &resource.short_names,
                &tree.paths,
            )
        })
        .collect();
    let types = (site.resources.len()..site.types.len())
        .map(|id| (&site.types[id].name, site.types[id].package, site.address(id)));
    let parts = [
        serde_json::to_string(&kinds),
        serde_json::to_string(&types.collect::<Vec<_>>()),
        serde_json::to_string(sentences),
    ];
    let [kinds, types, sentences] = parts.map(Result::unwrap_or_default);
    format!("loadSearch({kinds},\n{types},\n{sentences});\n")
}
