//! What a CEL rule demands, in plain words.

use typekube_api::Rule;

use super::Format;

/// A longer operator comes before the one that it starts with.
const COMPARISONS: [(&str, &str); 6] = [
    ("==", "be"),
    ("!=", "not be"),
    ("<=", "be at most"),
    (">=", "be at least"),
    ("<", "be less than"),
    (">", "be more than"),
];

/// Its author's words if there are any, or else ours for a simple test.
pub fn sentence(rule: &Rule, format: Format) -> String {
    let expression: String = rule.rule.split_whitespace().collect();
    let text = match (rule.message.trim(), expression.as_str()) {
        ("", "self==oldSelf" | "oldSelf==self") => "Cannot be changed once it is set.",
        ("", _) => match simple_test(rule.rule.trim(), format) {
            Some(sentence) => return sentence,
            None if expression.contains("oldSelf") => "Each update must satisfy this rule.",
            None => "Must satisfy this rule.",
        },
        (message, _) => message,
    };
    format.text(text)
}

fn simple_test(test: &str, format: Format) -> Option<String> {
    let presence =
        |test: &str| Some(format.code(field(test.strip_prefix("has(")?.strip_suffix(')')?)?));
    if let Some(field) = presence(test) {
        return Some(format!("{field} must be set."));
    } else if let Some((first, second)) = test.split_once("||") {
        let second = presence(second.trim())?;
        return Some(match first.trim().strip_prefix('!') {
            Some(first) => format!("If {} is set, {second} must be too.", presence(first)?),
            None => format!("{} or {second} must be set.", presence(first.trim())?),
        });
    }
    let ((left, right), verb) =
        COMPARISONS.iter().find_map(|(operator, verb)| Some((test.split_once(operator)?, verb)))?;
    let mut left = operand(left.trim(), format)?;
    left.get_mut(..1)?.make_ascii_uppercase();
    Some(format!("{left} must {verb} {}.", operand(right.trim(), format)?))
}

fn operand(text: &str, format: Format) -> Option<String> {
    let measured =
        text.strip_suffix(".size()").or_else(|| text.strip_prefix("size(")?.strip_suffix(')'));
    let quoted = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    let is_literal = quoted.is_some_and(|inner| !inner.contains('\''))
        || text.parse::<f64>().is_ok()
        || text.parse::<bool>().is_ok();
    let value = match measured.unwrap_or(text) {
        _ if is_literal => format.code(text),
        "self" => "the value".to_owned(),
        "oldSelf" => "the old value".to_owned(),
        path => format.code(field(path)?),
    };
    Some(if measured.is_some() { format!("the size of {value}") } else { value })
}

/// The path below `self`, unless a name in it is escaped.
fn field(text: &str) -> Option<&str> {
    let is_plain = |path: &&str| path.chars().all(|it| it.is_ascii_alphanumeric() || it == '.');
    text.strip_prefix("self.").filter(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_simple_test_is_put_in_words() {
        for (rule, expected) in [
            ("self.min <= self.max", "`min` must be at most `max`."),
            ("self>=oldSelf", "The value must be at least the old value."),
            ("size(self.a.b) < 5", "The size of `a.b` must be less than `5`."),
            ("self != 'a b'", "The value must not be `'a b'`."),
            ("!has(self.a) || has(self.b)", "If `a` is set, `b` must be too."),
            ("has(self.a) || has(self.b)", "`a` or `b` must be set."),
            ("has(self.a) && has(self.b)", "Must satisfy this rule."),
            ("self == 'a' && self != 'b'", "Must satisfy this rule."),
            ("self.a > 1 || has(self.b)", "Must satisfy this rule."),
            ("self.all(a, a > 1)", "Must satisfy this rule."),
        ] {
            let rule = Rule { rule: rule.to_owned(), ..Rule::default() };
            assert_eq!(sentence(&rule, Format::Markdown), expected);
        }
    }
}
