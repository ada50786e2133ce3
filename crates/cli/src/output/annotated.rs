//! A method with the facts of an analysis, in each format.

use quadra_ir::text::Printer;
use quadra_ir::{Body, EntityRef, Program, QuadId};
use quadra_pipeline::{FactList, Facts};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Picture, add_blocks, blocks_json};

pub(crate) struct Annotated<'a> {
    pub(crate) program: &'a Program,
    pub(crate) body: &'a Body,
    pub(crate) printer: Printer<'a>,
    pub(crate) facts: Facts,
    /// The sorted redundant checks, if the analysis is that one.
    pub(crate) redundant: Option<Vec<QuadId>>,
}

impl Annotated<'_> {
    pub(crate) fn text(&self) -> String {
        self.printer.body_with(|quad, out| self.write_quad(quad, "          ", out)) + "\n"
    }

    pub(crate) fn picture(&self) -> Picture {
        let mut picture = Picture::default();
        add_blocks(&mut picture, self.program, (self.body, &self.printer), |quad| {
            let mut lines = String::new();
            self.write_quad(quad, "        ", &mut lines);
            lines
        });
        picture
    }

    /// The object that `lift` writes, with the facts added as it is written: there can be too many
    /// to make a `Value` of each.
    pub(crate) fn json(&self) -> String {
        let mut rest = blocks_json(self.program, (self.body, &self.printer), |_, _| {});
        if let Some(redundant) = &self.redundant {
            rest["redundant"] = redundant.iter().map(|id| id.index()).collect();
        }
        let quad = |(rest, &id): (Value, &QuadId)| {
            let [before, after] =
                [self.facts.before(id), self.facts.after(id)].map(|it| it.map(Texts));
            QuadJson { rest, before, after }
        };
        let blocks =
            take_list(&mut rest, "blocks").zip(self.body.layout()).map(|(mut rest, &block)| {
                let quads =
                    take_list(&mut rest, "quads").zip(&self.body[block].quads).map(quad).collect();
                BlockJson { rest, quads }
            });
        let method = MethodJson { blocks: blocks.collect(), rest };
        serde_json::to_string(&method).expect("every key is text")
    }

    /// Three lines for each fact.
    pub(crate) fn exposed_uses(&self) -> String {
        let mut lines = vec![String::new(); self.body.quad_bound()];
        self.body.quads().for_each(|quad| lines[quad.index()] = self.printer.quad(quad) + "\n");
        let mut out = String::new();
        self.facts.for_each_exposed_use(self.body, |exit, found| {
            let (exit, user) = (&lines[exit.index()], &lines[found.quad.index()]);
            out.extend([exit, user, self.printer.reg(found.reg), "\n"]);
        });
        out
    }

    fn write_quad(&self, quad: QuadId, indent: &str, out: &mut String) {
        out.push_str(&self.printer.line(quad));
        if self.redundant.as_ref().is_some_and(|it| it.binary_search(&quad).is_ok()) {
            out.push_str("  (redundant)");
        }
        let Some((before, after)) = self.facts.before(quad).zip(self.facts.after(quad)) else {
            return out.push_str("  (unreachable)");
        };
        for (title, facts) in [("before: {", before), ("after:  {", after)] {
            out.extend(["\n", indent, title]);
            facts.write(out);
            out.push('}');
        }
    }
}

#[derive(Serialize)]
struct MethodJson<'f> {
    #[serde(flatten)]
    rest: Value,
    blocks: Vec<BlockJson<'f>>,
}

#[derive(Serialize)]
struct BlockJson<'f> {
    #[serde(flatten)]
    rest: Value,
    quads: Vec<QuadJson<'f>>,
}

#[derive(Serialize)]
struct QuadJson<'f> {
    #[serde(flatten)]
    rest: Value,
    before: Option<Texts<'f>>,
    after: Option<Texts<'f>>,
}

struct Texts<'f>(FactList<'f>);

impl Serialize for Texts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(_, text)| text))
    }
}

fn take_list(object: &mut Value, key: &str) -> std::vec::IntoIter<Value> {
    match object.as_object_mut().and_then(|object| object.shift_remove(key)) {
        Some(Value::Array(items)) => items.into_iter(),
        _ => unreachable!("a method's JSON has a list of {key}"),
    }
}
