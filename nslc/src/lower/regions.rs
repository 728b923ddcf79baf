//! Lowers `migrate` and `await`. Each hands its operands to the runtime and suspends.
//!
//! ```text
//! print(await bank.entry(i));        ask(bank, "Bank.entry", i);
//!                                    suspend;
//!                                    let answer = answer();
//!                                    print(answer);
//! ```

use super::builder::Builder;
use super::ir::{Expr, ExprKind, Op, PointKind, Stmt};
use super::survey::Disturbance;
use crate::program::{self as source, Method, Type};

impl Builder<'_> {
    pub fn migrate(&mut self, region: &source::Expr, companions: Option<&source::Expr>, line: u32) {
        self.hand_over(Op::Migrate, [region].into_iter().chain(companions), PointKind::Yield, line);
    }

    pub fn awaited(
        &mut self,
        target: &source::Expr,
        method: Method,
        arguments: &[source::Expr],
        result: &Type,
        line: u32,
    ) -> ExprKind {
        self.hand_over(Op::Ask(method), [target].into_iter().chain(arguments), PointKind::Wait, line);
        let answer = Expr::apply(Op::Answer(result.clone()), [], result.clone(), line);
        if *result == Type::Void {
            self.out.push(Stmt::Eval(answer));
            return ExprKind::Blank;
        }
        ExprKind::Take(self.temporary("answer", answer))
    }

    fn hand_over<'e>(&mut self, op: Op, operands: impl Iterator<Item = &'e source::Expr>, kind: PointKind, line: u32) {
        // The runtime has the operands then, so the resume point does not.
        self.releasing(|this| {
            let operands = this.operands(operands, Disturbance::None);
            this.out.push(Stmt::perform(op, operands, line));
        });
        let point = self.point(kind, line);
        self.out.extend([Stmt::Suspend(point), Stmt::Land(point)]);
    }
}
