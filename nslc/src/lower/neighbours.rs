//! Guesses through which of its fields an object reads the most, so that the runtime can run objects with the
//! same neighbours one after another. A wrong guess costs time and nothing else.

use crate::program::{Body, Class, Expr, ExprKind, Node, Program, Stmt, StmtKind};

/// How often a loop is taken to run.
const ITERATIONS: u64 = 8;

/// The class's reference fields that lead to reads, the busiest first.
pub(super) fn neighbour_fields(program: &Program, class: &Class) -> Vec<usize> {
    let mut scores = vec![0; class.fields.len()];
    for &method in class.execute.iter().chain(&class.methods) {
        if let Body::Block(body) = &program.functions[method].body {
            body.statements.iter().for_each(|stmt| score(Node::Stmt(stmt), 1, &mut scores));
        }
    }
    let mut fields: Vec<_> = (0..scores.len()).filter(|&field| scores[field] > 0).collect();
    fields.sort_by_key(|&field| std::cmp::Reverse(scores[field]));
    fields
}

fn score(node: Node<'_>, times: u64, scores: &mut [u64]) {
    let mut credit = |used: &Expr| {
        let used = if let ExprKind::Inout(place) = &used.kind { place } else { used };
        if let (ExprKind::OwnField(field), true) = (&used.kind, used.ty.is_reference()) {
            scores[*field] = scores[*field].saturating_add(times);
        }
    };
    let mut inside = times;
    match node {
        Node::Expr(expr) => match &expr.kind {
            ExprKind::ReadField(target, _) => credit(target),
            ExprKind::Call(_, arguments) => arguments.iter().for_each(credit),
            ExprKind::CallThrough { target, arguments, .. } => arguments.iter().chain([&**target]).for_each(credit),
            _ => {}
        },
        // What a loop goes over counts as often as its body.
        Node::Stmt(Stmt { kind: StmtKind::ForEach { .. } | StmtKind::ForRange { .. }, .. }) => {
            inside = times.saturating_mul(ITERATIONS);
        }
        // Any other loop is as likely to be the one that yields.
        _ => {}
    }
    node.children(&mut |child| score(child, inside, scores));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::testing::checked;

    #[test]
    fn the_field_that_is_looped_through_comes_first() {
        let source = "
            class Point {
                public var int[] items;
                var Point idle, Point once, Point often;
                void execute() { print(once.items, once.items, idle); for n in often.items { print(n); } }
            }";
        let program = checked(source).program;
        assert_eq!(neighbour_fields(&program, program.classes.values().next().unwrap()), [3, 2]);
    }
}
