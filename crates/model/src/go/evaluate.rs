//! The values of constant expressions.

use std::cmp::Ordering;

use serde_json::Value;
use typekube_syntax::ast::{Expr, ExprKind, TypeKind};
use typekube_syntax::{Diagnostic, MAX_NESTING, Span, literal};

use super::{Basic, Constant, FileScope, Package};

/// The longest constant string, in bytes. A few lines that each double the last would fill memory.
const MAX_STRING: usize = 1 << 20;

/// The value of a constant.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum ConstantValue {
    Bool(bool),
    Int(i128),
    Float(f64),
    String(String),
}

use ConstantValue::{Bool, Float, Int};

impl ConstantValue {
    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The value as JSON.
    pub fn to_json(&self) -> Value {
        match self {
            Bool(value) => (*value).into(),
            Int(value) => {
                serde_json::Number::from_i128(*value).map_or((*value as f64).into(), Value::Number)
            }
            Float(value) => (*value).into(),
            Self::String(text) => text.as_str().into(),
        }
    }

    fn as_float(&self) -> Option<f64> {
        match self {
            Int(value) => Some(*value as f64),
            Float(value) => Some(*value),
            _ => None,
        }
    }

    fn converted(self, to: Basic) -> Option<Self> {
        match self {
            Int(code) if to == Basic::String => {
                Some(Self::String(char::from_u32(code.try_into().ok()?)?.into()))
            }
            Int(value) if to.is_float() => Some(Float(value as f64)),
            Float(value) if to.is_integer() => (value.fract() == 0.0).then_some(Int(value as i128)),
            same => Some(same),
        }
    }
}

pub(super) fn expression<'a>(
    scope: FileScope<'a>,
    expression: &'a Expr,
) -> Result<ConstantValue, Diagnostic> {
    Evaluator { scope, iota: 0 }.value(expression, 0)
}

pub(super) fn constant<'a>(
    constant: Constant<'a>,
    depth: usize,
) -> Result<&'a ConstantValue, Diagnostic> {
    let Constant { scope, entry } = constant;
    if let Some(known) = entry.value.get() {
        return Ok(known);
    }
    let evaluator = Evaluator { scope, iota: entry.iota };
    let mut value =
        evaluator.value(entry.expression.ok_or_else(|| evaluator.unknown(entry.name))?, depth)?;
    if let Some(&TypeKind::Name { package, name, .. }) = entry.ty.map(|ty| &ty.kind) {
        value =
            evaluator.convert(value, package, name).ok_or_else(|| evaluator.unknown(entry.name))?;
    }
    Ok(entry.value.get_or_init(|| value))
}

pub(super) fn is_comparison(operator: &str) -> bool {
    matches!(operator, "==" | "!=" | "<" | "<=" | ">" | ">=")
}

struct Evaluator<'a> {
    scope: FileScope<'a>,
    iota: usize,
}

impl<'a> Evaluator<'a> {
    fn value(&self, expression: &'a Expr, depth: usize) -> Result<ConstantValue, Diagnostic> {
        if depth > MAX_NESTING {
            let message =
                format!("this constant is defined by itself, or over {MAX_NESTING} levels deep");
            return Err(Diagnostic::error("limit", message).at(self.scope.locate(expression.span)));
        }
        let (text, inner) =
            (self.scope.text(expression.span), |operand| self.value(operand, depth + 1));
        let value = match &expression.kind {
            ExprKind::Number => number(text),
            ExprKind::Rune => literal::rune(text).map(|rune| Int(u32::from(rune).into())),
            ExprKind::String => {
                literal::unquote(text).map(|text| ConstantValue::String(text.into_owned()))
            }
            ExprKind::Name { package, name } => Some(self.name(*package, *name, depth)?),
            ExprKind::Parenthesized(operand) => Some(inner(operand)?),
            ExprKind::Unary(operator, operand) => {
                unary(self.scope.text(*operator), inner(operand)?)
            }
            ExprKind::Binary(first, rest) => {
                Some(rest.iter().try_fold(inner(first)?, |left, (operator, right)| {
                    binary(left, self.scope.text(*operator), inner(right)?)
                        .ok_or_else(|| self.unknown(*operator))
                })?)
            }
            ExprKind::Call(function, arguments) => match (&function.kind, &arguments[..]) {
                (ExprKind::Name { .. }, [text]) if self.scope.text(function.span) == "len" => {
                    inner(text)?.as_str().map(|text| Int(text.len() as i128))
                }
                (ExprKind::Name { package, name }, [value]) => {
                    self.convert(inner(value)?, *package, *name)
                }
                _ => None,
            },
            ExprKind::Type | ExprKind::Other => None,
        };
        value.ok_or_else(|| self.unknown(expression.span))
    }

    fn name(
        &self,
        qualifier: Option<Span>,
        span: Span,
        depth: usize,
    ) -> Result<ConstantValue, Diagnostic> {
        let name = self.scope.text(span);
        match (self.scope.look_up(qualifier, name, Package::find_constant)?, name) {
            (Some(other), _) => constant(other, depth + 1).cloned(),
            (None, "iota") => Ok(Int(self.iota as i128)),
            (None, "true" | "false") => Ok(Bool(name == "true")),
            (None, _) => Err(self.scope.undeclared("constant", (qualifier, span), |package| {
                package.constants().map(Constant::name).collect()
            })),
        }
    }

    /// Follows the type's name by its syntax, since resolving it could need an array's length.
    fn convert(
        &self,
        value: ConstantValue,
        mut qualifier: Option<Span>,
        mut name: Span,
    ) -> Option<ConstantValue> {
        let mut scope = self.scope;
        for _ in 0..MAX_NESTING {
            let Some(decl) = scope.look_up(qualifier, scope.text(name), Package::find_type).ok()?
            else {
                return value.converted(Basic::named(scope.text(name))?);
            };
            let TypeKind::Name { package, name: next, .. } = decl.spec.ty.kind else { break };
            (scope, qualifier, name) = (decl.scope, package, next);
        }
        None
    }

    fn unknown(&self, span: Span) -> Diagnostic {
        Diagnostic::error("constant", "typekube cannot work out this constant's value")
            .at(self.scope.locate(span))
            .help("write it with literals, operators, conversions and other constants, within 128 bits or 1 MiB")
    }
}

fn number(text: &str) -> Option<ConstantValue> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ if text.contains(['.', 'e']) => return text.parse().ok().map(Float),
        _ => (if text.starts_with('0') { 8 } else { 10 }, text.as_str()),
    };
    i128::from_str_radix(digits, radix).ok().map(Int)
}

fn unary(operator: &str, operand: ConstantValue) -> Option<ConstantValue> {
    match (operator, operand) {
        ("+", number @ (Int(_) | Float(_))) => Some(number),
        ("-", Int(value)) => value.checked_neg().map(Int),
        ("-", Float(value)) => Some(Float(-value)),
        ("^", Int(value)) => Some(Int(!value)),
        ("!", Bool(value)) => Some(Bool(!value)),
        _ => None,
    }
}

fn binary(left: ConstantValue, operator: &str, right: ConstantValue) -> Option<ConstantValue> {
    if is_comparison(operator) {
        return compare(&left, operator, &right).map(Bool);
    }
    match (left, operator, right) {
        (ConstantValue::String(left), "+", ConstantValue::String(right)) => {
            (left.len() + right.len() <= MAX_STRING).then(|| ConstantValue::String(left + &right))
        }
        (Bool(left), "&&", Bool(right)) => Some(Bool(left && right)),
        (Bool(left), "||", Bool(right)) => Some(Bool(left || right)),
        (Int(left), _, Int(right)) => integers(left, operator, right).map(Int),
        (left, _, right) => floats(left.as_float()?, operator, right.as_float()?).map(Float),
    }
}

fn compare(left: &ConstantValue, operator: &str, right: &ConstantValue) -> Option<bool> {
    let ordering = match (left, right) {
        (ConstantValue::String(left), ConstantValue::String(right)) => left.cmp(right),
        (Bool(left), Bool(right)) => left.cmp(right),
        (Int(left), Int(right)) => left.cmp(right),
        _ => left.as_float()?.partial_cmp(&right.as_float()?)?,
    };
    Some(match ordering {
        Ordering::Less => matches!(operator, "<" | "<=" | "!="),
        Ordering::Equal => matches!(operator, "==" | "<=" | ">="),
        Ordering::Greater => matches!(operator, ">" | ">=" | "!="),
    })
}

fn integers(left: i128, operator: &str, right: i128) -> Option<i128> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "&^" => Some(left & !right),
        "<<" => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
        ">>" => Some(left >> u32::try_from(right).ok()?.min(127)),
        _ => None,
    }
}

fn floats(left: f64, operator: &str, right: f64) -> Option<f64> {
    let result = match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        _ => return None,
    };
    result.is_finite().then_some(result)
}
