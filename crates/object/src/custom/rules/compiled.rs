//! One rule's expressions, compiled for the value that it is on.

use typekube_api::Rule;
use typekube_cel::{Expected, Program, Refusal, Shape, Variable};

/// Each error is in the server's words.
pub struct Compiled {
    pub test: Result<Program, String>,
    /// It is compiled only if the test is sound.
    pub message: Option<Result<Program, String>>,
}

impl Compiled {
    pub fn new(rule: &Rule, shape: Shape) -> Self {
        let variables = variables(shape, rule.optional_old_self == Some(true));
        let test =
            Program::compile(&rule.rule, &variables, Expected::Bool).map_err(
                |refusal| match refusal {
                    Refusal::Compilation(faults) => format!("compilation failed: {faults}"),
                    Refusal::WrongType(_) => "cel expression must evaluate to a bool".to_owned(),
                    Refusal::Instantiation(fault) => {
                        format!("program instantiation failed: {fault}")
                    }
                },
            );
        let source = Some(&rule.message_expression).filter(|it| test.is_ok() && !it.is_empty());
        let message = source.map(|source| {
            Program::compile(source, &variables, Expected::String).map_err(
                |refusal| match refusal {
                    Refusal::Compilation(faults) => {
                        format!("messageExpression compilation failed: {faults}")
                    }
                    Refusal::WrongType(_) => {
                        "messageExpression must evaluate to a string".to_owned()
                    }
                    Refusal::Instantiation(fault) => {
                        format!("messageExpression instantiation failed: {fault}")
                    }
                },
            )
        });
        Self { test, message }
    }

    /// Whether it compares the value with the old one.
    pub fn is_transition(&self) -> bool {
        self.test.as_ref().is_ok_and(|test| test.mentions("oldSelf"))
    }
}

/// `self` and `oldSelf`.
pub fn variables(shape: Shape<'_>, is_old_optional: bool) -> [Variable<'_>; 2] {
    [("self", false), ("oldSelf", is_old_optional)].map(|(name, is_optional)| Variable {
        name,
        shape: Some(shape),
        is_optional,
    })
}
