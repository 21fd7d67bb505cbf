//! The statements of `DeepCopyInto`. Wherever they stand, `in` and `out` point to the value at hand.
//!
//! Fields, items, map values and pointers each choose among the same few ways to copy, but by
//! slightly different tests. The differences are upstream's, and show in its bytes.

use typekube_model::{Package, Struct, Type, TypeDecl};
use typekube_syntax::{Diagnostic, Location, MAX_NESTING};

use super::code::Code;
use super::imports::Imports;
use super::traits::{Depth, Depths, Written};

type Outcome<T = ()> = Result<T, Diagnostic>;

/// Writes the code of one package.
pub struct Copier<'a> {
    pub code: Code,
    pub imports: Imports<'a>,
    depths: Depths<'a>,
    /// The types whose copying is being written out, outermost first.
    entered: Vec<Type<'a>>,
}

impl<'a> Copier<'a> {
    pub fn new(package: &'a Package<'a>) -> Self {
        let imports = Imports::new(package);
        Self { code: Code::default(), imports, depths: Depths::default(), entered: Vec::new() }
    }

    /// Copies a declared type, which its method calls `name`.
    pub fn declared(&mut self, decl: TypeDecl<'a>, name: &str) -> Outcome {
        self.entered = vec![Type::Named(decl.named())];
        let copied = self.contents(&Type::Named(decl.named()), Some(name));
        copied.map_err(|error| located(error, || decl.location()))
    }

    /// Copies a value that lies inside another.
    fn inner(&mut self, ty: &Type<'a>) -> Outcome {
        if self.entered.len() > MAX_NESTING {
            return Err(uncopyable(format!("this type has over {MAX_NESTING} levels")));
        }
        let is_reentered = ty.as_named().is_some() && self.entered.contains(ty);
        if is_reentered && matches!(ty.underlying()?, Type::Map(..) | Type::Slice(_)) {
            self.code.lines("*out = in.DeepCopy()");
            return Ok(());
        }
        self.entered.push(ty.clone());
        self.contents(ty, None)?;
        self.entered.pop();
        Ok(())
    }

    fn contents(&mut self, ty: &Type<'a>, name: Option<&str>) -> Outcome {
        let underlying = ty.underlying()?;
        if matches!(underlying, Type::Map(..) | Type::Slice(_)) {
            let name = name.map_or_else(|| self.spell(ty), |name| Ok(name.to_owned()))?;
            self.code.lines(&format!("*out = make({name}, len(*in))"));
        }
        match underlying {
            Type::Struct(fields) => self.fields(&fields),
            Type::Slice(item) => self.items(&item, "copy(*out, *in)"),
            Type::Array(_, item) => self.items(&item, "*out = *in"),
            Type::Map(key, value) => self.entries(&key, &value),
            Type::Pointer(target) => self.target(&target),
            other => refuse_opaque(ty).and_then(|()| self.place("*in", "*out", &other)),
        }
    }

    fn fields(&mut self, fields: &Struct<'a>) -> Outcome {
        self.code.lines("*out = *in");
        for field in fields.fields().iter().filter(|field| field.name() != "_") {
            let copied = self.field(field.name(), &field.ty()?);
            copied.map_err(|error| located(error, || field.type_location()))?;
        }
        Ok(())
    }

    fn field(&mut self, name: &str, ty: &Type<'a>) -> Outcome {
        let (from, to) = (format!("in.{name}"), format!("out.{name}"));
        let statement = match (written_on_value(ty)?, ty.underlying()?) {
            (Some(written), _) if written.returns_pointer(ty)? => {
                format!("{from}.DeepCopyInto(&{to})")
            }
            (Some(_), _) => format!("{to} = {from}.DeepCopy()"),
            (None, Type::Basic(_)) => return Ok(()),
            (None, Type::Array(..)) if self.depths.of(ty)? < Depth::Deep => return Ok(()),
            (None, Type::Struct(_)) if self.depths.of(ty)? == Depth::Flat => {
                format!("{to} = {from}")
            }
            _ => return self.place(&from, &to, ty),
        };
        self.code.lines(&statement);
        Ok(())
    }

    fn items(&mut self, item: &Type<'a>, all_at_once: &str) -> Outcome {
        let has_method = written_on_value(item)?.is_some();
        if !has_method && self.is_assigned(item)? {
            self.code.lines(all_at_once);
            return Ok(());
        }
        self.code.lines("for i := range *in {");
        match has_method {
            true => self.code.lines("(*in)[i].DeepCopyInto(&(*out)[i])"),
            false => self.place("(*in)[i]", "(*out)[i]", item)?,
        }
        self.code.lines("}");
        Ok(())
    }

    fn entries(&mut self, key: &Type<'a>, value: &Type<'a>) -> Outcome {
        if self.depths.of(key)? == Depth::Deep && !matches!(key, Type::Parameter(_)) {
            return Err(uncopyable(format!("a map's keys cannot be copied if they are `{key}`")));
        }
        self.code.lines("for key, val := range *in {");
        let (written, underlying) = (Written::of(value)?, value.underlying()?);
        if written.any() {
            let wants_pointer = matches!(underlying, Type::Pointer(_));
            self.code.lines(match (written.returns_pointer(value)?, wants_pointer) {
                (false, true) => "{\nx := val.DeepCopy()\n(*out)[key] = &x\n}",
                (true, false) => "(*out)[key] = *val.DeepCopy()",
                _ => "(*out)[key] = val.DeepCopy()",
            });
        } else if is_reference(&underlying) {
            let name = self.spell(&underlying)?;
            self.code.lines(&format!("var outVal {name}"));
            self.code.lines("if val == nil {\n(*out)[key] = nil\n} else {");
            self.code.lines("inVal := (*in)[key]\nin, out := &inVal, &outVal");
            self.inner(value)?;
            self.code.lines("}\n(*out)[key] = outVal");
        } else if self.depths.of(value)? != Depth::Flat && self.gets_methods(value)? {
            self.code.lines("(*out)[key] = *val.DeepCopy()");
        } else if self.depths.of(value)? < Depth::Deep {
            self.code.lines("(*out)[key] = val");
        } else {
            refuse_opaque(value)?;
            let name = self.spell(value)?;
            self.code.lines(&format!("var outVal {name}"));
            self.place("val", "outVal", value)?;
            self.code.lines("(*out)[key] = outVal");
        }
        self.code.lines("}");
        Ok(())
    }

    /// Copies what a pointer that is not nil points to.
    fn target(&mut self, target: &Type<'a>) -> Outcome {
        refuse_opaque(target)?;
        if let Some(written) = written_on_value(target)? {
            self.code.lines(match written.returns_pointer(target)? {
                true => "*out = (*in).DeepCopy()",
                false => "x := (*in).DeepCopy()\n*out = &x",
            });
            return Ok(());
        }
        let name = self.spell(target)?;
        self.code.lines(&format!("*out = new({name})"));
        if self.is_assigned(target)? {
            self.code.lines("**out = **in");
            return Ok(());
        }
        self.place("**in", "**out", target)
    }

    /// Copies from one addressable expression to another.
    fn place(&mut self, from: &str, to: &str, ty: &Type<'a>) -> Outcome {
        refuse_opaque(ty)?;
        let (from_address, to_address) = (address(from), address(to));
        match ty.underlying()? {
            // Only at run time is it known which methods the type's argument has.
            Type::Parameter(name) => self.code.lines(&format!(
                "if value, ok := any({from}).(interface{{ DeepCopy() {name} }}); ok {{\n\
                 {to} = value.DeepCopy()\n\
                 }} else if value, ok := any({from_address}).(interface{{ DeepCopyInto(*{name}) }}); ok {{\n\
                 value.DeepCopyInto({to_address})\n\
                 }} else {{\n{to} = {from}\n}}"
            )),
            Type::Basic(_) => self.code.lines(&format!("{to} = {from}")),
            _ if self.gets_methods(ty)? => {
                let receiver =
                    if from.starts_with('*') { &format!("({from_address})") } else { from };
                self.code.lines(&format!("{receiver}.DeepCopyInto({to_address})"));
            }
            underlying => {
                let guard =
                    if is_reference(&underlying) { &format!("if {from} != nil ") } else { "" };
                self.code.lines(&format!("{guard}{{\nin, out := {from_address}, {to_address}"));
                self.inner(ty)?;
                self.code.lines("}");
            }
        }
        Ok(())
    }

    /// Whether an item, or the target of a pointer, is copied by assignment.
    fn is_assigned(&mut self, ty: &Type<'a>) -> Outcome<bool> {
        Ok(match self.depths.of(&ty.underlying()?)? {
            Depth::Flat => true,
            Depth::FlatUnseen => !self.gets_methods(ty)?,
            Depth::Deep => false,
        })
    }

    /// Whether it is a declared struct, and so taken to have generated methods. Those of a generic
    /// one cannot copy an argument such as `[]string`, so such an instance is copied in place.
    fn gets_methods(&self, ty: &Type<'a>) -> Outcome<bool> {
        let Type::Named(named) = ty.unaliased()? else { return Ok(false) };
        let mut is_copied_in_place = false;
        for argument in &named.arguments {
            let argument = argument.underlying()?;
            is_copied_in_place |= is_reference(&argument) || matches!(argument, Type::Array(..));
        }
        let is_struct = matches!(named.underlying()?, Type::Struct(_));
        Ok(is_struct && (!is_copied_in_place || self.entered.contains(ty)))
    }

    fn spell(&mut self, ty: &Type<'a>) -> Outcome<String> {
        self.imports.spell(ty).ok_or_else(|| {
            uncopyable(format!("generated code has no name for `{ty}`"))
                .help("use a declared struct, or a type that has `DeepCopy` and `DeepCopyInto`")
        })
    }
}

/// The methods written for a type, if it has any and is no pointer.
fn written_on_value(ty: &Type) -> Outcome<Option<Written>> {
    let is_pointer = matches!(ty.unaliased()?, Type::Pointer(_));
    Ok(Some(Written::of(ty)?).filter(|written| written.any() && !is_pointer))
}

fn is_reference(underlying: &Type) -> bool {
    matches!(underlying, Type::Pointer(_) | Type::Slice(_) | Type::Map(..))
}

fn address(expression: &str) -> String {
    expression.strip_prefix('*').map_or_else(|| format!("&{expression}"), str::to_owned)
}

fn refuse_opaque(ty: &Type) -> Outcome {
    let kind = match ty.underlying()? {
        Type::Any | Type::Interface { .. } => "an interface",
        Type::Function => "a function",
        Type::Channel => "a channel",
        _ => return Ok(()),
    };
    Err(uncopyable(format!("`{ty}` is {kind}, which cannot be copied")))
}

fn uncopyable(message: String) -> Diagnostic {
    Diagnostic::error("deepcopy", message).help(
        "write `DeepCopyInto` for the type yourself, or mark it `+kubebuilder:object:generate=false`",
    )
}

/// The innermost field or type that is known is where the error is shown.
fn located(error: Diagnostic, location: impl FnOnce() -> Location) -> Diagnostic {
    if error.location.is_some() { error } else { error.at(location()) }
}
