//! Declarations, parsed by `cafebabe`. No other module names it.
//!
//! It is given an [abridged](super::abridge) copy of the class. That closes its gaps: it never sees
//! the bytecode, annotations, bootstrap arguments and cyclic constants on which it fails, overflows
//! its stack or reserves gigabytes. It also spends no time on methods that nobody lifts.

use std::borrow::Cow;
use std::sync::Arc;

use cafebabe::attributes::{AttributeData, InnerClassEntry, RecordComponentEntry};
use cafebabe::constant_pool::LiteralConstant;
use quadra_ir::{
    Class, ClassContent, ClassDef, Code, Const, Field, Flags, InnerClass, Method, Program,
    RecordComponent, Signature, Symbol,
};

use super::abridge::abridge;
use super::annotations::annotation_classes;
use super::pool::code_units;
use super::{ClassFile, Constants, Member};
use crate::error::{Parsed, malformed};

/// Checks the format of a class's declarations, and gives them. `content` will lift its methods by
/// their positions.
pub(crate) fn declarations(
    constants: Constants<'_>,
    content: Arc<dyn ClassContent>,
) -> Parsed<ClassDef> {
    let (program, file) = (constants.program, constants.class);
    let bytes = abridge(file)?;
    let parsed = cafebabe::parse_class(&bytes)
        .map_err(|error| malformed!("the class file is damaged: {error}"))?;
    let field_names = parsed.fields.iter().map(|field| &*field.name);
    program.prefetch_symbols(field_names.chain(parsed.methods.iter().map(|method| &*method.name)));
    let reader = Declarations { program, file, constants };
    let (mut fields, mut methods) =
        (Vec::with_capacity(file.fields.len()), Vec::with_capacity(file.methods.len()));
    for (field, member) in parsed.fields.iter().zip(&file.fields) {
        fields.push(reader.field(field, member)?);
    }
    for ((method, member), index) in parsed.methods.iter().zip(&file.methods).zip(0..) {
        methods.push(reader.method(method, member, || Code::Lazy(content.clone(), index))?);
    }
    Ok(ClassDef {
        class: Class { content: Some(content), ..reader.class(&parsed)? },
        fields,
        methods,
    })
}

struct Declarations<'a> {
    program: &'a Program,
    file: &'a ClassFile,
    constants: Constants<'a>,
}

impl Declarations<'_> {
    fn class(&self, parsed: &cafebabe::ClassFile<'_>) -> Parsed<Class> {
        let symbol = |text: &str| self.program.symbol(text);
        let flags = Flags::from_bits_truncate(parsed.access_flags.bits());
        let mut class = Class::new(
            symbol(&parsed.this_class),
            flags,
            parsed.super_class.as_deref().map(symbol),
        );
        if class.superclass.is_none() && class.name != self.program.well_known().object {
            return Err(malformed!("the class has no superclass"));
        }
        // Early compilers left it out, and a JVM puts it in.
        if flags.is_interface() {
            class.flags |= Flags::ABSTRACT;
        }
        class.version = (parsed.major_version, parsed.minor_version);
        class.interfaces = parsed.interfaces.iter().map(|name| symbol(name)).collect();
        class.annotations = annotation_classes(self.program, self.file, self.file.attributes);
        for attribute in &parsed.attributes {
            match &attribute.data {
                AttributeData::SourceFile(name) => class.source_file = Some(symbol(name)),
                AttributeData::Signature(text) => class.generic_signature = Some(symbol(text)),
                AttributeData::NestHost(name) => class.nest_host = Some(symbol(name)),
                AttributeData::NestMembers(names) => class.nest_members = self.symbols(names),
                AttributeData::PermittedSubclasses(names) => {
                    class.permitted_subclasses = Some(self.symbols(names))
                }
                AttributeData::InnerClasses(entries) => {
                    class.inner_classes = entries.iter().map(|it| self.inner_class(it)).collect()
                }
                AttributeData::EnclosingMethod { class_name, method } => {
                    let method = method
                        .as_ref()
                        .and_then(|it| self.program.parse_signature(&it.name, &it.descriptor));
                    class.enclosing = Some((symbol(class_name), method));
                }
                AttributeData::Record(entries) => {
                    let components = entries.iter().zip(self.file.record_components()?);
                    class.record_components = Some(
                        components
                            .map(|(it, member)| self.component(it, member))
                            .collect::<Parsed<_>>()?,
                    );
                }
                _ => {}
            }
        }
        Ok(class)
    }

    fn inner_class(&self, entry: &InnerClassEntry<'_>) -> InnerClass {
        let symbol = |text: &str| self.program.symbol(text);
        InnerClass {
            name: symbol(&entry.inner_class_info),
            outer: entry.outer_class_info.as_deref().map(symbol),
            simple_name: entry.inner_name.as_deref().map(symbol),
            flags: Flags::from_bits_truncate(entry.access_flags.bits()),
        }
    }

    fn component(
        &self,
        entry: &RecordComponentEntry<'_>,
        member: Member,
    ) -> Parsed<RecordComponent> {
        let generic_signature =
            entry.attributes.iter().find_map(|attribute| match &attribute.data {
                AttributeData::Signature(text) => Some(self.program.symbol(text)),
                _ => None,
            });
        let ty = self.constants.field_type(member.descriptor)?;
        Ok(RecordComponent { name: self.program.symbol(&entry.name), ty, generic_signature })
    }

    fn field(&self, parsed: &cafebabe::FieldInfo<'_>, member: &Member) -> Parsed<Field> {
        let ty = self.constants.field_type(member.descriptor)?;
        let mut field = Field::new(
            self.constants.decoded_symbol(member.name, &parsed.name)?,
            ty,
            Flags::from_bits_truncate(parsed.access_flags.bits()),
        );
        field.annotations = annotation_classes(self.program, self.file, member.attributes);
        for attribute in &parsed.attributes {
            match &attribute.data {
                AttributeData::Signature(text) => {
                    field.generic_signature = Some(self.program.symbol(text))
                }
                AttributeData::ConstantValue(value) => field.constant = Some(self.constant(value)?),
                _ => {}
            }
        }
        let is_string = ty.class_name().is_none_or(|name| name == self.program.well_known().string);
        if field.constant.is_some_and(|value| value.kind() != ty.kind() || !is_string) {
            return Err(malformed!(
                "the constant value of field {} is not of its type",
                parsed.name
            ));
        }
        Ok(field)
    }

    fn constant(&self, value: &LiteralConstant<'_>) -> Parsed<Const> {
        Ok(match *value {
            LiteralConstant::Integer(value) => value.into(),
            LiteralConstant::Float(value) => value.into(),
            LiteralConstant::Long(value) => value.into(),
            LiteralConstant::Double(value) => value.into(),
            LiteralConstant::String(ref text) => self.program.string(text).into(),
            LiteralConstant::StringBytes(raw) => {
                self.program.string_from_units(&code_units(raw)?).into()
            }
        })
    }

    fn method(
        &self,
        parsed: &cafebabe::MethodInfo<'_>,
        member: &Member,
        code: impl FnOnce() -> Code,
    ) -> Parsed<Method> {
        let signature = Signature {
            name: self.constants.decoded_symbol(member.name, &parsed.name)?,
            ty: self.constants.method_type(member.descriptor)?,
        };
        let mut flags = Flags::from_bits_truncate(parsed.access_flags.bits());
        // JVMS 4.6: the other flags of a class initializer are ignored, and before version 51 this
        // one is too.
        if signature.name == self.program.well_known().clinit {
            flags = Flags::STATIC;
        }
        let mut method = Method::new(
            signature,
            flags,
            if flags.is_abstract() || flags.is_native() { Code::None } else { code() },
        );
        method.annotations = annotation_classes(self.program, self.file, member.attributes);
        for attribute in &parsed.attributes {
            match &attribute.data {
                AttributeData::Signature(text) => {
                    method.generic_signature = Some(self.program.symbol(text))
                }
                AttributeData::Exceptions(names) => method.throws = self.symbols(names),
                _ => {}
            }
        }
        Ok(method)
    }

    fn symbols(&self, names: &[Cow<'_, str>]) -> Vec<Symbol> {
        names.iter().map(|name| self.program.symbol(name)).collect()
    }
}
