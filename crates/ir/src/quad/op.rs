//! The operations, and what each reads and where it jumps.

use std::sync::Arc;

use crate::{
    BinaryOp, BlockId, ClassRef, Cond, DynamicSite, Element, FieldRef, Loadable, MethodRef,
    Operand, Reg, UnaryOp,
};

/// What a quad does. No operation tests for null, bounds, zero, size or element type: the check
/// quads ahead of it do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are explained with their variant")]
pub enum Op {
    /// Copies `value`.
    Move { value: Operand },
    /// Negates or converts `value`.
    Unary { op: UnaryOp, value: Operand },
    /// Computes `lhs op rhs`.
    Binary { op: BinaryOp, lhs: Operand, rhs: Operand },
    /// Resolves a class, method type, method handle or dynamic constant.
    LoadConstant { constant: Loadable },
    /// In SSA form only: the input of the block that control came from, one for each predecessor.
    Phi { inputs: Vec<(BlockId, Operand)> },

    /// Throws `NullPointerException` if `value` is null.
    NullCheck { value: Operand },
    /// Throws `ArrayIndexOutOfBoundsException` unless `array` has this `index`.
    BoundsCheck { array: Operand, index: Operand },
    /// Throws `ArithmeticException` if the int or long `value` is zero.
    ZeroCheck { value: Operand },
    /// Throws `NegativeArraySizeException` if `value` is negative.
    SizeCheck { value: Operand },
    /// Throws `ArrayStoreException` unless `array` can hold `value`.
    StoreCheck { array: Operand, value: Operand },
    /// Gives `value` if it is null or a `class`; else throws `ClassCastException`.
    Cast { class: ClassRef, value: Operand },
    /// Gives 1 if `value` is a `class` and not null, else 0.
    InstanceOf { class: ClassRef, value: Operand },
    /// Gives 1 if the class of `value` is exactly `class`, else 0. It makes no access check.
    HasClass { class: ClassRef, value: Operand },

    /// Allocates an object, without running a constructor.
    New { class: ClassRef },
    /// Allocates an array; `class` is the array class.
    NewArray { class: ClassRef, length: Operand },
    /// Allocates the outer `lengths.len()` dimensions of the array class `class`.
    NewMultiArray { class: ClassRef, lengths: Vec<Operand> },
    /// Gives the length of `array`.
    ArrayLength { array: Operand },
    /// Gives `array[index]`.
    ArrayLoad { element: Element, array: Operand, index: Operand },
    /// Sets `array[index]`, narrowing an int to the element's width.
    ArrayStore { element: Element, array: Operand, index: Operand, value: Operand },
    /// Reads an instance field.
    GetField { field: FieldRef, object: Operand },
    /// Writes an instance field, narrowing an int to the field's width.
    PutField { field: FieldRef, object: Operand, value: Operand },
    /// Reads a static field.
    GetStatic { field: FieldRef },
    /// Writes a static field, narrowing an int to the field's width.
    PutStatic { field: FieldRef, value: Operand },

    /// Calls a method; any receiver is first in `args`.
    Call { kind: CallKind, method: MethodRef, args: Vec<Operand> },
    /// Calls whatever the site's bootstrap method links.
    CallDynamic { site: Arc<DynamicSite>, args: Vec<Operand> },
    /// Initializes `class`, in place of a quad that would have. It makes no access check.
    InitClass { class: ClassRef },
    /// Locks `object`.
    MonitorEnter { object: Operand },
    /// Unlocks `object`.
    MonitorExit { object: Operand },
    /// Gives the exception that the latest exception edge carried. No quad that may throw lies
    /// between that edge and this quad.
    Catch,

    /// Jumps to `target`.
    Goto { target: BlockId },
    /// Jumps to `target` if `lhs cond rhs` holds; else falls to the block's `next`.
    Branch { cond: Cond, lhs: Operand, rhs: Operand, target: BlockId },
    /// Jumps by the int `value`. The keys of `cases` ascend.
    Switch { value: Operand, cases: Vec<(i32, BlockId)>, default: BlockId },
    /// Leaves the method.
    Return { value: Option<Operand> },
    /// Throws `exception`.
    Throw { exception: Operand },
}

/// How a call picks its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CallKind {
    /// `invokestatic`.
    Static,
    /// `invokespecial`.
    Special,
    /// `invokevirtual`.
    Virtual,
    /// `invokeinterface`.
    Interface,
    /// Runs exactly the instance method named, with no access check: a call whose dispatch a pass
    /// has decided.
    Direct,
}

impl CallKind {
    /// Whether the first argument is a receiver.
    pub fn has_receiver(self) -> bool {
        self != Self::Static
    }

    /// Whether the receiver's class picks the target.
    pub fn is_dispatched(self) -> bool {
        matches!(self, Self::Virtual | Self::Interface)
    }
}

/// Visits the operands of `$op` by shared or mutable reference, as `$op` itself is borrowed.
macro_rules! visit_operands {
    ($op:expr, $visit:ident) => {
        match $op {
            Op::LoadConstant { .. }
            | Op::New { .. }
            | Op::GetStatic { .. }
            | Op::InitClass { .. }
            | Op::Catch
            | Op::Goto { .. }
            | Op::Return { value: None } => {}
            Op::Move { value: a }
            | Op::Unary { value: a, .. }
            | Op::NullCheck { value: a }
            | Op::ZeroCheck { value: a }
            | Op::SizeCheck { value: a }
            | Op::Cast { value: a, .. }
            | Op::InstanceOf { value: a, .. }
            | Op::HasClass { value: a, .. }
            | Op::NewArray { length: a, .. }
            | Op::ArrayLength { array: a }
            | Op::GetField { object: a, .. }
            | Op::PutStatic { value: a, .. }
            | Op::MonitorEnter { object: a }
            | Op::MonitorExit { object: a }
            | Op::Switch { value: a, .. }
            | Op::Return { value: Some(a) }
            | Op::Throw { exception: a } => $visit(a),
            Op::Binary { lhs: a, rhs: b, .. }
            | Op::BoundsCheck { array: a, index: b }
            | Op::StoreCheck { array: a, value: b }
            | Op::ArrayLoad { array: a, index: b, .. }
            | Op::PutField { object: a, value: b, .. }
            | Op::Branch { lhs: a, rhs: b, .. } => {
                $visit(a);
                $visit(b);
            }
            Op::ArrayStore { array, index, value, .. } => {
                $visit(array);
                $visit(index);
                $visit(value);
            }
            Op::NewMultiArray { lengths: list, .. }
            | Op::Call { args: list, .. }
            | Op::CallDynamic { args: list, .. } => {
                for operand in list {
                    $visit(operand);
                }
            }
            Op::Phi { inputs } => {
                for (_, operand) in inputs {
                    $visit(operand);
                }
            }
        }
    };
}

impl Op {
    /// Visits each operand, in the order in which Java evaluates them.
    #[inline]
    pub fn for_each_operand(&self, mut visit: impl FnMut(Operand)) {
        let mut visit = |operand: &Operand| visit(*operand);
        visit_operands!(self, visit)
    }

    /// Visits each operand so that it can be replaced.
    #[inline]
    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        visit_operands!(self, visit)
    }

    /// Visits each register that is read, once for each time that it appears.
    #[inline]
    pub fn for_each_use(&self, mut visit: impl FnMut(Reg)) {
        self.for_each_operand(|operand| {
            if let Operand::Reg(reg) = operand {
                visit(reg);
            }
        });
    }

    /// Visits each block that this operation can jump to, so that it can be replaced.
    pub fn for_each_target_mut(&mut self, mut visit: impl FnMut(&mut BlockId)) {
        match self {
            Self::Goto { target } | Self::Branch { target, .. } => visit(target),
            Self::Switch { cases, default, .. } => {
                cases.iter_mut().for_each(|(_, target)| visit(target));
                visit(default);
            }
            _ => {}
        }
    }

    /// Whether this operation can only be the last of its block.
    #[inline]
    pub fn is_terminator(&self) -> bool {
        matches!(self, Self::Branch { .. }) || !self.falls_through()
    }

    /// Whether control can go on to the next quad.
    #[inline]
    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Self::Goto { .. } | Self::Switch { .. } | Self::Return { .. } | Self::Throw { .. }
        )
    }

    /// Whether this is a safety check with no result. A cast is not: it defines one.
    #[inline]
    pub fn is_check(&self) -> bool {
        matches!(
            self,
            Self::NullCheck { .. }
                | Self::BoundsCheck { .. }
                | Self::ZeroCheck { .. }
                | Self::SizeCheck { .. }
                | Self::StoreCheck { .. }
        )
    }
}
