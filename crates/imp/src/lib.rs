//! IMP, a small teaching language: its parser, its printer and its lowering to quads.
//!
//! [`parse`] checks syntax and types and gives an [`ImpProgram`], which prints with its labels and
//! [lowers](ImpProgram::load) to a class with a static `main()V`. `docs/imp.md` has the grammar.
//!
//! ```
//! use quadra_ir::{Program, text};
//!
//! let imp = quadra_imp::parse("program twice; var x: int begin x := x * 2; print(x) end")?;
//! assert_eq!(imp.listing(), "0: BEGIN\n1: x := x*2;\n2: PRINT(x)\n3: END\n");
//!
//! let mut program = Program::default();
//! let main = imp.load(&mut program, "twice.imp");
//! assert!(text::print_body(&program, program.body(main)?).contains("x = x * 2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod excerpt;
mod lower;
mod parse;
mod print;
mod syntax;

pub use crate::lower::{CONSOLE, Lowered, Site};
pub use crate::parse::{MAX_NESTING, ParseError, parse};
pub use crate::syntax::{Action, Expression, ImpProgram, Statement, Type, Variable, VariableId};
