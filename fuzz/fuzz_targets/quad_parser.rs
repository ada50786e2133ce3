//! Any text gives an error, or classes whose printed bodies read back as the same text.

#![no_main]

use quadra_ir::{Program, text};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let mut program = Program::default();
    let Ok(classes) = text::load(&mut program, source) else { return };
    for body in classes
        .iter()
        .flat_map(|&class| program.methods(class))
        .flat_map(|&method| program.lift(method))
    {
        let (printed, mut other) = (text::print_body(&program, &body), Program::default());
        let read_back = text::parse_body(&mut other, &printed)
            .unwrap_or_else(|error| panic!("{error}\n{printed}"));
        assert_eq!(text::print_body(&other, &read_back), printed);
    }
});
