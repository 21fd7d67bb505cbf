//! go-yaml v2's order of keys: runs of digits by value, and letters after everything else.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// Entries that are sorted by bytes, in the order that they are written.
pub fn sorted<'a, V>(entries: impl IntoIterator<Item = (&'a String, V)>) -> Vec<(&'a String, V)> {
    // The order has cycles, such as `a1a` < `a2` < `a10` < `a1a`, on which `sort_by` may panic. Keys arrive
    // nearly sorted, so inserting each from the back is also the quickest way.
    let entries = entries.into_iter();
    let mut sorted: Vec<(&String, V)> = Vec::with_capacity(entries.size_hint().0);
    for entry in entries {
        let after = sorted.iter().rposition(|(key, _)| !precedes(entry.0, key));
        sorted.insert(after.map_or(0, |index| index + 1), entry);
    }
    sorted
}

fn precedes(left: &str, right: &str) -> bool {
    let difference = left.char_indices().zip(right.chars()).find(|((_, a), b)| a != b);
    let Some(((at, a), b)) = difference else { return left.len() < right.len() };
    match (is_letter(a), is_letter(b)) {
        (true, true) => a < b,
        (false, false) => {
            // A zero counts once it follows another digit: `101` is after `12`.
            let mut shared_digits = left[..at].chars().rev().take_while(|&c| is_digit(c));
            let lead = i64::from((a == '0' || b == '0') && shared_digits.any(|c| c != '0'));
            (number(lead, &left[at..]), a) < (number(lead, &right[at..]), b)
        }
        (_, letter_is_right) => letter_is_right,
    }
}

/// The value and the count of the digits that start `text`, continuing from `lead`.
fn number(lead: i64, text: &str) -> (i64, usize) {
    text.chars().take_while(|&c| is_digit(c)).fold((lead, 0), |(value, count), digit| {
        (value.wrapping_mul(10).wrapping_add(digit as i64 - '0' as i64), count + 1)
    })
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic()
        || matches!(
            get_general_category(character),
            Category::UppercaseLetter
                | Category::LowercaseLetter
                | Category::TitlecaseLetter
                | Category::ModifierLetter
                | Category::OtherLetter
        )
}

fn is_digit(character: char) -> bool {
    get_general_category(character) == Category::DecimalNumber
}
