//! Declarations, parsed by `cafebabe`. No other module names it.
//!
//! It is given an abridged copy of the class, with only the attributes that declarations come from. That closes its
//! gaps: it never sees the bytecode, annotations and bootstrap arguments on which it fails, overflows its stack or
//! reserves gigabytes, and it spends no time on methods that nobody lifts.

use std::borrow::Cow;
use std::sync::Arc;

use cafebabe::attributes::{AttributeData, InnerClassEntry, RecordComponentEntry};
use cafebabe::constant_pool::LiteralConstant;
use quadra_ir::{
    Class, ClassContent, ClassDef, Code, Const, Field, Flags, InnerClass, Method, Program,
    RecordComponent, Signature, Symbol,
};

use super::annotations::annotation_classes;
use super::constants::{field_type, method_type};
use super::layout::Attributes;
use super::pool::code_units;
use super::{ClassFile, Member};
use crate::error::{Parsed, malformed};

/// Checks the format of `file`, and gives what it declares. `content` will lift its methods by their positions.
pub(crate) fn declarations(
    program: &Program,
    file: &ClassFile,
    content: Arc<dyn ClassContent>,
) -> Parsed<ClassDef> {
    parse(file, |parsed| {
        let reader = Declarations { program, file };
        let fields = parsed
            .fields
            .iter()
            .zip(&file.fields)
            .map(|(field, member)| reader.field(field, member));
        let methods = parsed.methods.iter().zip(&file.methods).zip(0..);
        let methods = methods.map(|((method, member), index)| {
            reader.method(method, member, || Code::Lazy(content.clone(), index))
        });
        let (fields, methods) = (fields.collect::<Parsed<_>>()?, methods.collect::<Parsed<_>>()?);
        Ok(ClassDef {
            class: Class { content: Some(content), ..reader.class(parsed)? },
            fields,
            methods,
        })
    })
}

/// The classes that a `module-info.class` provides, each after the service that it is for.
pub(crate) fn service_providers(file: &ClassFile) -> Parsed<Vec<(String, String)>> {
    parse(file, |parsed| {
        let services = parsed.attributes.iter().flat_map(|attribute| match &attribute.data {
            AttributeData::Module(module) => &module.provides[..],
            _ => &[],
        });
        let pairs = services.flat_map(|it| {
            it.provides_with
                .iter()
                .map(|class| (it.service_interface_name.to_string(), class.to_string()))
        });
        Ok(pairs.collect())
    })
}

fn parse<T>(
    file: &ClassFile,
    convert: impl FnOnce(&cafebabe::ClassFile<'_>) -> Parsed<T>,
) -> Parsed<T> {
    // cafebabe links the pool's entries before it checks them, so a cycle would leak or recurse without end.
    file.pool().check_references()?;
    let bytes = abridge(file)?;
    convert(
        &cafebabe::parse_class(&bytes)
            .map_err(|error| malformed!("the class file is damaged: {error}"))?,
    )
}

fn abridge(file: &ClassFile) -> Parsed<Vec<u8>> {
    const ACC_MODULE_HIGH_BYTE: u8 = 0x80;
    let header = &file.pool().bytes()[..file.header.end];
    let mut copy = Abridged {
        file,
        bytes: Vec::with_capacity(
            header.len() + 16 * (file.fields.len() + file.methods.len()) + 256,
        ),
    };
    copy.bytes.extend(header);
    if major_version(file) < 53 {
        // The bit had no meaning yet, and a JVM ignores it.
        copy.bytes[file.header.pool_end] &= !ACC_MODULE_HIGH_BYTE;
    }
    copy.members(&file.fields, true)?;
    copy.members(&file.methods, true)?;
    copy.attributes(file.attributes, None)?;
    Ok(copy.bytes)
}

fn major_version(file: &ClassFile) -> u16 {
    u16::from_be_bytes([file.pool().bytes()[6], file.pool().bytes()[7]])
}

struct Abridged<'a> {
    file: &'a ClassFile,
    bytes: Vec<u8>,
}

impl Abridged<'_> {
    fn members(&mut self, members: &[Member], with_flags: bool) -> Parsed<()> {
        self.put(members.len() as u16);
        for member in members {
            if with_flags {
                self.put(member.flags);
            }
            self.put(member.name);
            self.put(member.descriptor);
            self.attributes(member.attributes, Some(member))?;
        }
        Ok(())
    }

    /// Like a JVM, this ignores an attribute that is out of place or newer than the class's version.
    fn attributes(&mut self, table: Attributes, owner: Option<&Member>) -> Parsed<()> {
        let (file, count_at, mut count) = (self.file, self.bytes.len(), 0u16);
        self.put(0);
        for attribute in file.attributes_in(table) {
            let since_version = match (attribute.name, owner) {
                (b"ConstantValue", Some(field))
                    if Flags::from_bits_retain(field.flags).is_static() =>
                {
                    0
                }
                (b"Exceptions", Some(_)) | (b"SourceFile" | b"InnerClasses", None) => 0,
                (b"Signature", _) | (b"EnclosingMethod", None) => 49,
                (b"BootstrapMethods", None) => 51,
                (b"Module", None) => 53,
                (b"NestHost" | b"NestMembers", None) => 55,
                (b"Record", None) => 60,
                (b"PermittedSubclasses", None) => 61,
                _ => continue,
            };
            if major_version(file) < since_version {
                continue;
            }
            count += 1;
            self.put(attribute.name_index);
            self.bytes.extend([0; 4]);
            let start = self.bytes.len();
            match attribute.name {
                b"BootstrapMethods" => self.bootstraps_without_arguments()?,
                b"Record" => self.members(&file.record_components()?, false)?,
                _ => self.bytes.extend(attribute.bytes),
            }
            let length = (self.bytes.len() - start) as u32;
            self.bytes[start - 4..start].copy_from_slice(&length.to_be_bytes());
        }
        self.bytes[count_at..count_at + 2].copy_from_slice(&count.to_be_bytes());
        Ok(())
    }

    fn bootstraps_without_arguments(&mut self) -> Parsed<()> {
        self.put(self.file.bootstrap_count());
        for index in 0..self.file.bootstrap_count() {
            self.put(self.file.bootstrap(index)?.0);
            self.put(0);
        }
        Ok(())
    }

    fn put(&mut self, value: u16) {
        self.bytes.extend(value.to_be_bytes());
    }
}

struct Declarations<'a> {
    program: &'a Program,
    file: &'a ClassFile,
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
        let ty = field_type(self.program, self.file, member.descriptor)?;
        Ok(RecordComponent { name: self.program.symbol(&entry.name), ty, generic_signature })
    }

    fn field(&self, parsed: &cafebabe::FieldInfo<'_>, member: &Member) -> Parsed<Field> {
        let ty = field_type(self.program, self.file, member.descriptor)?;
        let mut field = Field::new(
            self.program.symbol(&parsed.name),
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
            name: self.program.symbol(&parsed.name),
            ty: method_type(self.program, self.file, member.descriptor)?,
        };
        let mut flags = Flags::from_bits_truncate(parsed.access_flags.bits());
        // JVMS 4.6: the other flags of a class initializer are ignored, and before version 51 this one is too.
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
