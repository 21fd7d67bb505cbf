//! The functions that kube-apiserver 1.34 offers a new expression: each with its types, its price
//! and its code in one place.
//!
//! They are those of 1.33, to which a cluster must be able to go back.

mod conversions;
mod formats;
mod lists;
mod network;
mod operators;
mod optional;
mod patterns;
mod quantity;
mod semver;
mod strings;
mod template;
mod time;
mod url;

use std::mem::discriminant;
use std::sync::LazyLock;

pub use conversions::convert;
pub use formats::NamedFormat;
pub use network::Network;
pub use patterns::Pattern;
use rustc_hash::FxHashMap;
pub use semver::Version;
use smallvec::SmallVec;
pub use template::{Template, Verb};

use crate::cost::Price;
use crate::types::Type;
use crate::value::{Heap, NO_OVERLOAD, Outcome, Value};

type Code = for<'a> fn(&'a Heap, &[Value<'a>]) -> Outcome<'a>;

/// The parameters of generic signatures.
const A: Type = Type::Unknown(0);
const B: Type = Type::Unknown(1);

/// Makes an overload's code from a pattern for its arguments, and a result.
macro_rules! code {
    (|$heap:pat_param, $arguments:pat_param| $result:expr) => {
        |$heap, arguments| match *arguments {
            $arguments => $result,
            _ => Err($crate::value::NO_OVERLOAD),
        }
    };
}
use code;

pub struct Function {
    pub name: &'static str,
    pub overloads: Vec<Overload>,
}

pub struct Overload {
    pub is_method: bool,
    /// A receiver is the first.
    pub parameters: SmallVec<[Type<'static>; 2]>,
    pub result: Type<'static>,
    /// How many of [`A`] and [`B`] it uses.
    pub unknowns: usize,
    pub price: Price,
    /// Whether its code looks at the arguments' types itself, and serves all overloads of its name.
    is_unguarded: bool,
    code: Code,
}

/// A function, and those of its overloads that fit a call's static types.
#[derive(Clone, Copy)]
pub struct Callee {
    pub function: &'static Function,
    candidates: u32,
}

#[derive(Default)]
struct Library(FxHashMap<&'static str, Function>);

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let mut library = Library(FxHashMap::with_capacity_and_hasher(200, Default::default()));
    let parts = [
        operators::declare,
        conversions::declare,
        time::declare,
        optional::declare,
        lists::declare,
        strings::declare,
        patterns::declare,
        url::declare,
        network::declare,
        quantity::declare,
        semver::declare,
        formats::declare,
    ];
    parts.into_iter().for_each(|declare| declare(&mut library));
    library
});

pub fn find(name: &str) -> Option<&'static Function> {
    LIBRARY.0.get(name)
}

/// The name of a function such as `sets.contains`, if there is one.
pub fn qualified(namespace: &str, name: &str) -> Option<&'static str> {
    let is_namespace = matches!(namespace, "format" | "ip" | "optional" | "sets" | "strings");
    Some(is_namespace.then(|| find(&format!("{namespace}.{name}")))??.name)
}

impl Library {
    fn function(
        &mut self,
        name: &'static str,
        parameters: &[Type<'static>],
        result: Type<'static>,
        code: Code,
    ) -> &mut Overload {
        let uses = |&unknown: &Type| {
            parameters.iter().chain([&result]).any(|ty| ty.has(&|part| part == unknown))
        };
        let overloads =
            &mut self.0.entry(name).or_insert(Function { name, overloads: Vec::new() }).overloads;
        let index = overloads.len();
        overloads.push(Overload {
            is_method: false,
            parameters: parameters.into(),
            result,
            unknowns: [A, B].into_iter().filter(uses).count(),
            price: Price::Unit,
            is_unguarded: false,
            code,
        });
        &mut overloads[index]
    }

    fn method(
        &mut self,
        name: &'static str,
        parameters: &[Type<'static>],
        result: Type<'static>,
        code: Code,
    ) -> &mut Overload {
        let overload = self.function(name, parameters, result, code);
        overload.is_method = true;
        overload
    }
}

impl Overload {
    fn priced(&mut self, price: Price) -> &mut Self {
        self.price = price;
        self
    }

    fn unguarded(&mut self) -> &mut Self {
        self.is_unguarded = true;
        self
    }

    fn takes(&self, arguments: &[Value]) -> bool {
        self.parameters.len() == arguments.len()
            && self.parameters.iter().zip(arguments).all(|(&ty, &value)| is_of(ty, value))
    }
}

/// A list is judged by its first item.
fn is_of(ty: Type, value: Value) -> bool {
    match (ty, value) {
        (Type::Dyn | Type::Unknown(_), _) => true,
        (Type::List(&ty), Value::List(list)) => {
            list.get(0).is_none_or(|first| is_of(ty, first.unwrap_or(Value::Null)))
        }
        _ => discriminant(&ty) == discriminant(&value.ty()),
    }
}

impl Callee {
    pub fn new(function: &'static Function) -> Self {
        Self { function, candidates: 0 }
    }

    pub fn with(self, overload: usize) -> Self {
        Self { candidates: self.candidates | 1 << overload, ..self }
    }

    pub fn overloads(self) -> impl Iterator<Item = &'static Overload> {
        let all = self.function.overloads.iter().enumerate();
        all.filter(move |(index, _)| self.candidates >> index & 1 == 1)
            .map(|(_, overload)| overload)
    }

    pub fn price(self) -> Price {
        let price = self.overloads().next().map_or(Price::Unit, |overload| overload.price);
        if self.candidates.is_power_of_two() { price } else { price.when_ambiguous() }
    }

    pub fn call<'a>(self, heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a> {
        let overloads = &self.function.overloads;
        let first = self.candidates.trailing_zeros() as usize;
        let tried =
            if self.candidates.is_power_of_two() { &overloads[first..=first] } else { overloads };
        match tried.iter().find(|overload| overload.is_unguarded || overload.takes(arguments)) {
            Some(overload) => (overload.code)(heap, arguments),
            None => {
                let types: Vec<_> = arguments.iter().map(|argument| argument.ty().name()).collect();
                heap.fail(format_args!(
                    "{NO_OVERLOAD}: {}({})",
                    self.function.name,
                    types.join(", ")
                ))
            }
        }
    }
}

/// The error of an unguarded function whose first argument has no such operation at all.
fn unsupported<'a>(heap: &'a Heap, name: &str, arguments: &[Value]) -> Outcome<'a> {
    match arguments {
        [Value::String(_) | Value::Duration(_) | Value::Timestamp(_), ..] => Err(NO_OVERLOAD),
        _ => heap.fail(format_args!("{NO_OVERLOAD}: {name}")),
    }
}

fn truth<'a>(value: bool) -> Outcome<'a> {
    Ok(Value::Bool(value))
}

/// A place in a list or a text, or -1.
fn position<'a>(index: Option<usize>) -> Outcome<'a> {
    Ok(Value::Int(index.map_or(-1, |index| index as i64)))
}

/// The code of what the plan has a node of its own for.
fn planned<'a>(_: &'a Heap, _: &[Value<'a>]) -> Outcome<'a> {
    Err(NO_OVERLOAD)
}
