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
    // Logarithms are slow, so the sum catches up only at a long key.
    let (mut sum_of_logs, mut summed) = (0.0, 0);
    for (index, pair) in entries.windows(2).enumerate() {
        let (Some(previous), Some(size)) = (key_size(&pair[0]), key_size(&pair[1])) else {
            return index + 1;
        };
        if previous > SHORT_KEY || size > SHORT_KEY {
            for entry in &entries[std::mem::replace(&mut summed, index + 1)..=index] {
                sum_of_logs += libm::log(entry.key.len() as f64);
            }
            let ratio = size as f64 / exp(sum_of_logs / (index + 1) as f64);
            if OUTLIER_RATIO * ratio <= 1.0 || OUTLIER_RATIO <= ratio {
                return index + 1;
            }
        }
    }
    entries.len()
}

/// `e` to the power `x` by Shibata's method, which rounds as Go does on amd64. For a key exactly on
/// [`OUTLIER_RATIO`], such as 20 bytes after 50, the last bit decides the column.
fn exp(x: f64) -> f64 {
    // ln 2 in two parts, for more bits than one number holds.
    const LN_2: [f64; 2] = [0.693_147_180_559_663, 2.823_529_056_303_157_7e-13];
    const FACTORIALS: [f64; 8] = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];
    let twos = libm::rint(x * std::f64::consts::LOG2_E);
    let small = LN_2.iter().fold(x, |rest, &part| libm::fma(-twos, part, rest)) / 16.0;
    let series =
        FACTORIALS.iter().fold(0.0, |sum, factorial| libm::fma(sum, small, 1.0 / factorial));
    // Four squarings undo the division by 16. The leading 1 stays out until the last.
    let less_one = (0..3).fold(small * series, |less_one, _| less_one * (less_one + 2.0));
    libm::scalbn(libm::fma(less_one, less_one + 2.0, 1.0), twos as i32)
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
    fn a_key_exactly_on_the_ratio_goes_where_gofmt_puts_it() {
        assert_eq!(one_line(&[&"k".repeat(50), &"k".repeat(20)]), [1, 1]);
    }

    #[test]
    fn a_value_of_several_lines_ends_a_column() {
        let entry = |key, value_length| Entry { key, value_length };
        let entries =
            [entry("a", Some(1)), entry("bbb", None), entry("c", Some(1)), entry("dd", Some(1))];
        assert_eq!(paddings(&entries), [1, 1, 2, 1]);
    }
}
