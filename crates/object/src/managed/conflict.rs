//! The refusal of an apply that would change the fields of others.

use super::entries::Entry;
use super::set::Branch;
use super::step::Step;
use crate::{Cause, Details, Reason, Status};

/// In bytes. Each path repeats its parents, so all of them could be far longer than the object.
const MAX_LISTED: usize = 1 << 20;

/// Each entry has the fields that are contested.
pub fn refusal(mut rivals: Vec<Entry>) -> Status {
    rivals.sort_by_cached_key(Entry::sort_key);
    let (mut lines, mut causes, mut room) = (Vec::new(), Vec::new(), MAX_LISTED);
    for rival in &rivals {
        let (name, mut paths) = (rival.describe(), Vec::new());
        list(rival.fields.root(), "", &mut paths, &mut room);
        lines.push(format!("conflicts with {name}:"));
        for field in paths {
            lines.push(format!("- {field}"));
            let message = format!("conflict with {name}");
            causes.push(Cause { reason: "FieldManagerConflict", message, field });
        }
    }
    let message = match (rivals.iter().map(|rival| rival.fields.root().count()).sum(), &causes[..])
    {
        (1_usize, [only]) => {
            format!("Apply failed with 1 conflict: {}: {}", only.message, only.field)
        }
        (count, _) => format!("Apply failed with {count} conflicts: {}", lines.join("\n")),
    };
    Status::new(Reason::Conflict, message).with(Details { causes, ..Details::default() })
}

/// At each level, the members come before what lies below them.
fn list(set: Branch, parent: &str, paths: &mut Vec<String>, room: &mut usize) {
    let steps = set.steps().filter_map(|(step, below)| Some((Step::parse(step)?, below)));
    let mut steps: Vec<_> = steps.collect();
    steps.sort_by(|(a, _), (b, _)| a.compare(b));
    for (step, _) in steps.iter().filter(|(_, below)| below.is_member()) {
        if *room > 0 {
            let path = format!("{parent}{step}");
            *room = room.saturating_sub(path.len());
            paths.push(path);
        }
    }
    for (step, below) in steps.iter().filter(|(_, below)| !below.is_leaf()) {
        if *room > 0 {
            list(*below, &format!("{parent}{step}"), paths, room);
        }
    }
}
