//! Values as the server's messages show them.

use std::fmt::{self, Display, LowerExp, Write};

/// Displays as Go's `%q` does.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_char('"')?;
        for char in self.0.chars() {
            let code = char as u32;
            match char {
                '"' | '\\' => write!(formatter, "\\{char}"),
                '\x07'..='\r' => write!(formatter, "\\{}", &"abtnvfr"[code as usize - 7..][..1]),
                '\0'..='\x1f' | '\x7f' => write!(formatter, "\\x{code:02x}"),
                _ if char != ' ' && (char.is_control() || char.is_whitespace()) => {
                    write!(formatter, "\\u{code:04x}")
                }
                _ => formatter.write_char(char),
            }?;
        }
        formatter.write_char('"')
    }
}

/// Displays as Go's `%v` does: with an exponent from a million up, and below 0.0001.
pub struct Float<F = f64>(pub F);

impl<F: Display + LowerExp> Display for Float<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scientific = format!("{:e}", self.0);
        let parts = scientific.split_once('e');
        match parts.and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
            Some((digits, power)) if !(-4..6).contains(&power) => {
                write!(formatter, "{digits}e{power:+03}")
            }
            _ => Display::fmt(&self.0, formatter),
        }
    }
}
