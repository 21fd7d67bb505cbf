//! What decides how a type is copied: the methods written for it, and whether it points anywhere.

use rustc_hash::FxHashMap;
use typekube_model::{Method, Named, Type, TypeDecl};
use typekube_syntax::ast::TypeKind;
use typekube_syntax::{Diagnostic, MAX_NESTING};

/// What a method is called on. `DeepCopy` returns the same.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    Value,
    Pointer,
}

/// The deepcopy methods in a type's source. Generated ones are hidden by their build tag, and
/// promoted ones copy another type.
#[derive(Clone, Copy, Default)]
pub struct Written {
    pub copy: Option<Receiver>,
    pub copy_into: bool,
}

impl Written {
    /// The methods of a type, or of the one that it points to.
    pub fn of(ty: &Type) -> Result<Self, Diagnostic> {
        let (target, is_pointer) = match ty.unaliased()? {
            Type::Pointer(element) => (element.unaliased()?, true),
            other => (other, false),
        };
        let Some(&Named { decl, .. }) = target.as_named() else { return Ok(Self::default()) };
        if !is_pointer && is_copyable_interface(decl) {
            return Ok(Self { copy: Some(Receiver::Value), copy_into: false });
        }
        let copy = decl.method("DeepCopy").and_then(|method| {
            let receiver =
                if method.has_pointer_receiver() { Receiver::Pointer } else { Receiver::Value };
            has_signature(method, decl, &[], &[receiver]).then_some(receiver)
        });
        let copy_into = decl
            .method("DeepCopyInto")
            .is_some_and(|method| has_signature(method, decl, &[Receiver::Pointer], &[]));
        Ok(Self { copy, copy_into })
    }

    /// Whether there is either. The other is then taken to be generated.
    pub fn any(self) -> bool {
        self.copy.is_some() || self.copy_into
    }

    /// Whether `DeepCopy` on `ty` returns a pointer, or will once it is generated.
    pub fn returns_pointer(self, ty: &Type) -> Result<bool, Diagnostic> {
        Ok(match (self.copy, ty.pointee()) {
            (Some(receiver), _) => receiver == Receiver::Pointer,
            (None, Type::Named(named)) if named.decl.spec.is_alias => true,
            (None, target) => !matches!(target.underlying()?, Type::Map(..) | Type::Slice(_)),
        })
    }
}

/// Whether a method takes and returns `decl` in these forms, and nothing else.
fn has_signature<'a>(
    method: Method<'a>,
    decl: TypeDecl<'a>,
    parameters: &[Receiver],
    results: &[Receiver],
) -> bool {
    let form = |ty: &Type<'a>| {
        let (target, form) = match ty {
            Type::Pointer(element) => (&**element, Receiver::Pointer),
            other => (other, Receiver::Value),
        };
        (target.as_named()?.decl == decl).then_some(form)
    };
    let are = |types: Result<Vec<Type<'a>>, _>, forms: &[Receiver]| {
        types.is_ok_and(|types| types.iter().map(form).eq(forms.iter().copied().map(Some)))
    };
    are(method.parameters(), parameters) && are(method.results(), results)
}

/// Whether it is an interface `I` with `DeepCopy() I`. The parser keeps only an interface's text.
fn is_copyable_interface(decl: TypeDecl) -> bool {
    matches!(decl.spec.ty.kind, TypeKind::Interface { .. })
        && decl
            .scope
            .text(decl.spec.ty.span)
            .split(['\n', ';', '{', '}'])
            .any(|line| line.split_whitespace().take(2).eq(["DeepCopy()", decl.name()]))
}

/// Whether assigning a value copies all of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Flat,
    /// It does, but upstream cannot tell, as it looks into neither aliases nor arrays.
    FlatUnseen,
    Deep,
}

/// The [`Depth`] of each declared type that was asked about.
#[derive(Default)]
pub struct Depths<'a>(FxHashMap<Named<'a>, Depth>);

impl<'a> Depths<'a> {
    pub fn of(&mut self, ty: &Type<'a>) -> Result<Depth, Diagnostic> {
        self.within(ty, 0)
    }

    fn within(&mut self, ty: &Type<'a>, nesting: usize) -> Result<Depth, Diagnostic> {
        Ok(match ty {
            Type::Basic(_) => Depth::Flat,
            Type::Array(_, element) => self.within(element, nesting + 1)?.max(Depth::FlatUnseen),
            Type::Struct(fields) => {
                let mut depth = Depth::Flat;
                for field in fields.fields() {
                    if depth < Depth::Deep {
                        depth = depth.max(self.within(&field.ty()?, nesting + 1)?);
                    }
                }
                depth
            }
            Type::Named(named) if nesting > MAX_NESTING => return Err(named.decl.endless()),
            Type::Named(named) => {
                if let Some(&depth) = self.0.get(named) {
                    return Ok(depth);
                }
                let least = if named.decl.spec.is_alias { Depth::FlatUnseen } else { Depth::Flat };
                let depth = self.within(&named.underlying()?, nesting + 1)?.max(least);
                self.0.insert(named.clone(), depth);
                depth
            }
            _ => Depth::Deep,
        })
    }
}
