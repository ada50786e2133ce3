//! The checks, on the slow path, where they may fail.

use quadra_ir::Op;

use super::quads::At;
use crate::vm::{Res, Vm};
use crate::word::Ref;

impl Vm<'_> {
    pub(in crate::vm) fn run_check(&mut self, at: At) -> Res<()> {
        match at.quad.op {
            Op::NullCheck { value } if self.operand::<Ref>(at, value)?.is_null() => {
                self.link_guarded(at)?;
                Err(self.failed_null_check())
            }
            Op::BoundsCheck { array, index } => {
                let (array, index) = (self.checked_object(at, array)?, self.operand(at, index)?);
                self.check_index(array, index).map(drop)
            }
            Op::ZeroCheck { value } if self.operand::<u64>(at, value)? == 0 => {
                Err(self.throw("java/lang/ArithmeticException", "/ by zero"))
            }
            Op::SizeCheck { value } => {
                let size = self.operand::<i32>(at, value)?;
                if size < 0 {
                    self.link_guarded(at)?;
                }
                self.check_size(size).map(drop)
            }
            Op::StoreCheck { array, value } => {
                let (array, value) = (self.checked_object(at, array)?, self.operand(at, value)?);
                if self.can_store(array, value)? {
                    return Ok(());
                }
                let class = self.class_of(value)?;
                Err(self.throw("java/lang/ArrayStoreException", &self.class_name(class)))
            }
            _ => Ok(()),
        }
    }

    /// A resolution error comes before the failure of the checks ahead of its operation.
    fn link_guarded(&mut self, at: At) -> Res<()> {
        let link = self.program.guarded_link(at.method(), at.quad.origin.offset);
        link.map_or(Ok(()), |link| self.link(link, at.method()).map(drop))
    }
}
