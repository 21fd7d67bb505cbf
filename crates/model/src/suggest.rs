//! "Did you mean": the known name that a misspelt one is nearest to.

/// The help for a name that is not among `known`, if one of them is near it.
pub fn did_you_mean<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    suggest(written, known).map(|meant| format!("did you mean `{meant}`?"))
}

/// The nearest of `known` to `written`, case aside, if about one character in three or fewer differs.
pub fn suggest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(written, known, written.len().div_ceil(3))
}

/// The first of `known` that is the fewest edits from `written`, and at most `limit`.
pub fn nearest<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
    limit: usize,
) -> Option<&'a str> {
    let written = written.to_lowercase();
    let close_in_length =
        known.into_iter().filter(|name| name.len().abs_diff(written.len()) <= limit);
    let scored = close_in_length.map(|name| (edits(&written, &name.to_lowercase()), name));
    scored
        .filter(|(edits, _)| *edits <= limit)
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, name)| name)
}

/// Markers share long prefixes, which cannot add to the count.
fn edits(one: &str, other: &str) -> usize {
    let pairs = one.chars().zip(other.chars());
    let shared = pairs.take_while(|(a, b)| a == b).map(|(same, _)| same.len_utf8()).sum::<usize>();
    strsim::osa_distance(&one[shared..], &other[shared..])
}
