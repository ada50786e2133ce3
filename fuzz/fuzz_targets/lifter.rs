//! Any bytes, as the code and tables of a method in a sound class, give an error or a body that
//! verifies.

#![no_main]

#[path = "../../crates/frontend/tests/frontend/assembler.rs"]
#[expect(dead_code)]
mod assembler;
#[path = "../../crates/frontend/tests/frontend/exercise.rs"]
mod exercise;

use assembler::{ClassWriter, Code};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = class_around(bytes).map(|class| exercise::exercise(&class));
});

/// The first byte counts the rows of the exception table and of the variable table. Those follow,
/// and then the code.
fn class_around(bytes: &[u8]) -> Option<Vec<u8>> {
    let (counts, rest) = bytes.split_first()?;
    let (handlers, rest) = rest.split_at_checked(usize::from(counts % 4) * 4)?;
    let (variables, code) = rest.split_at_checked(usize::from(counts / 4 % 4) * 4)?;

    let mut class = ClassWriter::new("A", "java/lang/Object");
    let (own, _array) = (class.class("A"), class.class("[[I"));
    let types = ["I", "J", "LA;", "D"].map(|descriptor| {
        class.member(9, own, "field", descriptor);
        class.member(10, own, "method", &format!("({descriptor}){descriptor}"));
        class.text(descriptor)
    });
    class.member(10, own, "<init>", "()V");
    class.member(11, own, "method", "()LA;");
    class.constant(3, &[0; 4]);

    let rows = |bytes: &[u8]| {
        bytes.as_chunks::<4>().0.iter().map(|row| row.map(u16::from)).collect::<Vec<_>>()
    };
    let variable = |[start, length, ty, slot]: [u16; 4]| {
        [start, length, types[0], types[usize::from(ty % 4)], slot % 8]
    };
    let code = Code {
        bytes: code.to_vec(),
        handlers: rows(handlers)
            .into_iter()
            .map(|[start, end, handler, class]| [start, end, handler, class % 2 * own])
            .collect(),
        variables: rows(variables).into_iter().map(variable).collect(),
    };
    class.method("run", "(ILA;J)V", 8, &code);
    Some(class.bytes())
}
