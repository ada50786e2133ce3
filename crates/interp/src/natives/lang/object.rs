//! `Object`, `String` and the references.

use std::time::Duration;

use crate::natives::Methods;
use crate::threads::Wait;
use crate::word::Ref;

pub(super) const OBJECT: Methods = &[
    native!("getClass", |vm, this: Ref| vm.class_of(this).and_then(|it| vm.mirror(it))?),
    native!("hashCode", |vm, this: Ref| vm.identity_hash(this)),
    native!("clone", |vm, this: Ref| {
        if !vm.is_library_instance(this, "java/lang/Cloneable")? {
            let class = vm.class_of(this)?;
            return Err(vm.throw("java/lang/CloneNotSupportedException", &vm.class_name(class)));
        }
        vm.clone_object(this)?
    }),
    native!("notify", |vm, this: Ref| vm.notify(this, false)?),
    native!("notifyAll", |vm, this: Ref| vm.notify(this, true)?),
    native!("wait|wait0", |vm, this: Ref, millis: i64| {
        let timeout = super::thread::timeout(vm, millis, Duration::from_millis)?;
        vm.wait(this, Some(timeout).filter(|it| !it.is_zero()))?
    }),
];

pub(super) const STRING: Methods =
    &[native!("intern", |vm, this: Ref| vm.intern(this)?), native!("isBigEndian", |_| false)];

pub(super) const REFERENCE: Methods = &[
    native!("refersTo0", |vm, this: Ref, object: Ref| vm.get::<Ref>(this, "referent")? == object),
    native!("clear0", |vm, this: Ref| vm.set(this, "referent", Ref::NULL)?),
    native!("getAndClearReferencePendingList", |vm| std::mem::take(&mut vm.heap.pending)),
    native!("hasReferencePendingList", |vm| !vm.heap.pending.is_null()),
    native!("waitForReferencePendingList", |vm| {
        while vm.heap.pending.is_null() {
            vm.block(Wait::References, None)?;
        }
    }),
    native!("isFinalizationEnabled", |_| true),
    native!("reportComplete", |_| ()),
];
