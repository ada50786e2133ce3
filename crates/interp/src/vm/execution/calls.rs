//! Finding the code that a call runs.

use quadra_ir::{CallKind, Kind, MethodId, Op, Operand, QuadId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::driver::Next;
use super::quads::At;
use crate::code::{self, Code, Target};
use crate::error::Cause;
use crate::exec::calls::{self, EXACT};
use crate::exec::{Cache, CodeRef, Entry, Slot};
use crate::heap::ShapeId;
use crate::threads::Running;
use crate::vm::{Res, Vm};
use crate::word::{Ref, Word};
use crate::{FirstCall, natives};

/// The most frames that a [`FirstCall`] lists.
const MOST_CALLERS: usize = 64;

pub(crate) type Words = SmallVec<u64, 8>;

/// One set of codes. The library's start-up has its own, so it leaves no trace in the program's.
#[derive(Default)]
pub(crate) struct Codes {
    /// For a method and a receiver's shape, the address of the code to run.
    pub targets: Cache,
    by_method: FxHashMap<MethodId, CodeRef>,
    selected: FxHashMap<(MethodId, ShapeId), CodeRef>,
}

impl Vm<'_> {
    pub(in crate::vm) fn run_call(&mut self, at: At, operands: &[Operand]) -> Res<Next> {
        let target = self.linked(at)?;
        let mut args = operands.iter().map(|&it| self.operand(at, it)).collect::<Res<Words>>()?;
        let (count, may_patch) = (args.len(), !at.lowered.interest.calls);
        let patch = |link: &dyn Fn(_) -> _| may_patch.then(|| at.patch(link));
        let code = match (target, &at.quad.op) {
            (Target::Method(method), &Op::Call { kind, .. }) => {
                self.call_target(at, kind, method, &args)?
            }
            (Target::Adapter { method, appendix }, _) => {
                args.extend(appendix.non_null().map(Word::to_word));
                patch(&|instr| calls::link_adapter(instr, method, appendix, count));
                self.exact_code(method)?
            }
            (Target::Handle, _) => {
                let handle = self.receiver(at, &args)?;
                let form: Ref = self.get(handle, "form")?;
                let offsets = (self.offset_of(handle, "form")?, self.offset_of(form, "vmentry")?);
                patch(&|instr| calls::link_handle(instr, offsets.0, offsets.1, count));
                self.handle_target(handle)?
            }
            (Target::Member(kind), _) => {
                patch(&|instr| calls::link_member(instr, kind, count));
                self.member_target(kind, &mut args)?
            }
            _ => return Err(self.misused(at)),
        };
        self.observe_call(at, code.method);
        let distance = calls::distance(at.pc.get());
        self.enter(Entry { code, caller: at.frame, call: at.pc, distance }, &args)
    }

    fn call_target(
        &mut self,
        at: At,
        kind: CallKind,
        method: MethodId,
        args: &[u64],
    ) -> Res<CodeRef> {
        let (program, count) = (self.program, args.len());
        let (class, may_patch) = (program.method_class(method), !at.lowered.interest.calls);
        if kind.has_receiver() {
            let receiver = self.receiver(at, args)?;
            if kind.is_dispatched() && !program.is_final_method(method) {
                if may_patch {
                    at.patch(|instr| {
                        calls::link_dispatched(instr, Cache::selector(method.as_u32()), count)
                    });
                }
                return self.dispatch(method, receiver);
            }
        } else {
            self.initialize(class)?;
        }
        let code = self.code(method)?;
        let link = |instr| {
            let is_native = code.lowered().is_none();
            let inline = || {
                calls::link_inline(instr, program.class_name(class), program.method_name(method))
            };
            let direct = || calls::link_direct(instr, code, count, kind.has_receiver());
            is_native.then(inline).flatten().unwrap_or_else(direct)
        };
        match kind {
            _ if !may_patch => {}
            CallKind::Static => self.patch_initialized(at, class, link),
            _ => at.patch(link),
        }
        Ok(code)
    }

    fn handle_target(&mut self, handle: Ref) -> Res<CodeRef> {
        let member = self.get(handle, "form").and_then(|form| self.get(form, "vmentry"))?;
        self.member_method(member).and_then(|method| self.exact_code(method))
    }

    /// Takes a `MemberName` off the end of `args`. It may name one of these intrinsics in turn.
    fn member_target(&mut self, kind: CallKind, args: &mut Words) -> Res<CodeRef> {
        let method = self.member_method(Ref::from_word(args.pop().unwrap_or(0)))?;
        let receiver = Ref::from_word(args.first().copied().unwrap_or(0));
        if kind.has_receiver() {
            self.require(receiver)?;
        }
        match self.handle_intrinsic(method) {
            Some(Target::Member(kind)) => self.member_target(kind, args),
            Some(_) => self.handle_target(receiver),
            None if kind.is_dispatched() => self.dispatch(method, receiver),
            None => self.exact_code(method),
        }
    }

    fn receiver(&mut self, at: At, args: &[u64]) -> Res<Ref> {
        args.first().and_then(|&it| Ref::from_word(it).non_null()).ok_or_else(|| self.unchecked(at))
    }

    /// The code that a virtual or interface call of `method` runs on `receiver`.
    fn dispatch(&mut self, method: MethodId, receiver: Ref) -> Res<CodeRef> {
        let shape = self.heap.shape_id(receiver);
        let code = match self.codes.selected.get(&(method, shape)) {
            Some(&code) => code,
            None => {
                let selected = self.select(method, receiver)?;
                let code = self.code(selected)?;
                self.codes.selected.insert((method, shape), code);
                code
            }
        };
        self.codes.targets.insert(Cache::selector(method.as_u32()), shape, code.address());
        Ok(code)
    }

    /// The method that a virtual or interface call of `method` runs on `receiver`.
    pub(crate) fn select(&mut self, method: MethodId, receiver: Ref) -> Res<MethodId> {
        let (class, owner) = (self.class_of(receiver)?, self.program.method_class(method));
        if self.program.is_subtype(class, owner) {
            return self.program.select_method(class, method).map_err(|it| self.link_error(&it));
        }
        let names = (self.class_name(class), self.class_name(owner));
        Err(if self.program.class(owner).flags.is_interface() {
            let message =
                format!("Class {} does not implement the requested interface {}", names.0, names.1);
            self.throw("java/lang/IncompatibleClassChangeError", &message)
        } else {
            self.ill_typed(&format!("a method of {} is called on a {}", names.1, names.0))
        })
    }

    fn exact_code(&mut self, method: MethodId) -> Res<CodeRef> {
        let code = self.code(method)?;
        self.codes.targets.insert(Cache::selector(method.as_u32()), EXACT, code.address());
        Ok(code)
    }

    pub(super) fn code(&mut self, method: MethodId) -> Res<CodeRef> {
        if let Some(&code) = self.codes.by_method.get(&method) {
            return Ok(code);
        }
        let code = Box::new(self.new_code(method)?);
        self.all_codes.push(code);
        let code = CodeRef::new(&self.all_codes[self.all_codes.len() - 1]);
        self.codes.by_method.insert(method, code);
        Ok(code)
    }

    fn new_code(&mut self, method: MethodId) -> Res<Code> {
        let program = self.program;
        let declared = program.method(method);
        if program.runs_natively(method) {
            let kinds = program.argument_kinds(declared.signature.ty, !declared.flags.is_static());
            let kinds: SmallVec<Kind, 8> = kinds.collect();
            let references =
                (0..kinds.len()).filter(|&it| kinds[it] == Kind::Ref).map(|it| it as Slot);
            return Ok(Code::native(
                method,
                natives::find(program, method),
                kinds.len(),
                references.collect(),
            ));
        }
        if declared.flags.is_abstract() {
            let class = program.method_class(method);
            return Err(self.link_error(&quadra_ir::LinkError::AbstractMethod(class, method)));
        }
        let is_counted = !self.boot.is_running();
        let body = match &mut self.bodies {
            Some(bodies) if is_counted => {
                let callers = &callers(&self.thread);
                bodies(FirstCall { method, callers, initialized: &self.classes.initialized })
            }
            _ => program.body(method).cloned(),
        };
        let body = body.map_err(|error| self.stop(Cause::Load(Box::new(error))))?;
        body.frames().try_for_each(|frame| self.verify(body.frame(frame).method))?;
        code::lower(self, body, is_counted)
    }
}

fn callers(thread: &Running) -> Vec<(MethodId, QuadId)> {
    let places = thread.frames().take(MOST_CALLERS).filter_map(|place| {
        let code = place.frame.code();
        let quad = code.lowered().filter(|it| it.is_counted)?.quad_id(place.point.position)?;
        Some((code.method, quad))
    });
    places.collect()
}
