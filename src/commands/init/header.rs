//! The header file and year that a generated Go file was made with.

use std::path::Path;

use super::proposal::Draft;
use super::survey::{Survey, opening};
use crate::commands::{self, crd};

/// Gives a draft the keys that make `header`: a file of the project's, or else the text itself.
pub fn set(draft: Draft, header: &str, survey: &Survey) -> Draft {
    let matching = |path: &String| {
        let template = opening(Path::new(path));
        let year = year_in(&template, header);
        let is_same = crd::dated(&template, year.unwrap_or_default()).trim() == header.trim();
        is_same.then(|| (path.clone(), year))
    };
    if header.trim().is_empty() {
        return draft;
    }
    match survey.header_files.iter().find_map(matching) {
        Some((path, Some(year))) => with_year(draft.with("header-file", path), year),
        Some((path, None)) => draft.with("header-file", path),
        // openapi-gen's notice follows the last line directly, unless that ends in a line break.
        None => draft.with("header", header.strip_suffix('\n').unwrap_or(header)),
    }
}

/// Gives a draft a header file, and the year that the project's files have for it, or else this one.
pub fn set_file(draft: Draft, path: &str, survey: &Survey) -> Draft {
    let (draft, template) = (draft.with("header-file", path), opening(Path::new(path)));
    match survey.go_files.iter().find_map(|file| year_in(&template, &file.header)) {
        Some(year) => with_year(draft, year),
        None if template.contains(" YEAR") => with_year(draft, &commands::this_year()),
        None => draft,
    }
}

pub fn with_year(draft: Draft, year: &str) -> Draft {
    match year.parse::<u32>() {
        Ok(number) => draft.with("year", number),
        Err(_) => draft.with("year", year),
    }
}

/// What stands in `header` where `template` has ` YEAR`.
fn year_in<'a>(template: &str, header: &'a str) -> Option<&'a str> {
    let (before, after) = template.lines().find_map(|line| line.trim_end().split_once(" YEAR"))?;
    header
        .lines()
        .find_map(|line| line.strip_prefix(before)?.strip_prefix(' ')?.strip_suffix(after))
}
