//! Methods: their signatures, the few bodies that define schemas, and promotion by embedding.

use rustc_hash::FxHashSet;
use typekube_syntax::ast::{Function, Parameter, TypeKind};
use typekube_syntax::{Diagnostic, Location, literal};

use super::types::Context;
use super::{FileScope, Type};

/// A declared method.
#[derive(Clone, Copy)]
pub struct Method<'a> {
    /// Its file.
    pub scope: FileScope<'a>,
    /// Its header.
    pub syntax: &'a Function,
}

impl<'a> Method<'a> {
    /// Where its name is written.
    pub fn location(self) -> Location {
        self.scope.locate(self.syntax.name)
    }

    /// Whether its receiver is `*T`, not `T`.
    pub fn has_pointer_receiver(self) -> bool {
        self.syntax
            .receiver
            .as_ref()
            .is_some_and(|receiver| matches!(receiver.kind, TypeKind::Pointer(_)))
    }

    /// The type of each parameter.
    pub fn parameters(self) -> Result<Vec<Type<'a>>, Diagnostic> {
        self.resolve(&self.syntax.parameters)
    }

    /// The type of each result.
    pub fn results(self) -> Result<Vec<Type<'a>>, Diagnostic> {
        self.resolve(&self.syntax.results)
    }

    /// The strings of a body that only returns a string, a `[]string{…}` or `nil`. Each may be a
    /// literal or a constant of this package.
    pub fn returned_strings(self) -> Result<Vec<String>, Diagnostic> {
        self.read_body().ok_or_else(|| {
            let message = format!("the result of `{}` is not plain to see", self.scope.text(self.syntax.name));
            Diagnostic::error("method-body", message)
                .at(self.location())
                .help("typekube does not run Go; make the body one `return` of string literals or constants")
        })
    }

    fn read_body(self) -> Option<Vec<String>> {
        let body = self.scope.text(self.syntax.body?).strip_prefix('{')?.strip_suffix('}')?;
        let mut rest = after_comments(after_comments(body).strip_prefix("return")?);
        rest = rest.strip_prefix("nil").or_else(|| rest.strip_prefix("[]string{")).unwrap_or(rest);
        let mut strings = Vec::new();
        loop {
            rest = after_comments(rest);
            let length = match rest.chars().next() {
                None => return Some(strings),
                Some(',' | '}' | ';') => {
                    rest = &rest[1..];
                    continue;
                }
                Some('"') => literal::quoted_length(rest)?,
                Some('`') => rest[1..].find('`')? + 2,
                Some(_) => {
                    rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())
                }
            };
            let (word, after) = rest.split_at(length);
            strings.push(match literal::unquote(word) {
                Some(value) => value.into_owned(),
                None => self.scope.package.find_constant(word)?.value().ok()?.as_str()?.to_owned(),
            });
            rest = after;
        }
    }

    fn resolve(self, parameters: &'a [Parameter]) -> Result<Vec<Type<'a>>, Diagnostic> {
        let receiver = self.syntax.receiver.as_ref().map(|receiver| match &receiver.kind {
            TypeKind::Pointer(element) => &element.kind,
            kind => kind,
        });
        let own_names = match receiver {
            Some(TypeKind::Name { arguments, .. }) => &arguments[..],
            _ => &[],
        };
        let context = Context { receiver_parameters: own_names, ..Context::of_file(self.scope) };
        let each = parameters
            .iter()
            .flat_map(|parameter| std::iter::repeat_n(&parameter.ty, parameter.count));
        each.map(|ty| context.resolve(ty)).collect()
    }
}

fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).map_or("", |(_, after)| after);
    }
}

impl<'a> Type<'a> {
    /// The method that `value.name` would select on a pointer to this type: its own, or the one
    /// that the least embedding promotes. Methods of interfaces are not known.
    pub fn find_method(&self, name: &str) -> Option<Method<'a>> {
        let mut level = vec![self.clone()];
        let mut seen = FxHashSet::default();
        while !level.is_empty() {
            let types = level.iter().filter_map(|ty| ty.pointee().unaliased().ok());
            let types: Vec<Type> = types.filter(|ty| !seen.contains(ty)).collect();
            let mut methods = types.iter().filter_map(|ty| ty.as_named()?.decl.method(name));
            if let Some(method) = methods.next() {
                // Two at the same depth hide each other.
                return methods.next().is_none().then_some(method);
            }
            level = types
                .into_iter()
                .filter(|ty| seen.insert(ty.clone()))
                .flat_map(|ty| ty.embedded())
                .collect();
        }
        None
    }

    fn embedded(&self) -> Vec<Type<'a>> {
        let Ok(Type::Struct(fields)) = self.underlying() else { return Vec::new() };
        fields
            .fields()
            .iter()
            .filter(|field| field.is_embedded())
            .filter_map(|field| field.ty().ok())
            .collect()
    }
}
