//! One pass over a value, within one budget.

use std::ops::ControlFlow::{self, Break, Continue};

use serde_json::Value;
use typekube_api::{Reason, Rule, Schema, SchemaType};
use typekube_cel::{Answer, Argument, Failure, Program};

use super::{Compiled, Node, field_path, variables};
use crate::custom::MAX_FAULTS;
use crate::custom::correlation::Correlation;
use crate::field::{FieldError, Path, Quoted};

/// The most that all of an object's rules may cost.
const BUDGET: u64 = 10_000_000;
const LONGEST_MESSAGE: usize = 5 * 1024;

const OUT_OF_BUDGET: &str =
    "failed due to running out of cost budget, no further validation rules will be run";
const OVER_LIMIT: &str = "no further validation rules will be run due to call cost exceeds limit";

pub(super) struct Trial {
    budget: u64,
    pub errors: Vec<FieldError>,
    /// Faults that the old object had too.
    pub excused: Vec<FieldError>,
}

/// What a value was before an update.
#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    own: Option<Correlation<'a>>,
    /// The value itself or the nearest around it that has a past. If that is unchanged, so is this.
    nearest: Option<Correlation<'a>>,
    ratchets: bool,
}

/// A value before a node's rules.
#[derive(Clone, Copy)]
struct Subject<'a> {
    node: &'a Node,
    new: &'a Value,
    past: Past<'a>,
    path: Path<'a>,
}

impl Trial {
    pub fn new() -> Self {
        Self { budget: BUDGET, errors: Vec::new(), excused: Vec::new() }
    }

    /// Breaks when no more rules may run.
    pub fn visit(&mut self, node: &Node, new: &Value, past: Past, path: Path) -> ControlFlow<()> {
        if new.is_null() {
            return Continue(());
        }
        let subject = Subject { node, new, past, path };
        if self.budget == 0 && !node.rules.is_empty() {
            return self.give_up(subject, format!("validation {OUT_OF_BUDGET}"));
        }
        for (rule, compiled) in node.schema.rules.iter().zip(&node.rules) {
            self.apply(rule, compiled.get_or_init(|| Compiled::new(rule, node.shape())), subject)?;
        }
        match (new, &node.element) {
            (Value::Array(items), Some(item)) => {
                let mut pasts = past.own.map(Correlation::items).into_iter().flatten();
                for (index, value) in items.iter().enumerate() {
                    self.visit(item, value, past.below(pasts.next().flatten()), path.index(index))?;
                }
            }
            (Value::Object(entries), Some(entry)) => {
                for (key, value) in entries {
                    self.visit(entry, value, past.field(key, node), path.key(key))?;
                }
            }
            _ => {}
        }
        for (name, property) in &node.properties {
            if let Some(value) = new.get(name) {
                self.visit(property, value, past.field(name, node), path.child(name))?;
            }
        }
        if self.errors.len() < MAX_FAULTS { Continue(()) } else { Break(()) }
    }

    fn apply(&mut self, rule: &Rule, compiled: &Compiled, subject: Subject) -> ControlFlow<()> {
        let is_old_optional = rule.optional_old_self == Some(true);
        let test = match &compiled.test {
            Ok(_)
                if compiled.is_transition() && subject.past.old().is_none() && !is_old_optional =>
            {
                return Continue(());
            }
            Ok(test) => test,
            Err(fault) => {
                self.errors.push(subject.invalid(format!("rule compile error: {fault}")));
                return Continue(());
            }
        };
        let Some(answer) = self.run(test, subject, is_old_optional) else {
            return self.give_up(subject, format!("validation {OUT_OF_BUDGET}"));
        };
        let detail = match answer {
            Ok(Answer::Bool(true)) => return Continue(()),
            Ok(_) => return self.report(rule, compiled, subject),
            Err(failure @ Failure::OverLimit) => {
                return self.give_up(
                    subject,
                    format!("'{failure}': {OVER_LIMIT} for rule: {}", title(rule)),
                );
            }
            Err(Failure::Error(error)) if error.starts_with("no such overload") => format!(
                "'{error}': call arguments did not match a supported operator, function or macro \
                 signature for rule: {}",
                title(rule)
            ),
            Err(error) => format!("{error} evaluating rule: {}", title(rule)),
        };
        self.errors.push(subject.invalid(detail));
        Continue(())
    }

    /// There is no answer if the budget does not cover it.
    fn run(
        &mut self,
        program: &Program,
        subject: Subject,
        is_old_optional: bool,
    ) -> Option<Result<Answer, Failure>> {
        let [new, old] = variables(subject.node.shape(), is_old_optional);
        let run = program.run(&[
            Argument { variable: new, value: Some(subject.new) },
            Argument { variable: old, value: subject.past.old() },
        ]);
        self.budget = self.budget.checked_sub(run.cost)?;
        Some(run.answer)
    }

    /// Says that a rule does not hold.
    fn report(&mut self, rule: &Rule, compiled: &Compiled, subject: Subject) -> ControlFlow<()> {
        let below = field_path::resolve(&rule.field_path, &subject.node.schema).unwrap_or_default();
        let path = if below.is_empty() { subject.path } else { subject.path.child(&below) };
        let (subject, message) =
            (Subject { path, ..subject }, self.message(rule, compiled, subject));
        let flow = if message.is_ok() { Continue(()) } else { Break(()) };
        let error = match (message, rule.reason) {
            (Ok(message), Some(Reason::FieldValueForbidden)) => {
                FieldError::forbidden(path, message)
            }
            (Ok(message), Some(Reason::FieldValueRequired)) => FieldError::required(path, message),
            (Ok(_), Some(Reason::FieldValueDuplicate)) => {
                FieldError::duplicate(path, subject.type_name())
            }
            (Ok(detail) | Err(detail), _) => subject.invalid(detail),
        };
        if compiled.is_transition() || !subject.past.excuses() {
            self.errors.push(error);
        } else if self.excused.len() < MAX_FAULTS {
            self.excused.push(error);
        }
        flow
    }

    /// An error says why no more rules may run. Any other failure of the expression leaves the
    /// fixed message.
    fn message(
        &mut self,
        rule: &Rule,
        compiled: &Compiled,
        mut subject: Subject,
    ) -> Result<String, String> {
        if let Some(Ok(program)) = &compiled.message {
            // The server provides the old value only where some rule uses it, and never as an optional.
            let Subject { node, .. } = subject;
            let mut all = node.schema.rules.iter().zip(&node.rules);
            if !all.any(|(rule, it)| {
                it.get_or_init(|| Compiled::new(rule, node.shape())).is_transition()
            }) {
                subject.past.own = None;
            }
            match self.run(program, subject, false) {
                None => return Err(format!("messageExpression evaluation {OUT_OF_BUDGET}")),
                Some(Err(Failure::OverLimit)) => {
                    return Err(format!(
                        "{OVER_LIMIT} for messageExpression: {}",
                        Quoted(&rule.message_expression)
                    ));
                }
                Some(Ok(Answer::String(text))) if is_one_line(text.trim()) => {
                    return Ok(text.trim().to_owned());
                }
                Some(_) => {}
            }
        }
        let prefix = if rule.message.is_empty() { "failed rule: " } else { "" };
        Ok(format!("{prefix}{}", title(rule)))
    }

    fn give_up(&mut self, subject: Subject, detail: String) -> ControlFlow<()> {
        self.errors.push(subject.invalid(detail));
        Break(())
    }
}

impl<'a> Past<'a> {
    pub fn new(schema: &'a Schema, new: &'a Value, old: Option<&'a Value>, ratchets: bool) -> Self {
        let own = old.map(|old| Correlation { schema, new, old });
        Self { own, nearest: own, ratchets }
    }

    fn below(self, own: Option<Correlation<'a>>) -> Self {
        Self { own, nearest: own.or(self.nearest), ..self }
    }

    /// The old object was converted to this version, so its type says nothing of what it was.
    fn field(self, name: &str, owner: &Node) -> Self {
        let is_type = owner.is_root && matches!(name, "apiVersion" | "kind");
        Self {
            ratchets: self.ratchets && !is_type,
            ..self.below(self.own.and_then(|own| own.field(name)))
        }
    }

    fn old(self) -> Option<&'a Value> {
        self.own.map(|own| own.old).filter(|old| !old.is_null())
    }

    fn excuses(self) -> bool {
        self.ratchets && self.nearest.is_some_and(Correlation::is_unchanged)
    }
}

impl Subject<'_> {
    /// The server shows this in place of the value.
    fn type_name(self) -> &'static str {
        self.node.schema.ty.map_or("", SchemaType::name)
    }

    fn invalid(self, detail: String) -> FieldError {
        FieldError::invalid(self.path, self.type_name(), detail)
    }
}

fn title(rule: &Rule) -> &str {
    if rule.message.is_empty() { &rule.rule } else { &rule.message }.trim()
}

fn is_one_line(text: &str) -> bool {
    (1..=LONGEST_MESSAGE).contains(&text.len()) && !text.contains('\n')
}
