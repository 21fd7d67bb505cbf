//! A field's default: its `+default`, or the zero that Go decodes an absent field to.

use serde_json::{Value, json};
use typekube_syntax::{Diagnostic, MAX_NESTING};

use super::DefaultValue;
use super::deriver::{Deriver, View};
use super::members::Member;
use crate::markers::arguments::parse_json;
use crate::markers::{MarkerId, Tags};
use crate::{Basic, Constant, Package, Type, did_you_mean};

impl<'a> Deriver<'a> {
    pub(super) fn default(
        &self,
        member: &Member<'a>,
        ty: &Type<'a>,
        omits_empty: bool,
    ) -> Result<Option<DefaultValue<'a>>, Diagnostic> {
        let zero = forced_zero(ty, omits_empty)?;
        let Some((text, tags, package)) = self.default_marker(member, ty)? else {
            return Ok(zero.map(DefaultValue::Json));
        };
        let symbol = text.strip_prefix("ref(").and_then(|rest| rest.strip_suffix(')'));
        if let Some(symbol) = symbol.filter(|symbol| !symbol.is_empty() && !symbol.contains('"')) {
            return match zero {
                Some(zero) => Ok(Some(DefaultValue::Json(zero))),
                None => self.constant(symbol, package, &tags).map(Some),
            };
        }
        match (parse_json(text).map_err(|cause| tags.error(text, cause))?, zero) {
            (Value::Null, zero) => Ok(zero.map(DefaultValue::Json)),
            (value, Some(zero)) if value != zero => {
                let why = format!("Go always sends the field, as {zero} if it is unset");
                let error = tags.error(text, format!("this default can never apply: {why}"));
                Err(error.help("make the field a pointer with `omitempty`"))
            }
            (value, _) => Ok(Some(DefaultValue::Json(value))),
        }
    }

    /// The field's `+default`, or else its type's, with the package that it is written for.
    fn default_marker(
        &self,
        member: &Member<'a>,
        ty: &Type<'a>,
    ) -> Result<Option<(&'a str, Tags<'a>, &'a Package<'a>)>, Diagnostic> {
        let text = |tags: &Tags<'a>| {
            tags.single(MarkerId::Default).map(|text| text.filter(|text| !text.is_empty()))
        };
        if let Some(text) = text(&member.tags)? {
            return Ok(Some((text, member.tags.clone(), member.owner)));
        }
        // The shape has been found, so the pointers come to an end.
        let mut current = ty.pointee().unaliased()?;
        loop {
            if let Type::Named(named) = &current {
                let tags = self.tags_of(named.decl);
                if let Some(text) = text(&tags)? {
                    return Ok(Some((text, tags, named.decl.package())));
                }
            }
            let Type::Pointer(element) = current.underlying()? else { return Ok(None) };
            current = element.unaliased()?;
        }
    }

    /// `Name` or `import/path.Name`.
    fn constant(
        &self,
        symbol: &'a str,
        owner: &'a Package<'a>,
        tags: &Tags,
    ) -> Result<DefaultValue<'a>, Diagnostic> {
        let (path, name) = symbol.rsplit_once('.').unwrap_or((owner.path(), symbol));
        if let View::Generator { .. } = self.view {
            // The compiler will look it up, and it may be a variable.
            return Ok(DefaultValue::Constant { package: path, name, value: None });
        }
        let package = owner.import(path).map_err(|cause| match cause.location {
            Some(_) => cause,
            None => {
                tags.error(symbol, cause.message).help("write the whole import path before the dot")
            }
        })?;
        let constant = package.find_constant(name).ok_or_else(|| {
            let help = did_you_mean(name, package.constants().map(Constant::name))
                .unwrap_or("`ref(…)` takes a constant".into());
            tags.error(symbol, format!("package {path} declares no constant `{name}`")).help(help)
        })?;
        Ok(DefaultValue::Constant { package: path, name, value: Some(constant.value()?.to_json()) })
    }
}

/// The value that a field of this type is sent with when it is unset, if it is sent at all.
fn forced_zero(ty: &Type, omits_empty: bool) -> Result<Option<Value>, Diagnostic> {
    let mut current = ty.unaliased()?;
    for _ in 0..MAX_NESTING {
        let fields = match current.underlying()? {
            // Such a type decides for itself, and by convention it sends null.
            Type::Struct(_)
                if current
                    .as_named()
                    .is_some_and(|named| named.decl.method("UnmarshalJSON").is_some()) =>
            {
                break;
            }
            Type::Struct(fields) => fields,
            Type::Basic(_) if omits_empty => break,
            Type::Basic(Basic::Bool) => return Ok(Some(json!(false))),
            Type::Basic(Basic::String) => return Ok(Some(json!(""))),
            Type::Basic(_) => return Ok(Some(json!(0))),
            _ => break,
        };
        match fields.only_field().filter(|only| only.is_embedded()) {
            Some(wrapped) => current = wrapped.ty()?.unaliased()?,
            None => return Ok(Some(json!({}))),
        }
    }
    Ok(None)
}
