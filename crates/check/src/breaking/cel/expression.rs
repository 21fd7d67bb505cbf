//! Taking the text of a rule apart at its operators. It need not be valid CEL.

/// Deeper logic is compared as text.
pub const MAX_DEPTH: usize = 16;

/// The operands of `||` or `&&`, unless a weaker operator has the expression.
pub fn operands<'a>(expression: &'a str, operator: &str) -> Vec<&'a str> {
    let expression = bare(expression);
    let mut weaker = ["?", "||"].into_iter().take_while(|other| *other != operator);
    match weaker.any(|other| split(expression, other).len() > 1) {
        true => vec![expression],
        false => split(expression, operator).into_iter().map(bare).collect(),
    }
}

/// Parts an expression at an operator, outside brackets and strings. `.?` is no operator.
pub fn split<'a>(expression: &'a str, operator: &str) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _, depth) in scan(expression) {
        if depth == Some(0)
            && at >= start
            && expression[at..].starts_with(operator)
            && !expression[..at].ends_with('.')
        {
            parts.push(&expression[start..at]);
            start = at + operator.len();
        }
    }
    parts.push(&expression[start..]);
    parts
}

/// Without the brackets that stand around all of it.
pub fn bare(mut expression: &str) -> &str {
    for _ in 0..MAX_DEPTH {
        match expression.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            Some(inner) if scan(inner).all(|(.., depth)| depth.is_none_or(|depth| depth >= 0)) => {
                expression = inner
            }
            _ => break,
        }
    }
    expression
}

/// Without the spacing outside strings, but for that between two words.
pub fn compact(expression: &str) -> String {
    let (mut out, mut is_spaced) = (String::with_capacity(expression.len()), false);
    for (_, letter, depth) in scan(expression) {
        if depth.is_some() && letter.is_whitespace() {
            is_spaced = true;
            continue;
        }
        if std::mem::take(&mut is_spaced)
            && letter.is_alphanumeric()
            && out.ends_with(char::is_alphanumeric)
        {
            out.push(' ');
        }
        out.push(letter);
    }
    out
}

/// Each character, with its offset and how many brackets are open after it. In a string, `None`.
fn scan(expression: &str) -> impl Iterator<Item = (usize, char, Option<i32>)> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    expression.char_indices().map(move |(at, letter)| {
        match (quote, letter) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if open == letter => quote = None,
            (None, '\'' | '"') => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        (at, letter, quote.is_none().then_some(depth))
    })
}
