//! Archives and checks that several tests need.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::write::DeflateEncoder;
use quadra_frontend::Inputs;
use quadra_ir::{Body, ClassId, LoaderId, MethodId, Op, Program, verify};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use rayon::prelude::*;

use crate::assembler::{ClassWriter, Code};

pub(crate) const OBJECT: &str = "java/lang/Object";

pub(crate) fn samples() -> PathBuf {
    quadra_testkit::workspace().join("testdata/classes")
}

/// A class whose method `id()` returns `id`.
pub(crate) fn marked_class(name: &str, id: u8) -> Vec<u8> {
    let mut class = ClassWriter::new(name, OBJECT);
    class.method("id", "()I", 0, &Code::of(&[16, id, 172]));
    class.bytes()
}

/// The id of the [`marked_class`] that the application's loader finds, and whether it is the
/// application's.
pub(crate) fn mark(program: &Program, name: &str) -> Option<(u8, bool)> {
    let class = program.find_class(LoaderId::APP, name).ok()?;
    let body = program.lift(program.methods(class)[0]).unwrap();
    let Op::Return { value: Some(quadra_ir::Operand::Const(quadra_ir::Const::Int(id))) } =
        body[body.quads().next()?].op
    else {
        return None;
    };
    Some((id as u8, program.class(class).is_application))
}

pub(crate) fn zip(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (path, bytes) in entries {
        let method = if bytes.as_ref().is_empty() {
            CompressionMethod::STORE
        } else {
            CompressionMethod::DEFLATE
        };
        let (mut entry, config) =
            archive.new_file(path.as_ref()).compression_method(method).start().unwrap();
        let descriptor = if bytes.as_ref().is_empty() {
            config.wrap(&mut entry).finish().unwrap().1
        } else {
            let mut writer =
                config.wrap(DeflateEncoder::new(&mut entry, flate2::Compression::default()));
            writer.write_all(bytes.as_ref()).unwrap();
            let (encoder, descriptor) = writer.finish().unwrap();
            encoder.finish().unwrap();
            descriptor
        };
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// A temporary folder with a space and a non-ASCII letter in its path.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Scratch(tempfile::Builder::new().prefix("größe und ").tempdir().unwrap())
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }
}

pub(crate) fn open(input: impl AsRef<Path>) -> Program {
    Inputs::new().input(input).open().unwrap().program()
}

pub(crate) fn class_names(program: &Program) -> Vec<&str> {
    program.application_classes().into_iter().map(|class| program.class_name(class)).collect()
}

/// The methods with code of a class and of its lambdas.
pub(crate) fn methods_with_code(program: &Program, host: ClassId) -> Vec<MethodId> {
    let classes = [&[host], program.companions(host)].concat();
    classes
        .iter()
        .flat_map(|&class| program.methods(class))
        .copied()
        .filter(|&method| program.method(method).has_body())
        .collect()
}

/// Lifts and verifies the whole application, and gives what `measure` says of each body, or the
/// error.
pub(crate) fn lift_all<T: Send>(
    program: &Program,
    measure: impl Fn(&Body) -> T + Sync,
) -> Vec<Result<T, String>> {
    let lift = |method| {
        let body = program.lift(method).map_err(|error| error.to_string())?;
        verify(program, &body).unwrap();
        Ok(measure(&body))
    };
    let of_class = |class| match program.try_class(class) {
        Ok(_) => methods_with_code(program, class).into_iter().map(lift).collect(),
        Err(error) => vec![Err(error.describe(program))],
    };
    program.application_classes().into_par_iter().flat_map_iter(of_class).collect()
}
