//! All changes as Markdown, for release notes.

use std::fmt::Write;

use typekube_check::breaking::Change;

use super::waivers::Waivers;

const SECTIONS: [&str; 3] =
    ["Breaking changes", "Breaking changes to alpha versions", "Other changes"];

/// A waived change still breaks, so it is listed with its reason.
pub fn markdown(changes: &[Change], waivers: &mut Waivers) -> String {
    let mut sections = SECTIONS.map(|_| String::new());
    for change in changes {
        let Some((first, others)) = change.places.split_first() else { continue };
        let text = &mut sections[change.rule.map_or(2, |_| usize::from(first.is_alpha()))];
        let _ = write!(text, "- {} {}.", first.subject(), change.what);
        if let Some(rule) = change.rule {
            let _ = write!(text, " It breaks {}.", rule.whom(first));
            if let Some(reason) = change.places.iter().find_map(|place| waivers.reason(rule, place))
            {
                let _ = write!(
                    text,
                    " Waived: {}",
                    reason.split_whitespace().collect::<Vec<_>>().join(" ")
                );
            }
        }
        text.push('\n');
        for place in others {
            let _ = writeln!(text, "  - Also {}", place.subject());
        }
    }
    let filled = SECTIONS.iter().zip(sections).filter(|(_, text)| !text.is_empty());
    let filled: Vec<String> = filled.map(|(title, text)| format!("## {title}\n\n{text}")).collect();
    if filled.is_empty() { "The API is unchanged.\n".to_owned() } else { filled.join("\n") }
}
