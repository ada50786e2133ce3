//! The rule for calls: each tuple in the product of the arguments' sets selects a template.

use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

use super::dispatch::Selection;
use super::network::{Carrier, Watcher};
use super::types::Types;
use super::words::Word;
use super::{
    CallId, Context, EdgeId, NodeId, RoutineId, RoutineState, SelectorId, Solver, TemplateId,
    Tuple, TypeId,
};
use crate::summary::{Call, Callee, Param, Split, Value};

pub(super) struct CallRule {
    pub(super) owner: TemplateId,
    pub(super) target: Target,
    pub(super) args: SmallVec<NodeId, 4>,
    result: PackedOption<NodeId>,
    thrown: PackedOption<NodeId>,
    /// A bit for each argument that some target splits.
    pub(super) watched: u32,
    /// Sorted by callee.
    pub(super) links: SmallVec<Link, 1>,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    Fixed(RoutineId),
    Selected(SelectorId),
}

/// One call's use of one template.
pub(super) struct Link {
    pub(super) callee: TemplateId,
    /// Its position among the callee's callers.
    pub(super) position: u32,
    /// The receiver type that first selected the callee.
    pub(super) reason: PackedOption<TypeId>,
    /// The edges that take a wide receiver to `this` and, if that is returned, to the result.
    pub(super) receiver_edges: [PackedOption<EdgeId>; 2],
    pub(super) edges: SmallVec<EdgeId, 4>,
}

/// One argument's position, and its new types.
type NewArgument<'a> = (usize, &'a [Word]);

type Choices = SmallVec<Option<TypeId>, 4>;

impl Solver {
    pub(super) fn add_call(&mut self, cx: Context, owner: TemplateId, call: &Call) -> CallId {
        let target = match call.callee {
            Callee::Selected(it) => {
                Target::Selected(self.dispatcher.id(cx.world, &mut self.types, it))
            }
            fixed => Target::Fixed(self.routines.id(fixed.fixed().expect("it is not selected"))),
        };
        let follows_values = cx.world.options().algorithm.follows_values();
        let rule = CallRule {
            owner,
            target,
            args: call.args.iter().map(|&it| self.node(cx, owner, it)).collect(),
            result: call.result.map(|it| self.node(cx, owner, it)).into(),
            thrown: follows_values.then(|| self.node(cx, owner, call.thrown)).into(),
            watched: 0,
            links: SmallVec::new(),
        };
        let receiver = rule.args.first().copied().filter(|_| matches!(target, Target::Selected(_)));
        let id = self.calls.insert(rule);
        receiver.inspect(|&it| self.network.watch(it, Watcher::Receiver(id)));
        self.extend_call(cx, id, None, None);
        id
    }

    /// Links the tuples that have one of these `receivers`, and one of an argument's new types.
    /// `None` means any. Linking a tuple twice does no harm.
    pub(super) fn extend_call(
        &mut self,
        cx: Context,
        id: CallId,
        receivers: Option<&[Word]>,
        argument: Option<NewArgument>,
    ) {
        let selector = match self.calls[id].target {
            Target::Fixed(routine) => return self.call_routine(cx, id, routine, None, argument),
            Target::Selected(selector) => selector,
        };
        let (node, filter) = (self.calls[id].args[0], self.dispatcher.receivers(selector));
        let all = receivers.is_none().then(|| self.network.candidates(node, filter, &self.types));
        let (words, mut selection) =
            (receivers.or(all.as_deref()).unwrap_or_default(), Selection::new());
        let mut select = |word| {
            self.dispatcher.select(
                (cx.world, &self.types, &mut self.routines),
                selector,
                word,
                &mut selection,
            );
        };
        // The pool is in the first word, whatever the filter says.
        let (first, rest) = words.split_at(words.len().min(1));
        first.iter().copied().for_each(&mut select);
        self.types.for_each_passed(filter, rest, select);
        for (routine, receivers) in selection {
            self.call_routine(cx, id, routine, Some(receivers), argument);
        }
    }

    pub(super) fn call_routine(
        &mut self,
        cx: Context,
        id: CallId,
        routine: RoutineId,
        receivers: Option<Word>,
        argument: Option<NewArgument>,
    ) {
        if self.routines.all[routine].summary.is_none() {
            match cx.supply.poll(self.routines.all[routine].routine) {
                Some(summary) => self.set_summary(cx, routine, summary),
                None => return self.waiting.push((id, routine, receivers)),
            }
        }
        let state = &self.routines.all[routine];
        if argument.is_some_and(|(position, _)| {
            !self.param(routine, position).is_some_and(|it| it.split.sets)
        }) {
            return;
        }
        if !state.splits {
            return self.link(cx, id, routine, Tuple::new(), receivers);
        }
        let mut wide_receivers = receivers;
        let mut choices: SmallVec<Choices, 4> = SmallVec::new();
        for position in 0..state.params.len().min(self.calls[id].args.len()) {
            let news = argument.filter(|it| it.0 == position).map(|it| it.1);
            let given = receivers.filter(|_| position == 0);
            let found = self.choices(
                id,
                routine,
                position,
                given.as_ref().map(std::slice::from_ref).or(news),
                given.is_some(),
            );
            if let Some(word) = given {
                let exact = found.iter().flatten().fold(0, |bits, &ty| bits | Word::of(ty).bits);
                wide_receivers = Some(word.and(!exact));
            }
            choices.push(found);
        }
        for number in 0..choices.iter().map(SmallVec::len).product() {
            let mut rest = number;
            let pick = |it: &Choices| {
                let choice = it[rest % it.len()];
                rest /= it.len();
                choice
            };
            let mut tuple: Tuple = choices.iter().map(pick).collect();
            let receivers = match tuple.first() {
                Some(&Some(exact)) => receivers.map(|_| Word::of(exact)),
                _ => wide_receivers,
            };
            if tuple.iter().all(Option::is_none) {
                tuple.clear();
            }
            self.link(cx, id, routine, tuple, receivers);
        }
    }

    pub(super) fn param(&self, routine: RoutineId, position: usize) -> Option<Param> {
        self.routines.all[routine].params.get(position).map(|it| it.0)
    }

    /// The classes that templates may have for one argument, `None` standing for the wide one.
    fn choices(
        &mut self,
        id: CallId,
        routine: RoutineId,
        position: usize,
        among: Option<&[Word]>,
        is_receiver: bool,
    ) -> Choices {
        let split = self.param(routine, position).map_or(Split::default(), |it| it.split);
        let (node, filter) =
            (self.calls[id].args[position], self.routines.all[routine].params[position].1);
        if let Some(ty) = self.network.constant(node) {
            let fits = !self.types.pass(filter, Word::of(ty)).is_empty();
            let is_split = fits && split.keeps(self.types.standing(ty).rank, true);
            return SmallVec::from([is_split.then_some(ty)]);
        }
        if !split.sets {
            return SmallVec::from([None]);
        }
        if !is_receiver && self.calls[id].watched & 1 << position == 0 {
            self.calls[id].watched |= 1 << position;
            self.network.watch(node, Watcher::Argument(id, position as u8));
        }
        let all = among.is_none().then(|| self.network.contents(node));
        let (mut choices, mut has_wide) = (Choices::new(), false);
        for &word in among.or(all.as_deref()).unwrap_or_default() {
            let passed = Types::or_pooled(self.types.pass(filter, word), word);
            let (exact, wide) = self.types.split(if is_receiver { word } else { passed });
            choices.extend(exact.types().map(Some));
            has_wide |= !wide.is_empty();
        }
        choices.extend(has_wide.then_some(None));
        choices
    }

    #[inline]
    fn link(
        &mut self,
        cx: Context,
        id: CallId,
        routine: RoutineId,
        tuple: Tuple,
        receivers: Option<Word>,
    ) {
        let callee = self.template(routine, tuple);
        let at = self.calls[id].links.binary_search_by_key(&callee, |it| it.callee).unwrap_or_else(
            |at| {
                let link =
                    self.add_link(cx, id, callee, receivers.and_then(|it| it.types().next()));
                self.calls[id].links.insert(at, link);
                at
            },
        );
        for edge in self.calls[id].links[at].receiver_edges {
            if let (Some(edge), Some(word)) = (edge.expand(), receivers) {
                self.network.send(edge, word);
            }
        }
    }

    fn add_link(
        &mut self,
        cx: Context,
        id: CallId,
        callee: TemplateId,
        reason: Option<TypeId>,
    ) -> Link {
        let CallRule { owner, result, thrown, .. } = self.calls[id];
        let (result, thrown) = (result.expand(), thrown.expand());
        let template = &mut self.templates[callee];
        let (routine, position) = (template.routine, template.callers.len() as u32);
        template.callers.push(id);
        self.enliven(callee, Some(id));
        self.journal.iter_mut().for_each(|it| _ = it.touched.insert(owner));

        let (reason, receiver_edges, edges) = (reason.into(), Default::default(), SmallVec::new());
        let mut link = Link { callee, position, reason, receiver_edges, edges };
        for position in 0..self.calls[id].args.len() {
            let Some(param) = self.param(routine, position) else { break };
            let returned_to = result.filter(|_| param.is_returned);
            if let Some(&Some(exact)) = self.templates[callee].tuple.get(position) {
                let from = self.constant(exact);
                link.edges.extend(returned_to.map(|to| self.connect(from, to, Types::ANY)));
                continue;
            }
            let from = self.calls[id].args[position];
            let inside = param.is_used.then(|| self.node(cx, callee, Value::param(position)));
            if position == 0 && link.reason.is_some() {
                let connect = |to: Option<_>| {
                    to.map(|to| self.network.connect(from, to, Carrier::Call(id), &self.types))
                        .into()
                };
                link.receiver_edges = [inside, returned_to].map(connect);
            } else {
                let filter = self.routines.all[routine].params[position].1;
                let is_idle = param.is_pooled && self.network.constant(from) == Some(Types::POOLED);
                let inside = inside.filter(|_| !is_idle);
                link.edges.extend(inside.map(|to| self.connect(from, to, filter)));
                link.edges.extend(returned_to.map(|to| self.connect(from, to, Types::ANY)));
            }
        }
        let RoutineState { returns, throws, .. } = self.routines.all[routine];
        let outputs = [
            (Value::RETURNED, result.filter(|_| returns)),
            (Value::THROWN, thrown.filter(|_| throws)),
        ];
        for (value, to) in outputs {
            let Some(to) = to else { continue };
            let from = self.node(cx, callee, value);
            if from != to {
                link.edges.push(self.connect(from, to, Types::ANY));
            }
        }
        link
    }
}
