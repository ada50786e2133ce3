//! Cutting a program down to some of its statements.

use crate::syntax::Step;
use crate::{Action, Expression, ImpProgram, Statement, Type};

impl ImpProgram {
    /// The statements whose index `keep` accepts, under their labels. The keywords of a compound
    /// statement stay or go together, but for an `ELSE` with nothing left in it. The declarations,
    /// `BEGIN` and its `END` always stay.
    pub fn excerpt(&self, mut keep: impl FnMut(usize) -> bool) -> Self {
        let mut is_kept = vec![false; self.statements.len()];
        for (index, statement) in self.statements.iter().enumerate() {
            is_kept[statement.opener] |= index == 0 || keep(index);
        }
        let mut new_indices = vec![0; self.statements.len()];
        let mut statements = Vec::new();
        for (index, statement) in self.statements.iter().enumerate() {
            if is_kept[statement.opener] {
                if statement.action == Action::End {
                    statements.pop_if(|last: &mut Statement| last.action == Action::Else);
                }
                new_indices[index] = statements.len();
                let opener = new_indices[statement.opener];
                statements.push(Statement { opener, ..statement.clone() });
            }
        }
        Self { name: self.name.clone(), variables: self.variables.clone(), statements }
    }

    /// Sees to it that the statement at `index` cannot divide by zero, for when only its place
    /// matters. If it divides, a simple statement becomes `SKIP` and an `IF` tests `TRUE`. A loop
    /// is left alone.
    pub fn disarm(&mut self, index: usize) {
        let opener = self.statements[index].opener;
        let action = &mut self.statements[opener].action;
        match action {
            Action::Assign(_, it) | Action::Print(it) if it.divides() => *action = Action::Skip,
            Action::If(it) if it.divides() => {
                let steps = vec![Step::Literal(1)];
                *it = Expression { text: "TRUE".into(), steps, ty: Type::Bool };
            }
            _ => {}
        }
    }
}
