use crate::lint::edit::Edit;
use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Marked;

pub const RULE: Rule = Rule {
    name: "curled-quotes",
    summary: "A marker holds a curled quote in place of straight ones",
    explanation: "In the comment of a top-level declaration, gofmt turns `''` into `”` and two \
        backticks into `“`, inside markers too. A CEL rule then no longer parses, and an empty \
        string is no longer empty. `--fix` writes the empty string of a CEL rule with double \
        quotes, which gofmt leaves alone.",
    bad: r#"
// +kubebuilder:validation:XValidation:rule="self != ”"
type Keeper string
"#,
    good: r#"
// +kubebuilder:validation:XValidation:rule="self != \"\""
type Keeper string
"#,
    check: Check::Marked(check),
};

fn check(it: &Marked, findings: &mut Findings) {
    for line in it.lines.iter().filter(|line| !line.is_ascii() && line.contains('=')) {
        let in_code = in_rule(line);
        if in_code.is_empty() && !has_unpaired(line) && !opens_value(line) {
            continue;
        }
        let at = it.locate(line);
        let is_empty_string = |&offset: &usize| line[offset..].starts_with('”');
        let fix = (!in_code.is_empty() && in_code.iter().all(is_empty_string)).then(|| {
            let empty = if line.contains("rule=`") { r#""""# } else { r#"\"\""# };
            let mut text = (*line).to_owned();
            in_code.iter().rev().for_each(|&at| text.replace_range(at..at + '”'.len_utf8(), empty));
            Edit { span: at.span, text }
        });
        let help = "write straight double quotes: gofmt curls `''` and two backticks";
        findings.add(at, format!("a marker of {} has a curled quote", it.name), help).fix = fix;
    }
}

/// A quotation in a message opens and then closes. What gofmt makes stands alone.
fn has_unpaired(line: &str) -> bool {
    let quotes: String = line.matches(['“', '”']).collect();
    !quotes.replace("“”", "").is_empty()
}

/// Whether one stands where a straight quote would open a value, and so becomes part of it.
fn opens_value(line: &str) -> bool {
    let unquoted = line.split(['"', '`']).next().unwrap_or(line);
    ["=“", ";“", "{“"].iter().any(|start| unquoted.contains(start))
}

/// The offsets of the curled quotes in a CEL rule, outside its string literals.
fn in_rule(line: &str) -> Vec<usize> {
    let Some(start) = line.find("rule=").map(|at| at + "rule=".len()) else { return Vec::new() };
    let mut rest = line[start..].char_indices().map(|(at, character)| (start + at, character));
    let Some((_, delimiter @ ('"' | '`'))) = rest.next() else { return Vec::new() };
    let (mut found, mut literal, mut is_escaped) = (Vec::new(), None, false);
    while let Some((at, mut character)) = rest.next().filter(|&(_, it)| it != delimiter) {
        // The marker's own escapes come off first, and then CEL's.
        if character == '\\' && delimiter == '"' {
            character = rest.next().map_or(character, |(_, escaped)| escaped);
        }
        match (character, literal) {
            _ if std::mem::take(&mut is_escaped) => {}
            ('\\', Some(_)) => is_escaped = true,
            (_, Some(quote)) if character == quote => literal = None,
            ('"' | '\'', None) => literal = Some(character),
            ('“' | '”' | '‘' | '’', None) if line[at..].starts_with(character) => {
                found.push(at)
            }
            _ => {}
        }
    }
    found
}
