//! URLs.

use std::collections::BTreeMap;

use typekube_text::url::Url;

use super::{Code, Library, code, truth};
use crate::cost::Price;
use crate::types::Type;
use crate::value::{Heap, Key, Outcome, Value};

pub fn declare(library: &mut Library) {
    use Value::{String, Url as Of};
    let is_url: Code = code!(|_, [String(text)]| truth(Url::of_request(text).is_ok()));
    library.function("isURL", &[Type::String], Type::Bool, is_url);
    library
        .function("url", &[Type::String], Type::Url, code!(|heap, [String(it)]| parse(heap, it)))
        .priced(Price::Rewriting);
    let parts: [(_, Code); 5] = [
        ("getScheme", code!(|heap, [Of(url)]| heap.string(url.scheme()))),
        ("getHost", code!(|heap, [Of(url)]| heap.string(url.host()))),
        ("getHostname", code!(|heap, [Of(url)]| heap.string(url.name_and_port().0))),
        ("getPort", code!(|heap, [Of(url)]| heap.string(url.name_and_port().1))),
        ("getEscapedPath", code!(|heap, [Of(url)]| heap.string(url.escaped_path()))),
    ];
    for (name, code) in parts {
        library.method(name, &[Type::Url], Type::String, code);
    }
    let parameters = Type::Map(&Type::String, &Type::List(&Type::String));
    library.method("getQuery", &[Type::Url], parameters, code!(|heap, [Of(url)]| query(heap, url)));
}

fn parse<'a>(heap: &'a Heap, text: &'a str) -> Outcome<'a> {
    match Url::of_request(text).and_then(|_| Url::parse(text)) {
        Ok(url) => Ok(Value::Url(heap.keep(url))),
        Err(fault) => {
            heap.fail(format_args!("URL parse error during conversion from string: {fault}"))
        }
    }
}

fn query<'a>(heap: &'a Heap, url: &Url) -> Outcome<'a> {
    let mut parameters = BTreeMap::<_, Vec<_>>::new();
    for (name, value) in url.query() {
        parameters.entry(heap.text(&name)?).or_default().push(heap.text(&value)?);
    }
    let entry =
        |(name, values)| Ok((Key::String(name), (Value::String(name), heap.strings(values)?)));
    heap.map(parameters.into_iter().map(entry).collect::<Outcome<_>>()?)
}
