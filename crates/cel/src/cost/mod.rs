//! The most that an expression can cost, worked out from the bounds in its schema.
//!
//! A CRD is accepted or refused by this number, so it is the server's to the unit, oddities included.

mod calls;
mod path;
mod price;

use bumpalo::Bump;
use path::Path;
pub use price::Price;
use typekube_api::Schema;

use crate::Shape;
use crate::syntax::{ACCUMULATOR, Expr, Fold, Kind, Literal, Meaning, Selection};
use crate::types::Type;

pub const NEW_LIST: u64 = 10;
pub const NEW_MAP: u64 = 30;

/// A list, map or string that an expression goes through, and whose size nothing bounds.
pub struct Unbounded<'a> {
    /// The way to it from the expression's own value, such as `.routes[*].name`.
    pub path: String,
    /// Its node.
    pub schema: &'a Schema,
}

/// How many items, entries or characters a value has.
#[derive(Clone, Copy)]
struct Size {
    least: u64,
    most: u64,
}

/// The sizes of what is in a list or a map that the expression makes.
#[derive(Clone, Copy)]
struct Contents {
    is_list: bool,
    keys: Size,
    values: Size,
}

/// What is known of an expression's value.
#[derive(Clone, Copy, Default)]
struct Estimate<'a> {
    cost: u64,
    path: Path<'a>,
    /// What the expression itself tells. It counts before the schema.
    size: Option<Size>,
    /// What a variable was given. It counts after the schema.
    bound_size: Option<Size>,
    contents: Option<Contents>,
}

struct Estimator<'a, 's> {
    arena: &'a Bump,
    root: Option<Shape<'s>>,
    /// The innermost comes last.
    scope: Vec<(&'a str, Estimate<'a>)>,
    /// Each unbounded value whose size was asked for.
    unbounded: Vec<(Vec<&'a str>, &'s Schema)>,
    /// One of them that is taken to be small, to see what that saves.
    supposed_small: Option<&'s Schema>,
}

pub fn estimate<'a>(expr: &'a Expr<'a>, root: Option<Shape>, arena: &'a Bump) -> u64 {
    Estimator::new(root, arena).estimate(expr).cost
}

/// The value that it would save most to bound.
pub fn costliest<'a, 's>(
    expr: &'a Expr<'a>,
    root: Shape<'s>,
    arena: &'a Bump,
) -> Option<Unbounded<'s>> {
    /// Each takes a pass over the expression.
    const MOST_TRIED: usize = 16;
    let mut estimator = Estimator::new(Some(root), arena);
    let cost = estimator.estimate(expr).cost;
    let cost_without = |&(_, schema): &(_, &Schema)| {
        let supposed_small = Some(schema);
        Estimator { supposed_small, ..Estimator::new(Some(root), arena) }.estimate(expr).cost
    };
    let best = estimator.unbounded.into_iter().take(MOST_TRIED).min_by_key(cost_without);
    let (steps, schema) = best.filter(|best| cost_without(best) < cost)?;
    let show = |step: &&str| if step.starts_with('@') { "[*]".into() } else { format!(".{step}") };
    Some(Unbounded { path: steps.iter().map(show).collect(), schema })
}

impl<'a, 's> Estimator<'a, 's> {
    fn new(root: Option<Shape<'s>>, arena: &'a Bump) -> Self {
        Self { arena, root, scope: Vec::new(), unbounded: Vec::new(), supposed_small: None }
    }

    fn estimate(&mut self, expr: &'a Expr<'a>) -> Estimate<'a> {
        match (expr.kind, expr.meaning.get()) {
            (_, Meaning::Type(name)) | (Kind::Name(name), _) => self.name(name),
            (Kind::Call { name, is_method, arguments }, Meaning::Function(callee)) => {
                self.call(expr, name, is_method, arguments, callee)
            }
            (Kind::Literal(literal), _) => {
                Estimate { size: Some(Size::exactly(length(literal))), ..Estimate::default() }
            }
            (Kind::Select(operand, field, selection), _) => self.select(operand, field, selection),
            (Kind::List(_) | Kind::Map(_), _) => self.collection(expr),
            (Kind::Fold(fold), _) => self.fold(fold),
            (Kind::Bind(name, value, body), _) => self.bind(name, value, body),
            (Kind::Call { .. } | Kind::Message(_), _) => Estimate::default(),
        }
    }

    fn name(&self, name: &'a str) -> Estimate<'a> {
        match self.scope.iter().rev().find(|(known, _)| *known == name) {
            Some(&(_, variable)) => Estimate { cost: 1, ..variable },
            None => Estimate {
                cost: 1,
                path: Path::default().to(name, self.arena),
                ..Estimate::default()
            },
        }
    }

    fn select(&mut self, operand: &'a Expr<'a>, field: &'a str, how: Selection) -> Estimate<'a> {
        let (owner, ty) = (self.estimate(operand), operand.ty.get());
        let (step, path) = match how {
            Selection::Presence => (0, Path::default()),
            Selection::Optional => (1, Path::default()),
            Selection::Plain => {
                let has_fields = ty.is_struct() || matches!(ty, Type::Map(..));
                (has_fields.into(), owner.path.to(field, self.arena))
            }
        };
        Estimate { cost: owner.cost.saturating_add(step), path, ..Estimate::default() }
    }

    fn collection(&mut self, expr: &'a Expr<'a>) -> Estimate<'a> {
        let is_list = matches!(expr.kind, Kind::List(_));
        let (mut cost, mut parts) = (if is_list { NEW_LIST } else { NEW_MAP }, 0);
        let (mut keys, mut values) = (is_list.then_some(Size::exactly(1)), None);
        expr.kind.for_each_part(|part| {
            let estimate = self.estimate(part);
            let size = self.size(part, &estimate).unwrap_or(Size::ANY);
            let sizes = if is_list || parts % 2 == 1 { &mut values } else { &mut keys };
            *sizes = Some(sizes.map_or(size, |so_far| so_far.union(size)));
            (cost, parts) = (cost.saturating_add(estimate.cost), parts + 1);
        });
        let [keys, values] = [keys, values].map(|sizes| sizes.unwrap_or(Size::exactly(0)));
        let size = Some(Size::exactly(if is_list { parts } else { parts / 2 }));
        Estimate {
            cost,
            size,
            contents: Some(Contents { is_list, keys, values }),
            ..Estimate::default()
        }
    }

    fn fold(&mut self, fold: &'a Fold<'a>) -> Estimate<'a> {
        let (range, start) = (self.estimate(fold.range), self.estimate(fold.expansion.start));
        let outer = self.scope.len();
        self.declare(ACCUMULATOR, fold.expansion.start, start);
        self.declare_loop(fold, &range);
        let condition = self.estimate(fold.expansion.condition).cost;
        let step = self.estimate(fold.expansion.step);
        let result = self.estimate(fold.expansion.result).cost;
        self.scope.truncate(outer);
        let turns = self.size(fold.range, &range).unwrap_or(Size::ANY);
        let looping = turns.most.saturating_mul(step.cost.saturating_add(condition));
        let cost = total([range.cost, start.cost, result, looping]);
        match start.contents {
            Some(_) => {
                Estimate { cost, size: Some(turns), contents: step.contents, ..Estimate::default() }
            }
            None => Estimate { cost, size: start.size, ..Estimate::default() },
        }
    }

    fn declare_loop(&mut self, fold: &Fold<'a>, range: &Estimate<'a>) {
        let is_list = matches!(fold.range.ty.get(), Type::List(_));
        let is_list = range.contents.map_or(is_list, |contents| contents.is_list);
        let (key_step, value_step) =
            if is_list { ("@indices", "@items") } else { ("@keys", "@values") };
        let key = (key_step, range.contents.map(|contents| contents.keys));
        let value = (value_step, range.contents.map(|contents| contents.values));
        let (first, second) = fold.variables;
        let first = (first, if is_list && second.is_none() { value } else { key });
        for (name, (step, bound_size)) in [first].into_iter().chain(second.map(|it| (it, value))) {
            let path = range.path.to(step, self.arena);
            self.scope.push((name, Estimate { path, bound_size, ..Estimate::default() }));
        }
    }

    fn bind(&mut self, name: &'a str, value: &'a Expr<'a>, body: &'a Expr<'a>) -> Estimate<'a> {
        let given = self.estimate(value);
        self.declare(name, value, given);
        let result = self.estimate(body);
        self.scope.pop();
        // The server makes it a loop over an empty list.
        let cost = total([NEW_LIST, given.cost, result.cost]);
        let size = self.size(body, &result);
        Estimate { cost, size, contents: result.contents, ..Estimate::default() }
    }

    fn declare(&mut self, name: &'a str, value: &Expr, given: Estimate<'a>) {
        let bound_size = self.size(value, &given);
        self.scope.push((name, Estimate { size: None, bound_size, ..given }));
    }

    fn size(&mut self, expr: &Expr, estimate: &Estimate<'a>) -> Option<Size> {
        let of_scalar = || is_scalar(expr.ty.get()).then_some(Size::exactly(1));
        estimate
            .size
            .or_else(|| self.size_at(estimate.path))
            .or_else(of_scalar)
            .or(estimate.bound_size)
    }
}

impl Size {
    const ANY: Self = Self::up_to(u64::MAX);

    const fn up_to(most: u64) -> Self {
        Self { least: 0, most }
    }

    const fn exactly(size: u64) -> Self {
        Self { least: size, most: size }
    }

    fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    fn plus(self, other: Self) -> Self {
        Self { least: total([self.least, other.least]), most: total([self.most, other.most]) }
    }

    fn times(self, other: Self) -> Self {
        let least = self.least.saturating_mul(other.least);
        Self { least, most: self.most.saturating_mul(other.most) }
    }
}

fn total(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

fn length(literal: Literal) -> u64 {
    match literal {
        Literal::String(text) => text.chars().count() as u64,
        Literal::Bytes(bytes) => bytes.len() as u64,
        _ => 1,
    }
}

fn is_scalar(ty: Type) -> bool {
    use Type::*;
    match ty {
        Optional(inner) => is_scalar(*inner),
        _ => matches!(ty, Bool | Int | Uint | Double | Duration | Timestamp),
    }
}
