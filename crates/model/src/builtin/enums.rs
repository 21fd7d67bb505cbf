//! The values of a string type that is marked `+enum`.

use std::collections::BTreeMap;
use std::sync::Arc;

use elsa::sync::FrozenMap;
use typekube_syntax::{Diagnostic, literal};

use super::deriver::{Deriver, View};
use crate::markers::MarkerId;
use crate::{Basic, Type, TypeDecl};

/// What has been found so far.
pub type Enums<'a> = FrozenMap<TypeDecl<'a>, Box<Option<Enum<'a>>>>;

pub struct Enum<'a> {
    /// Sorted as their Go literals are.
    pub values: Arc<[&'a str]>,
    /// The lines that it adds to the comment of a field.
    pub description: Vec<String>,
}

impl<'a> Deriver<'a> {
    /// The enum that a type, or the type that it points to, is.
    pub(super) fn enum_of(&self, ty: &Type<'a>) -> Result<Option<&Enum<'a>>, Diagnostic> {
        let ty = match ty.unaliased()? {
            Type::Pointer(element) => element.unaliased()?,
            other => other,
        };
        let Type::Named(named) = &ty else { return Ok(None) };
        if let Some(known) = self.enums.get(&named.decl) {
            return Ok(known.as_ref());
        }
        let is_enum = self.tags_of(named.decl).has(MarkerId::OpenApiEnum)
            && ty.underlying()? == Type::Basic(Basic::String);
        let found = is_enum.then(|| self.collect_enum(named.decl)).transpose()?;
        Ok(self.enums.insert(named.decl, Box::new(found)).as_ref())
    }

    fn collect_enum(&self, decl: TypeDecl<'a>) -> Result<Enum<'a>, Diagnostic> {
        let packages = match &self.view {
            View::Wire => vec![decl.package()],
            View::Generator { inputs, .. } => inputs.iter().copied().collect(),
        };
        let mut by_literal: BTreeMap<String, (&str, String, &str)> = BTreeMap::new();
        for constant in packages.into_iter().flat_map(|package| package.constants_of(decl)) {
            let Some(value) = constant.value()?.as_str() else { continue };
            let found = (value, constant.tags().lines().join(" "), constant.name());
            let kept = by_literal.entry(literal::quote(value)).or_insert_with(|| found.clone());
            // Of two names for one value, the one with the longer comment speaks.
            if (kept.1.len(), &found.1, found.2) < (found.1.len(), &kept.1, kept.2) {
                *kept = found;
            }
        }
        let mut description: Vec<String> = by_literal
            .iter()
            .map(|(literal, (_, comment, name))| describe(literal, comment, name))
            .collect();
        description.sort_unstable();
        if !description.is_empty() {
            description.splice(..0, [String::new(), "Possible enum values:".to_owned()]);
        }
        Ok(Enum { values: by_literal.values().map(|(value, ..)| *value).collect(), description })
    }
}

fn describe(literal: &str, comment: &str, name: &str) -> String {
    let comment = comment.trim();
    let words: Vec<&str> =
        comment.strip_prefix(name).unwrap_or(comment).trim().split_ascii_whitespace().collect();
    format!(" - `{literal}` {}", words.join(" "))
}
