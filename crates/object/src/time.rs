//! Times as objects hold them, and ages as tables show them.

use jiff::Timestamp;
use typekube_text::format::fits;

/// The present, to the second.
pub fn now() -> String {
    format!("{:.0}", Timestamp::now())
}

/// Reads RFC 3339, of which jiff alone would take a much wider dialect.
pub(crate) fn parse(text: &str) -> Option<Timestamp> {
    let (clock, rest) = text.split_at_checked(19)?;
    let zone = match rest.strip_prefix(['.', ',']) {
        Some(fraction) => fraction.trim_start_matches(|digit: char| digit.is_ascii_digit()),
        None => rest,
    };
    let has_zone =
        zone == "Z" || zone.strip_prefix(['+', '-']).is_some_and(|zone| fits(zone, "00:00"));
    (fits(clock, "0000-00-00T00:00:00") && has_zone).then(|| text.parse().ok())?
}

/// How long ago a time was, such as `5m30s`.
pub(crate) fn age(time: &str) -> String {
    match parse(time) {
        Some(time) => span(Timestamp::now().duration_since(time).as_secs()),
        None if time.is_empty() => "<unknown>".to_owned(),
        None => "<invalid>".to_owned(),
    }
}

/// A number of seconds in one or two units: the longer it is, the coarser.
pub(crate) fn span(seconds: i64) -> String {
    const SECOND: (i64, char) = (1, 's');
    const MINUTE: (i64, char) = (60, 'm');
    const HOUR: (i64, char) = (60 * MINUTE.0, 'h');
    const DAY: (i64, char) = (24 * HOUR.0, 'd');
    const YEAR: (i64, char) = (365 * DAY.0, 'y');
    // Clocks differ a little.
    if seconds < -1 {
        return "<invalid>".to_owned();
    }
    let seconds = seconds.max(0);
    let ((size, unit), (rest_size, rest_unit)) = match () {
        _ if seconds < 2 * MINUTE.0 => (SECOND, SECOND),
        _ if seconds < 10 * MINUTE.0 => (MINUTE, SECOND),
        _ if seconds < 3 * HOUR.0 => (MINUTE, MINUTE),
        _ if seconds < 8 * HOUR.0 => (HOUR, MINUTE),
        _ if seconds < 2 * DAY.0 => (HOUR, HOUR),
        _ if seconds < 8 * DAY.0 => (DAY, HOUR),
        _ if seconds < 2 * YEAR.0 => (DAY, DAY),
        _ if seconds < 8 * YEAR.0 => (YEAR, DAY),
        _ => (YEAR, YEAR),
    };
    match seconds % size / rest_size {
        0 => format!("{}{unit}", seconds / size),
        rest => format!("{}{unit}{rest}{rest_unit}", seconds / size),
    }
}
