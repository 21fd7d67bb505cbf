//! Go takes any indented lines for code or a list. Markdown wants four spaces and a blank line.

use std::borrow::Cow;

use super::markdown;

/// The comment with its indented code in fences, and its indented lists at the margin.
pub fn fence_indented(text: &str) -> Cow<'_, str> {
    if !memchr::memchr_iter(b'\n', text.as_bytes()).any(|at| is_indented(&text[at + 1..])) {
        return text.into();
    }
    let lines: Vec<&str> = text.lines().collect();
    let (mut out, mut at) = (String::with_capacity(text.len() + 16), 0);
    let (mut is_fenced, mut is_in_list) = (false, false);
    while let Some(&line) = lines.get(at) {
        let follows_break = at > 0 && (lines[at - 1].is_empty() || lines[at - 1].ends_with(':'));
        let is_block = is_indented(line) && !is_fenced && !is_in_list && !is_fence(line);
        if is_block && (follows_break || is_item(line)) {
            let rest = &lines[at..];
            let length =
                rest.iter().take_while(|line| line.is_empty() || is_indented(line)).count();
            let block = dedented(&rest[..length]);
            let keeps_shape = is_item(line) || block.starts_with('|') || block.contains("```");
            let block = if keeps_shape { block } else { markdown::code_block("", &block) };
            out.extend(["\n", &block, "\n\n"]);
            at += length;
            continue;
        }
        is_fenced ^= is_fence(line);
        if !line.is_empty() && !is_indented(line) {
            is_in_list = is_item(line) || is_in_list && !lines[at - 1].is_empty();
        }
        out.extend([line, "\n"]);
        at += 1;
    }
    out.into()
}

fn dedented(lines: &[&str]) -> String {
    let margin = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let least = lines.iter().filter(|line| !line.is_empty()).map(margin).min().unwrap_or(0);
    let lines: Vec<&str> = lines.iter().map(|line| line.get(least..).unwrap_or("")).collect();
    lines.join("\n").trim_end().to_owned()
}

fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~")
}

fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|first: char| first.is_ascii_digit());
    let markers = if rest.len() < line.len() { ['.', ')'] } else { ['-', '*'] };
    rest.strip_prefix(markers).is_some_and(|rest| rest.starts_with([' ', '\t']))
}
