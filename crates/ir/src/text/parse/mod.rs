//! Parsing of files and declarations.

mod body;
mod cursor;
mod names;
mod statement;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::body::{BodyParser, QuadLines};
use self::cursor::{Cursor, Parsed};
use self::names::Names;
use super::words::FLAGS;
use crate::{
    Body, COMPANION_MARK, Class, ClassContent, ClassDef, ClassId, Code, Field, Flags, LoadError,
    LoaderId, Method, MethodId, Program, Signature, Symbol, Type, verify,
};

/// Text that is not a valid program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    /// Counted in characters, from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
}

/// Reads application classes for `loader`, without adding them or verifying their bodies. A method
/// outside any class goes into the class in its name, or else into `Main`.
pub fn parse(program: &Program, loader: LoaderId, text: &str) -> Result<Vec<ClassDef>, ParseError> {
    Ok(FileParser::run(program, loader, text)?.0)
}

/// Adds the classes in `text` to the application and verifies their bodies.
pub fn load(program: &mut Program, text: &str) -> Result<Vec<ClassId>, ParseError> {
    let (defs, bodies) = FileParser::run(program, LoaderId::APP, text)?;
    let classes = program.put_classes(LoaderId::APP, defs);
    for ParsedBody { body, line, quad_lines } in bodies {
        verify(program, &body).map_err(|error| {
            let line = error.quad.and_then(|quad| quad_lines.get(&quad).copied()).unwrap_or(line);
            ParseError { line, column: 1, message: error.to_string() }
        })?;
    }
    Ok(classes)
}

/// Adds the classes in `text` to the application, and gives the first body, unverified.
pub fn parse_body(program: &mut Program, text: &str) -> Result<Body, ParseError> {
    let (defs, bodies) = FileParser::run(program, LoaderId::APP, text)?;
    program.put_classes(LoaderId::APP, defs);
    let first =
        bodies.first().ok_or_else(|| Cursor::new("", 1).expected("a method with a body"))?;
    Ok(Body::clone(&first.body))
}

/// The lines that hold something.
struct Lines<'t> {
    rest: &'t str,
    read: usize,
}

impl<'t> Lines<'t> {
    /// As in Java, a line ends with LF, CR or both.
    fn next(&mut self) -> Option<Cursor<'t>> {
        while !self.rest.is_empty() {
            let length = self.rest.bytes().take_while(|byte| !b"\r\n".contains(byte)).count();
            let (line, rest) = self.rest.split_at(length);
            self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
            self.read += 1;
            let at = Cursor::new(line, self.read);
            if !at.is_at_end() {
                return Some(at);
            }
        }
        None
    }

    /// `None` at the brace that closes the one at `opening`.
    fn next_inside(&mut self, opening: &Cursor) -> Parsed<Option<Cursor<'t>>> {
        let mut at = self.next().ok_or_else(|| opening.error("this `{` is never closed"))?;
        if at.eat("}") { at.end().map(|()| None) } else { Ok(Some(at)) }
    }
}

struct ParsedBody {
    body: Arc<Body>,
    line: usize,
    quad_lines: QuadLines,
}

struct FileParser<'p, 't> {
    names: Names<'p>,
    lines: Lines<'t>,
    classes: Vec<ClassDef>,
    positions: FxHashMap<Symbol, usize>,
    fields: FxHashSet<(usize, Symbol, Type)>,
    methods: FxHashSet<(usize, Signature)>,
    bodies: Vec<ParsedBody>,
}

impl<'p, 't> FileParser<'p, 't> {
    fn run(
        program: &'p Program,
        loader: LoaderId,
        text: &'t str,
    ) -> Parsed<(Vec<ClassDef>, Vec<ParsedBody>)> {
        let mut parser = Self {
            names: Names { program, loader },
            lines: Lines { rest: text.trim_start_matches('\u{feff}'), read: 0 },
            classes: Vec::new(),
            positions: FxHashMap::default(),
            fields: FxHashSet::default(),
            methods: FxHashSet::default(),
            bodies: Vec::new(),
        };
        while let Some(mut at) = parser.lines.next() {
            let flags = flags(&mut at);
            if at.eat("class") {
                parser.class(at, flags | Flags::SUPER)?;
            } else if at.eat("interface") {
                parser.class(at, flags | Flags::INTERFACE | Flags::ABSTRACT)?;
            } else if at.eat("method") {
                parser.method(at, flags, None)?;
            } else {
                return Err(at.expected("`class`, `interface` or `method`"));
            }
        }
        Ok((attach_companions(program, parser.classes), parser.bodies))
    }

    fn add_class(&mut self, name: Symbol, flags: Flags) -> usize {
        let object = self.names.program.well_known().object;
        let mut class = Class::new(name, flags, (name != object).then_some(object));
        class.is_application = true;
        // The text does not say which methods may write final fields, so the laxer rule holds.
        class.version = (52, 0);
        self.positions.insert(name, self.classes.len());
        self.classes.push(ClassDef { class, fields: Vec::new(), methods: Vec::new() });
        self.classes.len() - 1
    }

    fn class(&mut self, mut at: Cursor<'t>, class_flags: Flags) -> Parsed<()> {
        let (names, start) = (self.names, at);
        let class_names = |at: &mut Cursor| at.separated(|at| names.class_name(at));
        let name = names.class_name(&mut at)?;
        if self.positions.contains_key(&name) || names.program.text(name).starts_with('[') {
            return Err(start.error("there is already a class of this name"));
        }
        let index = self.add_class(name, class_flags);
        let class = &mut self.classes[index].class;
        if at.eat("extends") {
            class.superclass = Some(names.class_name(&mut at)?);
        }
        if at.eat("implements") {
            class.interfaces = class_names(&mut at)?;
        }
        if at.eat("permits") {
            class.permitted_subclasses = Some(class_names(&mut at)?);
        }
        at.expect("{")?;
        if at.eat("}") {
            return at.end();
        }
        at.end()?;
        while let Some(mut line) = self.lines.next_inside(&at)? {
            let (flags, class) = (flags(&mut line), &mut self.classes[index].class);
            if line.eat("method") {
                self.method(line, flags, Some(index))?;
                continue;
            } else if line.eat("field") {
                self.field(&mut line, flags, index)?;
            } else if line.eat("source") {
                class.source_file = Some(line.word("a file name", |text| names.symbol(text))?);
            } else if line.eat("nest_host") {
                class.nest_host = Some(names.class_name(&mut line)?);
            } else if line.eat("nest_members") {
                class.nest_members = class_names(&mut line)?;
            } else {
                return Err(line.expected("`field`, `method` or `}`"));
            }
            line.end()?;
        }
        Ok(())
    }

    fn field(&mut self, at: &mut Cursor<'t>, flags: Flags, class: usize) -> Parsed<()> {
        let start = *at;
        let (_, name, ty) = self.names.typed(at)?;
        if !self.fields.insert((class, name, ty)) {
            return Err(start.error("the class already has this field"));
        }
        let mut field = Field::new(name, ty, flags);
        if at.eat("=") {
            let wrong = at.expected("a constant of the field's type");
            field.constant =
                Some(self.names.constant(at)?.filter(|it| it.kind() == ty.kind()).ok_or(wrong)?);
        }
        self.classes[class].fields.push(field);
        Ok(())
    }

    fn method(&mut self, mut at: Cursor<'t>, flags: Flags, inside: Option<usize>) -> Parsed<()> {
        let (Names { program, loader }, start) = (self.names, at);
        let (written, signature) = self.names.signature(&mut at)?;
        let name = inside.map(|index| self.classes[index].class.name);
        if name.is_some() && written.is_some() && name != written {
            return Err(start.error("this method is of another class"));
        }
        let name = name.or(written).unwrap_or_else(|| program.symbol("Main"));
        let known = self.positions.get(&name).copied();
        let index = known.unwrap_or_else(|| self.add_class(name, Flags::PUBLIC | Flags::SUPER));
        if !self.methods.insert((index, signature)) || program.text(name).starts_with('[') {
            return Err(start.error("the class already has this method"));
        }
        let mut code = Code::None;
        if flags.intersects(Flags::ABSTRACT | Flags::NATIVE) {
            at.end()?;
        } else {
            let id = program.method_id(program.class_id(loader, name), signature);
            let (body, quad_lines) =
                BodyParser::parse(self.names, (id, flags), at, &mut self.lines)?;
            let body = Arc::new(body);
            code = Code::Quads(body.clone());
            self.bodies.push(ParsedBody { body, line: at.number, quad_lines });
        }
        self.classes[index].methods.push(Method::new(signature, flags, code));
        Ok(())
    }
}

fn flags(at: &mut Cursor) -> Flags {
    std::iter::from_fn(|| at.eat_any(FLAGS)).map(|(flag, _)| flag).collect()
}

/// Makes each class that is named as a companion of another in the file one again.
fn attach_companions(program: &Program, classes: Vec<ClassDef>) -> Vec<ClassDef> {
    let names = classes.iter().map(|def| program.text(def.class.name));
    let hosts: FxHashSet<_> = names.filter(|name| !name.contains(COMPANION_MARK)).collect();
    let mut companions: FxHashMap<&str, Vec<ClassDef>> = FxHashMap::default();
    let mut rest = Vec::new();
    for def in classes {
        match program.text(def.class.name).rsplit_once(COMPANION_MARK) {
            Some((host, _)) if hosts.contains(host) => {
                companions.entry(host).or_default().push(def)
            }
            _ => rest.push(def),
        }
    }
    for def in &mut rest {
        if let Some(own) = companions.remove(program.text(def.class.name)) {
            def.class.content = Some(Arc::new(Companions(own)));
        }
    }
    rest
}

struct Companions(Vec<ClassDef>);

impl ClassContent for Companions {
    fn lift(&self, _: &Program, _: MethodId, _: u32) -> Result<Body, LoadError> {
        Err(LoadError::new("a class read from text has no bytecode"))
    }

    fn companions(&self, _: &Program, _: ClassId) -> Vec<ClassDef> {
        self.0.clone()
    }
}
