//! Bytes to instructions (JVMS chapter 6).

use quadra_ir::{BinaryOp, CallKind, Cond, Element, FieldAccess, Kind, UnaryOp};

use super::instruction::{Bytecode, Instruction, Position, Protected, Switch};
use crate::classfile::{CodeAttribute, Reader};
use crate::error::{Parsed, malformed};

// Families of opcodes run through these in order.
const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Ref];
const ELEMENTS: [Element; 8] = [
    Element::Int,
    Element::Long,
    Element::Float,
    Element::Double,
    Element::Ref,
    Element::Byte,
    Element::Char,
    Element::Short,
];
const ARITHMETIC: [BinaryOp; 5] =
    [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::Div, BinaryOp::Rem];
const BITWISE: [BinaryOp; 6] =
    [BinaryOp::Shl, BinaryOp::Shr, BinaryOp::Ushr, BinaryOp::And, BinaryOp::Or, BinaryOp::Xor];
const CONVERSIONS: [UnaryOp; 4] =
    [UnaryOp::ToInt, UnaryOp::ToLong, UnaryOp::ToFloat, UnaryOp::ToDouble];
const NARROWINGS: [UnaryOp; 3] = [UnaryOp::ToByte, UnaryOp::ToChar, UnaryOp::ToShort];
const CONDITIONS: [Cond; 6] = [Cond::Eq, Cond::Ne, Cond::Lt, Cond::Ge, Cond::Gt, Cond::Le];
const FIELD_ACCESSES: [FieldAccess; 4] =
    [FieldAccess::GetStatic, FieldAccess::PutStatic, FieldAccess::Get, FieldAccess::Put];
const CALLS: [CallKind; 3] = [CallKind::Virtual, CallKind::Special, CallKind::Static];

/// Marks an offset at which no instruction starts.
const NOWHERE: u16 = u16::MAX;

/// The instructions of `code`, in a buffer of their own.
pub(crate) fn decode(code: &CodeAttribute<'_>) -> Parsed<Bytecode> {
    let mut bytecode = Bytecode::default();
    decode_into(&mut bytecode, code).map(|()| bytecode)
}

/// Decodes `code`, and checks that every jump and protected range meets the start of an
/// instruction.
pub(crate) fn decode_into(bytecode: &mut Bytecode, code: &CodeAttribute<'_>) -> Parsed<()> {
    bytecode.reset(code.bytes.len() * 2 / 3 + 2);
    let mut decoder =
        Decoder { reader: Reader::new(code.bytes), offset: 0, has_jumps: false, bytecode };
    while let Some(opcode) = decoder.reader.next_u8() {
        let offset = decoder.reader.position() as u16 - 1;
        let instruction = match WITHOUT_OPERANDS[usize::from(opcode)] {
            Some(instruction) => instruction,
            None => {
                decoder.offset = offset;
                decoder.with_operands(opcode).map_err(|error| error.at_offset(offset))?
            }
        };
        decoder.bytecode.push(instruction, offset);
    }
    if decoder.has_jumps || code.exception_table()?.next().is_some() {
        offsets_to_positions(decoder.bytecode, code)?;
    }
    Ok(())
}

fn offsets_to_positions(bytecode: &mut Bytecode, code: &CodeAttribute<'_>) -> Parsed<()> {
    let mut positions = vec![NOWHERE; code.bytes.len()];
    for (position, &offset) in bytecode.offsets.iter().enumerate() {
        positions[usize::from(offset)] = position as u16;
    }
    let position_of = |offset: u32| {
        positions
            .get(offset as usize)
            .filter(|&&position| position != NOWHERE)
            .map(|&it| Position::from(it))
    };
    for exit in 0..bytecode.exits.len() {
        let position = bytecode.exits[exit] as usize;
        let mut is_valid = true;
        bytecode.for_each_target_mut(position, |target| match position_of(*target) {
            Some(found) => *target = found,
            None => is_valid = false,
        });
        if !is_valid {
            return Err(malformed!("the jump does not lead to an instruction")
                .at_offset(bytecode.offsets[position]));
        }
    }
    for [start, end, handler, class] in code.exception_table()? {
        let last = if usize::from(end) == code.bytes.len() {
            Some(bytecode.end())
        } else {
            position_of(end.into())
        };
        match (position_of(start.into()), last, position_of(handler.into())) {
            (Some(start), Some(end), Some(handler)) if start <= end => {
                bytecode.protected.push(Protected { start, end, handler, class })
            }
            _ => {
                return Err(malformed!(
                    "the handler at offset {handler} for offsets {start} to {end} does not meet instructions"
                ));
            }
        }
    }
    Ok(())
}

/// The instructions that are an opcode alone, by that opcode. Two in three are, and this spares
/// them a dispatch.
static WITHOUT_OPERANDS: [Option<Instruction>; 256] = {
    let (mut table, mut opcode) = ([None; 256], 0);
    while opcode < table.len() {
        table[opcode] = without_operands(opcode);
        opcode += 1;
    }
    table
};

const fn without_operands(opcode: usize) -> Option<Instruction> {
    use Instruction as I;
    Some(match opcode {
        0 => I::Nop,
        1 => I::PushNull,
        2..=8 => I::Push(Kind::Int, opcode as i16 - 3),
        9..=10 => I::Push(Kind::Long, (opcode - 9) as i16),
        11..=13 => I::Push(Kind::Float, (opcode - 11) as i16),
        14..=15 => I::Push(Kind::Double, (opcode - 14) as i16),
        26..=45 => I::Load(KINDS[(opcode - 26) / 4], (opcode - 26) as u16 % 4),
        46..=53 => I::ArrayLoad(ELEMENTS[opcode - 46]),
        59..=78 => I::Store(KINDS[(opcode - 59) / 4], (opcode - 59) as u16 % 4),
        79..=86 => I::ArrayStore(ELEMENTS[opcode - 79]),
        87..=88 => I::Pop { words: opcode as u8 - 86 },
        89..=94 => I::Dup { words: 1 + (opcode as u8 - 89) / 3, under: (opcode as u8 - 89) % 3 },
        95 => I::Swap,
        96..=115 => I::Binary(ARITHMETIC[(opcode - 96) / 4], KINDS[(opcode - 96) % 4]),
        116..=119 => I::Unary(UnaryOp::Neg, KINDS[opcode - 116]),
        120..=131 => I::Binary(BITWISE[(opcode - 120) / 2], KINDS[(opcode - 120) % 2]),
        133..=144 => {
            // Each of four kinds converts to the three others.
            let (source, other) = ((opcode - 133) / 3, (opcode - 133) % 3);
            I::Unary(CONVERSIONS[other + (other >= source) as usize], KINDS[source])
        }
        145..=147 => I::Unary(NARROWINGS[opcode - 145], Kind::Int),
        148 => I::Binary(BinaryOp::Cmp, Kind::Long),
        149..=152 => I::Binary(
            [BinaryOp::CmpL, BinaryOp::CmpG][(opcode - 149) % 2],
            KINDS[2 + (opcode - 149) / 2],
        ),
        172..=176 => I::Return(Some(KINDS[opcode - 172])),
        177 => I::Return(None),
        190 => I::ArrayLength,
        191 => I::Throw,
        194 => I::MonitorEnter,
        195 => I::MonitorExit,
        _ => return None,
    })
}

struct Decoder<'a> {
    reader: Reader<'a>,
    offset: u16,
    has_jumps: bool,
    bytecode: &'a mut Bytecode,
}

impl Decoder<'_> {
    #[inline]
    fn with_operands(&mut self, opcode: u8) -> Parsed<Instruction> {
        use Instruction as I;
        let from = |first: u8| usize::from(opcode - first);
        Ok(match opcode {
            16 => I::Push(Kind::Int, (self.reader.u8()? as i8).into()),
            17 => I::Push(Kind::Int, self.reader.u16()? as i16),
            18 => I::LoadConstant { index: self.reader.u8()?.into(), is_wide: false },
            19..=20 => I::LoadConstant { index: self.reader.u16()?, is_wide: opcode == 20 },
            21..=25 => I::Load(KINDS[from(21)], self.reader.u8()?.into()),
            54..=58 => I::Store(KINDS[from(54)], self.reader.u8()?.into()),
            132 => I::Increment {
                slot: self.reader.u8()?.into(),
                by: (self.reader.u8()? as i8).into(),
            },
            153..=164 => I::If {
                cond: CONDITIONS[from(153) % 6],
                kind: Kind::Int,
                with_zero: opcode < 159,
                target: self.near_target()?,
            },
            165..=166 => I::If {
                cond: CONDITIONS[from(165)],
                kind: Kind::Ref,
                with_zero: false,
                target: self.near_target()?,
            },
            167 => I::Goto(self.near_target()?),
            168 => self.near_target().map(|target| self.subroutine(I::Jsr(target)))?,
            169 => self.reader.u8().map(|slot| self.subroutine(I::Ret(slot.into())))?,
            170..=171 => self.switch(opcode == 170)?,
            178..=181 => I::Field(FIELD_ACCESSES[from(178)], self.reader.u16()?),
            182..=184 => I::Invoke(CALLS[from(182)], self.reader.u16()?),
            185 => I::Invoke(CallKind::Interface, (self.reader.u32()? >> 16) as u16),
            186 => I::InvokeDynamic((self.reader.u32()? >> 16) as u16),
            187 => I::New(self.reader.u16()?),
            188 => {
                let letter = b"ZCFDBSIJ".get(usize::from(self.reader.u8()?.wrapping_sub(4)));
                I::NewPrimitiveArray(
                    *letter.ok_or_else(|| malformed!("`newarray` names no primitive type"))?,
                )
            }
            189 => I::NewArray(self.reader.u16()?),
            192 => I::Cast(self.reader.u16()?),
            193 => I::InstanceOf(self.reader.u16()?),
            196 => self.wide()?,
            197 => I::NewMultiArray { index: self.reader.u16()?, dimensions: self.reader.u8()? },
            198..=199 => I::If {
                cond: CONDITIONS[from(198)],
                kind: Kind::Ref,
                with_zero: true,
                target: self.near_target()?,
            },
            200 => I::Goto(self.far_target()?),
            201 => self.far_target().map(|target| self.subroutine(I::Jsr(target)))?,
            _ => return Err(malformed!("there is no opcode {opcode}")),
        })
    }

    fn wide(&mut self) -> Parsed<Instruction> {
        let (opcode, slot) = (self.reader.u8()?, self.reader.u16()?);
        Ok(match opcode {
            21..=25 => Instruction::Load(KINDS[usize::from(opcode - 21)], slot),
            54..=58 => Instruction::Store(KINDS[usize::from(opcode - 54)], slot),
            132 => Instruction::Increment { slot, by: self.reader.u16()? as i16 },
            169 => self.subroutine(Instruction::Ret(slot)),
            _ => return Err(malformed!("opcode {opcode} cannot be wide")),
        })
    }

    /// The cases are collected as they are read, so a false count runs out of bytes and reserves
    /// nothing.
    fn switch(&mut self, is_table: bool) -> Parsed<Instruction> {
        self.reader.take(3 - usize::from(self.offset) % 4)?;
        let default = self.far_target()?;
        let cases: Parsed<Vec<(i32, Position)>> = if is_table {
            let (low, high) = (self.reader.u32()? as i32, self.reader.u32()? as i32);
            if low > high {
                return Err(malformed!("the switch's lowest key is above its highest"));
            }
            (low..=high).map(|key| Ok((key, self.far_target()?))).collect()
        } else {
            (0..self.reader.u32()?)
                .map(|_| Ok((self.reader.u32()? as i32, self.far_target()?)))
                .collect()
        };
        let mut cases = cases?;
        if !cases.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(malformed!("the switch's keys do not ascend"));
        }
        cases.retain(|&(_, target)| target != default);
        self.bytecode.switches.push(Switch { cases, default });
        Ok(Instruction::Switch(self.bytecode.switches.len() as u32 - 1))
    }

    fn subroutine(&mut self, instruction: Instruction) -> Instruction {
        self.bytecode.has_subroutines = true;
        instruction
    }

    #[inline]
    fn near_target(&mut self) -> Parsed<u32> {
        self.reader.u16().map(|distance| self.target((distance as i16).into()))
    }

    fn far_target(&mut self) -> Parsed<u32> {
        self.reader.u32().map(|distance| self.target(distance as i32))
    }

    /// An offset, which is far out of range if the jump leads before the start.
    #[inline]
    fn target(&mut self, distance: i32) -> u32 {
        self.has_jumps = true;
        u32::from(self.offset).wrapping_add_signed(distance)
    }
}
