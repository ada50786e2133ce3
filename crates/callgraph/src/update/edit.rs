//! The changes to a program that a graph can follow.

use std::sync::Arc;

use quadra_ir::{
    Body, ClassDef, ClassId, Const, Field, FieldId, Flags, LoadError, LoaderId, Method, MethodId,
    Op, Operand, Program, Quad, QuadId, Signature, Symbol,
};

/// One change to a program.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are explained with their variant")]
pub enum Edit {
    /// Removes the call at this bytecode offset, and nothing else. Its result register keeps what
    /// it held, and is null or zero where nothing has defined it.
    DeleteCall { method: MethodId, offset: u32 },
    /// Puts `call` ahead of the quad `before` of the method's present body. Its registers are that
    /// body's, and it takes the handlers that it is given.
    AddCall { method: MethodId, before: QuadId, call: Quad },
    /// Gives [the body's method](Body::method) this code.
    ReplaceBody(Arc<Body>),
    /// Adds a method, or replaces the one with its signature.
    PutMethod(ClassId, Method),
    /// Removes a method.
    RemoveMethod(MethodId),
    /// Adds a field, or replaces the one with its name and type.
    PutField(ClassId, Field),
    /// Removes a field.
    RemoveField(FieldId),
    /// Adds classes, or replaces those with their names.
    PutClasses(LoaderId, Vec<ClassDef>),
    /// Removes a class. It is then missing.
    RemoveClass(ClassId),
    /// Changes the direct superclass and superinterfaces.
    SetSupertypes { class: ClassId, superclass: Option<Symbol>, interfaces: Vec<Symbol> },
    /// Replaces the roots.
    SetRoots(Vec<MethodId>),
    /// Says that the program's source may now declare other service providers.
    ServicesChanged,
}

/// Why an edit cannot be made.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EditError {
    /// The class or member to change is not in the program.
    #[error("{0} is not in the program")]
    Absent(String),
    /// The method has no code that can be lifted.
    #[error(transparent)]
    NoBody(#[from] LoadError),
    /// No call is at this offset.
    #[error("{method} has no call at offset {offset}; {}", list_calls(calls))]
    NoCall {
        /// The method, as it prints.
        method: String,
        /// The offset that was asked for.
        offset: u32,
        /// The offsets that have calls.
        calls: Vec<u32>,
    },
    /// The quad to add is no call, or does not fit the body.
    #[error("the call does not fit {method}: {reason}")]
    Misfit {
        /// The method, as it prints.
        method: String,
        /// What is wrong.
        reason: String,
    },
}

fn list_calls(offsets: &[u32]) -> String {
    match offsets.iter().map(u32::to_string).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => "it makes none".into(),
        list => format!("its calls are at {list}"),
    }
}

/// What edits may have made stale.
#[derive(Default)]
pub(super) struct Scope {
    /// The methods that have other code.
    pub(super) bodies: Vec<MethodId>,
    /// Whether any name may now resolve or dispatch differently.
    pub(super) declarations: bool,
    /// Whether the JDK's own classes have such changes.
    pub(super) jdk: bool,
    pub(super) services: bool,
    pub(super) roots: Option<Vec<MethodId>>,
    /// The classes still to be removed. Each removal costs a pass over the program, so a run of
    /// them is made as one.
    removed: Vec<ClassId>,
}

impl Scope {
    pub(super) fn finish_removing(&mut self, program: &mut Program) {
        if !self.removed.is_empty() {
            program.remove_classes(self.removed.drain(..));
        }
    }
}

impl Edit {
    /// Changes the program, or leaves it as it was.
    pub(super) fn perform(self, program: &mut Program, scope: &mut Scope) -> Result<(), EditError> {
        if !matches!(self, Self::RemoveClass(_)) {
            scope.finish_removing(program);
        }
        let class = match self {
            Self::DeleteCall { method, offset } => {
                return Self::ReplaceBody(without_call(program, method, offset)?.into())
                    .perform(program, scope);
            }
            Self::AddCall { method, before, call } => {
                return Self::ReplaceBody(with_call(program, method, before, call)?.into())
                    .perform(program, scope);
            }
            Self::ReplaceBody(body) => {
                let method = body.method();
                let had_code =
                    present(program.try_method(method), || program.show_method(method))?.has_body();
                program.set_body(body);
                scope.bodies.push(method);
                if had_code {
                    return Ok(());
                }
                program.method_class(method)
            }
            Self::PutMethod(class, method) => {
                require(program, class)?;
                program.put_method(class, method);
                class
            }
            Self::RemoveMethod(method) => {
                present(program.remove_method(method), || program.show_method(method))?;
                program.method_class(method)
            }
            Self::PutField(class, field) => {
                require(program, class)?;
                program.put_field(class, field);
                class
            }
            Self::RemoveField(field) => {
                present(program.remove_field(field), || program.show_field(field))?;
                program.field_class(field)
            }
            Self::PutClasses(loader, defs) => {
                put_classes(program, loader, defs, scope);
                return Ok(());
            }
            Self::RemoveClass(class) => {
                scope.removed.push(class);
                class
            }
            Self::SetSupertypes { class, superclass, interfaces } => {
                require(program, class)?;
                program.edit_class(class, |it| {
                    (it.superclass, it.interfaces) = (superclass, interfaces)
                });
                class
            }
            Self::SetRoots(roots) => {
                scope.roots = Some(roots);
                return Ok(());
            }
            Self::ServicesChanged => {
                scope.services = true;
                return Ok(());
            }
        };
        scope.declarations = true;
        scope.jdk |= program.class_loader(class) == LoaderId::BOOT;
        Ok(())
    }
}

fn present<T>(found: Option<T>, name: impl FnOnce() -> String) -> Result<T, EditError> {
    found.ok_or_else(|| EditError::Absent(name()))
}

fn require(program: &Program, class: ClassId) -> Result<(), EditError> {
    present(program.try_class(class).ok().map(drop), || program.show_class(class))
}

/// A recompiled class usually declares what it did, and then only its own bodies are stale.
fn put_classes(program: &mut Program, loader: LoaderId, defs: Vec<ClassDef>, scope: &mut Scope) {
    let declared = |program: &Program, name| declarations(program, program.class_id(loader, name));
    let before: Vec<_> = defs.iter().map(|it| declared(program, it.class.name)).collect();
    for (class, before) in program.put_classes(loader, defs).into_iter().zip(before) {
        let after = declarations(program, class);
        scope.bodies.extend(after.iter().flat_map(|it| program.methods(it.class)));
        scope.declarations |= before != after;
        scope.jdk |= before != after && loader == LoaderId::BOOT;
    }
}

/// All that other code can depend on.
#[derive(PartialEq)]
struct Declarations {
    class: ClassId,
    /// With whether it is the application's, and a record.
    flags: (Flags, bool, bool),
    supertypes: (Option<Symbol>, Vec<Symbol>),
    permitted_subclasses: Option<Vec<Symbol>>,
    /// Those of an annotation, which may stand for them.
    annotations: Option<Vec<Symbol>>,
    /// With whether each has a constant, and is injected.
    fields: Vec<(FieldId, Flags, bool, bool)>,
    methods: Vec<(Signature, Flags)>,
}

/// Those of a class and its companions; none if it is not there.
fn declarations(program: &Program, host: ClassId) -> Vec<Declarations> {
    let of = |class| {
        let it = program.class(class);
        let is_record = it.record_components.is_some();
        let field = |&id| {
            let it = program.field(id);
            (id, it.flags, it.constant.is_some(), crate::models::is_injected(program, id))
        };
        let method = |&id| (program.signature(id), program.method(id).flags);
        Declarations {
            class,
            flags: (it.flags, it.is_application, is_record),
            supertypes: (it.superclass, it.interfaces.clone()),
            permitted_subclasses: it.permitted_subclasses.clone(),
            annotations: it.flags.contains(Flags::ANNOTATION).then(|| it.annotations.clone()),
            fields: program.fields(class).iter().map(field).collect(),
            methods: program.methods(class).iter().map(method).collect(),
        }
    };
    let classes =
        program.try_class(host).map(|_| std::iter::once(&host).chain(program.companions(host)));
    classes.into_iter().flatten().copied().map(of).collect()
}

fn is_call(quad: &Quad) -> bool {
    matches!(quad.op, Op::Call { .. } | Op::CallDynamic { .. })
}

fn without_call(program: &Program, method: MethodId, offset: u32) -> Result<Body, EditError> {
    let mut body = program.lift(method)?;
    let mut calls: Vec<_> = body.quads().filter(|&it| is_call(&body[it])).collect();
    let mut offsets: Vec<_> = calls.iter().map(|&it| body[it].origin.offset).collect();
    calls.retain(|&it| body[it].origin.offset == offset);
    if calls.is_empty() {
        offsets.sort_unstable();
        offsets.dedup();
        return Err(EditError::NoCall {
            method: program.show_method(method),
            offset,
            calls: offsets,
        });
    }
    body.retain_quads(|id, _| !calls.contains(&id));
    for call in calls {
        // Any earlier definition overwrites this one.
        if let Some(reg) = body[call].result.filter(|it| !body.params().contains(it)) {
            let value = Operand::Const(Const::zero(body.kind(reg)));
            body.insert(
                body.entry(),
                0,
                Quad::new(Some(reg), Op::Move { value }, body[call].origin),
            );
        }
    }
    Ok(body)
}

fn with_call(
    program: &Program,
    method: MethodId,
    before: QuadId,
    call: Quad,
) -> Result<Body, EditError> {
    let misfit = |reason: &str| EditError::Misfit {
        method: program.show_method(method),
        reason: reason.into(),
    };
    let mut body = program.lift(method)?;
    let place = |&block: &quadra_ir::BlockId| {
        Some((block, body[block].quads.iter().position(|&it| it == before)?))
    };
    let (block, position) = body
        .layout()
        .iter()
        .find_map(place)
        .ok_or_else(|| misfit("the place is not in its body"))?;
    if !is_call(&call) {
        return Err(misfit("the quad is no call"));
    }
    if call.ends_block() {
        body.split_block(block, position);
    }
    body.insert(block, position, call);
    quadra_ir::verify(program, &body).map_err(|it| misfit(&it.detail().to_string()))?;
    Ok(body)
}
