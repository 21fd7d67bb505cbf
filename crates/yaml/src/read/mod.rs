//! Reading YAML to the JSON that kubectl and kube-apiserver make of it.

mod block;
mod outline;
mod resolve;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

use granit_parser::{Event, Options, Parser, ScalarStyle, StrInput};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

pub use outline::Outline;

/// How many nodes, and how many bytes of text, the aliases of a document may stand for.
const MAX_ALIASED: Size = Size { nodes: 400_000, bytes: 16 << 20 };

/// What a document says.
#[derive(Debug, Default)]
pub struct Document {
    /// It is null if the document is empty.
    pub value: Value,
    /// The keys that a map has again. The last value of each counts.
    pub repeats: Vec<(String, Range<usize>)>,
}

/// Why a text cannot be read.
#[derive(Debug)]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// The offset in bytes.
    pub at: usize,
}

/// Reads the first document. Lists and maps may be nested `max_depth` deep.
pub fn first_document(text: &str, max_depth: usize) -> Result<Document, Error> {
    match block::document(text, max_depth) {
        Some(value) => Ok(Document { value, repeats: Vec::new() }),
        None => parse(text, max_depth),
    }
}

fn parse(text: &str, max_depth: usize) -> Result<Document, Error> {
    let mut reader = Reader {
        events: Events::new(text),
        anchors: FxHashMap::default(),
        read: Size::default(),
        aliased: Size::default(),
        repeats: Vec::new(),
    };
    let value = reader.node(max_depth)?.map_or(Value::Null, |node| node.value);
    // What follows the value, such as a second one, is an error too.
    reader.events.next()?;
    Ok(Document { value, repeats: reader.repeats })
}

/// The events of a text, but for those that open it. After the first document there are none.
struct Events<'a>(Parser<'a, StrInput<'a>>);

impl<'a> Events<'a> {
    fn new(text: &'a str) -> Self {
        let mut options = Options::default();
        options.set_emit_comments(false);
        // These two are as in libyaml, from which Go's parser descends.
        options.block_scalar_eof_without_line_feed = true;
        options.block_scalar_indent_at_least_one = true;
        Self(Parser::new_from_str_with_options(text, options))
    }

    /// The next event that begins a node, and its bytes. `None` is the end of a collection.
    fn next(&mut self) -> Result<Option<(Event<'a>, Range<usize>)>, Error> {
        let offset = |marker: &granit_parser::Marker| marker.byte_offset().unwrap_or_default();
        for event in &mut self.0 {
            match event.map_err(|error| Error::new(error.info(), offset(error.marker())))? {
                (Event::StreamStart { .. } | Event::DocumentStart { .. }, _) => {}
                (event, span) if event.is_node() => {
                    return Ok(Some((event, offset(&span.start)..offset(&span.end))));
                }
                _ => break,
            }
        }
        Ok(None)
    }
}

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
}

#[derive(Clone)]
struct Node {
    value: Value,
    span: Range<usize>,
    /// How many levels of lists and maps it has.
    height: usize,
    /// Whether it is the key `<<`.
    is_merge: bool,
}

struct Reader<'a> {
    events: Events<'a>,
    anchors: FxHashMap<usize, (Node, Size)>,
    /// All so far, with what aliases stand for.
    read: Size,
    aliased: Size,
    repeats: Vec<(String, Range<usize>)>,
}

impl Reader<'_> {
    /// `room` is how many levels it may have.
    fn node(&mut self, room: usize) -> Result<Option<Node>, Error> {
        let Some((event, span)) = self.events.next()? else { return Ok(None) };
        let (before, anchor, at) = (self.read, event.anchor_id(), span.start);
        let mut node = Node { value: Value::Null, span, height: 0, is_merge: false };
        let below = || room.checked_sub(1).ok_or_else(|| Error::new("exceeded max depth", at));
        self.read.nodes += 1;
        match event {
            Event::Scalar { value, style, tag, .. } => {
                self.read.bytes += value.len();
                node.is_merge = value == "<<" && matches!(style, ScalarStyle::Plain { .. });
                node.value = resolve::scalar(value, style, tag.as_deref())
                    .map_err(|why| Error::new(why, at))?;
            }
            Event::SequenceStart { .. } => (node.value, node.height) = self.list(below()?)?,
            Event::MappingStart { .. } => (node.value, node.height) = self.map(below()?)?,
            _ => {
                let anchored = event.alias_id().and_then(|id| self.anchors.get(&id));
                let (original, size) =
                    anchored.ok_or_else(|| Error::new("an anchor contains itself", at))?;
                self.read = self.read.plus(*size);
                self.aliased = self.aliased.plus(*size).within_limit(at)?;
                if original.height > room {
                    return Err(Error::new("exceeded max depth", at));
                }
                (node.value, node.height) = (original.value.clone(), original.height);
            }
        }
        if let Some(anchor) = anchor {
            let size = Size {
                nodes: self.read.nodes - before.nodes,
                bytes: self.read.bytes - before.bytes,
            };
            // Anchors within anchors would each keep a copy.
            if node.height > 0 {
                self.aliased = self.aliased.plus(size).within_limit(at)?;
            }
            self.anchors.insert(anchor, (node.clone(), size));
        }
        Ok(Some(node))
    }

    fn list(&mut self, room: usize) -> Result<(Value, usize), Error> {
        let (mut items, mut height) = (Vec::new(), 0);
        while let Some(item) = self.node(room)? {
            height = height.max(item.height);
            items.push(item.value);
        }
        Ok((items.into(), height + 1))
    }

    /// In Go a merge overrides the keys before it, against YAML's own rule.
    fn map(&mut self, room: usize) -> Result<(Value, usize), Error> {
        let (mut fields, mut merged, mut height) = (Map::new(), Map::new(), 0);
        while let Some(key) = self.node(room)? {
            let Some(Node { value, span, height: below, .. }) = self.node(room)? else { break };
            height = height.max(below);
            if key.is_merge {
                let sources = if let Value::Array(list) = value { list } else { vec![value] };
                for source in sources.into_iter().rev() {
                    let Value::Object(mut source) = source else {
                        return Err(Error::new("`<<` needs a map, or a list of maps", span.start));
                    };
                    source.keys().for_each(|name| drop(fields.remove(name)));
                    merged.extend(std::mem::take(&mut source));
                }
                continue;
            }
            let name = resolve::key(key.value).map_err(|why| Error::new(why, key.span.start))?;
            match fields.entry(name) {
                serde_json::map::Entry::Vacant(entry) => drop(entry.insert(value)),
                serde_json::map::Entry::Occupied(mut entry) => {
                    self.repeats.push((entry.key().clone(), key.span));
                    entry.insert(value);
                }
            }
        }
        merged.append(&mut fields);
        Ok((merged.into(), height + 1))
    }
}

impl Size {
    fn plus(self, other: Self) -> Self {
        Self { nodes: self.nodes + other.nodes, bytes: self.bytes + other.bytes }
    }

    fn within_limit(self, at: usize) -> Result<Self, Error> {
        let fits = self.nodes <= MAX_ALIASED.nodes && self.bytes <= MAX_ALIASED.bytes;
        fits.then_some(self).ok_or_else(|| Error::new("document contains excessive aliasing", at))
    }
}

impl Error {
    fn new(message: impl fmt::Display, at: usize) -> Self {
        Self { message: message.to_string(), at }
    }
}
