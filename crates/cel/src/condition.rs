//! A test of JSON values that have no schema, such as a webhook's match condition.

use serde_json::Value as Json;

use crate::value::NO_OVERLOAD;
use crate::{Answer, Argument, Expected, Program, Refusal, Variable};

/// A boolean expression over variables of type `dyn`.
pub struct Condition {
    program: Program,
    names: &'static [&'static str],
}

impl Condition {
    /// The error is in the server's words.
    pub fn compile(source: &str, names: &'static [&'static str]) -> Result<Self, String> {
        let variables: Vec<_> = names.iter().copied().map(variable).collect();
        match Program::compile(source, &variables, Expected::BoolOrDyn) {
            Ok(program) => Ok(Self { program, names }),
            Err(Refusal::Compilation(faults)) => Err(format!("compilation failed: {faults}")),
            Err(Refusal::WrongType(ty)) => Err(format!("must evaluate to bool but got {ty}")),
            Err(Refusal::Instantiation(fault)) => {
                Err(format!("program instantiation failed: {fault}"))
            }
        }
    }

    /// The values are in the order of the names.
    pub fn holds(&self, values: &[&Json]) -> Result<bool, String> {
        let argument = |(index, &name)| Argument {
            variable: variable(name),
            value: values.get(index).copied(),
        };
        let arguments: Vec<_> = self.names.iter().enumerate().map(argument).collect();
        match self.program.run(&arguments).answer {
            Ok(Answer::Bool(truth)) => Ok(truth),
            Ok(_) => Err(NO_OVERLOAD.to_owned()),
            Err(failure) => Err(failure.to_string()),
        }
    }
}

fn variable<'a>(name: &'static str) -> Variable<'a> {
    Variable { name, shape: None, is_optional: false }
}
