//! Calls, and the sites that they belong to.

use quadra_ir::{ClassId, MethodId, Origin};

use super::Builder;
use crate::SiteKind;
use crate::models::Model;
use crate::summary::{Call, Callee, Global, Selector, Site, Source, Step, Summary, Value};
use crate::ty::Ty;

impl Builder<'_> {
    /// A new object of `class`, which the JVM will finalize. No constructor has run.
    pub(crate) fn new_object(&mut self, class: ClassId) -> Value {
        let object = self.instantiate(Ty::Object(self.world.class_symbol(class)));
        if let Some(finalizer) = self.world.setting.table.finalizer(self.world, class) {
            self.invoke(finalizer, &[object], None);
        }
        object
    }

    pub(crate) fn initialize(&mut self, class: ClassId) {
        self.initialize_from(class, None);
    }

    /// The code of `user` runs only once its own initializers have begun.
    pub(in crate::summary) fn initialize_from(&mut self, class: ClassId, user: Option<ClassId>) {
        let world = self.world;
        let begun = user.map_or(&[][..], |it| &world.program.ancestry(it).chain);
        if begun.contains(&class) {
            return;
        }
        for initializer in world.setting.table.initializers(world, class) {
            if !begun.contains(&world.method_class(initializer)) {
                self.call(Callee::Method(initializer), &[], None);
            }
        }
    }

    /// Calls exactly `method`; an instance method only if there is a receiver.
    pub(crate) fn invoke(&mut self, method: MethodId, args: &[Value], result: Option<Value>) {
        self.call(self.exactly(method), args, result);
    }

    pub(crate) fn exactly(&self, method: MethodId) -> Callee {
        match self.world.method(method).flags.is_static() {
            true => Callee::Method(method),
            false => Selector::Special(method).into(),
        }
    }

    /// Calls `method`, or what overrides it in the receiver's class.
    pub(crate) fn dispatch(&mut self, method: MethodId, args: &[Value], result: Option<Value>) {
        self.call(Selector::Virtual(self.world.ref_to_method(method)), args, result);
    }

    pub(crate) fn result_of(&mut self, callee: impl Into<Callee>, args: &[Value]) -> Value {
        let result = self.local();
        self.call(callee, args, Some(result));
        result
    }

    pub(crate) fn call(&mut self, callee: impl Into<Callee>, args: &[Value], to: Option<Value>) {
        self.push_call(callee.into(), args, to, false);
    }

    /// The call that an instruction names.
    pub(crate) fn call_named(&mut self, callee: Callee, args: &[Value], result: Option<Value>) {
        self.push_call(callee, args, result, true);
    }

    fn push_call(&mut self, callee: Callee, args: &[Value], result: Option<Value>, is_named: bool) {
        let mut call = Call { callee, args: args.into(), result, thrown: self.thrown, is_named };
        if !self.follows_values {
            let is_constant = |it: &Value| matches!(self.source(*it), Source::Constant(_));
            call.callee = match callee {
                Callee::Selected(Selector::Hook(hook)) if hook.only_moves_values() => return,
                Callee::Selected(Selector::Hook(_)) if args.first().is_some_and(is_constant) => {
                    callee
                }
                Callee::Selected(Selector::Special(method)) => Callee::Method(method),
                Callee::Selected(selector) => Model::AnyReceiver(selector).into(),
                Callee::Method(_) | Callee::Model(_) => callee,
            };
            call.args.truncate(call.callee.fixed().is_none().into());
            call.result = None;
        }
        self.push_site_call(call);
    }

    /// Applies `selector` to every instantiated type, which is how CHA and RTA dispatch.
    pub(crate) fn select_among_all(&mut self, selector: Selector) {
        let args = [self.global(Global::Instantiated)][..].into();
        let (callee, thrown) = (selector.into(), self.thrown);
        self.push(Step::Call(Call { callee, args, result: None, thrown, is_named: true }));
    }

    fn push_site_call(&mut self, call: Call) {
        let step = self.push(Step::Call(call));
        self.summary.site_calls.push(step);
    }

    /// Makes a site of the calls since the last.
    pub(in crate::summary) fn end_site(&mut self, origin: Origin, kind: SiteKind) {
        let Summary { sites, site_calls, .. } = &mut self.summary;
        let calls = sites.last().map_or(0, |it| it.calls.end)..site_calls.len() as u32;
        if !calls.is_empty() || kind != SiteKind::Implicit {
            sites.push(Site { origin, kind, calls });
        }
    }
}
