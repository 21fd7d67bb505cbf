//! Struct tags, read as `reflect.StructTag` reads them.

use std::borrow::Cow;

use crate::literal;

/// The unquoted text of a field's tag.
#[derive(Clone, Debug, Default)]
pub struct Tag<'a>(Cow<'a, str>);

impl<'a> Tag<'a> {
    pub(crate) fn new(text: Cow<'a, str>) -> Self {
        Self(text)
    }

    /// The value of the first `key:"value"` pair with this key. As in Go, a malformed pair hides
    /// itself and all after it.
    pub fn get(&self, key: &str) -> Option<Cow<'a, str>> {
        match &self.0 {
            Cow::Borrowed(text) => lookup(text, key),
            Cow::Owned(text) => lookup(text, key).map(|value| Cow::Owned(value.into_owned())),
        }
    }
}

fn lookup<'a>(mut text: &'a str, wanted: &str) -> Option<Cow<'a, str>> {
    loop {
        text = text.trim_start_matches(' ');
        let key_end =
            text.bytes().position(|byte| matches!(byte, 0..=b' ' | b':' | b'"' | 0x7f))?;
        let (key, rest) = text.split_at(key_end);
        let rest = rest.strip_prefix(':').filter(|_| !key.is_empty())?;
        let (quoted, rest) = rest.split_at(literal::quoted_length(rest)?);
        if key == wanted {
            return literal::unquote(quoted);
        }
        text = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_found_by_key_and_unquoted() {
        assert_eq!(lookup(r#"a:"1"  json:"x\"y,omitempty""#, "json").unwrap(), "x\"y,omitempty");
        assert_eq!(lookup(r#"json:"""#, "json").unwrap(), "");
        assert_eq!(lookup(r#"myjson:"x""#, "json"), None);
    }

    #[test]
    fn a_malformed_pair_hides_the_rest() {
        for text in [r#"a:1 json:"x""#, r#"a: "1" json:"x""#, r#"json:"x"#, "a:\"1\"\tjson:\"x\""] {
            assert_eq!(lookup(text, "json"), None, "{text}");
        }
    }
}
