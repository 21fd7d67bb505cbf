//! The most that a call can cost, and how large its result can be.

use smallvec::SmallVec;

use super::price::{containment, scan, search};
use super::{Contents, Estimate, Estimator, Price, Size, total};
use crate::library::Callee;
use crate::syntax::{Expr, Kind, Literal};
use crate::types::Type;

/// An argument, with its size as it was when the argument was reached.
#[derive(Clone, Copy)]
struct Operand<'a> {
    expr: &'a Expr<'a>,
    estimate: Estimate<'a>,
    size: Option<Size>,
}

impl<'a> Estimator<'a, '_> {
    pub(super) fn call(
        &mut self,
        expr: &'a Expr<'a>,
        name: &str,
        is_method: bool,
        arguments: &[&'a Expr<'a>],
        callee: Callee,
    ) -> Estimate<'a> {
        let (receiver, rest) = arguments.split_at(is_method.into());
        let mut operands = SmallVec::<[_; 3]>::new();
        for &expr in rest.iter().chain(receiver) {
            let estimate = self.estimate(expr);
            operands.push(Operand { expr, estimate, size: self.size(expr, &estimate) });
        }
        operands.rotate_right(is_method.into());
        self.apply(expr, name, callee, &operands)
    }

    fn apply(
        &mut self,
        expr: &Expr,
        name: &str,
        callee: Callee,
        operands: &[Operand<'a>],
    ) -> Estimate<'a> {
        let mut call = Estimate::default();
        if let ("dyn", [Operand { estimate, size, .. }]) = (name, operands) {
            let cost = estimate.cost.saturating_add(1);
            return Estimate { cost, size: *size, contents: estimate.contents, ..call };
        }
        for overload in callee.overloads() {
            let (cost, size) = self.quote(overload.price, operands);
            call.cost = call.cost.max(cost);
            call.size =
                call.size.zip(size).map(|(one, other)| one.union(other)).or(call.size).or(size);
            match (overload.price, operands) {
                (Price::Index, [container, _]) => {
                    call.size = container.estimate.contents.map(|contents| contents.values);
                    call.path = container.estimate.path.to("@items", self.arena);
                }
                (Price::Choice | Price::ListConcatenation, [.., one, other]) => {
                    call.contents = merged(one.estimate.contents, other.estimate.contents);
                }
                _ => {}
            }
            call.size = self.size(expr, &call);
        }
        let costs = operands.iter().map(|operand| operand.estimate.cost);
        call.cost = match (name, operands) {
            ("_?_:_", [condition, ..]) => {
                total(costs.skip(1).max().into_iter().chain([condition.estimate.cost]))
            }
            _ => total(costs.chain([call.cost])),
        };
        call
    }

    /// The cost of one overload without its operands', and the size of its result.
    fn quote(&mut self, price: Price, operands: &[Operand<'a>]) -> (u64, Option<Size>) {
        let size = |index: usize| operands.get(index).and_then(|it| it.size).unwrap_or(Size::ANY);
        let (first, second) = (size(0), size(1));
        let through_first = scan(first.most, 1);
        let cost = match price {
            Price::Logic => 0,
            Price::Unit | Price::Index => 1,
            Price::Choice => return (0, Some(second.union(size(2)))),
            Price::Equality => equality(operands).unwrap_or(scan(first.most.min(second.most), 1)),
            Price::Comparison => scan(first.most.min(second.most), 1),
            Price::Membership => second.most,
            Price::ListConcatenation => return (1, Some(first.plus(second))),
            Price::Concatenation => {
                return (scan(first.plus(second).most, 1), Some(first.plus(second)));
            }
            Price::ToBytes => {
                return (through_first, Some(Size { most: first.most.wrapping_mul(4), ..first }));
            }
            Price::ToText => {
                return (through_first, Some(Size { least: first.least / 4, ..first }));
            }
            Price::Quoting => {
                let most = first.most.wrapping_mul(2).wrapping_add(2);
                return (through_first, Some(Size { least: first.least.wrapping_add(2), most }));
            }
            Price::Formatting => through_first,
            Price::Affix => scan(second.most, 1),
            Price::Substring => through_first.saturating_mul(scan(second.most, 1)),
            Price::Matching => search(first.most, second.most),
            Price::Finding => {
                return (search(first.most, second.most), Some(Size::up_to(first.most)));
            }
            Price::Parsing(times) => scan(first.most, times),
            Price::Rewriting => return (through_first, Some(first)),
            Price::Replacing => {
                return (scan(first.most, 2), Some(replaced(first, second, size(2))));
            }
            Price::Splitting => {
                let most = match operands.get(2).map(|limit| limit.expr.kind) {
                    Some(Kind::Literal(Literal::Int(limit))) => limit as u64,
                    _ => first.most,
                };
                return (scan(first.most, 2), Some(Size::up_to(most)));
            }
            Price::Joining => {
                let items =
                    self.item(operands).map_or(Size::exactly(0), |(_, item)| first.times(item));
                let gaps = Size {
                    least: first.least.saturating_sub(1),
                    most: first.most.saturating_sub(1),
                };
                let joined =
                    if operands.len() > 1 { items.plus(second.times(gaps)) } else { items };
                return (scan(joined.most, 1), Some(joined));
            }
            Price::Traversal => match self.item(operands) {
                Some((Type::String | Type::Bytes, item)) => {
                    first.most.saturating_mul(1 + scan(item.most, 1))
                }
                Some(_) => first.most,
                None => through_first,
            },
            Price::Pairing(times) => {
                ((first.times(second).most as f64 * f64::from(times)) as u64).saturating_add(1)
            }
            Price::Containment { of_network, is_parsed } => {
                containment(16, of_network, is_parsed.then_some(second.most))
            }
            Price::Validation => scan(second.most, 1).saturating_mul(32),
        };
        (cost, None)
    }

    /// The type and size of the receiver's items. Only the schema is asked for the size.
    fn item(&mut self, operands: &[Operand<'a>]) -> Option<(Type<'a>, Size)> {
        let list = operands.first()?;
        let Type::List(&ty) = list.expr.ty.get() else { return None };
        Some((ty, self.size_at(list.estimate.path.to_items(self.arena)).unwrap_or(Size::ANY)))
    }
}

/// That of `==` on two values of one of Kubernetes' own types.
fn equality(operands: &[Operand]) -> Option<u64> {
    let [left, right] = operands else { return None };
    match Some(left.expr.ty.get()).filter(|&ty| ty == right.expr.ty.get())? {
        Type::Ip | Type::Cidr | Type::Quantity | Type::Semver => Some(1),
        Type::Format => Some(scan(64, 1)),
        Type::Url => Some(scan(right.size.map_or(1, |size| size.most), 1)),
        _ => None,
    }
}

fn merged(one: Option<Contents>, other: Option<Contents>) -> Option<Contents> {
    let (one, other) = (one?, other?);
    Some(Contents {
        keys: one.keys.union(other.keys),
        values: one.values.union(other.values),
        ..one
    })
}

/// The size of a text in which `new` has taken the place of `old`.
fn replaced(text: Size, old: Size, new: Size) -> Size {
    let extreme = |text: u64, old: u64, new: u64, leaves_it: bool| match old {
        0 => text.saturating_add(1).saturating_mul(new).saturating_add(text),
        _ if leaves_it => text,
        _ => ((text as f64 / old as f64).ceil() as u64).saturating_mul(new),
    };
    Size {
        least: extreme(text.least, old.most, new.least, old.most <= new.least),
        most: extreme(text.most, old.least, new.most, new.most <= old.least),
    }
}
