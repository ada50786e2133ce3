//! Any text gives an error, or a program that prints, reads back the same, and lowers to valid quads.

#![no_main]

use quadra_ir::{Program, verify};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(imp) = quadra_imp::parse(source) else { return };
    for imp in [imp.excerpt(|index| index % 3 == 0), imp] {
        let printed = imp.to_string();
        let read_back =
            quadra_imp::parse(&printed).unwrap_or_else(|error| panic!("{error}\n{printed}"));
        assert_eq!(read_back.to_string(), printed);
        let mut program = Program::default();
        let main = imp.load(&mut program, "fuzz.imp");
        verify(&program, program.body(main).unwrap()).unwrap();
        verify(&program, &imp.lower(&program).body).unwrap();
    }
});
