//! What has been learnt about types that were unknown.

use std::cell::Cell;

use bumpalo::Bump;

use crate::types::Type;

/// The most parts of one type. Each `.map(x, {x: x})` doubles them.
const MOST_PARTS: usize = 512;

pub struct Inference<'a> {
    arena: &'a Bump,
    bindings: Vec<Option<Type<'a>>>,
    /// What the attempt under way has overwritten.
    trail: Vec<(usize, Option<Type<'a>>)>,
    is_overwhelmed: Cell<bool>,
}

impl<'a> Inference<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        let bindings = Vec::with_capacity(32);
        Self { arena, bindings, trail: Vec::new(), is_overwhelmed: Cell::new(false) }
    }

    pub fn is_overwhelmed(&self) -> bool {
        self.is_overwhelmed.get()
    }

    pub fn fresh(&mut self) -> Type<'a> {
        Type::Unknown(self.reserve(1))
    }

    /// Makes some unknowns, and returns the number of the first.
    pub fn reserve(&mut self, count: usize) -> usize {
        let first = self.bindings.len();
        self.bindings.resize(first + count, None);
        first
    }

    /// A type of a signature, with unknowns from `first` on for its parameters.
    pub fn instantiate(&self, ty: Type<'a>, first: usize) -> Type<'a> {
        match ty {
            Type::Unknown(parameter) => Type::Unknown(first + parameter),
            _ => self.map_parts(ty, |part| self.instantiate(part, first)),
        }
    }

    /// With all that is known filled in.
    pub fn resolve(&self, ty: Type<'a>) -> Type<'a> {
        self.fill(ty, false, &mut 0)
    }

    /// The same, and `dyn` for all that is not.
    pub fn settle(&self, ty: Type<'a>) -> Type<'a> {
        self.fill(ty, true, &mut 0)
    }

    fn fill(&self, ty: Type<'a>, is_final: bool, parts: &mut usize) -> Type<'a> {
        *parts += 1;
        match ty {
            _ if *parts > MOST_PARTS => {
                self.is_overwhelmed.set(true);
                Type::Error
            }
            Type::Unknown(number) => match self.bindings[number] {
                Some(bound) => self.fill(bound, is_final, parts),
                None if is_final => Type::Dyn,
                None => ty,
            },
            _ => self.map_parts(ty, |part| self.fill(part, is_final, parts)),
        }
    }

    fn map_parts(&self, ty: Type<'a>, mut map: impl FnMut(Type<'a>) -> Type<'a>) -> Type<'a> {
        let mut mapped = |part: &Type<'a>| &*self.arena.alloc(map(*part));
        match ty {
            Type::List(item) => Type::List(mapped(item)),
            Type::Optional(inner) => Type::Optional(mapped(inner)),
            Type::Meta(Some(inner)) => Type::Meta(Some(mapped(inner))),
            Type::Map(key, value) => Type::Map(mapped(key), mapped(value)),
            _ => ty,
        }
    }

    /// The type of a literal's elements, given one more.
    pub fn join(&mut self, so_far: Option<Type<'a>>, next: Type<'a>) -> Type<'a> {
        match so_far {
            None => next,
            Some(so_far) if self.unify(&[(so_far, next)]) => more_general(so_far, next),
            Some(_) => Type::Dyn,
        }
    }

    /// Makes each pair agree. If one cannot, nothing is learnt from any.
    pub fn unify(&mut self, pairs: &[(Type<'a>, Type<'a>)]) -> bool {
        let agrees = pairs.iter().all(|&(one, other)| self.agree(one, other));
        while let Some((number, former)) = self.trail.pop() {
            if !agrees {
                self.bindings[number] = former;
            }
        }
        agrees
    }

    fn agree(&mut self, one: Type<'a>, other: Type<'a>) -> bool {
        if let Type::Unknown(number) = other {
            let was_bound = self.bindings[number].is_some();
            let is_bound = self.bind(number, one);
            if is_bound || was_bound {
                return is_bound;
            }
        }
        match (one, other) {
            (Type::Unknown(number), _) => self.bind(number, other),
            (Type::Dyn | Type::Error, _) | (_, Type::Dyn | Type::Error) => true,
            (Type::Null, ty) | (ty, Type::Null) => is_nullable(ty),
            (Type::Meta(_), Type::Meta(_)) => true,
            (Type::List(one), Type::List(other)) | (Type::Optional(one), Type::Optional(other)) => {
                self.agree(*one, *other)
            }
            (Type::Map(key, value), Type::Map(other_key, other_value)) => {
                self.agree(*key, *other_key) && self.agree(*value, *other_value)
            }
            _ => one == other,
        }
    }

    fn bind(&mut self, number: usize, ty: Type<'a>) -> bool {
        let former = self.bindings[number];
        if ty == Type::Unknown(number) || former == Some(ty) {
            return true;
        }
        if former.is_some_and(|former| !self.agree(ty, former)) {
            return false;
        }
        let ty = former.map_or(ty, |former| more_general(ty, former));
        if self.occurs(number, ty, &Cell::new(0)) {
            return former.is_some();
        }
        self.trail.push((number, self.bindings[number].replace(ty)));
        true
    }

    /// Whether binding an unknown to a type would make it endless, or as good as endless.
    fn occurs(&self, number: usize, ty: Type<'a>, parts: &Cell<usize>) -> bool {
        ty.has(&|part| match part {
            _ if parts.replace(parts.get() + 1) > MOST_PARTS => {
                self.is_overwhelmed.set(true);
                true
            }
            Type::Unknown(other) => {
                other == number
                    || self.bindings[other].is_some_and(|bound| self.occurs(number, bound, parts))
            }
            _ => false,
        })
    }
}

fn is_nullable(ty: Type) -> bool {
    use Type::*;
    ty.is_struct() || matches!(ty, Null | Optional(_) | Ip | Cidr | Duration | Timestamp)
}

fn more_general<'a>(one: Type<'a>, other: Type<'a>) -> Type<'a> {
    if covers(one, other) { one } else { other }
}

fn covers<'a>(one: Type<'a>, other: Type<'a>) -> bool {
    match (one, other) {
        (Type::Dyn | Type::Unknown(_), _) | (Type::Meta(_), Type::Meta(_)) => true,
        (Type::List(one), Type::List(other)) | (Type::Optional(one), Type::Optional(other)) => {
            covers(*one, *other)
        }
        (Type::Map(key, value), Type::Map(other_key, other_value)) => {
            covers(*key, *other_key) && covers(*value, *other_value)
        }
        _ => one == other,
    }
}
