//! Starting the class library, none of which is counted.
//!
//! Only the first of its three phases runs before `main`. The module system and the built-in class
//! loaders cost more than all of that, and start when code first touches what they would have set.

use quadra_ir::{ClassId, FieldId, LoaderId};

use super::execution::calls::Codes;
use super::{Res, Unwind, Vm};
use crate::error::Cause;
use crate::threads::MAIN;
use crate::word::{Ref, args};

const SYSTEM: &str = "java/lang/System";
const VM: &str = "jdk/internal/misc/VM";
/// What a JVM initializes before `main`, and reflection relies on from JDK 21 on.
const INVOKE_CORE: [&str; 3] = [
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/MemberName",
    "java/lang/invoke/MethodHandleNatives",
];
/// `VM.initLevel` after the first phase, and after the last.
const LEVELS: (i32, i32) = (1, 4);
/// A class file's major version, less this, is the release of its JDK.
const VERSION_OFFSET: u16 = 44;
const OLDEST_RELEASE: u16 = 17;

#[derive(Default)]
pub(crate) struct Boot {
    /// The JDK's feature release, such as 17.
    pub release: u16,
    /// The main class and its arguments, for `sun.java.command`.
    pub command: String,
    stage: Stage,
    is_running: bool,
    /// The program's codes while the start-up runs, and else the start-up's.
    other_codes: Codes,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Cold,
    /// The first phase is done.
    Started,
    Finishing,
    Complete,
}

impl Boot {
    pub(crate) fn is_running(&self) -> bool {
        self.is_running
    }

    pub(super) fn is_complete(&self) -> bool {
        self.stage == Stage::Complete
    }
}

impl Vm<'_> {
    /// Runs the first phase, unless it has run.
    pub(super) fn start_library(&mut self) -> Res<()> {
        if self.boot.stage != Stage::Cold || !self.has_library() {
            return Ok(());
        }
        if cfg!(not(unix)) {
            return Err(
                self.stop(Cause::Library("the interpreter needs a JDK for Unix".to_owned()))
            );
        }
        let object = self.library_class("java/lang/Object")?;
        self.boot.release = self.program.class(object).version.0.saturating_sub(VERSION_OFFSET);
        if self.boot.release < OLDEST_RELEASE {
            return Err(
                self.stop(Cause::Library(format!("it is older than JDK {OLDEST_RELEASE}'s")))
            );
        }
        self.run_phase(Self::first_phase)?;
        self.boot.stage = Stage::Started;
        Ok(())
    }

    fn first_phase(&mut self) -> Res<()> {
        self.initialize_all(&["java/lang/String", SYSTEM, "java/lang/Class"])?;
        let system = self.construct("java/lang/ThreadGroup", "()", &[])?;
        let name = self.new_string("main")?;
        let group = self.construct(
            "java/lang/ThreadGroup",
            "(Ljava/lang/ThreadGroup;Ljava/lang/String;)",
            args![system, name],
        )?;
        let thread = self.new_library_object("java/lang/Thread")?;
        self.attach_main_thread(thread)?;
        self.run_constructor(
            thread,
            "(Ljava/lang/ThreadGroup;Ljava/lang/String;)",
            args![group, name],
        )?;
        self.publish_state(MAIN)?;
        self.initialize_all(&["java/lang/reflect/AccessibleObject", "java/lang/ref/Reference"])?;
        self.call_static::<()>(SYSTEM, "initPhase1", &[])?;
        self.set_static(VM, "initLevel", LEVELS.1)
    }

    /// Runs the other phases, unless they have run.
    #[inline]
    pub(crate) fn finish_boot(&mut self) -> Res<()> {
        if self.boot.stage != Stage::Started {
            return Ok(());
        }
        self.boot.stage = Stage::Finishing;
        self.run_phase(Self::later_phases)?;
        self.boot.stage = Stage::Complete;
        self.settle_mirrors()
    }

    /// They must see the properties and the level that they would have seen before `main`.
    fn later_phases(&mut self) -> Res<()> {
        let (level, properties): (i32, Ref) =
            (self.get_static(VM, "initLevel")?, self.get_static(SYSTEM, "props")?);
        self.root(properties);
        let saved: Ref = self.get_static(VM, "savedProps")?;
        let original: Ref = self.call_static(SYSTEM, "createProperties", args![saved])?;
        self.set_static(SYSTEM, "props", original)?;
        self.set_static(VM, "initLevel", LEVELS.0)?;
        if self.call_static::<i32>(SYSTEM, "initPhase2", args![true, true])? != 0 {
            return Err(self.stop(Cause::Library("its module system does not start".to_owned())));
        }
        self.call_static::<()>(SYSTEM, "initPhase3", &[])?;
        let loader = self.get_static("jdk/internal/loader/ClassLoaders", "APP_LOADER")?;
        self.loader_id(loader)?;
        self.set_static(SYSTEM, "props", properties)?;
        self.set_static(VM, "initLevel", level)
    }

    fn run_phase(&mut self, phase: fn(&mut Self) -> Res<()>) -> Res<()> {
        match self.run_uncounted(phase) {
            Err(Unwind::Throw(exception)) => {
                let backtrace = self.get(exception, "backtrace")?;
                let frames =
                    self.read_backtrace(backtrace)?.into_iter().map(|it| self.show_frame(it));
                let stack = frames.collect();
                let cause = Cause::Library(format!(
                    "its start-up threw {}",
                    self.describe_exception(exception)?
                ));
                Err(self.end(Err(crate::Error { stack, ..cause.into() })))
            }
            result => result,
        }
    }

    /// Does work that a JVM does outside the program, on a library that has fully started.
    pub(crate) fn uncounted<T>(&mut self, work: impl FnOnce(&mut Self) -> Res<T>) -> Res<T> {
        self.finish_boot()?;
        self.run_uncounted(work)
    }

    /// No other thread runs meanwhile, unless the work has to wait for one.
    fn run_uncounted<T>(&mut self, work: impl FnOnce(&mut Self) -> Res<T>) -> Res<T> {
        let (was_running, now) = (self.set_uncounted(true), self.now());
        let result = self.in_reserve(work);
        self.set_uncounted(was_running);
        self.rewind_time(now);
        result
    }

    /// Chooses between the start-up's codes and the program's, and says which were in use.
    pub(crate) fn set_uncounted(&mut self, is_uncounted: bool) -> bool {
        if self.boot.is_running != is_uncounted {
            std::mem::swap(&mut self.codes, &mut self.boot.other_codes);
        }
        std::mem::replace(&mut self.boot.is_running, is_uncounted)
    }

    fn initialize_all(&mut self, classes: &[&'static str]) -> Res<()> {
        classes
            .iter()
            .try_for_each(|name| self.library_class(name).and_then(|class| self.initialize(class)))
    }

    /// Finishes the start-up if it would have initialized `class`, and says whether it did.
    pub(super) fn boots_for(&mut self, class: ClassId) -> Res<bool> {
        const OWNED: [&str; 5] = [
            "jdk/internal/loader/ClassLoaders",
            "jdk/internal/loader/BootLoader",
            "jdk/internal/module/",
            "java/lang/Module",
            "java/lang/invoke/MethodHandles",
        ];
        let name = self.program.class_name(class);
        let is_owned =
            self.boot.stage == Stage::Started && OWNED.iter().any(|it| name.starts_with(it));
        if is_owned { self.finish_boot().map(|()| true) } else { Ok(false) }
    }

    /// Sees to it that a field of `object` holds what a full start-up would have left there. Says
    /// whether it now does so for all objects, so that accesses need not ask again.
    pub(super) fn settle_field(&mut self, field: FieldId, object: Ref) -> Res<bool> {
        let (program, class) = (self.program, self.program.field_class(field));
        if program.class_loader(class) != LoaderId::BOOT {
            return Ok(true);
        }
        match (program.class_name(class), program.text(program.field(field).name)) {
            ("java/lang/Class", "protectionDomain") => {
                return self.protection_domain(object).map(|_| false);
            }
            ("java/lang/Class", "classLoader")
                if !self.boot.is_complete() && self.is_in_java_base(object) =>
            {
                return Ok(false);
            }
            ("java/lang/Class", "classLoader" | "module")
            | ("java/lang/Thread", "contextClassLoader")
            | ("java/lang/ClassLoader", "scl")
            | (SYSTEM, "bootLayer") => self.finish_boot()?,
            ("java/lang/ClassLoader", "packages") => return self.define_packages().map(|()| false),
            (VM, "javaLangInvokeInited") => self.uncounted(|vm| vm.initialize_all(&INVOKE_CORE))?,
            _ => {}
        }
        Ok(true)
    }

    fn is_in_java_base(&self, mirror: Ref) -> bool {
        let program = self.program;
        let class = self
            .mirrored_class(mirror)
            .map(|it| self.program.innermost_element(it))
            .filter(|&it| !program.is_array(it));
        class.is_none_or(|it| {
            program.class(it).module.is_some_and(|it| program.text(it) == "java.base")
        })
    }

    /// Sets the constants that the library leaves to the virtual machine.
    pub(super) fn inject_constants(&mut self, class: ClassId) -> Res<()> {
        const CONSTANTS: &str = "jdk/internal/misc/UnsafeConstants";
        if self.program.class_name(class) == CONSTANTS {
            self.set_static(CONSTANTS, "ADDRESS_SIZE0", 8)?;
            self.set_static(CONSTANTS, "PAGE_SIZE", 4096)?;
            self.set_static(CONSTANTS, "UNALIGNED_ACCESS", true)?;
        }
        Ok(())
    }
}
