//! Points in time, from the year 1 to the year 9999.

use std::fmt::{self, Display};

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use typekube_text::Quoted;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const SECOND: i128 = 1_000_000_000;

#[derive(Clone, Copy, Default)]
pub struct Timestamp {
    pub seconds: i64,
    nanoseconds: u32,
    /// The seconds east of UTC that it was written with, and is shown with.
    offset: i32,
}

impl Timestamp {
    /// Reads RFC 3339.
    pub fn parse(text: &str) -> Option<Self> {
        let (time, zone) = local(text)?;
        let offset = match zone.as_bytes() {
            b"Z" => 0,
            [sign @ (b'+' | b'-'), _, _, b':', _, _] => {
                let hours = number(&zone[1..3]).filter(|&hours| hours <= 24)?;
                let minutes = number(&zone[4..]).filter(|&minutes| minutes <= 60)?;
                (hours * 3600 + minutes * 60) * if *sign == b'-' { -1 } else { 1 }
            }
            _ => return None,
        };
        Some(Self::at(time, offset))
    }

    /// Reads a field with the format `date` or `date-time`. The second may lack its zone.
    pub fn of_field(text: &str, is_date: bool) -> Result<Self, String> {
        let unreadable = |layout, rest, part| {
            let parts = format!("{} as \"{part}\"", Quoted(rest));
            Err(format!("parsing time {} as \"{layout}\": cannot parse {parts}", Quoted(text)))
        };
        let layout = if is_date { "2006-01-02" } else { "2006-01-02T15:04:05" };
        let read = match date(text) {
            None if text.is_empty() && !is_date => return Ok(Self::default()),
            None => return unreadable(layout, text, "2006"),
            Some((date, rest)) if is_date => Some((date.into(), rest)),
            Some(_) => local(text),
        };
        match (read, Self::parse(text).filter(|_| !is_date)) {
            (_, Some(time)) => Ok(time),
            (Some((time, "")), _) => Ok(Self::at(time, 0)),
            (Some((_, rest)), _) => {
                Err(format!("parsing time {}: extra text: {}", Quoted(text), Quoted(rest)))
            }
            (None, _) => unreadable(layout, &text[10..], "T"),
        }
    }

    fn at(local: DateTime, offset: i32) -> Self {
        Self { offset, ..Self::default() }
            .moved(local.duration_since(EPOCH).as_nanos() - i128::from(offset) * SECOND)
    }

    /// In nanoseconds.
    pub fn since_epoch(self) -> i128 {
        i128::from(self.seconds) * SECOND + i128::from(self.nanoseconds)
    }

    /// Later by some nanoseconds, if that is in range.
    pub fn plus(self, nanoseconds: i128) -> Result<Self, &'static str> {
        let is_in_range = |time: &Self| (-62_135_596_800..=253_402_300_799).contains(&time.seconds);
        Some(self.moved(nanoseconds)).filter(is_in_range).ok_or("timestamp overflow")
    }

    fn moved(self, nanoseconds: i128) -> Self {
        let sum = self.since_epoch() + nanoseconds;
        Self {
            seconds: sum.div_euclid(SECOND) as i64,
            nanoseconds: sum.rem_euclid(SECOND) as u32,
            ..self
        }
    }

    /// What a clock shows that is some seconds ahead of UTC.
    pub fn clock(self, offset: i64) -> DateTime {
        let seconds = self.seconds.saturating_add(offset);
        EPOCH.saturating_add(SignedDuration::new(seconds, self.nanoseconds as i32))
    }
}

impl Display for Timestamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.clock(self.offset.into()).fmt(formatter)?;
        let (sign, minutes) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs() / 60);
        match minutes {
            0 => formatter.write_str("Z"),
            _ => write!(formatter, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}

// Each of the following reads the start of its text, and returns the rest too.

fn date(text: &str) -> Option<(Date, &str)> {
    let (date, rest) = text.split_at_checked(10)?;
    let [_, _, _, _, b'-', _, _, b'-', _, _] = date.as_bytes() else { return None };
    let (year, month, day) = (number(&date[..4])?, number(&date[5..7])?, number(&date[8..])?);
    Some((Date::new(year as i16, month as i8, day as i8).ok()?, rest))
}

fn local(text: &str) -> Option<(DateTime, &str)> {
    let (date, rest) = date(text)?;
    let (hour, rest) =
        rest.strip_prefix('T')?.split_once(':').filter(|(hour, _)| hour.len() <= 2)?;
    let (minute, rest) = rest.split_at_checked(2)?;
    let (second, rest) = rest.strip_prefix(':')?.split_at_checked(2)?;
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (fraction, rest) = match rest.strip_prefix(['.', ',']) {
        Some(after) if digits(after) > 0 => after.split_at(digits(after)),
        _ => ("", rest),
    };
    let nanoseconds = number(&format!("{fraction:0<9.9}"))?;
    let time =
        Time::new(number(hour)? as i8, number(minute)? as i8, number(second)? as i8, nanoseconds);
    Some((date.to_datetime(time.ok()?), rest))
}

fn number(digits: &str) -> Option<i32> {
    digits.parse().ok().filter(|_| !digits.starts_with(['+', '-']))
}
