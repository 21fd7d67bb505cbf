//! A rule's `fieldPath`, such as `.ports['a.b']`.

use typekube_api::Schema;

/// The path as errors show it, if it leads to a field of the schema.
pub fn resolve(mut text: &str, mut schema: &Schema) -> Option<String> {
    let mut shown = String::new();
    while !text.is_empty() {
        let name;
        (name, text) = step(text)?;
        if !schema.properties.is_empty() {
            schema = schema.properties.get(&name)?;
            shown += &if shown.is_empty() { name } else { format!(".{name}") };
        } else {
            shown += &format!("[{name}]");
            match schema.values() {
                Some(values) => schema = values,
                None if schema.additional_properties.is_some() && text.is_empty() => {}
                None => return None,
            }
        }
    }
    Some(shown)
}

/// The first name, and the rest of the text.
fn step(text: &str) -> Option<(String, &str)> {
    if let Some(rest) = text.strip_prefix('.') {
        let (name, rest) = rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len()));
        return (!name.is_empty()).then(|| (name.to_owned(), rest));
    }
    let (mut name, mut chars) = (String::new(), text.strip_prefix("['")?.chars());
    loop {
        name.push(match chars.next()? {
            '\'' => return Some((name, chars.as_str().strip_prefix(']')?)),
            '\\' => match chars.next()? {
                same @ ('\'' | '\\') => same,
                letter => char::from(7 + "abtnvfr".find(letter)? as u8),
            },
            other => other,
        });
    }
}
