//! Calls that are really syntax: `has`, the loops, and `optMap`.

use super::parser::Parser;
use super::{ACCUMULATOR, Element, Expansion, Expr, Fold, Kind, Literal, Purpose, Selection};

impl<'a> Parser<'a, '_> {
    /// What a call stands for, if it is a macro and well formed.
    pub fn expand(
        &mut self,
        at: usize,
        name: &str,
        is_method: bool,
        arguments: &[&'a Expr<'a>],
    ) -> Option<Kind<'a>> {
        let (&first, rest) = arguments.split_first()?;
        let (purpose, variables) = match (name, rest) {
            ("has", []) if !is_method => return self.presence(first),
            _ if !is_method => return None,
            ("optMap" | "optFlatMap", &[variable, body]) => {
                return self.optional_map(at, name, [first, variable, body]);
            }
            ("all", [_, _] | [_, _, _]) => (Purpose::All, rest.len() - 1),
            ("exists", [_, _] | [_, _, _]) => (Purpose::Exists, rest.len() - 1),
            ("exists_one", [_, _]) | ("exists_one" | "existsOne", [_, _, _]) => {
                (Purpose::ExistsOne, rest.len() - 1)
            }
            ("filter", [_, _]) | ("map", [_, _] | [_, _, _]) => (Purpose::List, 1),
            ("transformList", [_, _, _] | [_, _, _, _]) => (Purpose::List, 2),
            ("transformMap", [_, _, _] | [_, _, _, _]) => (Purpose::Map, 2),
            ("transformMapEntry", [_, _, _] | [_, _, _, _]) => (Purpose::Entries, 2),
            _ => return None,
        };
        let (filter, body) = match rest[variables..] {
            [filter] if name == "filter" => (Some(filter), rest[0]),
            [filter, body] => (Some(filter), body),
            _ => (None, rest[variables]),
        };
        let variables = self.variables(purpose, &rest[..variables])?;
        let expansion = self.spell_out(at, purpose, variables.0, filter, body);
        let fold = Fold { purpose, range: first, variables, filter, body, expansion };
        Some(Kind::Fold(self.arena.alloc(fold)))
    }

    fn presence(&mut self, argument: &'a Expr<'a>) -> Option<Kind<'a>> {
        match argument.kind {
            Kind::Select(operand, field, Selection::Plain | Selection::Presence) => {
                Some(Kind::Select(operand, field, Selection::Presence))
            }
            _ => self.refuse(argument, "invalid argument to has() macro"),
        }
    }

    fn variables(
        &mut self,
        purpose: Purpose,
        names: &[&'a Expr<'a>],
    ) -> Option<(&'a str, Option<&'a str>)> {
        let mut read = |expr: &'a Expr<'a>| match expr.kind {
            Kind::Name("__result__") => {
                self.refuse(expr, "iteration variable overwrites accumulator variable")
            }
            Kind::Name(name) => Some(name),
            _ if purpose == Purpose::List && names.len() == 1 => {
                self.refuse(expr, "argument is not an identifier")
            }
            _ => self.refuse(expr, "argument must be a simple name"),
        };
        let first = read(names.first()?)?;
        let Some(&second) = names.get(1) else { return Some((first, None)) };
        match read(second)? {
            name if name == first => {
                self.refuse(second, &format!("duplicate variable name: {name}"))
            }
            name => Some((first, Some(name))),
        }
    }

    fn spell_out(
        &self,
        at: usize,
        purpose: Purpose,
        key: &'a str,
        filter: Option<&'a Expr<'a>>,
        body: &'a Expr<'a>,
    ) -> Expansion<'a> {
        let node = |kind| self.made_up(at, kind);
        let call = |name, arguments: &[_]| node(self.applied(name, false, arguments));
        let literal = |literal| node(Kind::Literal(literal));
        let (so_far, yes) = (node(Kind::Name(ACCUMULATOR)), literal(Literal::Bool(true)));
        let when = |condition, step| call("_?_:_", &[condition, step, so_far]);
        let gather = |start, step| {
            let step = filter.map_or(step, |filter| when(filter, step));
            (node(start), yes, step, so_far)
        };
        let (start, condition, step, result) = match purpose {
            Purpose::All => {
                (yes, call("@not_strictly_false", &[so_far]), call("_&&_", &[so_far, body]), so_far)
            }
            Purpose::Exists => {
                let condition = call("@not_strictly_false", &[call("!_", &[so_far])]);
                (literal(Literal::Bool(false)), condition, call("_||_", &[so_far, body]), so_far)
            }
            Purpose::ExistsOne => {
                let operands = [so_far, literal(Literal::Int(1))];
                let step = when(body, call("_+_", &operands));
                (literal(Literal::Int(0)), yes, step, call("_==_", &operands))
            }
            Purpose::List => {
                let item = self.arena.alloc([Element { value: body, is_optional: false }]);
                gather(Kind::List(&[]), call("_+_", &[so_far, node(Kind::List(item))]))
            }
            Purpose::Map => gather(
                Kind::Map(&[]),
                call("cel.@mapInsert", &[so_far, node(Kind::Name(key)), body]),
            ),
            Purpose::Entries => gather(Kind::Map(&[]), call("cel.@mapInsert", &[so_far, body])),
        };
        Expansion { start, condition, step, result }
    }

    fn optional_map(
        &mut self,
        at: usize,
        name: &str,
        [optional, variable, body]: [&'a Expr<'a>; 3],
    ) -> Option<Kind<'a>> {
        let Kind::Name(variable) = variable.kind else {
            let message = format!("{name}() variable name must be a simple identifier");
            return self.refuse(variable, &message);
        };
        let method = |name| self.made_up(at, self.applied(name, true, &[optional]));
        let call = |name, arguments: &[_]| self.made_up(at, self.applied(name, false, arguments));
        let mapped = self.made_up(at, Kind::Bind(variable, method("value"), body));
        let mapped = if name == "optMap" { call("optional.of", &[mapped]) } else { mapped };
        Some(self.applied(
            "_?_:_",
            false,
            &[method("hasValue"), mapped, call("optional.none", &[])],
        ))
    }

    fn applied(&self, name: &'a str, is_method: bool, arguments: &[&'a Expr<'a>]) -> Kind<'a> {
        Kind::Call { name, is_method, arguments: self.arena.alloc_slice_copy(arguments) }
    }

    fn refuse<T>(&mut self, expr: &Expr, message: &str) -> Option<T> {
        self.issues.report(expr.at, message);
        None
    }
}
