//! Which structs and fields get an entry, under what name, and with what text.

use std::borrow::Cow;

use typekube_syntax::ast::{Field, File, TypeKind};
use typekube_syntax::{CommentGroup, Diagnostic, Severity, Span, is_exported};

use typekube_model::prose::swagger_literal;

/// An exported struct and the fields that JSON shows under their own names.
pub struct StructDoc<'a> {
    file: &'a File,
    /// The struct itself.
    pub this: Documented<'a>,
    /// Its fields, in source order.
    pub fields: Vec<Documented<'a>>,
    pub(super) type_parameters: usize,
}

/// A struct or a field.
pub struct Documented<'a> {
    /// A struct's Go name, or a field's JSON name.
    pub name: Cow<'a, str>,
    /// Its comment, escaped to stand between double quotes. Empty if nothing is to be published.
    pub text: String,
    span: Span,
}

/// The structs of one file, sorted by name.
pub fn structs(file: &File) -> Vec<StructDoc<'_>> {
    let structs = file.types().filter_map(|(declaration, spec)| {
        let name = file.text(spec.name);
        let TypeKind::Struct(fields) = &spec.ty.kind else { return None };
        // An alias of a struct literal can have no method, and upstream sees no struct in `(…)`.
        let is_plain = !spec.is_alias && !file.text(spec.ty.span).starts_with('(');
        (is_exported(name) && is_plain).then(|| StructDoc {
            file,
            this: documented(file, name.into(), spec.name, spec.doc.or(declaration.doc)),
            fields: documented_fields(file, fields),
            type_parameters: spec.parameters.len(),
        })
    });
    let mut structs: Vec<StructDoc> = structs.collect();
    structs.sort_by(|a, b| a.this.name.cmp(&b.this.name));
    structs
}

fn documented_fields<'a>(file: &'a File, fields: &[Field]) -> Vec<Documented<'a>> {
    let mut documented = Vec::with_capacity(fields.len());
    documented.extend(fields.iter().filter_map(|field| documented_field(file, field)));
    documented
}

fn documented_field<'a>(file: &'a File, field: &Field) -> Option<Documented<'a>> {
    let is_embedded = field.names.is_empty();
    let embedded_name = field.ty.base_name().filter(|_| is_embedded);
    // Of `A, B int` upstream documents only the first.
    let span = field
        .names
        .iter()
        .copied()
        .chain(embedded_name)
        .find(|&name| is_exported(file.text(name)))?;
    let json_name = file.tag(field).get("json").map(|json| match json {
        Cow::Borrowed(json) => Cow::Borrowed(before_comma(json)),
        Cow::Owned(json) => Cow::Owned(before_comma(&json).to_owned()),
    });
    let name = match json_name {
        Some(name) if name == "-" || name.is_empty() && is_embedded => return None,
        Some(name) if !name.is_empty() => name,
        _ => file.text(span).into(),
    };
    Some(documented(file, name, span, field.doc))
}

fn before_comma(json: &str) -> &str {
    json.bytes().position(|byte| byte == b',').map_or(json, |at| &json[..at])
}

fn documented<'a>(
    file: &File,
    name: Cow<'a, str>,
    span: Span,
    doc: Option<CommentGroup>,
) -> Documented<'a> {
    let text = doc.map(|doc| swagger_literal(doc, &file.source)).unwrap_or_default();
    Documented { name, text, span }
}

impl StructDoc<'_> {
    /// Whether the struct and all of its fields have text.
    pub fn is_complete(&self) -> bool {
        self.fields.iter().chain([&self.this]).all(|documented| !documented.text.is_empty())
    }

    /// A diagnostic for the struct and for each field that has no text.
    pub fn missing(&self, severity: Severity) -> impl Iterator<Item = Diagnostic> {
        let this = Some(&self.this).filter(|this| this.text.is_empty());
        let this =
            this.map(|this| (this.span, format!("type `{}` has no documentation", this.name)));
        let fields = self.fields.iter().filter(|field| field.text.is_empty()).map(|field| {
            (
                field.span,
                format!("field `{}` of `{}` has no documentation", field.name, self.this.name),
            )
        });
        this.into_iter().chain(fields).map(move |(span, message)| {
            Diagnostic::new(severity, "missing-doc", message)
                .at(self.file.locate(span))
                .help("write a comment on the line above; markers, TODO lines and text after `---` do not count")
        })
    }
}
