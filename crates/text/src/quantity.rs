//! Quantities, such as `500m` and `1Gi`.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg};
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
    /// The power of ten that the server counts it in, if it keeps it in 64 bits.
    scale: Option<i64>,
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
            scale: None,
        };
        let length = (whole.trim_start_matches('0').len().max(1) + fraction.len()) as u32;
        let is_short = match notation {
            Notation::Binary => fraction.is_empty() && length + factor.ilog2() * 3 / 10 <= 14,
            _ => length <= 18 && quantity.exponent >= LEAST_EXPONENT,
        };
        quantity.scale = is_short.then_some(quantity.exponent);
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

    /// The same with the server's rounding, which depends on how it was written.
    pub fn approximate(self) -> f64 {
        let exponent = self.scale.unwrap_or(LEAST_EXPONENT);
        self.counted_in(exponent).map_or(self, |digits| Self { digits, exponent, ..self }).to_f64()
    }

    /// Its value, if the server takes it for an integer. `1000m` is none.
    pub fn to_i64(self) -> Option<i64> {
        self.scale.filter(|&scale| scale >= 0)?;
        self.signed(self.counted_in(0)?)?.try_into().ok()
    }

    /// By value, whatever the notation.
    pub fn compare(self, other: Self) -> Ordering {
        let difference = self + -other;
        difference.signed(difference.digits.min(1)).cmp(&Some(0))
    }

    /// Its size in units of `10^exponent`, if that is a whole number.
    fn counted_in(self, exponent: i64) -> Option<u128> {
        match self.digits {
            0 => Some(0),
            digits => digits.checked_mul(power_of_ten(self.exponent - exponent)?),
        }
    }

    fn signed(self, size: u128) -> Option<i128> {
        i128::try_from(size).ok().map(|size| if self.is_negative { -size } else { size })
    }

    /// The power of ten of its first digit.
    fn magnitude(self) -> i64 {
        self.exponent + i64::from(self.digits.checked_ilog10().unwrap_or(0))
    }
}

impl From<i64> for Quantity {
    fn from(number: i64) -> Self {
        let (is_negative, digits) = (number < 0, number.unsigned_abs().into());
        Self { is_negative, digits, exponent: 0, notation: Notation::Decimal, scale: Some(0) }
            .rounded_up(0)
    }
}

impl Neg for Quantity {
    type Output = Self;

    fn neg(self) -> Self {
        Self { is_negative: !self.is_negative, ..self }
    }
}

/// Exact to 37 digits.
impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.digits == 0 || other.digits == 0 {
            let sum = if other.digits == 0 { self } else { other };
            return Self { scale: self.scale.and(other.scale).and(sum.scale), ..sum };
        }
        let finest = self.magnitude().max(other.magnitude()) - 36;
        let exponent = self.exponent.min(other.exponent).max(finest);
        let count = |term: Self| term.signed(term.rounded_up(exponent).counted_in(exponent)?);
        let count = count(self).unwrap_or(0) + count(other).unwrap_or(0);
        let sum = Self { is_negative: count < 0, digits: count.unsigned_abs(), exponent, ..self };
        let fits = |&scale: &i64| sum.counted_in(scale).is_some_and(|count| count <= 1 << 63);
        let scale = self.scale.zip(other.scale).map(|(one, other)| one.min(other)).filter(fits);
        Self { scale, ..sum }.rounded_up(exponent)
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
            && let Some(whole) = self.counted_in(0).filter(|&whole| whole >= 1024)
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
