use typekube_syntax::Span;

use crate::lint::edit::Edit;
use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "comment-start",
    summary: "A field has no comment, or one that does not start with its JSON name",
    explanation: "The comment becomes the field's description, and its readers write YAML, where \
        the Go name means nothing. `--fix` replaces a first word that is the Go name, or the \
        JSON name in another case.",
    bad: r#"
// Keeper is the member who looks after the bed.
Keeper string `json:"keeper"`
"#,
    good: r#"
// keeper is the member who looks after the bed.
Keeper string `json:"keeper"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    let (name, file) = (field.json_name(), field.field.scope());
    if name.is_empty() {
        return;
    }
    let source = &file.syntax.source;
    let lines = field.field.syntax.doc.map(|doc| doc.lines(source)).unwrap_or_default();
    let mut lines = lines.iter().map(|line| line.trim_start());
    let Some(first) = lines.clone().next().filter(|_| lines.any(is_prose)) else {
        let help = format!("say what it is, in a comment that starts `// {name} `");
        findings.add(field.location(), format!("{field} has no comment"), help);
        return;
    };
    let word = first.split(char::is_whitespace).next().unwrap_or_default();
    if word != name {
        let span: Span = source.span_of(word).unwrap_or_default();
        let message = format!("the comment of {field} does not start with `{name}`");
        let is_its_name = word.eq_ignore_ascii_case(name) || word == field.field.name();
        let can_be_text = name.chars().all(|it| it.is_alphanumeric() || "-_$".contains(it));
        findings.add(file.locate(span), message, format!("start it with `{name}`")).fix =
            (is_its_name && can_be_text).then(|| Edit { span, text: name.to_owned() });
    }
}

fn is_prose(line: &str) -> bool {
    !line.is_empty() && !line.starts_with('+')
}
