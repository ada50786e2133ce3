//! The methods that a call selects from a set of receiver classes.

use std::sync::Arc;

use quadra_alias::{Memo, is_own, own_classes};
use quadra_ir::{Body, CallKind, ClassId, Flags, LoaderId, MethodId, Op, Program, QuadId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sets::{Member, SetId, Sets, is_concrete};

/// The targets of a call. All those outside the JDK are listed, but the search among the JDK's
/// classes stops at the second: nothing flows into them, and two leave a site unresolved.
#[derive(Clone, Default)]
pub(super) struct Targets {
    pub(super) methods: Vec<MethodId>,
    /// Whether a missing class or the JVM's linker may supply another.
    pub(super) is_partial: bool,
}

impl Targets {
    fn select(&mut self, program: &Program, receiver: ClassId, resolved: MethodId) {
        if is_concrete(program, receiver) {
            self.is_partial |= program.ancestry_error(receiver).is_some();
            let selected = program.select_method(receiver, resolved).ok();
            self.methods.extend(selected.filter(|it| !self.methods.contains(it)));
        }
    }
}

pub(super) struct Dispatcher<'p> {
    program: &'p Program,
    /// The classes outside the JDK, with their companions.
    pub(super) own: Vec<ClassId>,
    own_subtypes: FxHashMap<ClassId, Vec<ClassId>>,
    allows_new_classes: bool,
    below: Memo<(ClassId, MethodId), Arc<Targets>>,
}

impl<'p> Dispatcher<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        let own = own_classes(program);
        let mut own_subtypes = FxHashMap::<_, Vec<_>>::default();
        for &class in &own {
            program
                .ancestry(class)
                .iter()
                .for_each(|it| own_subtypes.entry(it).or_default().push(class));
        }
        Self { program, own, own_subtypes, allows_new_classes: false, below: Memo::default() }
    }

    pub(super) fn allowing_new_classes(self, allows_new_classes: bool) -> Self {
        Self { allows_new_classes, below: Memo::default(), ..self }
    }

    /// The targets of any call, given what its receiver may hold.
    pub(super) fn targets(
        &self,
        sets: &Sets<'_>,
        body: &Body,
        quad: QuadId,
        receiver: SetId,
    ) -> Targets {
        self.try_targets(sets, body, quad, receiver)
            .unwrap_or(Targets { methods: Vec::new(), is_partial: true })
    }

    fn try_targets(
        &self,
        sets: &Sets<'_>,
        body: &Body,
        quad: QuadId,
        receiver: SetId,
    ) -> Option<Targets> {
        let program = self.program;
        let Op::Call { kind, method, .. } = body[quad].op else { return None };
        let resolved = match kind {
            CallKind::Special => {
                program.select_special(program.method_class(body.method()), method)
            }
            _ => program.resolve_method(method),
        };
        let resolved = resolved.ok().filter(|&it| !program.is_signature_polymorphic(it))?;
        if !kind.is_dispatched() || program.is_final_method(resolved) {
            return Some(Targets { methods: vec![resolved], is_partial: false });
        }
        let named = program.resolve_class(program.method_ref_name(method).class).ok()?;
        let members = sets.members(sets.narrow(receiver, named));
        let mut targets = Targets::default();
        for member in members.as_deref().unwrap_or(&[Member { class: named, has_subtypes: true }]) {
            if member.has_subtypes {
                let below = self.below(member.class, resolved);
                targets.methods.extend(&below.methods);
                targets.is_partial |= below.is_partial;
            } else {
                targets.select(program, member.class, resolved);
            }
        }
        Some(targets)
    }

    fn below(&self, class: ClassId, resolved: MethodId) -> Arc<Targets> {
        self.below.get_or((class, resolved), || {
            let mut targets = Targets {
                methods: Vec::new(),
                is_partial: self.may_gain_override(class, resolved),
            };
            if self.program.is_array(class) {
                targets.select(self.program, class, resolved);
            } else if !is_own(self.program, class) {
                self.search_jdk(class, resolved, &mut targets);
            }
            for &subtype in self.own_subtypes.get(&class).into_iter().flatten() {
                targets.select(self.program, subtype, resolved);
            }
            Arc::new(targets)
        })
    }

    /// Whether a class that is defined at run time may override a method below `top`.
    fn may_gain_override(&self, top: ClassId, resolved: MethodId) -> bool {
        let program = self.program;
        let (mut pending, mut seen) = (vec![top], FxHashSet::default());
        while let Some(class) = pending.pop() {
            let declared = program.class(class);
            // The JDK implements annotations by proxies.
            let is_open = self.allows_new_classes || declared.flags.contains(Flags::ANNOTATION);
            let is_final = declared.flags.is_final()
                || program
                    .select_method(class, resolved)
                    .is_ok_and(|it| program.is_final_method(it));
            if is_open && !is_final {
                let Some(subtypes) = permitted_subtypes(program, class) else { return true };
                pending.extend(subtypes.into_iter().filter(|&it| seen.insert(it)));
            }
        }
        false
    }

    fn search_jdk(&self, top: ClassId, resolved: MethodId, targets: &mut Targets) {
        let (program, names) = (self.program, self.program.well_known());
        targets.select(program, top, resolved);
        // `String` settles most calls on `Object`, whose subclasses are too many to load.
        let string = program.resolve_class(program.class_ref(LoaderId::BOOT, names.string)).ok();
        string
            .filter(|&it| program.is_subtype(it, top))
            .inspect(|&it| targets.select(program, it, resolved));
        let (mut pending, mut seen) = (vec![top], FxHashSet::default());
        while let Some(class) = pending.pop().filter(|_| targets.methods.len() < 2) {
            if !program.class(class).flags.is_final() {
                let subtypes = program.subtypes_naming(LoaderId::BOOT, program.class_symbol(class));
                for subtype in subtypes.into_iter().filter(|&it| seen.insert(it)) {
                    targets.select(program, subtype, resolved);
                    pending.push(subtype);
                }
            }
        }
    }
}

/// The direct subtypes of a sealed class, if the class path has them all.
pub(super) fn permitted_subtypes(program: &Program, class: ClassId) -> Option<Vec<ClassId>> {
    let resolve =
        |&name| program.resolve_name(class, name).ok().filter(|&it| program.is_static_class(it));
    program.class(class).permitted_subclasses.as_ref()?.iter().map(resolve).collect()
}
