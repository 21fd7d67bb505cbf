//! How gofmt lines up the values of a composite literal that has one `key: value` on each line.

/// Keys up to this many bytes always line up with each other.
const SHORT_KEY: usize = 40;
/// A longer key starts a new column if it is this many times off the keys before it.
const OUTLIER_RATIO: f64 = 2.5;
/// gofmt measures an entry only up to this many bytes, and treats a longer one as several lines.
const LONGEST_ENTRY: usize = 1_000_000;

/// One `key: value` of a literal.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    /// The value's length in bytes, unless it spans lines.
    pub value_length: Option<usize>,
}

/// The number of spaces between each key's colon and its value.
pub fn paddings(entries: &[Entry]) -> Vec<usize> {
    let mut paddings = Vec::with_capacity(entries.len());
    let mut rest = entries;
    while !rest.is_empty() {
        let (column, after) = rest.split_at(column_length(rest));
        // Columns break by bytes, but line up by characters.
        let widths = column.iter().map(|entry| entry.key.chars().count());
        let widest = widths.clone().max().unwrap_or_default();
        paddings.extend(widths.map(|width| widest - width + 1));
        rest = after;
    }
    paddings
}

/// How many entries from the start share a column: at least one.
fn column_length(entries: &[Entry]) -> usize {
    let key_size = |entry: &Entry| {
        let fits = entry.value_length? + entry.key.len() + ": ".len() <= LONGEST_ENTRY;
        fits.then_some(entry.key.len())
    };
    let mut sum_of_logs = 0.0;
    for (index, pair) in entries.windows(2).enumerate() {
        let (Some(previous), Some(size)) = (key_size(&pair[0]), key_size(&pair[1])) else {
            return index + 1;
        };
        sum_of_logs += (previous as f64).ln();
        if previous > SHORT_KEY || size > SHORT_KEY {
            let ratio = size as f64 / (sum_of_logs / (index + 1) as f64).exp();
            if OUTLIER_RATIO * ratio <= 1.0 || OUTLIER_RATIO <= ratio {
                return index + 1;
            }
        }
    }
    entries.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_line(keys: &[&str]) -> Vec<usize> {
        paddings(&keys.iter().map(|key| Entry { key, value_length: Some(1) }).collect::<Vec<_>>())
    }

    #[test]
    fn short_keys_line_up_by_characters() {
        assert_eq!(one_line(&["a", "ééé", &"k".repeat(40)]), [40, 38, 1]);
    }

    #[test]
    fn a_long_outlier_gets_a_column_of_its_own() {
        assert_eq!(
            one_line(&["ab", "abcd", &"k".repeat(41), &"k".repeat(30), "abc"]),
            [3, 1, 1, 12, 39]
        );
        assert_eq!(one_line(&["ab", &"k".repeat(41), "abc", "abcd"]), [1, 1, 2, 1]);
    }

    #[test]
    fn a_value_of_several_lines_ends_a_column() {
        let entry = |key, value_length| Entry { key, value_length };
        let entries =
            [entry("a", Some(1)), entry("bbb", None), entry("c", Some(1)), entry("dd", Some(1))];
        assert_eq!(paddings(&entries), [1, 1, 2, 1]);
    }
}
