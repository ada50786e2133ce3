//! The methods that a link is likely to run, given the classes that the run has used so far.

use quadra_ir::{ClassId, Flags, Link, LoaderId, MethodId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

/// Only the latest classes below a type are taken for the receivers of a call.
const LATEST_RECEIVERS: usize = 4;
/// How likely a receiver's class is, against the one that was initialized after it.
const AGEING: f32 = 0.8;
/// The chance of the method that a call names, while no class below it has been initialized.
const WITHOUT_RECEIVERS: f32 = 0.7;

/// Methods, each with its chance.
type Chances = Vec<(MethodId, f32)>;

pub(super) struct Targets<'p> {
    program: &'p Program,
    /// For each type, its subtypes that are likely to have instances, the latest last.
    receivers: FxHashMap<ClassId, Vec<ClassId>>,
    /// The methods that have run, initializers included.
    called: FxHashSet<MethodId>,
    known: FxHashMap<Link, Known>,
}

#[derive(Default)]
struct Known {
    methods: Chances,
    dispatch: Option<Dispatch>,
}

struct Dispatch {
    named: ClassId,
    method: MethodId,
    /// How many receivers there were when the methods were chosen.
    receivers: Option<usize>,
}

impl<'p> Targets<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        let (receivers, called, known) = Default::default();
        Self { program, receivers, called, known }
    }

    pub(super) fn note_called(&mut self, method: MethodId) {
        self.called.insert(method);
    }

    pub(super) fn note_initialized(&mut self, class: ClassId) {
        if self.program.is_static_class(class) {
            self.called.extend(self.program.initializer(class));
            if !self.program.class(class).flags.intersects(Flags::ABSTRACT | Flags::INTERFACE) {
                for supertype in self.program.ancestry(class).iter() {
                    self.receivers.entry(supertype).or_default().push(class);
                }
            }
        }
    }

    /// The methods that a link may be the first to call, and whether that list may grow again.
    pub(super) fn of(&mut self, link: Link) -> (&[(MethodId, f32)], bool) {
        if !self.known.contains_key(&link) {
            let known = self.resolve(link).unwrap_or_default();
            self.known.insert(link, known);
        }
        let Known { methods, dispatch } = self.known.get_mut(&link).expect("it was just added");
        if let Some(Dispatch { named, method, receivers }) = dispatch {
            let classes = self.receivers.get(named).map_or(&[][..], Vec::as_slice);
            if receivers.replace(classes.len()) != Some(classes.len()) {
                *methods = selected(self.program, *method, classes);
            }
        }
        methods.retain(|it| !self.called.contains(&it.0));
        (methods, dispatch.is_some())
    }

    fn resolve(&self, link: Link) -> Option<Known> {
        let program = self.program;
        let named = link.named_class(program);
        // What any other loader means by a name is for the run to find out.
        let is_built_in =
            [LoaderId::BOOT, LoaderId::APP].contains(&program.class_ref_loader(named));
        let named = is_built_in.then(|| program.resolve_class(named).ok())??;
        if !program.is_static_class(named)
            || program.is_array(named)
            || program.ancestry_error(named).is_some()
        {
            return None;
        }
        let (initialized, method) = match link {
            Link::Method(kind, method) => {
                let method = program.resolve_method(method).ok()?;
                if kind.is_dispatched() && !program.is_final_method(method) {
                    let dispatch = Some(Dispatch { named, method, receivers: None });
                    return Some(Known { methods: Vec::new(), dispatch });
                }
                ((!kind.has_receiver()).then(|| program.method_class(method)), Some(method))
            }
            Link::Field(_, field) => {
                (Some(program.field_class(program.resolve_field(field).ok()?)), None)
            }
            Link::Class(_) | Link::AnyClass(_) | Link::New(_) => (Some(named), None),
        };
        let methods = initialized.into_iter().flat_map(|it| program.initializers(it)).chain(method);
        let methods = methods.filter(|&it| can_be_optimized(program, it)).map(|it| (it, 1.0));
        Some(Known { methods: methods.collect(), dispatch: None })
    }
}

/// What a dispatched call of `method` is likely to run, if its receiver is one of `classes`.
fn selected(program: &Program, method: MethodId, classes: &[ClassId]) -> Chances {
    let mut methods =
        if classes.is_empty() { vec![(method, WITHOUT_RECEIVERS)] } else { Vec::new() };
    let mut share = 1.0 / classes.len() as f32;
    for &class in classes.iter().rev().take(LATEST_RECEIVERS) {
        let Ok(target) = program.select_method(class, method) else { continue };
        match methods.iter_mut().find(|it| it.0 == target) {
            Some(known) => known.1 = (known.1 + share).min(1.0),
            None => methods.push((target, share)),
        }
        share *= AGEING;
    }
    methods.retain(|it| can_be_optimized(program, it.0));
    methods
}

fn can_be_optimized(program: &Program, method: MethodId) -> bool {
    program.method(method).has_body() && !program.runs_natively(method)
}
