//! Comments that silence findings: `//typekube:ignore RULE,…`, and `//nolint:kubeapilinter`.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use typekube_model::FileScope;
use typekube_syntax::ast::{DeclarationKind, TypeKind};
use typekube_syntax::{CommentGroup, Diagnostic};

use super::{Group, Rule};

/// It has the form of a Go directive, so no description shows it.
const IGNORE: &str = "typekube:ignore";
const NOLINT: &str = "nolint:";

/// By rule, where each silence of one file starts, in order, and the furthest end so far.
#[derive(Default)]
pub struct Silences(FxHashMap<&'static str, Vec<(usize, usize)>>);

impl Silences {
    /// A comment that names no rule, or an unknown one, is an error.
    pub fn of(file: FileScope, errors: &mut Vec<Diagnostic>) -> Self {
        let (source, mut silences) = (&file.syntax.source, Vec::new());
        if !source.text().contains(IGNORE) && !source.text().contains(NOLINT) {
            return Self::default();
        }
        let at = |text| file.locate(source.span_of(text).unwrap_or_default());
        for (index, group) in file.syntax.comments.iter().enumerate() {
            let bodies = group.comments(source).filter_map(|it| it.text.strip_prefix("//"));
            for body in bodies.map(str::trim_start) {
                if let Some(list) = body.strip_prefix(IGNORE) {
                    for name in names(list) {
                        match Rule::named(name) {
                            Ok(rules) => silences.push((reach(file, index), rules)),
                            Err(_) if name.is_empty() => errors.push(no_rule().at(at(body))),
                            Err(error) => errors.push(error.at(at(name))),
                        }
                    }
                } else if let Some(list) = body.strip_prefix(NOLINT)
                    && names(list).any(|name| matches!(name, "kubeapilinter" | "all"))
                {
                    silences.push((reach(file, index), Group::Conventions.rules()));
                }
            }
        }
        Self::by_rule(silences)
    }

    fn by_rule(mut silences: Vec<(RangeInclusive<usize>, &'static [Rule])>) -> Self {
        silences.sort_by_key(|(range, _)| *range.start());
        let mut by_rule = Self::default();
        for (range, rules) in silences {
            for rule in rules {
                let known = by_rule.0.entry(rule.name).or_default();
                let furthest = known.last().map_or(0, |&(_, end)| end).max(*range.end());
                known.push((*range.start(), furthest));
            }
        }
        by_rule
    }

    pub fn cover(&self, rule: &str, offset: usize) -> bool {
        let known = self.0.get(rule).map_or(&[][..], Vec::as_slice);
        let begun = &known[..known.partition_point(|&(start, _)| start <= offset)];
        begun.last().is_some_and(|&(_, end)| offset <= end)
    }
}

/// The names of a list with commas. The reason may follow it.
fn names(list: &str) -> impl Iterator<Item = &str> {
    let mut is_over = false;
    list.split(',').map(str::trim).map_while(move |item| {
        let name = item.split(char::is_whitespace).next().filter(|_| !is_over)?;
        is_over = name != item;
        Some(name)
    })
}

fn no_rule() -> Diagnostic {
    Diagnostic::error("unknown-rule", "this comment names no rule")
        .help(format!("the form is `//{IGNORE} RULE[,RULE] [REASON]`"))
}

/// A comment speaks for the field or declaration that it is above or that it trails, with all its
/// markers. Above `package`, it speaks for the file.
fn reach(file: FileScope, index: usize) -> RangeInclusive<usize> {
    let (syntax, group) = (file.syntax, file.syntax.comments[index]);
    if group.span < syntax.package {
        return 0..=usize::MAX;
    }
    let source = &syntax.source;
    let is_trailing = |group: &CommentGroup| {
        let line = source.line_at(group.span.start());
        !source.text()[line.start()..group.span.start()].trim().is_empty()
    };
    // Back over the comments that no code parts from this place.
    let with_comments_above = |start: usize| {
        let above = syntax.comments[..index].iter().rev().take_while(|it| !is_trailing(it));
        above.take(2).fold(start, |start, above| {
            let gap = source.text().get(above.span.end()..start);
            if gap.is_some_and(|gap| gap.trim().is_empty()) { above.span.start() } else { start }
        })
    };
    if is_trailing(&group) {
        return with_comments_above(source.line_at(group.span.start()).start())..=group.span.end();
    }
    let mut end = group.span.end();
    let next_code = |end| source.text().len() - source.text()[end..].trim_start().len();
    if let Some(doc) = syntax.comments.get(index + 1).filter(|it| it.span.start() == next_code(end))
    {
        end = doc.span.end();
    }
    with_comments_above(group.span.start())..=end_of_code_at(file, next_code(end))
}

/// Where the declaration, type or field that starts at an offset ends; failing that, its line.
fn end_of_code_at(file: FileScope, start: usize) -> usize {
    let declarations = &file.syntax.declarations;
    let declaration = declarations.get(declarations.partition_point(|it| it.span.end() <= start));
    let end = declaration.and_then(|declaration| match &declaration.kind {
        _ if declaration.span.start() == start => Some(declaration.span.end()),
        DeclarationKind::Types(specs) => {
            let spec = specs.get(specs.partition_point(|spec| spec.ty.span.end() <= start))?;
            match &spec.ty.kind {
                _ if spec.name.start() == start => Some(spec.ty.span.end()),
                TypeKind::Struct(fields) => {
                    let at = fields.binary_search_by_key(&start, |field| field.span.start());
                    Some(fields[at.ok()?].span.end())
                }
                _ => None,
            }
        }
        _ => None,
    });
    end.unwrap_or_else(|| file.syntax.source.line_at(start).end())
}
