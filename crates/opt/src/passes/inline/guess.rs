//! Guesses at the class of a receiver, from the code alone. A wrong one costs two quads.

use quadra_ir::{Body, ClassId, FieldId, Flags, Linked, LoaderId, Op, Operand, Program, QuadId};

use crate::analysis::{Definitions, Point, Types};
use crate::hierarchy::FewClasses;
use crate::{Context, library};

/// How many definitions a value is followed through.
const DEPTH: u32 = 4;

pub(super) struct Guesser<'a> {
    pub(super) body: &'a Body,
    pub(super) cx: &'a Context<'a>,
    pub(super) definitions: &'a Definitions,
    pub(super) types: &'a Types<'a>,
}

impl Guesser<'_> {
    pub(super) fn classes(&self, call: QuadId, receiver: Operand, point: Point) -> FewClasses {
        let (body, program) = (self.body, self.cx.program());
        let Op::Call { method, .. } = body[call].op else { return FewClasses::new() };
        let Ok(named) = program.resolve_class(program.method_ref_name(method).class) else {
            return FewClasses::new();
        };
        let bounds = self.types.bounds(receiver, point).unwrap_or_default();
        let narrower = |class, other| if program.is_subtype(other, class) { other } else { class };
        let declared = bounds.iter().map(|bound| bound.class).fold(named, narrower);
        let is_own = program.class_loader(declared) == LoaderId::APP && !program.is_array(declared);
        let few = if is_own { self.cx.few_concrete_subtypes(declared) } else { FewClasses::new() };
        if few.len() != 1
            && let Some(made) =
                self.made_as(receiver, DEPTH).filter(|&it| program.is_subtype(it, declared))
        {
            return FewClasses::from([made]);
        }
        let is_object = program.class_symbol(declared) == program.well_known().object;
        if is_own || is_object {
            return few;
        }
        let is_from_application = self.cx.is_in_small_application(body.origin_method(call));
        if !program.class(declared).flags.intersects(Flags::ABSTRACT | Flags::INTERFACE) {
            return FewClasses::from([declared]);
        }
        let made = if is_from_application { self.instantiated() } else { &[] };
        let fitting: FewClasses =
            made.iter().copied().filter(|&it| program.is_subtype(it, declared)).collect();
        if fitting.spilled() { FewClasses::new() } else { fitting }
    }

    /// The class of a `new` that is known to lead to `value`.
    fn made_as(&self, value: Operand, depth: u32) -> Option<ClassId> {
        let (body, quad) =
            (self.body, self.definitions.quad(self.definitions.source(self.body, value))?);
        match &body[quad].op {
            Op::New { .. } => self.cx.linked_class(body, quad),
            Op::Phi { inputs } if depth > 0 => {
                let mut made = inputs
                    .iter()
                    .take(DEPTH as usize)
                    .filter_map(|input| self.made_as(input.1, depth - 1));
                made.next().filter(|&first| made.all(|other| other == first))
            }
            Op::GetField { .. } | Op::GetStatic { .. } => match self.cx.linked(body, quad)? {
                Linked::Field(field) => {
                    let stored = &mut self.cx.memory.borrow_mut().stored_classes;
                    *stored.entry(field).or_insert_with(|| stored_class(self.cx.program(), field))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn instantiated(&self) -> &[ClassId] {
        self.cx.optimizer.whole.instantiated.get_or_init(|| instantiated(self.cx.program()).into())
    }
}

/// The class of the new objects that constructors or the initializer store in `field`, if they agree.
fn stored_class(program: &Program, field: FieldId) -> Option<ClassId> {
    let names = program.well_known();
    let setter = if program.field(field).flags.is_static() { names.clinit } else { names.init };
    let methods = program.methods(program.field_class(field)).iter();
    let bodies = methods
        .filter(|&&it| program.signature(it).name == setter)
        .filter_map(|&it| program.body(it).ok());
    let name = program.field(field).name;
    let mut stored = bodies.flat_map(|body| {
        let mut made = Vec::new();
        body.quads().filter_map(move |quad| match body[quad].op {
            Op::New { class } => {
                made.push((body[quad].result, class));
                None
            }
            Op::PutField { field, value, .. } | Op::PutStatic { field, value }
                if program.field_ref_name(field).name == name =>
            {
                made.iter().rfind(|it| it.0 == value.reg()).map(|it| it.1)
            }
            _ => None,
        })
    });
    let class = stored.next().filter(|&first| stored.all(|other| other == first))?;
    program.resolve_class(class).ok().filter(|&class| program.is_static_class(class))
}

/// The classes that a small application makes or boxes objects of, but for its string builders.
fn instantiated(program: &Program) -> Vec<ClassId> {
    let hosts =
        program.application_classes().into_iter().filter(|&it| program.try_class(it).is_ok());
    let classes = hosts.flat_map(|host| program.companions(host).iter().copied().chain([host]));
    let mut made = Vec::new();
    for body in
        classes.flat_map(|class| program.methods(class)).filter_map(|&it| program.body(it).ok())
    {
        for quad in body.quads() {
            let class = match body[quad].op {
                Op::New { class } => class,
                Op::Call { method, .. } if library::boxed_by(program, method).is_some() => {
                    program.method_ref_name(method).class
                }
                _ => continue,
            };
            let is_wanted = |&class: &ClassId| {
                program.is_static_class(class)
                    && program.class_name(class) != "java/lang/StringBuilder"
            };
            made.extend(
                program.resolve_class(class).ok().filter(|it| is_wanted(it) && !made.contains(it)),
            );
        }
    }
    made
}
