//! Type propagation across calls: one set for each parameter and result of the code outside the JDK.

use std::cell::RefCell;
use std::collections::VecDeque;

use quadra_alias::{Reach, TypeTable, is_own};
use quadra_ir::{Body, ClassId, MethodId, Op, Program, QuadId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dispatch::Dispatcher;
use super::sets::{SetId, Sets};
use super::virtual_calls;
use super::within::{Declared, Propagation, Surroundings};

/// The least sets that cover every call from the entries.
pub(super) struct Signatures<'a> {
    sets: &'a Sets<'a>,
    table: Option<&'a TypeTable>,
    dispatcher: &'a Dispatcher<'a>,
    reached: RefCell<FxHashMap<MethodId, Signature>>,
    worklist: RefCell<VecDeque<MethodId>>,
}

struct Signature {
    parameters: Vec<SetId>,
    result: SetId,
    /// The methods that have used the result.
    readers: FxHashSet<MethodId>,
    /// What the receiver of each virtual call held at the latest visit.
    receivers: FxHashMap<QuadId, SetId>,
    is_waiting: bool,
}

impl<'a> Signatures<'a> {
    pub(super) fn solve(
        sets: &'a Sets<'a>,
        table: Option<&'a TypeTable>,
        dispatcher: &'a Dispatcher<'a>,
        entries: &[MethodId],
        reach: Reach,
    ) -> Self {
        let program = sets.program;
        let this = Self {
            sets,
            table,
            dispatcher,
            reached: RefCell::default(),
            worklist: RefCell::default(),
        };
        let unseen =
            dispatcher.own.iter().flat_map(|&class| called_from_outside(program, class, reach));
        for method in entries.iter().copied().chain(unseen) {
            this.pass(method, std::iter::repeat(SetId::ANY));
        }
        while let Some(method) = this.next() {
            if let Ok(body) = program.body(method) {
                this.visit(body);
            }
        }
        this
    }

    /// What the receiver of each virtual call may hold, in the order of the code.
    pub(super) fn receivers(&self, body: &Body) -> Vec<(QuadId, SetId)> {
        if !self.is_followed(body.method()) {
            return Propagation::receivers(self.sets, self.table, &Declared, body);
        }
        let reached = self.reached.borrow();
        let known = reached.get(&body.method()).map(|it| &it.receivers);
        let receiver = |quad| known.and_then(|it| it.get(&quad).copied()).unwrap_or(SetId::EMPTY);
        virtual_calls(body).map(|(quad, _)| (quad, receiver(quad))).collect()
    }

    fn next(&self) -> Option<MethodId> {
        let method = self.worklist.borrow_mut().pop_front()?;
        self.reached.borrow_mut().get_mut(&method)?.is_waiting = false;
        Some(method)
    }

    /// Shows `visit` the operands of each reachable call and return.
    fn propagate(&self, body: &Body, mut visit: impl FnMut(QuadId, &[SetId])) {
        let passes_on = |quad: QuadId| matches!(body[quad].op, Op::Call { .. } | Op::Return { .. });
        let mut wanted = Vec::new();
        body.quads()
            .filter(|&it| passes_on(it))
            .for_each(|it| body[it].op.for_each_use(|reg| wanted.push(reg)));
        let mut operands = Vec::new();
        Propagation::run(self.sets, self.table, self, body, wanted, |quad, held| {
            if passes_on(quad) {
                operands.clear();
                body[quad].op.for_each_operand(|operand| operands.push(held.by(operand)));
                visit(quad, &operands);
            }
        });
    }

    fn visit(&self, body: &Body) {
        let mut receivers = FxHashMap::default();
        self.propagate(body, |quad, operands| match (&body[quad].op, operands) {
            (Op::Return { .. }, &[value]) => self.give(body.method(), value),
            (Op::Call { kind, .. }, _) => {
                let first = operands.first().copied().unwrap_or(SetId::EMPTY);
                receivers.extend(kind.is_dispatched().then_some((quad, first)));
                let targets = self.dispatcher.targets(self.sets, body, quad, first).methods;
                for target in targets.into_iter().filter(|&it| self.is_followed(it)) {
                    let receiver = kind.is_dispatched().then(|| self.selecting(first, target));
                    let others = &operands[usize::from(receiver.is_some())..];
                    self.pass(target, receiver.into_iter().chain(others.iter().copied()));
                }
            }
            _ => {}
        });
        self.reached.borrow_mut().entry(body.method()).and_modify(|it| it.receivers = receivers);
    }

    /// The receivers that may run `target`.
    fn selecting(&self, receivers: SetId, target: MethodId) -> SetId {
        let program = self.sets.program;
        self.sets.retain(self.sets.narrow(receivers, program.method_class(target)), |member| {
            member.has_subtypes
                || program.select_method(member.class, target).is_ok_and(|it| it == target)
        })
    }

    fn pass(&self, method: MethodId, arguments: impl Iterator<Item = SetId>) {
        let Some(body) =
            self.is_followed(method).then(|| self.sets.program.body(method).ok()).flatten()
        else {
            return;
        };
        let mut reached = self.reached.borrow_mut();
        let mut has_changed = false;
        let signature = reached.entry(method).or_insert_with(|| {
            has_changed = true;
            let parameters = vec![SetId::EMPTY; body.params().len()];
            let (readers, receivers) = Default::default();
            Signature { parameters, result: SetId::EMPTY, readers, receivers, is_waiting: false }
        });
        for (parameter, argument) in signature.parameters.iter_mut().zip(arguments) {
            has_changed |= self.grow(parameter, argument);
        }
        if has_changed {
            self.wake(method, signature);
        }
    }

    fn give(&self, method: MethodId, result: SetId) {
        let mut reached = self.reached.borrow_mut();
        let Some(signature) = reached.get_mut(&method) else { return };
        if self.grow(&mut signature.result, result) {
            for reader in std::mem::take(&mut signature.readers) {
                reached.entry(reader).and_modify(|it| self.wake(reader, it));
            }
        }
    }

    fn grow(&self, set: &mut SetId, more: SetId) -> bool {
        let union = self.sets.union(*set, more);
        std::mem::replace(set, union) != union
    }

    fn wake(&self, method: MethodId, signature: &mut Signature) {
        if !std::mem::replace(&mut signature.is_waiting, true) {
            self.worklist.borrow_mut().push_back(method);
        }
    }

    fn is_followed(&self, method: MethodId) -> bool {
        is_own(self.sets.program, self.sets.program.method_class(method))
    }
}

impl Surroundings for Signatures<'_> {
    fn parameter(&self, body: &Body, position: usize) -> SetId {
        self.reached.borrow()[&body.method()].parameters[position]
    }

    fn result(&self, body: &Body, call: QuadId, first: SetId) -> SetId {
        let targets = self.dispatcher.targets(self.sets, body, call, first);
        if targets.is_partial || !targets.methods.iter().all(|&it| self.is_followed(it)) {
            return SetId::ANY;
        }
        targets.methods.into_iter().fold(SetId::EMPTY, |all, target| {
            self.pass(target, std::iter::empty());
            let mut reached = self.reached.borrow_mut();
            // Only a method with no readable code is not reached by now.
            let Some(signature) = reached.get_mut(&target) else { return SetId::ANY };
            signature.readers.insert(body.method());
            self.sets.union(all, signature.result)
        })
    }
}

/// The methods that the JVM, the JDK or reflection may call on behalf of a class.
fn called_from_outside(program: &Program, class: ClassId, reach: Reach) -> Vec<MethodId> {
    let is_whole = program.ancestry_error(class).is_none();
    let is_entry = |&method: &MethodId| match program.method_name(method) {
        _ if reach == Reach::Anything || !is_whole => true,
        "<init>" if reach >= Reach::Constructors => true,
        "<init>" => {
            program.prototype(program.signature(method).ty).params.is_empty()
                && reach >= Reach::Instances
        }
        // `Enum.valueOf` calls `values`.
        name => matches!(name, "<clinit>" | "values"),
    };
    let mut methods: Vec<_> = program.methods(class).iter().copied().filter(is_entry).collect();
    let inherited = program.ancestry(class).iter().filter(|&it| !is_own(program, it));
    let overridable = inherited.flat_map(|it| program.methods(it)).filter(|&&it| {
        !program.is_final_method(it) && program.signature(it).name != program.well_known().init
    });
    methods.extend(overridable.filter_map(|&it| program.select_method(class, it).ok()));
    methods
}
