//! Gives each expression a type, and each call the overloads that it may mean.

mod calls;
mod inference;
mod literals;

use bumpalo::Bump;
use inference::Inference;

use crate::Variable;
use crate::issues::Issues;
use crate::syntax::{ACCUMULATOR, Element, Expr, Fold, Kind, Literal, Meaning, Selection};
use crate::types::{Place, Type};

struct Checker<'a, 'i> {
    arena: &'a Bump,
    issues: &'i mut Issues,
    inference: Inference<'a>,
    /// The innermost comes last.
    scope: Vec<(&'a str, Type<'a>)>,
    /// The expressions whose types were not fully known when they were checked.
    unsettled: Vec<&'a Expr<'a>>,
}

pub use literals::check_literals;

pub fn check<'a>(
    expr: &'a Expr<'a>,
    variables: &[Variable<'a>],
    arena: &'a Bump,
    issues: &mut Issues,
) {
    let declare = |variable: &Variable<'a>| {
        let ty = variable.shape.map_or(Type::Dyn, |shape| shape.ty(Place::Root, arena));
        (variable.name, if variable.is_optional { Type::Optional(arena.alloc(ty)) } else { ty })
    };
    let mut scope = Vec::with_capacity(8);
    scope.extend(variables.iter().map(declare));
    let inference = Inference::new(arena);
    let mut checker = Checker { arena, issues, inference, scope, unsettled: Vec::new() };
    checker.check(expr);
    for expr in checker.unsettled {
        expr.ty.set(checker.inference.settle(expr.ty.get()));
    }
    if checker.inference.is_overwhelmed() {
        checker.issues.report(None, "the expression's types are too large to check");
    }
}

impl<'a> Checker<'a, '_> {
    fn check(&mut self, expr: &'a Expr<'a>) -> Type<'a> {
        let ty = match expr.kind {
            _ if self.inference.is_overwhelmed() => Type::Error,
            Kind::Literal(literal) => type_of(literal),
            Kind::Name(name) => self.name(expr, name),
            Kind::Select(operand, field, selection) => self.select(expr, operand, field, selection),
            Kind::Call { name, is_method, arguments } => {
                self.call(expr, name, is_method, arguments)
            }
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Message(name) => self.message(expr, name),
            Kind::Fold(fold) => self.fold(fold),
            Kind::Bind(name, value, body) => self.bind(name, value, body),
        };
        expr.ty.set(ty);
        if ty.has(&|part| matches!(part, Type::Unknown(_))) {
            self.unsettled.push(expr);
        }
        ty
    }

    fn name(&mut self, expr: &Expr, name: &str) -> Type<'a> {
        let variable = self.scope.iter().rev().find(|(known, _)| *known == name);
        let ty = variable.map(|&(_, ty)| ty).or_else(|| self.type_name(expr, name));
        ty.unwrap_or_else(|| self.undeclared(expr, name))
    }

    fn type_name(&self, expr: &Expr, name: &str) -> Option<Type<'a>> {
        let named = Type::named(name)?;
        expr.meaning.set(Meaning::Type(named.name()));
        Some(Type::Meta(Some(self.arena.alloc(named))))
    }

    fn message(&mut self, expr: &Expr, name: &str) -> Type<'a> {
        match self.name(expr, name) {
            Type::Error => Type::Error,
            Type::Meta(_) => self.fault(expr, format_args!("'{name}' is not a message type")),
            other => self.fault(expr, format_args!("'{other}' is not a type")),
        }
    }

    fn select(
        &mut self,
        expr: &Expr,
        operand: &'a Expr<'a>,
        field: &'a str,
        selection: Selection,
    ) -> Type<'a> {
        if matches!(field, "Duration" | "Timestamp" | "IP" | "CIDR")
            && let Some(ty) = dotted(expr).and_then(|name| self.type_name(expr, &name))
        {
            return ty;
        }
        let operand = self.check(operand);
        let (owner, is_optional) = match self.inference.resolve(operand) {
            Type::Optional(owner) => (*owner, true),
            owner => (owner, selection == Selection::Optional),
        };
        let ty = self.field(expr, owner, field);
        match selection {
            Selection::Presence => Type::Bool,
            _ if is_optional => Type::Optional(self.arena.alloc(ty)),
            _ => ty,
        }
    }

    fn field(&mut self, expr: &Expr, owner: Type<'a>, name: &'a str) -> Type<'a> {
        match owner {
            Type::Map(_, value) => *value,
            Type::Object(object) => match object.shape.field(name) {
                Some(field) => field.ty(Place::Below(&object.place, name), self.arena),
                None => self.fault(expr, format_args!("undefined field '{name}'")),
            },
            Type::Dyn | Type::Error | Type::Unknown(_) => {
                self.inference.unify(&[(Type::Dyn, owner)]);
                Type::Dyn
            }
            _ if owner.is_struct() => {
                self.fault(expr, format_args!("unexpected failed resolution of '{owner}'"))
            }
            _ => {
                self.fault(expr, format_args!("type '{owner}' does not support field selection"));
                Type::Dyn
            }
        }
    }

    fn list(&mut self, items: &[Element<'a>]) -> Type<'a> {
        let mut common = None;
        for &item in items {
            let ty = self.element(item);
            common = Some(self.inference.join(common, ty));
        }
        Type::List(self.or_unknown(common))
    }

    fn map(&mut self, entries: &[(&'a Expr<'a>, Element<'a>)]) -> Type<'a> {
        let (mut keys, mut values) = (None, None);
        for &(key, value) in entries {
            let key = self.check(key);
            keys = Some(self.inference.join(keys, key));
            let value = self.element(value);
            values = Some(self.inference.join(values, value));
        }
        Type::Map(self.or_unknown(keys), self.or_unknown(values))
    }

    fn or_unknown(&mut self, ty: Option<Type<'a>>) -> &'a Type<'a> {
        self.arena.alloc(ty.unwrap_or_else(|| self.inference.fresh()))
    }

    fn element(&mut self, element: Element<'a>) -> Type<'a> {
        match self.check(element.value) {
            ty if !element.is_optional || ty == Type::Dyn => ty,
            Type::Optional(inner) => *inner,
            ty => {
                self.mismatch(element.value, Type::Optional(self.arena.alloc(ty)));
                ty
            }
        }
    }

    fn fold(&mut self, fold: &Fold<'a>) -> Type<'a> {
        let (range, start) = (self.check(fold.range), self.check(fold.expansion.start));
        let (key, value, single) = self.loop_types(fold.range, range);
        let outer = self.scope.len();
        self.scope.push((ACCUMULATOR, start));
        match fold.variables {
            (first, Some(second)) => self.scope.extend([(first, key), (second, value)]),
            (only, None) => self.scope.push((only, single)),
        }
        self.check(fold.expansion.condition);
        let step = self.check(fold.expansion.step);
        if !self.inference.unify(&[(start, step)]) {
            self.mismatch(fold.expansion.step, start);
        }
        let result = self.check(fold.expansion.result);
        self.scope.truncate(outer);
        self.inference.resolve(result)
    }

    /// The types of a loop's first and second variable, and of its only one.
    fn loop_types(&mut self, range: &Expr, ty: Type<'a>) -> (Type<'a>, Type<'a>, Type<'a>) {
        match self.inference.resolve(ty) {
            Type::List(&item) => (Type::Int, item, item),
            Type::Map(&key, &value) => (key, value, key),
            vague @ (Type::Dyn | Type::Error | Type::Unknown(_)) => {
                self.inference.unify(&[(Type::Dyn, vague)]);
                (Type::Dyn, Type::Dyn, Type::Dyn)
            }
            other => {
                let fault = "cannot be range of a comprehension (must be list, map, or dynamic)";
                self.fault(range, format_args!("expression of type '{other}' {fault}"));
                (Type::Error, Type::Error, Type::Error)
            }
        }
    }

    fn bind(&mut self, name: &'a str, value: &'a Expr<'a>, body: &'a Expr<'a>) -> Type<'a> {
        let ty = self.check(value);
        self.scope.push((name, ty));
        let result = self.check(body);
        self.scope.pop();
        self.inference.resolve(result)
    }

    fn undeclared(&mut self, expr: &Expr, name: &str) -> Type<'a> {
        self.fault(expr, format_args!("undeclared reference to '{name}' (in container '')"))
    }

    fn mismatch(&mut self, expr: &Expr<'a>, expected: Type<'a>) {
        self.fault(expr, mismatch(expected, expr.ty.get()));
    }

    fn fault(&mut self, expr: &Expr, message: impl std::fmt::Display) -> Type<'a> {
        self.issues.report(expr.at, message);
        Type::Error
    }
}

fn mismatch(expected: Type, found: Type) -> String {
    format!("expected type '{expected}' but found '{found}'")
}

fn type_of(literal: Literal) -> Type<'static> {
    match literal {
        Literal::Null => Type::Null,
        Literal::Bool(_) => Type::Bool,
        Literal::Int(_) => Type::Int,
        Literal::Uint(_) => Type::Uint,
        Literal::Double(_) => Type::Double,
        Literal::String(_) => Type::String,
        Literal::Bytes(_) => Type::Bytes,
    }
}

/// `a.b.c`, if it is no more than that.
fn dotted(expr: &Expr) -> Option<String> {
    match expr.kind {
        Kind::Name(name) => Some(name.to_owned()),
        Kind::Select(operand, field, Selection::Plain) => Some(dotted(operand)? + "." + field),
        _ => None,
    }
}
