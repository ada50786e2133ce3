//! The output of programs that have no class library.

use super::Classes;

pub(super) const CLASSES: Classes = &[(
    "quadra/Console",
    &[
        native!("println(I)V", |vm, value: i32| vm.host.print(1, &format!("{value}\n"))),
        native!("println(J)V", |vm, value: i64| vm.host.print(1, &format!("{value}\n"))),
        native!("println(Z)V", |vm, value: bool| vm.host.print(1, &format!("{value}\n"))),
    ],
)];
