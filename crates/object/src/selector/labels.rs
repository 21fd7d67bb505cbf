//! Label selectors: `tier in (web, db), !canary, rank > 2`.

use std::cmp::Ordering;

use serde_json::Value;

use crate::field::{self, FieldError};
use crate::json::{entries, items, text};
use crate::names;

/// What one label must be like.
#[derive(Clone, Debug)]
pub struct Requirement {
    key: String,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Exists,
    Missing,
    In(Vec<String>),
    NotIn(Vec<String>),
    Compares(Ordering, i64),
}

/// The longer of two that begin alike comes first.
const SYMBOLS: [&str; 9] = ["!=", "==", "=", "!", "(", ")", ",", "<", ">"];

pub fn parse(selector: &str) -> Result<Vec<Requirement>, String> {
    let (mut tokens, mut requirements) = (Tokens(selector), Vec::new());
    let starts_requirement = |token| token == "!" || is_word(token);
    match tokens.peek() {
        "" => return Ok(requirements),
        token if starts_requirement(token) => {}
        token => return Err(unexpected(token, "!, identifier, or 'end of string'")),
    }
    loop {
        let requirement = tokens.requirement();
        requirements
            .push(requirement.map_err(|why| format!("unable to parse requirement: {why}"))?);
        match (tokens.next(), tokens.peek()) {
            ("", _) => return Ok(requirements),
            (",", token) if starts_requirement(token) => {}
            (",", token) => return Err(unexpected(token, "identifier after ','")),
            (token, _) => return Err(unexpected(token, "',' or 'end of string'")),
        }
    }
}

fn unexpected(token: &str, expected: &str) -> String {
    format!("found '{token}', expected: {expected}")
}

fn is_word(token: &str) -> bool {
    !token.is_empty() && !SYMBOLS.contains(&token)
}

/// The rest of a selector. Its last token is the empty one.
#[derive(Clone, Copy)]
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    fn next(&mut self) -> &'a str {
        let is_space = |char| " \t\r\n".contains(char);
        let rest = self.0.trim_start_matches(is_space);
        let word = || rest.find(|char| is_space(char) || "!=(),<>".contains(char));
        let symbol =
            SYMBOLS.iter().find(|symbol| rest.starts_with(*symbol)).map(|symbol| symbol.len());
        let (token, rest) = rest.split_at(symbol.or_else(word).unwrap_or(rest.len()));
        self.0 = rest;
        token
    }

    fn peek(mut self) -> &'a str {
        self.next()
    }

    fn requirement(&mut self) -> Result<Requirement, String> {
        let (is_negated, key) = match self.next() {
            "!" => (true, self.next()),
            key => (false, key),
        };
        if !is_word(key) {
            return Err(unexpected(key, "identifier"));
        }
        let faults = names::qualified(key);
        if !faults.is_empty() {
            return Err(FieldError::invalid("", key, faults.join("; ")).to_string());
        }
        let test = match self.peek() {
            _ if is_negated => Test::Missing,
            "" | "," => Test::Exists,
            _ => self.test(key)?,
        };
        Ok(Requirement { key: key.to_owned(), test })
    }

    fn test(&mut self, key: &str) -> Result<Test, String> {
        let operator = self.next();
        let values = match operator {
            "in" | "notin" => self.list()?,
            "=" | "==" | "!=" | "<" | ">" => match self.peek() {
                "" | "," => vec![""],
                token if is_word(token) => vec![self.next()],
                token => return Err(unexpected(token, "identifier")),
            },
            _ => return Err(unexpected(operator, "in, notin, =, ==, !=, gt, lt")),
        };
        let (mut errors, number) = (Vec::new(), values[0].parse::<i64>().ok());
        if matches!(operator, "<" | ">") && number.is_none() {
            let detail = "for 'Gt', 'Lt' operators, the value must be an integer";
            errors.push(FieldError::invalid("values[0]", values[0], detail));
        }
        for (index, value) in values.iter().enumerate() {
            let faults = names::label_value(value).join("; ");
            if !faults.is_empty() {
                errors.push(FieldError::invalid(
                    format_args!("values[{index}][{key}]"),
                    value,
                    faults,
                ));
            }
        }
        let values = values.into_iter().map(str::to_owned).collect();
        match (operator, number) {
            _ if !errors.is_empty() => Err(field::summary(&errors)),
            ("<", Some(number)) => Ok(Test::Compares(Ordering::Less, number)),
            (">", Some(number)) => Ok(Test::Compares(Ordering::Greater, number)),
            ("notin" | "!=", _) => Ok(Test::NotIn(values)),
            _ => Ok(Test::In(values)),
        }
    }

    /// At least one value: where there is no word, there is the empty one.
    fn list(&mut self) -> Result<Vec<&'a str>, String> {
        match self.next() {
            "(" => {}
            token => return Err(format!("found '{token}' expected: '('")),
        }
        let mut values = Vec::new();
        loop {
            values.push(if is_word(self.peek()) { self.next() } else { "" });
            match self.next() {
                "," => {}
                ")" => return Ok(values),
                token if values == [""] => return Err(unexpected(token, "',', ')' or identifier")),
                token => return Err(unexpected(token, "',' or ')'")),
            }
        }
    }
}

impl Requirement {
    pub fn matches(&self, labels: &Value) -> bool {
        let value = labels[&self.key].as_str();
        let is_in = |values: &[String]| values.iter().any(|one| Some(one.as_str()) == value);
        match &self.test {
            Test::Exists => value.is_some(),
            Test::Missing => value.is_none(),
            Test::In(values) => is_in(values),
            Test::NotIn(values) => !is_in(values),
            Test::Compares(order, limit) => (value.and_then(|value| value.parse::<i64>().ok()))
                .is_some_and(|number| number.cmp(limit) == *order),
        }
    }
}

/// A LabelSelector, or a plain map of labels, as a selector's text.
pub fn spell(selector: &Value) -> String {
    let pairs = entries(selector).chain(entries(&selector["matchLabels"]));
    let pairs =
        pairs.filter_map(|(key, value)| Some((key.as_str(), format!("{key}={}", value.as_str()?))));
    let expressions = items(&selector["matchExpressions"]).iter().map(|expression| {
        let key = text(&expression["key"]);
        let mut values: Vec<_> = items(&expression["values"]).iter().map(text).collect();
        values.sort_unstable();
        let spelt = match text(&expression["operator"]) {
            "Exists" => key.to_owned(),
            "DoesNotExist" => format!("!{key}"),
            operator => format!("{key} {} ({})", operator.to_lowercase(), values.join(",")),
        };
        (key, spelt)
    });
    let mut requirements: Vec<_> = pairs.chain(expressions).collect();
    requirements.sort_by_key(|&(key, _)| key);
    requirements.into_iter().map(|(_, spelt)| spelt).collect::<Vec<_>>().join(",")
}
