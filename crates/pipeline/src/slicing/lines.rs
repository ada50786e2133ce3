//! Slices of compiled classes, by source line.

use std::collections::{BTreeMap, BTreeSet};

use quadra_alias::{Aliasing, Analysis};
use quadra_ir::{
    Body, CallResolver, EntityRef, HierarchyResolver, MethodId, Op, Place, Program, QuadId, Reg,
    Symbol, Targets,
};
use quadra_slice::{Criterion, Slice, Slicer, Variable, written_jumps};

use super::location::{Location, quads_on};
use super::{SliceError, SliceRequest, SourceFile, check_relevant_size, some_of, without_repeats};
use crate::Selection;

/// A slice of the methods that have code on one line of a source file.
#[derive(Clone, Debug)]
pub struct LineSlice {
    /// The file.
    pub file: SourceFile,
    /// The criterion's line.
    pub line: u32,
    /// The criterion's variables.
    pub variables: Vec<String>,
    /// The methods that were sliced. A lambda or a field's initializer can put a line in several.
    pub methods: Vec<MethodId>,
    /// The lines of the slice.
    pub lines: BTreeSet<u32>,
    /// If asked for, the directly relevant local variables on arrival at each line of the methods.
    pub relevant: Option<BTreeMap<u32, BTreeSet<String>>>,
}

impl LineSlice {
    /// Slices the selected methods at the request's location, following the heap by `analysis`.
    pub fn new(
        program: &Program,
        selection: &Selection,
        analysis: Analysis,
        request: &SliceRequest,
    ) -> Result<Self, SliceError> {
        let Location { file, line, bodies } =
            Location::find(program, selection, request.location.as_deref())?;
        let aliasing = Aliasing::new(program, analysis).with_resolver(&BelowObject);
        let methods: Vec<_> =
            bodies.iter().map(|body| Method::new(body, &aliasing, line)).collect();
        for name in &request.variables {
            if methods.iter().all(|method| method.variables(name).is_empty()) {
                return Err(unknown_variable(&methods, name, &format!("{}:{line}", file.name())));
            }
        }
        let mut variables = request.variables.clone();
        let (mut lines, mut relevant) = (BTreeSet::from([line]), BTreeMap::new());
        for method in &methods {
            let mut criterion = method.statement.clone();
            if request.variables.is_empty() {
                variables.extend(method.names_read());
            } else {
                let named = request.variables.iter().flat_map(|name| method.variables(name));
                criterion = criterion.with_variables(named);
            }
            lines.extend(method.lines(&request.slice(&method.slicer, &criterion), request));
            if request.lists_relevant {
                check_relevant_size(method.body)?;
                method.add_relevant(&criterion, &mut relevant);
            }
        }
        let (variables, methods) =
            (without_repeats(variables), bodies.iter().map(Body::method).collect());
        let relevant = request.lists_relevant.then_some(relevant);
        Ok(Self { file, line, variables, methods, lines, relevant })
    }
}

/// The hierarchy's targets, except for a method dispatched on `Object`. Finding those would load the
/// whole JDK, only to learn that they may do anything.
struct BelowObject;

impl CallResolver for BelowObject {
    fn targets(&self, program: &Program, body: &Body, quad: QuadId) -> Targets {
        let named = |method| program.class_ref_name(program.method_ref_name(method).class);
        match body[quad].op {
            Op::Call { kind, method, .. }
                if kind.is_dispatched() && named(method) == program.well_known().object =>
            {
                Targets::unknown()
            }
            _ => HierarchyResolver.targets(program, body, quad),
        }
    }
}

/// One body with code on the criterion's line.
struct Method<'a> {
    program: &'a Program,
    body: &'a Body,
    slicer: Slicer<'a>,
    statement: Criterion,
}

impl<'a> Method<'a> {
    fn new(body: &'a Body, aliasing: &'a Aliasing<'a>, line: u32) -> Self {
        let statement = Criterion::statement(body, quads_on(body, line));
        Self {
            program: aliasing.program(),
            body,
            slicer: Slicer::with_heap(body, aliasing),
            statement,
        }
    }

    /// What a name means here: a local variable, with the fields and elements that the method
    /// reaches through it, or else a field that the method uses.
    fn variables(&self, name: &str) -> Vec<Variable> {
        let regs = self.slicer.registers_named(&self.statement, self.program.symbol(name));
        let field = self.program.symbol(name.rsplit('.').next().unwrap_or(name));
        let is_meant = |place| match regs.is_empty() {
            true => self.field_name(place) == Some(field),
            false => holder(place).is_some_and(|reg| regs.contains(&reg)),
        };
        let cells = self.places().filter(|&(_, place)| is_meant(place));
        let cells = cells.map(|(quad, _)| Variable::Cell(quad));
        regs.iter().copied().map(Variable::Register).chain(cells).collect()
    }

    /// The local variables and the fields that the statement reads.
    fn names_read(&self) -> Vec<String> {
        let mut names = Vec::new();
        for &quad in &self.statement.quads {
            let op = &self.body[quad].op;
            op.for_each_use(|reg| names.extend(self.body.reg_name(reg)));
            let load = op.heap_access().filter(|access| access.stored.is_none());
            names.extend(load.and_then(|access| self.field_name(access.place)));
        }
        names.into_iter().map(|name| self.program.text(name).into()).collect()
    }

    fn lines(&self, slice: &Slice, request: &SliceRequest) -> Vec<u32> {
        let body = self.body;
        let jumps = match request.is_forward {
            true => written_jumps(body).filter(|&jump| slice.contains(jump)).collect(),
            false => self.slicer.needed_jumps(slice),
        };
        let quads = slice.quads().filter(|&quad| !matches!(body[quad].op, Op::Goto { .. }));
        quads.chain(jumps).filter_map(|quad| body[quad].origin.line()).collect()
    }

    fn add_relevant(&self, criterion: &Criterion, lines: &mut BTreeMap<u32, BTreeSet<String>>) {
        let body = self.body;
        let solution = self.slicer.directly_relevant(criterion);
        let mut cursor = solution.cursor();
        // Going backward, the last entry made for a line is that of its first quad.
        let mut first = BTreeMap::new();
        for quad in body.quads().rev() {
            first.extend(body[quad].origin.line().map(|line| (line, quad)));
        }
        for (line, quad) in first.into_iter().rev() {
            let names = cursor.before(quad).ones().filter_map(|reg| body.reg_name(Reg::new(reg)));
            lines.entry(line).or_default().extend(names.map(|name| self.program.text(name).into()));
        }
    }

    fn places(&self) -> impl Iterator<Item = (QuadId, Place)> {
        self.body.quads().filter_map(|quad| Some((quad, self.body[quad].op.heap_access()?.place)))
    }

    fn field_name(&self, place: Place) -> Option<Symbol> {
        match place {
            Place::Field { field, .. } | Place::Static { field } => {
                Some(self.program.field_ref_name(field).name)
            }
            Place::Element { .. } => None,
        }
    }
}

fn holder(place: Place) -> Option<Reg> {
    match place {
        Place::Field { object: holder, .. } | Place::Element { array: holder, .. } => holder.reg(),
        Place::Static { .. } => None,
    }
}

fn unknown_variable(methods: &[Method], name: &str, location: &str) -> SliceError {
    let (mut known, mut has_names) = (BTreeSet::new(), false);
    for method @ Method { program, body, .. } in methods {
        let locals = body.regs().filter_map(|reg| body.reg_name(reg)).map(|it| program.text(it));
        let locals = BTreeSet::from_iter(locals);
        has_names |= locals.iter().any(|&it| it != "this");
        known.extend(locals.into_iter().filter(|it| !method.variables(it).is_empty()));
        let fields = method.places().filter_map(|(_, it)| method.field_name(it));
        known.extend(fields.map(|it| program.text(it)));
    }
    let advice = if has_names { "" } else { "; for the names of local variables, compile with -g" };
    let known = some_of(known);
    SliceError::Variable(format!(
        "no variable `{name}` has a value at {location} (known: {known}){advice}"
    ))
}
