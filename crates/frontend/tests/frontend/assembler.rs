//! Writes class files, right or wrong. The fuzz targets and the benchmarks use it too.

/// A class of version 49, which needs no stack maps and may have subroutines.
pub(crate) struct ClassWriter {
    pub(crate) version: u16,
    pool: Vec<Vec<u8>>,
    names: [u16; 2],
    methods: Vec<Vec<u8>>,
    attributes: Vec<Vec<u8>>,
}

/// A method's code.
#[derive(Default)]
pub(crate) struct Code {
    pub(crate) bytes: Vec<u8>,
    /// Start, end, handler and class.
    pub(crate) handlers: Vec<[u16; 4]>,
    /// Start, length, name, descriptor and slot.
    pub(crate) variables: Vec<[u16; 5]>,
}

pub(crate) fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn counted(items: &[Vec<u8>]) -> Vec<u8> {
    [words(&[items.len() as u16]), items.concat()].concat()
}

impl ClassWriter {
    pub(crate) fn new(name: &str, superclass: &str) -> Self {
        let mut class = ClassWriter {
            version: 49,
            pool: Vec::new(),
            names: [0; 2],
            methods: Vec::new(),
            attributes: Vec::new(),
        };
        class.names = [class.class(name), class.class(superclass)];
        class
    }

    /// The index of an entry that takes one place in the pool.
    pub(crate) fn constant(&mut self, tag: u8, content: &[u8]) -> u16 {
        let entry = [&[tag], content].concat();
        let index = self.pool.iter().position(|known| *known == entry).unwrap_or_else(|| {
            self.pool.push(entry);
            self.pool.len() - 1
        });
        index as u16 + 1
    }

    pub(crate) fn text(&mut self, text: impl AsRef<[u8]>) -> u16 {
        self.constant(1, &[&words(&[text.as_ref().len() as u16]), text.as_ref()].concat())
    }

    pub(crate) fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.constant(7, &words(&[name]))
    }

    /// A member reference, whose `owner` is a class, or a dynamic entry, whose `owner` is a
    /// bootstrap method.
    pub(crate) fn member(&mut self, tag: u8, owner: u16, name: &str, descriptor: &str) -> u16 {
        let texts = [self.text(name), self.text(descriptor)];
        let name_and_type = self.constant(12, &words(&texts));
        self.constant(tag, &words(&[owner, name_and_type]))
    }

    pub(crate) fn attribute(&mut self, name: &str, content: &[u8]) {
        let attribute = self.named(name, content);
        self.attributes.push(attribute);
    }

    /// Adds a public static method.
    pub(crate) fn method(&mut self, name: &str, descriptor: &str, max_locals: u16, code: &Code) {
        let handlers: Vec<_> = code.handlers.iter().map(|row| words(row)).collect();
        let variables: Vec<_> = code.variables.iter().map(|row| words(row)).collect();
        let tables = counted(&[self.named("LocalVariableTable", &counted(&variables))]);
        let length = (code.bytes.len() as u32).to_be_bytes();
        let content =
            [&words(&[64, max_locals])[..], &length, &code.bytes, &counted(&handlers), &tables]
                .concat();
        let method = [
            words(&[0x9, self.text(name), self.text(descriptor)]),
            counted(&[self.named("Code", &content)]),
        ];
        self.methods.push(method.concat());
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let start = words(&[0xCAFE, 0xBABE, 0, self.version, self.pool.len() as u16 + 1]);
        let names = words(&[0x21, self.names[0], self.names[1], 0, 0]);
        [start, self.pool.concat(), names, counted(&self.methods), counted(&self.attributes)]
            .concat()
    }

    fn named(&mut self, name: &str, content: &[u8]) -> Vec<u8> {
        [&words(&[self.text(name)])[..], &(content.len() as u32).to_be_bytes(), content].concat()
    }
}

impl Code {
    pub(crate) fn of(bytes: &[u8]) -> Code {
        Code { bytes: bytes.to_vec(), ..Code::default() }
    }

    pub(crate) fn here(&self) -> u16 {
        self.bytes.len() as u16
    }

    /// Writes a jump whose target is set later, and gives its offset.
    pub(crate) fn jump(&mut self, opcode: u8) -> u16 {
        self.bytes.extend([opcode, 0, 0]);
        self.here() - 3
    }

    pub(crate) fn aim(&mut self, jump: u16, target: u16) {
        self.bytes[usize::from(jump) + 1..][..2]
            .copy_from_slice(&target.wrapping_sub(jump).to_be_bytes());
    }

    /// Makes `jump` lead here.
    pub(crate) fn land(&mut self, jump: u16) {
        self.aim(jump, self.here());
    }
}

/// A class of equal methods, with `count` named locals, each assigned in a `try` of its own and all
/// live to the end. It takes 24 bytes for each, so 2,730 fill a method.
pub(crate) fn huge_methods(count: u16, copies: u16) -> Vec<u8> {
    let (mut class, mut code) = (ClassWriter::new("Huge", "java/lang/Object"), Code::default());
    let (int, wide) = (class.text("I"), |opcode: u8, slot: u16| {
        [&[196, opcode][..], &slot.to_be_bytes()].concat()
    });
    let mut starts = Vec::new();
    for slot in 1..=count {
        let start = code.here();
        // try { v = previous / v0; } catch (any) { v = 0; }
        code.bytes.extend([wide(21, slot - 1), vec![26, 108], wide(54, slot)].concat());
        let over = code.jump(167);
        code.handlers.push([start, over, code.here(), 0]);
        code.bytes.extend([vec![87, 3], wide(54, slot)].concat());
        code.land(over);
        starts.push(code.here());
    }
    code.bytes.push(3);
    (1..=count).for_each(|slot| code.bytes.extend([wide(21, slot), vec![96]].concat()));
    code.bytes.push(172);
    code.variables = starts
        .iter()
        .zip(1..)
        .map(|(&start, slot)| {
            [start, code.here() - start, class.text(format!("v{slot}")), int, slot]
        })
        .collect();
    (0..copies).for_each(|copy| class.method(&format!("run{copy}"), "(I)I", count + 1, &code));
    class.bytes()
}
