//! Signatures, and the way into each body.

use super::{Checker, Context, Site};
use crate::diagnostics::Code;
use crate::program::{Body, FunctionId, Local, LocalKind, Stmt, StmtKind, Type};
use crate::resolve::{Declarations, Scope};
use crate::syntax::ast;

const EXECUTE_SIGNATURE: Code = Code::new("E0311", "wrong signature for `execute`");
const NATIVE_SIGNATURE: Code = Code::new("E0312", "native function that does not deal in values");

impl Checker<'_> {
    pub(super) fn define_signatures(&mut self, declarations: &Declarations) {
        for &(id, syntax) in &declarations.functions {
            let locals = self.parameters(syntax).locals;
            let result = self.result_type(&syntax.result);
            let function = &mut self.program.functions[id];
            function.parameters = locals.iter().map(|(id, _)| id).collect();
            (function.locals, function.result) = (locals, result);
            if syntax.body.is_none() {
                self.check_native(id, syntax);
            } else if function.class.is_some() && syntax.name.text == "execute" {
                self.check_execute(id);
            }
        }
        for &(interface, place, syntax) in &declarations.signatures {
            let parameters = self.parameters(syntax).locals.into_iter().map(|(_, local)| local).collect();
            let result = self.result_type(&syntax.result);
            let signature = &mut self.program.interfaces[interface].methods[place];
            (signature.parameters, signature.result) = (parameters, result);
            if syntax.name.text == "execute" {
                let message = "an interface cannot list `execute`, because no code calls it by name";
                self.report(EXECUTE_SIGNATURE.at(syntax.name.span, message));
            }
        }
    }

    fn parameters(&mut self, syntax: &ast::Function) -> Scope {
        let mut scope = Scope::default();
        for parameter in &syntax.parameters {
            let kind = if parameter.inout { LocalKind::InoutParameter } else { LocalKind::Parameter };
            let ty = self.written_type(&parameter.ty);
            let (_, duplicate) = scope.declare(Local { name: self.names.declared(&parameter.name, &[]), ty, kind });
            self.report(duplicate);
        }
        scope
    }

    fn check_execute(&mut self, id: FunctionId) {
        let execute = &mut self.program.functions[id];
        if !execute.parameters.is_empty() || !matches!(execute.result, Type::Void | Type::Error) {
            let mistake = EXECUTE_SIGNATURE.at(execute.name.span, "`execute` takes nothing and returns nothing");
            execute.result = Type::Error;
            self.report(mistake.hint("write `void execute()`; a constructor can take the object's first values"));
        }
    }

    fn check_native(&mut self, id: FunctionId, syntax: &ast::Function) {
        let function = &self.program.functions[id];
        for parameter in syntax.parameters.iter().filter(|parameter| parameter.inout) {
            let mistake = NATIVE_SIGNATURE.at(parameter.name.span, "a native function has no `inout` parameters");
            self.diagnostics.push(mistake.hint("return the new value"));
        }
        let written = syntax.parameters.iter().map(|parameter| &parameter.ty).chain([&syntax.result]);
        let types = function.locals.values().map(|parameter| &parameter.ty).chain([&function.result]);
        for (written, _) in written.zip(types).filter(|(_, ty)| ty.is_reference()) {
            let mistake =
                NATIVE_SIGNATURE.at(written.span, "a native function takes and returns values, not references");
            self.diagnostics.push(mistake.hint("it cannot read objects: pass the fields that it needs"));
        }
    }

    pub(super) fn check_bodies(&mut self, declarations: &Declarations) {
        let functions = declarations.functions.iter().filter_map(|(id, syntax)| Some((*id, syntax.body.as_ref()?)));
        for (function, body) in functions.chain(declarations.tests.iter().copied()) {
            self.check_body(function, body);
        }
        self.context = Context::new(Site::Root, None);
        self.program.roots = declarations.roots.iter().map(|root| self.value(root)).collect();
    }

    fn check_body(&mut self, id: FunctionId, body: &ast::Block) {
        let function = &self.program.functions[id];
        let site = if function.class.is_some() { Site::Object } else { Site::FreeFunction };
        self.context = Context {
            result: function.result.clone(),
            is_complete: body.complete,
            ..Context::new(site, function.class)
        };
        for parameter in function.locals.values() {
            // A duplicate was reported with the signature.
            self.context.scope.declare(parameter.clone());
        }
        let mut block = self.block(body);
        if !body.complete {
            // This stands for the lost code, and later passes can still find mistakes in the rest.
            block.statements.push(Stmt { kind: StmtKind::Error, span: body.span });
            self.lose_track_of_mail();
        }
        let function = &mut self.program.functions[id];
        function.locals = std::mem::take(&mut self.context.scope.locals);
        function.body = Body::Block(block);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{assert_marked, assert_marked_files};

    #[test]
    fn execute_has_one_signature() {
        assert_marked(
            "
            class A { int execute() { return 1; } } // E0311
            class B { void execute(int n) { } } // E0311
            interface I { void execute(); } // E0311
            int execute(int n) { return execute(n); }
            ",
        );
    }

    #[test]
    fn native_functions_deal_in_values() {
        let main = r#"
            native "terrain.rs" {
                float height(vec2 at, int[] seeds);
                int bump(inout int n); // E0312
                int read(object any); // E0312
            }
            const float H = height(vec2(1, 2), []);
        "#;
        assert_marked_files(&[("main.nsl", main), ("terrain.rs", "")]);
    }
}
