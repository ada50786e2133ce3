//! A loaded class's file, from which bodies and other seldom needed parts are read on demand.

use std::borrow::Cow;
use std::sync::Arc;

use bytes::Bytes;
use quadra_ir::{
    AttributeOwner, Body, ClassContent, ClassDef, ClassId, Const, LoadError, LoaderId, Mention,
    MethodId, Origin, Program,
};

use crate::class_path::Entry;
use crate::classfile::{self, ClassFile, ConstantCache, Constants, Header, Member};
use crate::dynamic::LambdaSites;
use crate::error::Parsed;
use crate::lift::{Subject, lift};

struct Content {
    file: ClassFile,
    loader: LoaderId,
    entry: Option<Arc<Entry>>,
    cache: ConstantCache,
    lambdas: LambdaSites,
}

/// Reads the declarations of a class that `loader` defines, and that lies in `entry` if it lies
/// anywhere.
pub(crate) fn read_class(
    program: &Program,
    loader: LoaderId,
    bytes: Bytes,
    entry: Option<Arc<Entry>>,
) -> Parsed<ClassDef> {
    let file = ClassFile::read(Header::read(bytes)?)?;
    let cache = ConstantCache::new(&file);
    let content = Arc::new(Content { file, loader, entry, cache, lambdas: LambdaSites::default() });
    classfile::declarations(content.constants(program), content.clone())
}

impl Content {
    fn constants<'a>(&'a self, program: &'a Program) -> Constants<'a> {
        Constants::new(program, self.loader, &self.file, &self.cache)
    }

    fn location(&self) -> Option<String> {
        Some(
            self.entry
                .as_ref()?
                .container
                .location(&format!("{}.class", self.file.header.name().ok()?)),
        )
    }

    fn find_member(
        &self,
        members: &[Member],
        name: &str,
        descriptor: Option<&str>,
    ) -> Option<Member> {
        let is = |index, text: &str| self.file.pool().text(index).is_ok_and(|found| found == text);
        members.iter().copied().find(|member| {
            is(member.name, name) && descriptor.is_none_or(|text| is(member.descriptor, text))
        })
    }
}

impl ClassContent for Content {
    fn lift(&self, program: &Program, method: MethodId, index: u32) -> Result<Body, LoadError> {
        lift(Subject {
            constants: self.constants(program),
            lambdas: &self.lambdas,
            id: method,
            index,
        })
        .map_err(|error| LoadError { file: self.location(), ..LoadError::new(error.to_string()) })
    }

    fn mentions(&self, program: &Program, index: u32) -> Option<Vec<(Origin, Mention)>> {
        crate::mentions::mentions(self.constants(program), self.file.methods[index as usize])
    }

    fn companions(&self, program: &Program, host: ClassId) -> Vec<ClassDef> {
        if self.file.pool().has_call_sites() {
            self.lambdas.classes(self.constants(program), host)
        } else {
            Vec::new()
        }
    }

    fn null_pointer_message(&self, program: &Program, index: u32, offset: u32) -> Option<String> {
        crate::null_pointer::message(
            self.constants(program),
            self.file.methods[index as usize],
            offset,
        )
    }

    fn attribute(
        &self,
        program: &Program,
        owner: AttributeOwner,
        name: &str,
    ) -> Option<Cow<'_, [u8]>> {
        let table = match owner {
            AttributeOwner::Class => self.file.attributes,
            AttributeOwner::Field(field, ty) => {
                self.find_member(
                    &self.file.fields,
                    program.text(field),
                    Some(&program.type_descriptor(ty)),
                )?
                .attributes
            }
            AttributeOwner::Method(it) => {
                self.find_member(
                    &self.file.methods,
                    program.text(it.name),
                    Some(program.descriptor(it.ty)),
                )?
                .attributes
            }
            AttributeOwner::RecordComponent(it) => {
                self.find_member(&self.file.record_components().ok()?, program.text(it), None)?
                    .attributes
            }
        };
        self.file.attribute(table, name).map(Cow::Borrowed)
    }

    fn attribute_constant(&self, program: &Program, index: u16) -> Option<Const> {
        self.constants(program).value(index).ok()
    }
}
