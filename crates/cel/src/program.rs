//! An expression that is ready to run.

use bumpalo::Bump;
use serde_json::Value as Json;

use crate::check::{check, check_literals};
use crate::issues::Issues;
use crate::run::{LIMIT, Machine, Plan};
use crate::syntax::{Expr, Kind, parse};
use crate::types::Type;
use crate::value::{Heap, Reader, Value};
use crate::{Shape, Unbounded, cost};

/// A compiled expression.
pub struct Program {
    plan: Plan,
    estimated_cost: u64,
    /// The variables whose names occur in it.
    mentioned: Vec<&'static str>,
}

/// A name that an expression may use.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    /// The name.
    pub name: &'static str,
    /// With none, its type is `dyn`. Sizes are estimated from the shape of the first variable.
    pub shape: Option<Shape<'a>>,
    /// Whether it is wrapped in an optional.
    pub is_optional: bool,
}

/// A variable's value for one run.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    /// The variable, as it was when the program was compiled.
    pub variable: Variable<'a>,
    /// Only an optional variable can be used without one.
    pub value: Option<&'a Json>,
}

/// The type that an expression must have.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Expected {
    Bool,
    BoolOrDyn,
    String,
}

/// Why an expression cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// Its syntax or its types are wrong. The text quotes each line with a fault.
    Compilation(String),
    /// It has this type, which is not the expected one.
    WrongType(String),
    /// A constant in it cannot be worked out.
    Instantiation(String),
}

/// What came of running a program.
#[derive(Debug, PartialEq)]
pub struct Run {
    /// In the server's units.
    pub cost: u64,
    /// Its value.
    pub answer: Result<Answer, Failure>,
}

/// A program's value.
#[derive(Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Answer {
    Bool(bool),
    String(String),
    /// Such as `null`, from a nullable field.
    Other,
}

/// Why a program has no value.
#[derive(Debug, PartialEq)]
pub enum Failure {
    /// It cost more than one run may.
    OverLimit,
    /// Such as `no such key: name`.
    Error(String),
}

impl Program {
    /// Parses, checks and prices an expression. Its regular expressions are compiled at first use.
    pub fn compile(
        source: &str,
        variables: &[Variable],
        expected: Expected,
    ) -> Result<Self, Refusal> {
        let arena = Bump::with_capacity(64 * source.len().min(4096));
        let expr = checked(source, variables, &arena).map_err(Refusal::Compilation)?;
        match (expected, expr.ty.get()) {
            (Expected::Bool | Expected::BoolOrDyn, Type::Bool)
            | (Expected::BoolOrDyn, Type::Dyn)
            | (Expected::String, Type::String) => {}
            (_, other) => return Err(Refusal::WrongType(other.to_string())),
        }
        let names = variables.iter().map(|variable| variable.name);
        Ok(Self {
            plan: Plan::new(expr, names.clone().map(|name| -> &str { name }))
                .map_err(Refusal::Instantiation)?,
            estimated_cost: cost::estimate(expr, variables.first().and_then(|it| it.shape), &arena),
            mentioned: names.filter(|name| source.contains(name) && mentions(expr, name)).collect(),
        })
    }

    /// The unbounded list, map or string that adds most to an expression's estimated cost.
    pub fn costliest<'a>(source: &str, variables: &[Variable<'a>]) -> Option<Unbounded<'a>> {
        let arena = Bump::new();
        cost::costliest(checked(source, variables, &arena).ok()?, variables.first()?.shape?, &arena)
    }

    /// The most that a run can cost, by the server's estimate.
    pub fn estimated_cost(&self) -> u64 {
        self.estimated_cost
    }

    /// Whether it uses a variable.
    pub fn mentions(&self, name: &str) -> bool {
        self.mentioned.contains(&name)
    }

    /// The arguments are in the order of the variables.
    pub fn run(&self, arguments: &[Argument]) -> Run {
        let heap = Heap::default();
        let read = |&Argument { variable, value }| {
            let value = value.map(|json| Reader { heap: &heap, shape: variable.shape }.read(json));
            match (value, variable.is_optional) {
                _ if !self.mentions(variable.name) => Ok(Value::Null),
                (Some(value), false) => value,
                (Some(value), true) => heap.some(value?),
                (None, true) => Ok(Value::Optional(None)),
                (None, false) => heap.fail(format_args!("no such attribute(s): {}", variable.name)),
            }
        };
        let mut machine = Machine::new(&heap, &self.plan, arguments.iter().map(read));
        let answer = match machine.evaluate(&self.plan.root) {
            // At the highest price, so that an object's budget covers few such runs.
            _ if heap.is_exhausted() => {
                return Run { cost: LIMIT, answer: Err(Failure::Error(Heap::limits())) };
            }
            _ if machine.is_spent() => Err(Failure::OverLimit),
            Ok(Value::Bool(truth)) => Ok(Answer::Bool(truth)),
            Ok(Value::String(text)) => Ok(Answer::String(text.to_owned())),
            Ok(_) => Ok(Answer::Other),
            Err(message) => Err(Failure::Error(message.to_owned())),
        };
        Run { cost: machine.cost, answer }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::OverLimit => "operation cancelled: actual cost limit exceeded",
            Self::Error(message) => message,
        })
    }
}

fn checked<'a>(
    source: &'a str,
    variables: &[Variable<'a>],
    arena: &'a Bump,
) -> Result<&'a Expr<'a>, String> {
    let issues = &mut Issues::default();
    let parsed = parse(source, arena, issues);
    issues.conclude(source)?;
    let expr = parsed.ok_or_else(String::new)?;
    check(expr, variables, arena, issues);
    issues.conclude(source)?;
    check_literals(expr, issues);
    issues.conclude(source).map(|()| expr)
}

fn mentions(expr: &Expr, name: &str) -> bool {
    let mut is_found = matches!(expr.kind, Kind::Name(own) if own == name);
    expr.kind.for_each_part(|part| is_found = is_found || mentions(part, name));
    is_found
}
