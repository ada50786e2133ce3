//! Edits of every kind to the reachable code of a real application.

use fastrand::Rng;
use quadra_callgraph::{Edit, sort_by_name};
use quadra_ir::{ClassId, LoaderId, MethodId, Op, Program, Provenance};
use quadra_pipeline::Project;

/// At most this many classes differ from the application's own at a time, or it would waste away.
const MAX_EDITED: usize = 12;

pub(super) struct RandomEdits {
    rng: Rng,
    /// Those that were reachable at first, by name.
    methods: Vec<MethodId>,
    /// What brings back each edited class as it was.
    undos: Vec<(ClassId, Edit)>,
}

impl RandomEdits {
    pub(super) fn new(project: &Project, seed: u64) -> Self {
        let program = project.program();
        let is_written = |&it: &MethodId| {
            program.is_application_method(it)
                && !matches!(program.provenance(program.method_class(it)), Provenance::Companion(_))
        };
        let mut methods: Vec<_> = project.graph.methods().filter(is_written).collect();
        sort_by_name(program, &mut methods);
        Self { rng: Rng::with_seed(seed), methods, undos: Vec::new() }
    }

    /// `None` if the dice chose what cannot be done.
    pub(super) fn next(&mut self, project: &Project) -> Option<Edit> {
        if self.rng.usize(..MAX_EDITED) < self.undos.len() && self.rng.bool() {
            return Some(self.undos.swap_remove(self.rng.usize(..self.undos.len())).1);
        }
        let (program, method) = (project.program(), *self.rng.choice(&self.methods)?);
        program.try_method(method).filter(|_| self.undos.len() < MAX_EDITED)?;
        let (class, edit) = match self.rng.usize(..8) {
            0 => self.edit_declarations(program, method)?,
            _ => (program.method_class(method), self.edit_body(program, method)?),
        };
        if self.undos.iter().all(|it| it.0 != class) {
            let original = Edit::PutClasses(LoaderId::APP, vec![program.class_def(class)]);
            self.undos.push((class, original));
        }
        Some(edit)
    }

    fn edit_body(&mut self, program: &Program, method: MethodId) -> Option<Edit> {
        let mut body = program.lift(method).ok()?;
        let calls: Vec<_> =
            body.quads().filter(|&it| matches!(body[it].op, Op::Call { .. })).collect();
        let call = self.rng.choice(calls)?;
        Some(match self.rng.usize(..4) {
            0 => {
                let later: Vec<_> = body.quads().skip_while(|&it| it != call).collect();
                let (before, mut call) = (self.rng.choice(later)?, body[call].clone());
                call.origin = body[before].origin;
                Edit::AddCall { method, before, call }
            }
            1 => {
                let is_store = |op: &Op| op.heap_access().is_some_and(|it| it.stored.is_some());
                body.retain_quads(|_, quad| !is_store(&quad.op) || self.rng.bool());
                Edit::ReplaceBody(body.into())
            }
            _ => Edit::DeleteCall { method, offset: body[call].origin.offset },
        })
    }

    /// With the class that it changes.
    fn edit_declarations(
        &mut self,
        program: &Program,
        method: MethodId,
    ) -> Option<(ClassId, Edit)> {
        let class = program.method_class(method);
        let declared = program.class(class);
        let (mut superclass, mut interfaces) = (declared.superclass, declared.interfaces.clone());
        let edit = match self.rng.usize(..8) {
            0 | 1 => Edit::RemoveMethod(method),
            2 => {
                let subclasses = program.direct_subtypes(class);
                let (subclass, mut copy) =
                    (self.rng.choice(subclasses)?, program.method(method).clone());
                (copy.flags, copy.code) =
                    (copy.flags | quadra_ir::Flags::NATIVE, quadra_ir::Code::None);
                let is_written = program.host(subclass) == subclass;
                return is_written.then(|| (subclass, Edit::PutMethod(subclass, copy)));
            }
            3 => Edit::RemoveField(*self.rng.choice(program.fields(class))?),
            4 => {
                let above = *program.ancestry(class).chain.get(1)?;
                Edit::PutField(
                    class,
                    program.field(*self.rng.choice(program.fields(above))?).clone(),
                )
            }
            5 => Edit::RemoveClass(class),
            6 => {
                superclass = Some(program.class_symbol(*program.ancestry(class).chain.get(2)?));
                Edit::SetSupertypes { class, superclass, interfaces }
            }
            _ => {
                if interfaces.pop().is_none() {
                    interfaces.push(program.well_known().serializable);
                }
                Edit::SetSupertypes { class, superclass, interfaces }
            }
        };
        Some((class, edit))
    }
}
