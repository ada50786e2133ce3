//! Telling the observer and the profile what happens.

use quadra_ir::{Body, FieldId, Kind, MethodId, Op};
use rustc_hash::FxHashMap;

use super::quads::At;
use crate::code::Lowered;
use crate::exec::Frame;
use crate::heap::Marks;
use crate::observer::{Access, Address, Interest, Observer, Site};
use crate::vm::{Place, Vm};
use crate::word::{Ref, Word};

#[derive(Default)]
pub(crate) struct Observation<'p> {
    pub observer: Option<&'p mut dyn Observer>,
    /// The numbers of the live objects that the observer has seen.
    numbers: FxHashMap<Ref, u64>,
    last_object: u64,
    last_activation: u64,
}

impl Observation<'_> {
    pub(in crate::vm) fn forget_dead(&mut self, marks: &Marks) {
        self.numbers.retain(|&object, _| marks.is_live(object));
    }

    fn number(&mut self, object: Ref) -> u64 {
        let Some(object) = object.non_null() else { return 0 };
        *self.numbers.entry(object).or_insert_with(|| {
            self.last_object += 1;
            self.last_object
        })
    }

    fn tell(&mut self, event: impl FnOnce(&mut dyn Observer)) {
        if let Some(observer) = &mut self.observer {
            event(*observer);
        }
    }

    fn access(&mut self, at: At, address: Address, word: u64) {
        let stored = match at.quad.op {
            Op::PutField { value, .. }
            | Op::PutStatic { value, .. }
            | Op::ArrayStore { value, .. } => Some(value),
            _ => None,
        };
        let kind = stored.or(at.quad.result.map(Into::into)).map(|it| at.lowered.body.kind(it));
        let value = if kind == Some(Kind::Ref) { self.number(Ref::from_word(word)) } else { word };
        self.tell(|it| it.access(at.site(), Access { address, value, is_store: stored.is_some() }));
    }
}

fn activation(lowered: &Lowered, frame: Frame) -> u64 {
    lowered.activation.map_or(0, |slot| frame.get(slot))
}

fn site(lowered: &Lowered, place: Place) -> Option<Site<'_>> {
    let quad = lowered.quad_id(place.point.position)?;
    Some(Site { body: &lowered.body, quad, activation: activation(lowered, place.frame) })
}

impl<'c> At<'c> {
    fn site(self) -> Site<'c> {
        Site {
            body: &self.lowered.body,
            quad: self.id,
            activation: activation(self.lowered, self.frame),
        }
    }
}

impl Vm<'_> {
    pub(crate) fn interest(&mut self, body: &Body) -> Interest {
        self.observation.observer.as_mut().map(|it| it.interest(body)).unwrap_or_default()
    }

    pub(in crate::vm) fn observe_entry(&mut self, lowered: &Lowered) {
        let frame = self.place().frame;
        if let Some(slot) = lowered.context {
            let caller = self.thread.frames().skip(1).find_map(|place| {
                let code = place.frame.code();
                let (lowered, context) = code.lowered().and_then(|it| Some((it, it.context?)))?;
                Some(
                    place.frame.get::<u32>(context)
                        + lowered.quad(place.point.position)?.origin.frame.as_u32(),
                )
            });
            frame.set(slot, self.contexts.enter(caller, &lowered.body));
        }
        if let Some(slot) = lowered.activation {
            self.observation.last_activation += 1;
            frame.set(slot, self.observation.last_activation);
        }
        if lowered.interest.activations {
            self.observation.tell(|it| it.enter(&lowered.body, activation(lowered, frame)));
        }
    }

    pub(in crate::vm) fn observe_exit(&mut self, lowered: &Lowered, frame: Frame) {
        if lowered.interest.activations {
            self.observation.tell(|it| it.leave(activation(lowered, frame)));
        }
    }

    pub(in crate::vm) fn observe_quad(&mut self, lowered: &Lowered) {
        if let Some(site) = site(lowered, *self.place()) {
            self.observation.tell(|it| it.quad(site));
        }
    }

    pub(in crate::vm) fn observe_call(&mut self, at: At, target: MethodId) {
        if at.lowered.interest.calls {
            self.observation.tell(|it| it.call(at.site(), target));
        }
    }

    pub(in crate::vm) fn observe_implicit_call(&mut self, target: MethodId) {
        if self.observation.observer.is_none() || self.boot.is_running() {
            return;
        }
        let Some(place) = self.thread.frames().find(|it| it.frame.code().lowered().is_some())
        else {
            return;
        };
        let code = place.frame.code();
        if let Some(site) =
            code.lowered().filter(|it| it.interest.calls).and_then(|it| site(it, place))
        {
            self.observation.tell(|it| it.implicit_call(site, target));
        }
    }

    pub(in crate::vm) fn observe_element(&mut self, at: At, array: Ref, index: u32, word: u64) {
        if at.lowered.interest.accesses {
            let array = self.observation.number(array);
            self.observation.access(at, Address::Element { array, index }, word);
        }
    }

    pub(in crate::vm) fn observe_field(
        &mut self,
        at: At,
        object: Option<Ref>,
        field: FieldId,
        word: u64,
    ) {
        if at.lowered.interest.accesses {
            let object = object.map(|it| self.observation.number(it));
            let address =
                object.map_or(Address::Static { field }, |object| Address::Field { object, field });
            self.observation.access(at, address, word);
        }
    }
}
