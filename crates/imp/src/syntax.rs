//! A checked program. Statements and expressions are flat lists, so nothing that walks them
//! recurses.

use quadra_ir::{BinaryOp, Cond};

/// A well-typed program.
#[derive(Clone, Debug)]
pub struct ImpProgram {
    pub(crate) name: String,
    pub(crate) variables: Vec<Variable>,
    pub(crate) statements: Vec<Statement>,
}

impl ImpProgram {
    /// The name after `PROGRAM`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The variables, in the order declared.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The statements in the order written, from `BEGIN` to its `END`.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// The index of the statement with this label.
    pub fn find_label(&self, label: u32) -> Option<usize> {
        self.statements.iter().position(|it| it.label == Some(label))
    }

    /// The variable with this name.
    pub fn find_variable(&self, name: &str) -> Option<VariableId> {
        self.variables.iter().position(|it| it.name == name)
    }
}

/// An index into [`ImpProgram::variables`].
pub type VariableId = usize;

/// A declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
}

/// The type of a variable or expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// 32 bits, wrapping.
    Int,
    /// `TRUE` or `FALSE`.
    Bool,
}

/// One line of a listing: a simple statement, or one keyword of a compound one.
#[derive(Clone, Debug)]
pub struct Statement {
    /// The label, written or counted. Only an `ELSE` has none.
    pub label: Option<u32>,
    /// The line of the source, from 1.
    pub line: u32,
    /// What it does.
    pub action: Action,
    /// For an `ELSE`, `END` or `UNTIL`, the index of the statement that it belongs to. Any other
    /// has its own index here.
    pub opener: usize,
}

/// What a [`Statement`] does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Action {
    Begin,
    Skip,
    Assign(VariableId, Expression),
    Print(Expression),
    If(Expression),
    Else,
    While(Expression),
    Repeat,
    Until(Expression),
    End,
}

impl Action {
    /// The expression that it evaluates.
    pub fn expression(&self) -> Option<&Expression> {
        match self {
            Self::Assign(_, it)
            | Self::Print(it)
            | Self::If(it)
            | Self::While(it)
            | Self::Until(it) => Some(it),
            Self::Begin | Self::Skip | Self::Else | Self::Repeat | Self::End => None,
        }
    }

    /// Whether a list of statements follows.
    pub(crate) fn opens(&self) -> bool {
        matches!(self, Self::Begin | Self::If(_) | Self::Else | Self::While(_) | Self::Repeat)
    }

    /// Whether it ends a list of statements.
    pub(crate) fn closes(&self) -> bool {
        matches!(self, Self::Else | Self::Until(_) | Self::End)
    }
}

/// A well-typed expression. It displays with the parentheses that it was written with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    pub(crate) text: String,
    pub(crate) steps: Vec<Step>,
    pub(crate) ty: Type,
}

impl Expression {
    /// The variables that it reads, once for each time that they appear.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> + '_ {
        self.steps.iter().filter_map(|step| match step {
            Step::Variable(id) => Some(*id),
            _ => None,
        })
    }

    pub(crate) fn divides(&self) -> bool {
        let is_division = |op| matches!(op, BinaryOp::Div | BinaryOp::Rem);
        self.steps
            .iter()
            .any(|&it| matches!(it, Step::Infix(Infix::Arithmetic(op)) if is_division(op)))
    }
}

/// One step of an expression in postfix order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// A number, or 1 and 0 for `TRUE` and `FALSE`.
    Literal(i32),
    Variable(VariableId),
    Negate,
    Not,
    /// The left operand of this operator is complete, and the right one starts.
    Between(Infix),
    Infix(Infix),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infix {
    Arithmetic(BinaryOp),
    Compare(Cond),
    /// `OR` or `AND`: a left operand with this value decides the result.
    Logic {
        decisive: bool,
    },
}
