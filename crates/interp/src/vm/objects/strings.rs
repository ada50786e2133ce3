//! Java strings, which hold Latin-1 where they can and else UTF-16, and the table of interned ones.

use quadra_ir::{Const, StringId, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::exec::arithmetic::number_word;
use crate::heap::Marks;
use crate::vm::{Res, Vm};
use crate::word::{Ref, Word};

type Units = SmallVec<u16, 64>;

#[derive(Default)]
pub(in crate::vm) struct Strings {
    constants: FxHashMap<StringId, Ref>,
    /// Keeps nothing alive.
    interned: FxHashMap<Box<[u16]>, Ref>,
}

impl Strings {
    pub(in crate::vm) fn forget_dead(&mut self, marks: &Marks) {
        self.interned.retain(|_, string| marks.is_live(*string));
    }
}

impl Vm<'_> {
    pub(crate) fn constant(&mut self, value: Const) -> Res<u64> {
        let Const::String(id) = value else { return Ok(number_word(value).unwrap_or_default()) };
        if let Some(known) = self.strings.constants.get(&id) {
            return Ok(known.to_word());
        }
        let string = self.intern_units(self.program.string_units(id), Ref::NULL)?;
        self.strings.constants.insert(id, string);
        Ok(self.pin(string).to_word())
    }

    pub(crate) fn intern(&mut self, string: Ref) -> Res<Ref> {
        let units = self.units(string)?;
        self.intern_units(&units, string)
    }

    pub(crate) fn interned(&mut self, text: &str) -> Res<Ref> {
        self.intern_units(&text.encode_utf16().collect::<Units>(), Ref::NULL)
    }

    /// The interned string of `units`, which `candidate` becomes unless it is null.
    fn intern_units(&mut self, units: &[u16], candidate: Ref) -> Res<Ref> {
        if let Some(&known) = self.strings.interned.get(units) {
            return Ok(self.root(known));
        }
        let string = candidate.non_null().map_or_else(|| self.string_of_units(units), Ok)?;
        self.strings.interned.insert(units.into(), string);
        Ok(string)
    }

    pub(crate) fn new_string(&mut self, text: &str) -> Res<Ref> {
        self.string_of_units(&text.encode_utf16().collect::<Units>())
    }

    /// Null for `None`.
    pub(crate) fn optional_string(&mut self, text: Option<&str>) -> Res<Ref> {
        text.map_or(Ok(Ref::NULL), |text| self.new_string(text))
    }

    /// An interned string; null for `None`.
    pub(crate) fn symbol_string(&mut self, symbol: Option<Symbol>) -> Res<Ref> {
        symbol.map_or(Ok(Ref::NULL), |symbol| self.interned(self.program.text(symbol)))
    }

    pub(crate) fn string_array<S: AsRef<str>>(
        &mut self,
        texts: impl IntoIterator<Item = S>,
    ) -> Res<Ref> {
        self.object_array("java/lang/String", texts, |vm, text| vm.new_string(text.as_ref()))
    }

    fn string_of_units(&mut self, units: &[u16]) -> Res<Ref> {
        let class = self.library_class("java/lang/String")?;
        let is_wide = units.iter().any(|&unit| unit > 0xFF);
        let bytes: SmallVec<u8, 128> = match is_wide {
            true => units.iter().flat_map(|unit| unit.to_le_bytes()).collect(),
            false => units.iter().map(|&unit| unit as u8).collect(),
        };
        let (value, shape) = (self.byte_array(&bytes)?, self.shape(class));
        let string = self.new_object(shape)?;
        self.set(string, "value", value)?;
        self.set(string, "coder", is_wide)?;
        Ok(string)
    }

    fn units(&mut self, string: Ref) -> Res<Units> {
        let (value, is_wide) = (self.get(string, "value")?, self.get(string, "coder")?);
        let bytes = self.bytes(value)?;
        Ok(match is_wide {
            true => bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
            false => bytes.iter().map(|&byte| byte.into()).collect(),
        })
    }

    pub(crate) fn text(&mut self, string: Ref) -> Res<String> {
        Ok(String::from_utf16_lossy(&self.units(string)?))
    }

    /// `None` for null.
    pub(crate) fn optional_text(&mut self, string: Ref) -> Res<Option<String>> {
        string.non_null().map(|string| self.text(string)).transpose()
    }
}
