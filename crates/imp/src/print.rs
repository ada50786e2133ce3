//! Programs as text, which parses again to the same program.

use std::fmt::{self, Write};

use crate::{Action, Expression, ImpProgram, Type};

/// Lists that nest deeper are indented no further, so that the text grows with the program alone.
const MAX_INDENT: usize = 24;

impl ImpProgram {
    /// The labelled statements from `BEGIN` to `END`, one a line.
    pub fn listing(&self) -> String {
        let mut out = String::new();
        let mut depth = 0_usize;
        for (index, statement) in self.statements.iter().enumerate() {
            depth -= usize::from(statement.action.closes());
            // The outermost list stands flush with `BEGIN`.
            out.extend(std::iter::repeat_n("  ", depth.saturating_sub(1).min(MAX_INDENT)));
            self.write_statement(index, &mut out);
            let is_followed = self.statements.get(index + 1).is_some_and(|it| !it.action.closes());
            out += if is_followed && !statement.action.opens() { ";\n" } else { "\n" };
            depth += usize::from(statement.action.opens());
        }
        out
    }

    /// The statement at `index` with its label, such as `4: x := 3`.
    pub fn show_statement(&self, index: usize) -> String {
        let mut out = String::new();
        self.write_statement(index, &mut out);
        out
    }

    fn write_statement(&self, index: usize, out: &mut String) {
        let statement = &self.statements[index];
        if let Some(label) = statement.label {
            _ = write!(out, "{label}: ");
        }
        match &statement.action {
            Action::Begin => out.push_str("BEGIN"),
            Action::Skip => out.push_str("SKIP"),
            Action::Assign(id, it) => out.extend([&self.variables[*id].name, " := ", &it.text]),
            Action::Print(it) => out.extend(["PRINT(", &it.text, ")"]),
            Action::If(it) => out.extend(["IF ", &it.text, " THEN"]),
            Action::Else => out.push_str("ELSE"),
            Action::While(it) => out.extend(["WHILE ", &it.text, " DO"]),
            Action::Repeat => out.push_str("REPEAT"),
            Action::Until(it) => out.extend(["UNTIL ", &it.text]),
            Action::End => out.push_str("END"),
        }
    }
}

impl fmt::Display for ImpProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PROGRAM {};", self.name)?;
        for (index, variable) in self.variables.iter().enumerate() {
            let before = if index == 0 { "\nVAR" } else { ";" };
            write!(f, "{before}\n  {} : {}", variable.name, variable.ty)?;
        }
        write!(f, "\n{}", self.listing())
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Int { "INT" } else { "BOOL" })
    }
}
