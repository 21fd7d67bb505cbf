//! Which overloads a call may mean.

use smallvec::SmallVec;

use super::Checker;
use crate::library::{self, Callee, Overload};
use crate::syntax::{Expr, Meaning};
use crate::types::Type;

impl<'a> Checker<'a, '_> {
    pub(super) fn call(
        &mut self,
        expr: &Expr,
        name: &str,
        is_method: bool,
        arguments: &[&'a Expr<'a>],
    ) -> Type<'a> {
        let (receiver, rest) = arguments.split_at(is_method.into());
        for argument in rest.iter().chain(receiver) {
            self.check(argument);
        }
        let Some(function) = library::find(name) else { return self.undeclared(expr, name) };
        let mut callee = Callee::new(function);
        if matches!(name, "_&&_" | "_||_") {
            expr.meaning.set(Meaning::Function(callee.with(0)));
            return self.logic(arguments);
        }
        let mut result = None;
        for (index, overload) in function.overloads.iter().enumerate() {
            if overload.is_method == is_method
                && let Some(ty) = self.apply(overload, arguments)
            {
                callee = callee.with(index);
                result = Some(if result.is_none_or(|other| other == ty) { ty } else { Type::Dyn });
            }
        }
        expr.meaning.set(Meaning::Function(callee));
        result.unwrap_or_else(|| self.no_overload(expr, name, receiver, rest))
    }

    /// The type of the result, if the arguments fit.
    fn apply(&mut self, overload: &Overload, arguments: &[&Expr<'a>]) -> Option<Type<'a>> {
        let first = self.inference.reserve(overload.unknowns);
        if overload.parameters.len() != arguments.len() {
            return None;
        }
        let pair = |(argument, &parameter): (&&Expr<'a>, _)| {
            (argument.ty.get(), self.inference.instantiate(parameter, first))
        };
        let pairs: SmallVec<[_; 4]> =
            arguments.iter().zip(&overload.parameters).map(pair).collect();
        let fits = self.inference.unify(&pairs);
        fits.then(|| self.inference.resolve(self.inference.instantiate(overload.result, first)))
    }

    fn logic(&mut self, operands: &[&Expr<'a>]) -> Type<'a> {
        let mut result = Type::Bool;
        for operand in operands {
            if !self.inference.unify(&[(operand.ty.get(), Type::Bool)]) {
                self.mismatch(operand, Type::Bool);
                result = Type::Error;
            }
        }
        result
    }

    fn no_overload(
        &mut self,
        expr: &Expr,
        name: &str,
        receiver: &[&Expr<'a>],
        rest: &[&Expr<'a>],
    ) -> Type<'a> {
        let show = |expr: &&Expr<'a>| self.inference.settle(expr.ty.get()).to_string();
        let receiver: String = receiver.iter().map(|receiver| show(receiver) + ".").collect();
        let signature =
            format!("{receiver}({})", rest.iter().map(show).collect::<Vec<_>>().join(", "));
        self.fault(
            expr,
            format_args!("found no matching overload for '{name}' applied to '{signature}'"),
        )
    }
}
