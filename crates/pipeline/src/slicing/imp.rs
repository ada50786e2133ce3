//! Slices of IMP programs.

use quadra_imp::{Action, ImpProgram, Lowered, Site, VariableId};
use quadra_ir::{EntityRef, Program};
use quadra_slice::{Criterion, Point, Slice, Slicer, Variable};

use super::{SliceError, SliceRequest, check_relevant_size, some_of, without_repeats};
use crate::{MAX_LISTED_FACTS, TooLarge};

/// A slice of an IMP program. Statements go by their index in the original.
#[derive(Clone, Debug)]
pub struct ImpSlice {
    /// The criterion's statement.
    pub location: usize,
    /// The criterion's variables.
    pub variables: Vec<VariableId>,
    /// The statements of the slice, under their labels.
    pub statements: ImpProgram,
    /// The slice as a program that runs as the original does. A forward slice has here all that its
    /// statements depend on.
    pub runnable: ImpProgram,
    /// If asked for, the directly relevant variables on arrival at each statement.
    pub relevant: Option<Vec<Vec<VariableId>>>,
}

impl ImpSlice {
    /// Lowers `imp` and slices its quads.
    pub fn new(imp: &ImpProgram, request: &SliceRequest) -> Result<Self, SliceError> {
        let location = find_location(imp, request.location.as_deref())?;
        let variables = find_variables(imp, location, &request.variables)?;
        let lowered = imp.lower(&Program::default());
        let slicer = Slicer::new(&lowered.body);
        let whole = whole_statements([&lowered.sites[location]]);
        let registers = variables.iter().map(|&id| Variable::Register(lowered.register(id)));
        let narrowed = whole.clone().with_variables(registers);
        // Following the statement itself takes one search, where each variable would take its own.
        let is_whole = request.variables.is_empty();
        let slice = request.slice(&slicer, if is_whole { &whole } else { &narrowed });

        let follows =
            |slice: &Slice, index: usize| lowered.sites[index].quads().any(|it| slice.follows(it));
        let is_kept = |index: usize| match imp.statements()[index].action {
            _ if index == location => true,
            // These have at most a goto, which does nothing of its own.
            Action::Else | Action::End => false,
            _ => {
                follows(&slice, index)
                    || request.is_forward && slice.covers(lowered.sites[index].block)
            }
        };
        let statements = imp.excerpt(is_kept);
        let runnable = if request.is_forward {
            let kept = (0..lowered.sites.len()).filter(|&index| is_kept(index));
            let kept = kept.flat_map(|index| [index, imp.statements()[index].opener]);
            let support = slicer.backward(&whole_statements(kept.map(|it| &lowered.sites[it])));
            imp.excerpt(|index| is_kept(index) || follows(&support, index))
        } else {
            let mut runnable = statements.clone();
            let opener = imp.statements()[location].opener;
            let has_its_inputs = follows(&slice, opener)
                || opener == location && reads(imp, location).all(|it| variables.contains(&it));
            if !has_its_inputs {
                let label = imp.statements()[opener].label;
                label.and_then(|it| runnable.find_label(it)).inspect(|&it| runnable.disarm(it));
            }
            runnable
        };
        let relevant = request.lists_relevant.then(|| relevant(imp, &lowered, &slicer, &narrowed));
        Ok(Self { location, variables, statements, runnable, relevant: relevant.transpose()? })
    }
}

fn whole_statements<'s>(sites: impl IntoIterator<Item = &'s Site>) -> Criterion {
    let mut criterion = Criterion { quads: Vec::new(), arrivals: Vec::new(), variables: None };
    for site in sites {
        criterion.quads.extend(site.quads());
        criterion.arrivals.push(Point { block: site.block, position: site.position });
    }
    criterion
}

fn relevant(
    imp: &ImpProgram,
    lowered: &Lowered,
    slicer: &Slicer,
    criterion: &Criterion,
) -> Result<Vec<Vec<VariableId>>, TooLarge> {
    check_relevant_size(&lowered.body)?;
    let solution = slicer.directly_relevant(criterion);
    let (mut cursor, mut count) = (solution.cursor(), 0);
    let at = |site: &Site| {
        let registers = cursor.at(site.block, site.position);
        count += registers.count_ones(..);
        let is_relevant = |&id: &VariableId| registers.contains(lowered.register(id).index());
        let variables = (0..imp.variables().len()).filter(is_relevant);
        if count > MAX_LISTED_FACTS {
            Err(TooLarge::Listing(count))
        } else {
            Ok(variables.collect())
        }
    };
    // The cursor is quick only in the direction of the analysis.
    let mut lists = lowered.sites.iter().rev().map(at).collect::<Result<Vec<_>, _>>()?;
    lists.reverse();
    Ok(lists)
}

fn find_location(imp: &ImpProgram, label: Option<&str>) -> Result<usize, SliceError> {
    let last = imp.statements().len() - 1;
    let Some(label) = label else { return Ok(last) };
    label.trim_end_matches(':').parse().ok().and_then(|it| imp.find_label(it)).ok_or_else(|| {
        let [first, last] = [0, last].map(|index| imp.show_statement(index));
        let message =
            format!("no statement has the label `{label}`; they run from `{first}` to `{last}`");
        SliceError::Location(message)
    })
}

fn find_variables(
    imp: &ImpProgram,
    location: usize,
    names: &[String],
) -> Result<Vec<VariableId>, SliceError> {
    if names.is_empty() {
        return Ok(without_repeats(reads(imp, location)));
    }
    let find = |name: &String| {
        imp.find_variable(name).ok_or_else(|| {
            let known = some_of(imp.variables().iter().map(|it| it.name.as_str()));
            SliceError::Variable(format!(
                "the program has no variable `{name}`; it declares {known}"
            ))
        })
    };
    names.iter().map(find).collect::<Result<Vec<_>, _>>().map(without_repeats)
}

fn reads(imp: &ImpProgram, index: usize) -> impl Iterator<Item = VariableId> {
    imp.statements()[index].action.expression().into_iter().flat_map(|it| it.variables())
}
