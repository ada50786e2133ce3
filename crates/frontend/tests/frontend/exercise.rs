//! Everything that the frontend can be asked of one class file. The fuzz targets use it too.

use quadra_ir::{LoadError, LoaderId, Program, text, verify};

/// Reads a class and lifts all its bodies, and gives how many there are or the first error.
///
/// # Panics
/// If a body lifts and does not verify.
pub(crate) fn exercise(bytes: &[u8]) -> Result<usize, LoadError> {
    let mut program = Program::default();
    let def = quadra_frontend::read_class(&program, LoaderId::APP, bytes)?;
    let host = program.put_class(LoaderId::APP, def);
    let classes = [&[host], program.companions(host)].concat();
    let methods = classes
        .iter()
        .flat_map(|&class| program.methods(class))
        .filter(|&&method| program.method(method).has_body());
    let lift = |&method| {
        let body = program.lift(method)?;
        if let Err(error) = verify(&program, &body) {
            panic!("{error}\n{}", text::print_body(&program, &body));
        }
        if let Some(check) = body.quads().rfind(|&quad| body[quad].op.is_check()) {
            program.null_pointer_message(method, body[check].origin.offset);
        }
        Ok(1)
    };
    methods.map(lift).collect::<Vec<_>>().into_iter().sum()
}
