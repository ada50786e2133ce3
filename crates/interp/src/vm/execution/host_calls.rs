//! Calls from host code into Java.

use quadra_ir::{ClassId, MethodId, Type};

use crate::error::Cause;
use crate::vm::Words;
use crate::vm::{Res, Vm};
use crate::word::{Ref, Word};

impl Vm<'_> {
    /// Runs exactly `method`. A reference that it returns stays alive for the host.
    pub(crate) fn invoke<T: Word>(&mut self, method: MethodId, args: &[u64]) -> Res<T> {
        let code = self.code(method)?;
        self.observe_implicit_call(method);
        let word = self.run(code, args)?;
        if let Some(Type::Object(_)) =
            self.program.prototype(self.program.signature(method).ty).result
        {
            self.root(Ref::from_word(word));
        }
        Ok(T::from_word(word))
    }

    /// Calls a static method of the library. `name` may go on with the start of the descriptor.
    pub(crate) fn call_static<T: Word>(
        &mut self,
        class: &'static str,
        name: &str,
        args: &[u64],
    ) -> Res<T> {
        let class = self.library_class(class)?;
        self.initialize(class)?;
        let method = self.library_method(class, name)?;
        self.invoke(method, args)
    }

    /// Calls a method that the library's `class` declares on the first argument, with dispatch.
    pub(crate) fn call_virtual<T: Word>(
        &mut self,
        class: &'static str,
        name: &str,
        args: &[u64],
    ) -> Res<T> {
        let class = self.library_class(class)?;
        let method = self.library_method(class, name)?;
        let method = self.select(method, Ref::from_word(args[0]))?;
        self.invoke(method, args)
    }

    /// Makes an object of the library with the constructor whose descriptor starts so.
    pub(crate) fn construct(
        &mut self,
        class: &'static str,
        descriptor: &str,
        args: &[u64],
    ) -> Res<Ref> {
        let object = self.new_library_object(class)?;
        self.run_constructor(object, descriptor, args)?;
        Ok(object)
    }

    pub(crate) fn run_constructor(
        &mut self,
        object: Ref,
        descriptor: &str,
        args: &[u64],
    ) -> Res<()> {
        let class = self.class_of(object)?;
        let constructor = self.library_method(class, &["<init>", descriptor].concat())?;
        let args: Words = [object.to_word()].into_iter().chain(args.iter().copied()).collect();
        self.invoke(constructor, &args)
    }

    fn library_method(&mut self, class: ClassId, pattern: &str) -> Res<MethodId> {
        let program = self.program;
        let (name, descriptor) = pattern.split_at(pattern.find('(').unwrap_or(pattern.len()));
        let name = program.symbol(name);
        let found = program.methods(class).iter().copied().find(|&method| {
            let signature = program.signature(method);
            signature.name == name && program.descriptor(signature.ty).starts_with(descriptor)
        });
        found.ok_or_else(|| {
            self.stop(Cause::Library(format!("it lacks {}.{pattern}", program.show_class(class))))
        })
    }
}
