//! How far reflection, natives and unknown code can reach into a program.
//!
//! All code outside the JDK is read. The JDK is not: a call into it is harmless only if it is listed
//! here as such.

use quadra_ir::{Body, ClassId, ClassRef, Link, Loadable, LoaderId, MethodId, Op, Program, QuadId};

/// What may happen to the program's classes without a quad of theirs to show it. Each level
/// includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The JDK sees only the objects that it is given.
    #[default]
    Nothing,
    /// Any class on the class path may be instantiated by name.
    Instances,
    /// Any constructor may be given any arguments.
    Constructors,
    /// Any field may be read and written.
    Fields,
    /// Any code may run, that of new classes too.
    Anything,
}

/// What to assume of the code that uses the class path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum World {
    /// The class path is the whole program, and its reflection may do all that reflection can.
    #[default]
    Program,
    /// The same, but reflection and natives at most instantiate classes by name. That is not
    /// checked: it shows what the analyses could give, and is no basis for an optimizer.
    Closed,
    /// Unknown clients may use it in any way.
    Library,
}

/// The furthest [`Reach`] of any code outside the JDK.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exposure {
    /// How far it goes.
    pub reach: Reach,
    /// The first place that goes so far, in words.
    pub cause: Option<String>,
    writes_files: bool,
}

impl Exposure {
    /// Reads the class path, until something may do anything.
    pub fn of(program: &Program) -> Self {
        Self::scan(program, World::Program, &own_classes(program), |_| {})
    }

    /// Whether a class that is not on the class path may extend one that is.
    pub fn may_define_classes(&self) -> bool {
        self.reach == Reach::Anything
    }

    /// Also shows each body to `visit`, for as long as the answer is short of [`Reach::Anything`].
    pub(crate) fn scan(
        program: &Program,
        world: World,
        classes: &[ClassId],
        mut visit: impl FnMut(&Body),
    ) -> Self {
        let mut found = Self::default();
        if world == World::Library {
            found.raise(Reach::Anything, || "a library's clients are unknown".to_owned());
        }
        for &class in classes {
            let declared = program.class(class);
            for &name in declared.superclass.iter().chain(&declared.interfaces) {
                let supertype = program.class_ref(LoaderId::APP, name);
                found.raise(reach_of_class(program, supertype, None), || {
                    let name = program.text(name).replace('/', ".");
                    format!("{} extends {name}", program.show_class(class))
                });
            }
            for &method in program.methods(class) {
                if found.may_define_classes() && world != World::Closed {
                    return found;
                }
                found.scan_method(program, method, &mut visit);
            }
        }
        if found.reach > Reach::Nothing && found.writes_files {
            let cause = found.cause.clone().unwrap_or_default();
            found.raise(Reach::Anything, || cause + ", and the program may write class files");
        }
        if world == World::Closed {
            found.reach = found.reach.min(Reach::Instances);
        }
        found
    }

    fn scan_method(&mut self, program: &Program, method: MethodId, visit: &mut impl FnMut(&Body)) {
        if program.method(method).flags.is_abstract() {
            return;
        }
        let Ok(body) = program.lift(method) else {
            let cause = || format!("{} is native or damaged", program.show_method(method));
            return self.raise(Reach::Anything, cause);
        };
        for quad in body.quads() {
            self.writes_files |= may_write_file(program, &body[quad].op);
            self.raise(reach_of_quad(program, &body, quad), || {
                format!(
                    "{} uses {}",
                    program.show_method(method),
                    used_name(program, &body[quad].op)
                )
            });
        }
        visit(&body);
    }

    fn raise(&mut self, reach: Reach, cause: impl FnOnce() -> String) {
        if reach > self.reach {
            (self.reach, self.cause) = (reach, Some(cause()));
        }
    }
}

/// The classes outside the JDK that can be loaded, with their companions.
pub fn own_classes(program: &Program) -> Vec<ClassId> {
    let hosts = program.classes_of(LoaderId::APP).into_iter();
    let hosts = hosts.filter(|&class| program.try_class(class).is_ok());
    hosts.flat_map(|host| [host].into_iter().chain(program.companions(host).to_vec())).collect()
}

/// Whether the class, or the innermost element of an array class, is from outside the JDK.
pub fn is_own(program: &Program, class: ClassId) -> bool {
    program.class_loader(class) == LoaderId::APP
}

fn reach_of_quad(program: &Program, body: &Body, quad: QuadId) -> Reach {
    let op = &body[quad].op;
    match (op, op.link()) {
        (Op::LoadConstant { constant: Loadable::Handle(_) | Loadable::Dynamic(_) }, _)
        | (Op::CallDynamic { .. }, _) => Reach::Anything,
        (_, Some(Link::Method(_, method))) => {
            let name = program.method_ref_name(method);
            reach_of_class(program, name.class, Some(program.text(name.signature.name)))
        }
        _ => Reach::Nothing,
    }
}

/// A file that is written to a folder of the class path may be a new class, to load by name.
fn may_write_file(program: &Program, op: &Op) -> bool {
    let Op::Call { method, .. } = *op else { return false };
    let method = program.method_ref_name(method);
    match program.text(program.class_ref_name(method.class)) {
        "java/io/File" | "java/io/FileOutputStream" | "java/io/FileWriter" => true,
        "java/io/PrintStream" | "java/io/PrintWriter" | "java/util/Formatter" => {
            method.signature.name == program.well_known().init
        }
        class => {
            class == "java/io/RandomAccessFile"
                || class.starts_with("java/nio/file/")
                || class.starts_with("java/nio/channels/")
        }
    }
}

fn used_name(program: &Program, op: &Op) -> String {
    let Op::Call { method, .. } = *op else { return "a bootstrap method or handle".to_owned() };
    let method = program.method_ref_name(method);
    let class = program.text(program.class_ref_name(method.class)).replace('/', ".");
    format!("{class}.{}", program.text(method.signature.name))
}

/// The reach of calling one method of a class or, with `None`, of inheriting them all.
fn reach_of_class(program: &Program, class: ClassRef, method: Option<&str>) -> Reach {
    let name = program.text(program.class_ref_name(class));
    let is_jdk = name.starts_with("java/");
    if name.starts_with('[')
        || !is_jdk && program.resolve_class(class).is_ok_and(|it| is_own(program, it))
    {
        return Reach::Nothing;
    }
    let (package, simple) = name.rsplit_once('/').unwrap_or(("", name));
    match (package, simple, method.unwrap_or_default()) {
        ("java/lang", "Class", "forName" | "newInstance") => Reach::Instances,
        // An annotation is a proxy.
        ("java/lang", "Class" | "Package", method) if method.contains("Annot") => Reach::Anything,
        ("java/lang", "ClassLoader", method) if method.contains("Resource") => Reach::Nothing,
        ("java/lang", "ClassLoader" | "Module" | "ModuleLayer" | "Package", _)
        | ("java/lang", "System" | "Runtime", "load" | "loadLibrary")
        | (
            "java/io",
            "ObjectInputStream" | "ObjectInput" | "ObjectOutputStream" | "ObjectOutput",
            _,
        )
        | ("java/util", "ServiceLoader", _) => Reach::Anything,
        ("java/util", bundle, _) if bundle.contains("ResourceBundle") => Reach::Instances,
        ("java/lang/reflect", _, method) if method.contains("Annot") => Reach::Anything,
        ("java/lang/reflect", "Constructor", _) => Reach::Constructors,
        ("java/lang/reflect", "Field", _)
        | ("java/util/concurrent/atomic", "AtomicReferenceFieldUpdater", _) => Reach::Fields,
        ("java/lang/reflect", "Array" | "Modifier", _)
        | ("java/lang/invoke", "SerializedLambda", _) => Reach::Nothing,
        _ if PLAIN_PACKAGES.contains(&package) => Reach::Nothing,
        _ => Reach::Anything,
    }
}

/// The packages that use no reflection on their callers' behalf, but for the classes named above.
const PLAIN_PACKAGES: [&str; 21] = [
    "java/io",
    "java/lang",
    "java/lang/annotation",
    "java/lang/ref",
    "java/math",
    "java/nio",
    "java/nio/channels",
    "java/nio/charset",
    "java/nio/file",
    "java/text",
    "java/time",
    "java/time/format",
    "java/time/temporal",
    "java/util",
    "java/util/concurrent",
    "java/util/concurrent/atomic",
    "java/util/concurrent/locks",
    "java/util/function",
    "java/util/regex",
    "java/util/stream",
    "java/util/zip",
];
