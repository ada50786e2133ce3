//! A method with the facts of an analysis, in each format.

use quadra_ir::text::Printer;
use quadra_ir::{Body, EntityRef, Program, QuadId};
use quadra_pipeline::{FactList, Facts};
use serde::{Serialize, Serializer};

use super::{Picture, add_blocks, method_json};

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

    /// The object that `lift` writes, with the facts.
    pub(crate) fn json(&self) -> String {
        let around = |quad| Around {
            before: self.facts.before(quad).map(Texts),
            after: self.facts.after(quad).map(Texts),
        };
        method_json(self.program, (self.body, &self.printer), self.redundant.as_deref(), around)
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
        self.printer.write_line(quad, false, out);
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
struct Around<'f> {
    before: Option<Texts<'f>>,
    after: Option<Texts<'f>>,
}

struct Texts<'f>(FactList<'f>);

impl Serialize for Texts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(_, text)| text))
    }
}
