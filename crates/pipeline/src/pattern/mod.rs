//! The patterns by which users name methods.

mod pasted;

use std::fmt;

use quadra_ir::{COMPANION_MARK, ClassId, LoaderId, MethodId, Program, Type, text::printable};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use wildmatch::WildMatch;

const SUGGESTIONS: usize = 3;

/// Methods by class, name and parameters. Any part may be left out or hold `*`:
/// `java.util.Map$Entry.getKey()Ljava/lang/Object;`, `Map.Entry#getKey`, `Math.max(int, int)`,
/// `com.example.*`, `main`.
///
/// A class may go without its package, or with `.` for `$`, where no class has the name as written.
/// A frame of a stack trace, a Soot signature and `javap`'s form are patterns too.
#[derive(Clone, Debug)]
pub struct MethodPattern {
    /// As it was written, and without the trimmings of another tool.
    written: String,
    text: String,
    /// The ways to read the part before the parameters, which may end in a class or in a method.
    readings: Vec<Reading>,
    parameters: Option<Parameters>,
}

#[derive(Clone, Debug)]
struct Reading {
    class: ClassPattern,
    name: WildMatch,
}

#[derive(Clone, Debug)]
struct ClassPattern {
    /// Over internal names.
    exact: WildMatch,
    /// Over internal names with `/` for `$`, and a `/` in front.
    loose: WildMatch,
}

#[derive(Clone, Debug)]
struct Parameters {
    descriptor: WildMatch,
    java_types: Option<Vec<ClassPattern>>,
}

/// A pattern that names no method.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct NoMatch {
    /// The pattern as it was written.
    pub pattern: String,
    /// The methods with the most similar names.
    pub near: Vec<String>,
}

impl fmt::Display for NoMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no method matches `{}`", printable(&self.pattern))?;
        match self.near.is_empty() {
            true => Ok(()),
            false => write!(f, "; did you mean {}?", self.near.join(" or ")),
        }
    }
}

impl MethodPattern {
    /// Reads a pattern. Any text is one, though it may match nothing.
    pub fn new(text: &str) -> Self {
        let (written, text) = (text.trim().to_owned(), pasted::plain(text.trim()));
        let (path, parameters) = text.split_at(text.find('(').unwrap_or(text.len()));
        let reading = |class: &str, name: &str| Reading {
            class: ClassPattern::new(class),
            name: WildMatch::new(name.trim()),
        };
        let member = path.split_once('#').or_else(|| path.split_once("::"));
        let (class, name) = member.or_else(|| path.rsplit_once('.')).unwrap_or(("*", path));
        let mut readings = vec![reading(class, name)];
        readings.extend(member.is_none().then(|| reading(path, "*")));
        let is_class_name = name != "*" && class.rsplit(['.', '/', '$']).next() == Some(name);
        readings.extend((name == "new" || is_class_name).then(|| reading(class, "<init>")));
        let parameters = (!parameters.is_empty()).then(|| Parameters::new(parameters));
        Self { written, text, readings, parameters }
    }

    /// The matching methods among `candidates`, in their order.
    pub fn find(
        &self,
        program: &Program,
        candidates: &[MethodId],
    ) -> Result<Vec<MethodId>, NoMatch> {
        self.search(program, |_| candidates.to_vec(), || candidates.to_vec())
    }

    /// The matching methods of `classes` and their companions, in order. It loads only the classes
    /// whose names can match.
    pub fn find_in(
        &self,
        program: &Program,
        classes: &[ClassId],
    ) -> Result<Vec<MethodId>, NoMatch> {
        let may_name_companion = self.text.contains(COMPANION_MARK);
        let named = |is_loose| {
            let may_match = |&class: &ClassId| {
                let name = program.class_name(class);
                may_name_companion
                    || self.readings.iter().any(|it| it.class.matches(name, is_loose))
            };
            methods_of(program, classes.par_iter().copied().filter(may_match))
        };
        self.search(program, named, || methods_of(program, self.nearest_classes(program, classes)))
    }

    /// The matching methods of the application or, if it has none, of its libraries.
    pub(crate) fn find_on_class_path(&self, program: &Program) -> Result<Vec<MethodId>, NoMatch> {
        let mut classes = program.application_classes();
        self.find_in(program, &classes).or_else(|_| {
            // The application's classes stay in, for the suggestions.
            let own: FxHashSet<_> = classes.iter().copied().collect();
            classes.extend(
                program.classes_of(LoaderId::APP).into_iter().filter(|it| !own.contains(it)),
            );
            self.find_in(program, &classes)
        })
    }

    fn search(
        &self,
        program: &Program,
        candidates: impl Fn(bool) -> Vec<MethodId>,
        near: impl FnOnce() -> Vec<MethodId>,
    ) -> Result<Vec<MethodId>, NoMatch> {
        for is_loose in [false, true] {
            let mut found = candidates(is_loose);
            found.retain(|&method| self.matches(program, method, is_loose));
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Err(NoMatch { pattern: self.written.clone(), near: self.nearest_methods(program, &near()) })
    }

    fn matches(&self, program: &Program, method: MethodId, is_loose: bool) -> bool {
        let (class, name) =
            (program.class_name(program.method_class(method)), program.method_name(method));
        self.readings.iter().any(|it| it.name.matches(name) && it.class.matches(class, is_loose))
            && self.parameters.as_ref().is_none_or(|it| it.match_those_of(program, method))
    }

    /// The pattern's class, if it has one, and its method name.
    fn path(&self) -> (Option<&str>, &str) {
        let path = self.text.split('(').next().unwrap_or_default();
        let parts = path.rsplit_once(['.', '#', ':']);
        parts.map_or((None, path), |(class, name)| (Some(class.trim_end_matches(':')), name))
    }

    fn nearest_classes(&self, program: &Program, classes: &[ClassId]) -> Vec<ClassId> {
        let mut classes = classes.to_vec();
        if let (Some(wanted), _) = self.path() {
            classes.sort_by_cached_key(|&it| class_distance(wanted, program.class_name(it)));
            classes.truncate(SUGGESTIONS * 4);
        }
        classes
    }

    fn nearest_methods(&self, program: &Program, methods: &[MethodId]) -> Vec<String> {
        let (class, name) = self.path();
        let distance = |method| {
            let declaring = program.class_name(program.method_class(method));
            class.map_or(0, |wanted| class_distance(wanted, declaring))
                + strsim::osa_distance(name, program.method_name(method))
        };
        let mut ranked: Vec<_> =
            methods.par_iter().map(|&it| (distance(it), program.show_method(it))).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(SUGGESTIONS).map(|(_, name)| name).collect()
    }
}

fn methods_of(
    program: &Program,
    classes: impl IntoParallelIterator<Item = ClassId>,
) -> Vec<MethodId> {
    let readable = classes.into_par_iter().filter(|&class| program.try_class(class).is_ok());
    let with_companions = readable.flat_map_iter(|class| {
        std::iter::once(class).chain(program.companions(class).iter().copied())
    });
    with_companions.flat_map_iter(|class| program.methods(class).iter().copied()).collect()
}

/// Edits from `wanted` to the class's name, with or without its package.
fn class_distance(wanted: &str, internal_name: &str) -> usize {
    let wanted = wanted.replace('.', "/");
    let simple = internal_name.rsplit('/').next().unwrap_or_default();
    strsim::osa_distance(&wanted, if wanted.contains('/') { internal_name } else { simple })
}

impl ClassPattern {
    fn new(text: &str) -> Self {
        let exact = text.trim().replace('.', "/");
        let loose = format!("*/{}", exact.replace('$', "/"));
        Self { exact: WildMatch::new(&exact), loose: WildMatch::new(&loose) }
    }

    fn matches(&self, internal_name: &str, is_loose: bool) -> bool {
        match is_loose {
            false => self.exact.matches(internal_name),
            true => self.loose.matches(&format!("/{}", internal_name.replace('$', "/"))),
        }
    }
}

impl Parameters {
    /// `text` starts at the opening parenthesis.
    fn new(text: &str) -> Self {
        let descriptor = if text.ends_with(')') { format!("{text}*") } else { text.to_owned() };
        let java_types = text[1..].strip_suffix(')').map(|list| {
            let erased = without_type_arguments(list).replace("...", "[]");
            let is_type = |word: &&str| *word != "final" && !word.starts_with('@');
            let types = erased.split(',').filter_map(|it| it.split_whitespace().find(is_type));
            types.map(ClassPattern::new).collect()
        });
        Self { descriptor: WildMatch::new(&descriptor), java_types }
    }

    fn match_those_of(&self, program: &Program, method: MethodId) -> bool {
        let ty = program.signature(method).ty;
        let params = &program.prototype(ty).params;
        let fits = |(pattern, &param): (&ClassPattern, &Type)| {
            pattern.matches(&program.show_type(param).replace('.', "/"), true)
        };
        self.descriptor.matches(program.descriptor(ty))
            || (self.java_types.as_ref()).is_some_and(|types| {
                types.len() == params.len() && types.iter().zip(params).all(fits)
            })
    }
}

fn without_type_arguments(text: &str) -> String {
    let mut depth = 0;
    let is_outside = |&c: &char| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c != '>'
    };
    text.chars().filter(is_outside).collect()
}
