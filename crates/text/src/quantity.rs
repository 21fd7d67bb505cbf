//! Quantities, such as `500m` and `1Gi`.

use std::fmt;
use std::str::FromStr;

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The finest step is a nano.
const LEAST_EXPONENT: i64 = -9;

const SYNTAX: &str =
    "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
const SUFFIX: &str = "unable to parse quantity's suffix";

/// `digits × 10^exponent`, with no zero at the end of the digits. It displays in canonical form.
#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    is_negative: bool,
    digits: u128,
    exponent: i64,
    notation: Notation,
}

/// The family of suffixes that a quantity was written with, and keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    Decimal,
    Binary,
    Scientific,
}

impl FromStr for Quantity {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, rest) = split_digits(unsigned);
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let power = suffix.trim_start_matches(|letter| "eEinumkKMGTP".contains(letter));
        let (_, excess) = split_digits(power.strip_prefix(['+', '-']).unwrap_or(power));
        if text.is_empty() || !excess.is_empty() {
            return Err(SYNTAX);
        }
        let (notation, factor, exponent) = read_suffix(suffix).ok_or(SUFFIX)?;
        let mut quantity = Self {
            is_negative: text.starts_with('-'),
            digits: 0,
            exponent: exponent - fraction.len() as i64,
            notation,
        };
        let mut is_inexact = false;
        for digit in whole.bytes().chain(fraction.bytes()).map(|digit| u128::from(digit - b'0')) {
            if quantity.digits < u128::MAX / 2000 / factor {
                quantity.digits = quantity.digits * 10 + digit;
            } else {
                quantity.exponent += 1;
                is_inexact |= digit != 0;
            }
        }
        quantity.digits = (quantity.digits + u128::from(is_inexact)) * factor;
        if notation == Notation::Binary && quantity.to_f64().abs() >= i64::MAX as f64 {
            (quantity.digits, quantity.exponent) = (i64::MAX as u128, 0);
        }
        Ok(quantity.rounded_up(LEAST_EXPONENT))
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The notation, and what the suffix multiplies by: a factor and a power of ten.
fn read_suffix(suffix: &str) -> Option<(Notation, u128, i64)> {
    let place = |suffixes: &[&str]| suffixes.iter().position(|&known| known == suffix);
    if let Some(place) = place(&DECIMAL) {
        return Some((Notation::Decimal, 1, LEAST_EXPONENT + 3 * place as i64));
    }
    if let Some(place) = place(&BINARY) {
        return Some((Notation::Binary, 1 << (10 * place), 0));
    }
    let exponent: i32 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    Some((Notation::Scientific, 1, exponent.into()))
}

impl Quantity {
    /// Rounded away from zero, to a multiple of `10^exponent`.
    pub fn rounded_up(mut self, exponent: i64) -> Self {
        if self.exponent < exponent {
            let step = power_of_ten(exponent - self.exponent).unwrap_or(u128::MAX);
            (self.digits, self.exponent) = (self.digits.div_ceil(step), exponent);
        }
        while self.digits != 0 && self.digits.is_multiple_of(10) {
            (self.digits, self.exponent) = (self.digits / 10, self.exponent + 1);
        }
        self
    }

    /// Its value, roughly.
    pub fn to_f64(self) -> f64 {
        let size = self.digits as f64 * 10f64.powf(self.exponent as f64);
        if self.is_negative { -size } else { size }
    }

    /// Its size, if that is a whole number.
    fn whole(self) -> Option<u128> {
        self.digits.checked_mul(power_of_ten(self.exponent)?)
    }
}

fn power_of_ten(exponent: i64) -> Option<u128> {
    10u128.checked_pow(exponent.try_into().ok()?)
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.digits == 0 {
            return formatter.write_str("0");
        }
        let sign = if self.is_negative { "-" } else { "" };
        if self.notation == Notation::Binary
            && let Some(whole) = self.whole().filter(|&whole| whole >= 1024)
        {
            let place = (whole.trailing_zeros() as usize / 10).min(BINARY.len() - 1);
            return write!(formatter, "{sign}{}{}", whole >> (10 * place), BINARY[place]);
        }
        let zeros = self.exponent.rem_euclid(3);
        let exponent = self.exponent - zeros;
        write!(formatter, "{sign}{}{}", self.digits, &"00"[..zeros as usize])?;
        match DECIMAL.get((exponent - LEAST_EXPONENT) as usize / 3) {
            Some(suffix) if self.notation != Notation::Scientific || exponent == 0 => {
                formatter.write_str(suffix)
            }
            _ => write!(formatter, "e{exponent}"),
        }
    }
}
