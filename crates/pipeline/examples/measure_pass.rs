//! Measures a pass of your own in the interpreter:
//! `cargo run --release -p quadra-pipeline --example measure_pass -- CLASSES MAIN [ARG]...`
#![expect(clippy::print_stdout)]

use quadra_interp::Interpreter;
use quadra_ir::{Body, Op, Operand};
use quadra_opt::{Context, Level, Optimizer, Pass, Plan};
use quadra_pipeline::Sources;

/// Removes the null checks of `this`.
fn trust_this(body: &mut Body, cx: &Context) -> bool {
    let is_static = cx.program().method(body.method()).flags.is_static();
    let Some(&this) = body.params().first().filter(|_| !is_static) else { return false };
    // Bytecode may reuse the receiver's variable, though Java cannot.
    let is_kept = body.quads().all(|id| body[id].result != Some(this));
    is_kept && body.retain_quads(|_, quad| quad.op != Op::NullCheck { value: Operand::Reg(this) })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words = Vec::from_iter(std::env::args().skip(1));
    let [classes, main, args @ ..] = &words[..] else {
        return Err("usage: measure_pass CLASSES MAIN [ARG]...".into());
    };
    let own = Plan::level(Level::None).then(Pass::new("trust-this", None, trust_this));
    for (name, plan) in [("none", Plan::level(Level::None)), ("trust-this", own)] {
        let loaded = Sources { inputs: vec![classes.into()], ..Sources::default() }.load()?;
        let optimizer = Optimizer::new(&loaded.program, plan);
        let outcome = Interpreter::new(&loaded.program, loaded.run_options())?
            .with_bodies(|method| optimizer.body(method))
            .with_stdout(std::io::sink())
            .run_main(loaded.main_class(Some(main))?, args)?;
        println!("{name:<12}{outcome}");
    }
    Ok(())
}
