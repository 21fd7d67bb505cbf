//! What is wrong with an expression, laid out as the server does it.

use std::fmt::Display;

const MOST_SHOWN: usize = 100;
const LONGEST_QUOTED_LINE: usize = 16_384;

/// Messages, each at a byte of the source or about the whole of it.
#[derive(Default)]
pub struct Issues {
    shown: Vec<(Option<usize>, String)>,
    count: usize,
}

impl Issues {
    pub fn report(&mut self, at: impl Into<Option<usize>>, message: impl Display) {
        self.count += 1;
        if self.count <= MOST_SHOWN {
            self.shown.push((at.into(), message.to_string()));
        }
    }

    /// Ends a phase, after which the next may only begin if there was nothing to report.
    pub fn conclude(&mut self, source: &str) -> Result<(), String> {
        if self.count == 0 {
            return Ok(());
        }
        self.shown.sort_by_key(|&(at, _)| at);
        let mut lines: Vec<_> =
            self.shown.iter().map(|(at, message)| show(source, *at, message)).collect();
        if self.count > MOST_SHOWN {
            lines.push(format!("{} more errors were truncated", self.count - MOST_SHOWN));
        }
        Err(lines.join("\n"))
    }
}

fn show(source: &str, at: Option<usize>, message: &str) -> String {
    let Some((before, after)) = at.and_then(|at| source.split_at_checked(at)) else {
        return format!("ERROR: <input>:-1:0: {message}");
    };
    let line = before.matches('\n').count() + 1;
    let before = before.rsplit('\n').next().unwrap_or_default();
    let after = after.split('\n').next().unwrap_or_default();
    let heading = format!("ERROR: <input>:{line}:{}: {message}", before.chars().count() + 1);
    if source.is_empty() || before.len() + after.len() > LONGEST_QUOTED_LINE {
        return heading;
    }
    let dots: String =
        before.chars().map(|char| if char.is_ascii() { '.' } else { '．' }).collect();
    let caret = if after.starts_with(|char: char| !char.is_ascii()) { '＾' } else { '^' };
    format!("{heading}\n | {}\n | {dots}{caret}", [before, after].concat().replace('\t', " "))
}
