//! A kind's fields as a tree of HTML, and the same paths for the search box.

use std::fmt::Write;

use super::format::slug;
use super::site::{Site, TypeId};

/// Past so many fields on a page, or so deep, types are linked and no longer unfolded.
const MAX_FIELDS: usize = 20_000;
const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub struct Tree {
    pub html: String,
    /// The anchor of each field, with its type and its place among that type's fields.
    pub paths: Vec<(String, TypeId, usize)>,
    /// The types that are being unfolded. A recursive type stops at these.
    open: Vec<TypeId>,
}

impl Tree {
    /// `rendered` has the text of each field of each type.
    pub fn of(site: &Site, rendered: &[Vec<String>], kind: TypeId) -> Self {
        let mut tree = Self::default();
        tree.unfold(site, rendered, kind, "");
        tree
    }

    fn unfold(&mut self, site: &Site, rendered: &[Vec<String>], id: TypeId, prefix: &str) {
        self.open.push(id);
        for (index, field) in site.types[id].fields.iter().enumerate() {
            let anchor = format!("{prefix}{}", slug(field.name));
            start_field(&mut self.html, &anchor, &rendered[id][index], anchor == "spec");
            self.paths.push((anchor.clone(), id, index));
            let has_room = self.paths.len() < MAX_FIELDS && self.open.len() < MAX_DEPTH;
            match field.element.filter(|&inner| !site.types[inner].fields.is_empty()) {
                Some(inner)
                    if has_room
                        && !self.open.contains(&inner)
                        && !site.types[inner].is_standard_metadata() =>
                {
                    self.html.push_str("<div class=\"fields\">\n");
                    self.unfold(site, rendered, inner, &(anchor + "."));
                    self.html.push_str("</div>");
                }
                Some(inner) => {
                    let link = site
                        .format
                        .link(&site.format.text(&site.types[inner].name), &site.address(inner));
                    let _ =
                        write!(self.html, "<p class=\"more\">Its fields are those of {link}.</p>");
                }
                None => {}
            }
            self.html.push_str(END_FIELD);
        }
        self.open.pop();
    }
}

/// A field that is not unfolded.
pub fn leaf(anchor: &str, rendered: &str) -> String {
    let mut html = String::with_capacity(rendered.len() + 200);
    start_field(&mut html, anchor, rendered, false);
    html + END_FIELD
}

const END_FIELD: &str = "</details></div>\n";

fn start_field(html: &mut String, anchor: &str, rendered: &str, is_open: bool) {
    html.extend(["<div class=\"field\" id=\"", anchor, "\"><a class=\"anchor\" href=\"#", anchor]);
    html.extend([
        "\" aria-label=\"Link to this field\">#</a><details",
        if is_open { " open>" } else { ">" },
        rendered,
    ]);
}
