//! Declarations that nothing else names.

use std::collections::BTreeSet;

use super::{own_functions, should_be_used};
use crate::diagnostics::{Code, Diagnostic};
use crate::effects::Effects;
use crate::program::{
    Body, ClassId, ClassKind, ConstantId, EnumId, ExprKind, Field, Function, FunctionId, InterfaceId, Method, Name,
    Node, Program, RecordId, RecordKind, StmtKind, Type,
};

const UNUSED: Code = Code::new("W0402", "unused name");
const NEVER_STARTED: Code = Code::new("W0408", "function that nothing starts");

/// Methods that game engines call by their names.
const CALLBACKS: &[&str] = &[
    "Awake",
    "Start",
    "Update",
    "FixedUpdate",
    "LateUpdate",
    "update",
    "_init",
    "_ready",
    "_process",
    "_physics_process",
];

pub(super) fn warning(what: &str, name: &Name) -> Diagnostic {
    UNUSED
        .at(name.span, format!("the {what} `{}` is never used", name.text))
        .hint(format!("remove it, or call it `_{}` if that is on purpose", name.text))
}

pub(super) fn check(program: &Program, effects: &Effects, diagnostics: &mut Vec<Diagnostic>) {
    // Without a root or a test this is a library, checked apart from the code that uses it.
    let is_library = program.roots.is_empty() && program.classes.values().all(|class| class.kind != ClassKind::Test);
    let used = used_items(program);
    let mut reported = BTreeSet::new();
    for (id, function, _) in own_functions(program).filter(|(id, ..)| !used.contains(&Item::Function(*id))) {
        if let Some(warning) = never_started(function, effects.draws(id)) {
            diagnostics.push(warning);
            reported.insert(Item::Function(id));
        }
    }
    let mut expect = |item, what, name: &Name| {
        let is_export = is_library && !matches!(item, Item::Field(..));
        if should_be_used(name) && !is_export && !used.contains(&item) && !reported.contains(&item) {
            diagnostics.push(warning(what, name));
        }
    };

    // What a host program can use from Rust is left out: params, inputs, events, public fields and
    // read-only methods.
    for (id, declaration) in program.enums.iter() {
        expect(Item::Enum(id), "enum", &declaration.name);
    }
    for (id, record) in program.records.iter() {
        match record.kind {
            RecordKind::Struct => expect(Item::Record(id), "struct", &record.name),
            RecordKind::Message => expect(Item::Record(id), "message", &record.name),
            RecordKind::Exception => expect(Item::Record(id), "exception", &record.name),
            RecordKind::Input | RecordKind::Event => {}
        }
    }
    for (id, interface) in program.interfaces.iter() {
        expect(Item::Interface(id), "interface", &interface.name);
    }
    for (id, class) in program.classes.iter().filter(|(_, class)| class.kind != ClassKind::Test) {
        expect(Item::Class(id), "class", &class.name);
        for (place, field) in class.fields.iter().enumerate().filter(|(_, field)| !field.public) {
            expect(Item::Field(id, place), "field", &field.name);
        }
        for &method in class.methods.iter().filter(|&&method| !effects.is_read_only(method) || effects.draws(method)) {
            expect(Item::Function(method), "method", &program.functions[method].name);
        }
    }
    for (id, function) in program.functions.iter().filter(|(_, function)| function.class.is_none()) {
        expect(Item::Function(id), "function", &function.name);
    }
    for (id, constant) in program.constants.iter().filter(|&(id, constant)| !constant.is_param && id != program.fps) {
        expect(Item::Constant(id), "constant", &constant.name);
    }
}

/// The warning for an unused function that another language would have called.
fn never_started(function: &Function, draws: bool) -> Option<Diagnostic> {
    let hint = match function.name.text.as_str() {
        _ if function.result != Type::Void => return None,
        "main" | "Main" => "put its code in `class World { void execute() { … } }`, and start that with `new World();`",
        name @ ("draw" | "Draw" | "_draw" | "render" | "paint" | "OnGUI")
            if function.class.is_some() && (draws || matches!(name, "_draw" | "OnGUI")) =>
        {
            "a viewer runs the block `draw { … }`, which has no `void` and no parentheses"
        }
        name if function.class.is_some() && CALLBACKS.contains(&name) => {
            "an object runs its `execute`; to act in every frame, write `void execute() { loop { …; yield; } }`"
        }
        _ => return None,
    };
    Some(NEVER_STARTED.at(function.name.span, format!("nothing calls `{}`", function.name.text)).hint(hint))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Enum(EnumId),
    Record(RecordId),
    Interface(InterfaceId),
    Class(ClassId),
    Field(ClassId, usize),
    Function(FunctionId),
    Constant(ConstantId),
}

fn used_items(program: &Program) -> BTreeSet<Item> {
    let mut uses = Uses { program, used: BTreeSet::new(), user: None, class: None };
    program.roots.iter().for_each(|root| uses.code(Node::Expr(root)));
    for (id, record) in program.records.iter() {
        uses.within(Item::Record(id), None).fields(&record.fields);
    }
    for (id, interface) in program.interfaces.iter() {
        uses.within(Item::Interface(id), None).fields(&interface.fields);
        for method in &interface.methods {
            method.parameters.iter().map(|parameter| &parameter.ty).chain([&method.result]).for_each(|ty| uses.ty(ty));
        }
        interface.receives.iter().for_each(|&message| uses.item(Item::Record(message)));
    }
    for (id, class) in program.classes.iter() {
        uses.within(Item::Class(id), Some(id)).fields(&class.fields);
        class.receives.iter().for_each(|&message| uses.item(Item::Record(message)));
        class.draw.iter().for_each(|&block| uses.item(Item::Function(block)));
        for implementation in &class.implements {
            uses.item(Item::Interface(implementation.interface));
            implementation.methods.iter().flatten().for_each(|&method| uses.item(Item::Function(method)));
        }
    }
    for (id, function) in program.functions.iter() {
        uses.within(Item::Function(id), function.class).ty(&function.result);
        function.locals.values().for_each(|local| uses.ty(&local.ty));
        if let Body::Block(body) = &function.body {
            body.statements.iter().for_each(|stmt| uses.code(Node::Stmt(stmt)));
        }
    }
    for (id, constant) in program.constants.iter() {
        uses.within(Item::Constant(id), constant.class).ty(&constant.ty);
        uses.code(Node::Expr(&constant.value));
    }
    uses.used
}

struct Uses<'a> {
    program: &'a Program,
    used: BTreeSet<Item>,
    /// The declaration being read and its class. Neither is used by naming itself.
    user: Option<Item>,
    class: Option<ClassId>,
}

impl Uses<'_> {
    fn within(&mut self, user: Item, class: Option<ClassId>) -> &mut Self {
        (self.user, self.class) = (Some(user), class);
        self
    }

    fn item(&mut self, item: Item) {
        if Some(item) != self.user && Some(item) != self.class.map(Item::Class) {
            self.used.insert(item);
        }
    }

    fn fields(&mut self, fields: &[Field]) {
        for field in fields {
            self.ty(&field.ty);
            field.initialiser.iter().for_each(|value| self.code(Node::Expr(value)));
        }
    }

    fn ty(&mut self, ty: &Type) {
        match ty {
            Type::Array(element) => self.ty(element),
            Type::Map(key, value) => [key, value].into_iter().for_each(|ty| self.ty(ty)),
            Type::Enum(id) => self.item(Item::Enum(*id)),
            Type::Record(id) => self.item(Item::Record(*id)),
            Type::Class(id) => self.item(Item::Class(*id)),
            Type::Interface(id) => self.item(Item::Interface(*id)),
            _ => {}
        }
    }

    fn code(&mut self, code: Node<'_>) {
        code.walk(&mut |node| match node {
            Node::Stmt(stmt) => {
                if let StmtKind::Try { handlers, .. } = &stmt.kind {
                    handlers.iter().filter_map(|handler| handler.record).for_each(|id| self.item(Item::Record(id)));
                }
            }
            Node::Expr(expr) => {
                self.ty(&expr.ty);
                self.expr(&expr.kind);
            }
        });
    }

    fn expr(&mut self, expr: &ExprKind) {
        match expr {
            ExprKind::OwnField(field) => self.used.extend(self.class.map(|class| Item::Field(class, *field))),
            ExprKind::Constant(id) => {
                self.item(Item::Constant(*id));
                if let Some(class) = self.program.constants[*id].class {
                    self.item(Item::Class(class));
                }
            }
            ExprKind::Is(_, ty) => self.ty(ty),
            ExprKind::Call(function, _)
            | ExprKind::CallThrough { method: Method::Class(function), .. }
            | ExprKind::Await { method: Method::Class(function), .. } => self.item(Item::Function(*function)),
            _ => {}
        }
    }
}
