//! The spelling of Go's integer, floating-point and imaginary literals.

pub fn is_number(text: &str) -> bool {
    let real = text.strip_suffix('i').unwrap_or(text);
    let (radix, body) = match real.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &real[2..]),
        [b'0', b'o' | b'O', ..] => (8, &real[2..]),
        [b'0', b'b' | b'B', ..] => (2, &real[2..]),
        _ => (10, real),
    };
    let (mantissa, exponent) = split(body, if radix == 16 { &['p', 'P'] } else { &['e', 'E'] });
    let (whole, fraction) = split(mantissa, &['.']);
    // An underscore may follow a prefix as it may a digit.
    let is_whole = |radix| are_digits(whole.strip_prefix('_').unwrap_or(whole), radix);
    let is_float = || {
        let is_mantissa = match fraction {
            None | Some("") => is_whole(radix),
            Some(fraction) => (whole.is_empty() || is_whole(radix)) && are_digits(fraction, radix),
        };
        let unsigned = exponent.map(|power| power.strip_prefix(['+', '-']).unwrap_or(power));
        is_mantissa && unsigned.is_none_or(|power| are_digits(power, 10))
    };
    match (radix, fraction, exponent) {
        (10, None, None) if whole.starts_with('0') && real == text => is_whole(8),
        (_, None, None) => is_whole(radix),
        (10, ..) | (16, _, Some(_)) => is_float(),
        _ => false,
    }
}

fn split<'a>(text: &'a str, separators: &[char]) -> (&'a str, Option<&'a str>) {
    text.split_once(separators).map_or((text, None), |(before, after)| (before, Some(after)))
}

fn are_digits(text: &str, radix: u32) -> bool {
    text.split('_')
        .all(|group| !group.is_empty() && group.chars().all(|digit| digit.is_digit(radix)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_a_number() {
        let forms = "0 0_600 0o7 0B1 0x_eF 1_000 09.5 09i 1. .5 1.e+3 1E6i 0x1p-2 0X.8p0 0x_1.p1i";
        forms.split(' ').for_each(|text| assert!(is_number(text), "{text}"));
    }

    #[test]
    fn what_go_refuses_is_refused() {
        let forms = "0x 1_ 1__0 09 0b2 1.2.3 12abc 1e 1_.5 1._5 0x1.5 0x.p1 0o1e3 0b1.0 1ii 5Gi";
        forms.split(' ').for_each(|text| assert!(!is_number(text), "{text}"));
    }
}
