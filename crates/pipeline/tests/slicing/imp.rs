use std::collections::HashMap;

use fastrand::Rng;
use quadra_imp::{ImpProgram, parse};
use quadra_ir::{Const, EntityRef, Op, Operand, Program, verify};
use quadra_pipeline::{ImpSlice, SliceRequest};

use crate::random_imp::{Run, State, Stop, Tree, VARIABLES};
use crate::weiser::{FlowGraph, Labels, Variables};

const PROGRAMS: u64 = 6000;

/// Runs the quads of a program's text.
fn run_quads(imp: &ImpProgram) -> Run {
    let (imp, program) = (parse(&imp.to_string()).unwrap(), Program::default());
    let lowered = imp.lower(&program);
    let body = &lowered.body;
    let sites = lowered.sites.iter().zip(imp.statements());
    let labels: HashMap<_, _> =
        sites.map(|(it, statement)| ((it.block, it.position), statement.label)).collect();
    let (mut run, mut regs) = (Run::default(), vec![Const::Int(0); body.reg_bound()]);
    let int = |value| if let Const::Int(value) = value { value } else { unreachable!() };
    let (mut block, mut position) = (body.entry(), 0);
    while run.arrivals.len() < 1000 {
        if let Some(&Some(label)) = labels.get(&(block, position)) {
            run.arrivals
                .push((label, std::array::from_fn(|id| int(regs[lowered.register(id).index()]))));
        }
        let Some(quad) = body[block].quads.get(position).map(|&id| &body[id]) else {
            (block, position) = (body[block].next.unwrap(), 0);
            continue;
        };
        position += 1;
        let get = |operand: Operand| {
            operand.reg().map(|it| regs[it.index()]).or(operand.constant()).unwrap()
        };
        let mut result = None;
        match quad.op {
            Op::Move { value } => result = Some(get(value)),
            Op::Unary { op, value } => result = op.fold(get(value)),
            Op::Binary { op, lhs, rhs } => result = op.fold(get(lhs), get(rhs)),
            Op::ZeroCheck { value } if int(get(value)) == 0 => {
                return Run { stop: Some(Stop::DivisionByZero), ..run };
            }
            Op::Call { ref args, .. } => run.printed.push(int(get(args[0]))),
            Op::Goto { target } => (block, position) = (target, 0),
            Op::Branch { cond, lhs, rhs, target } if cond.fold(get(lhs), get(rhs)).unwrap() => {
                (block, position) = (target, 0);
            }
            Op::Return { .. } => return run,
            _ => {}
        }
        quad.result.inspect(|reg| regs[reg.index()] = result.unwrap());
    }
    Run { stop: Some(Stop::OutOfSteps), ..run }
}

fn labels(imp: &ImpProgram) -> Labels {
    imp.statements().iter().filter_map(|statement| statement.label).collect()
}

/// A location, and up to two variables.
fn random_request(seed: u64, tree: &Tree, graph: &FlowGraph) -> (u32, Variables, SliceRequest) {
    let mut random = Rng::with_seed(!seed);
    let location = if random.u8(..4) == 0 { tree.end } else { random.u32(..=tree.end) };
    let given = Variables::from_iter((0..random.u8(..3)).map(|_| random.usize(..VARIABLES.len())));
    let request = SliceRequest {
        location: Some(location.to_string()),
        variables: given.iter().map(|&id| VARIABLES[id].into()).collect(),
        ..SliceRequest::default()
    };
    let reads = graph.0[location as usize].reads.clone();
    (location, if given.is_empty() { reads } else { given }, request)
}

fn values_at(run: &Run, location: u32, variables: &Variables) -> Vec<Vec<i32>> {
    let values = |(_, state): &(u32, State)| variables.iter().map(|&id| state[id]).collect();
    run.arrivals.iter().filter(|arrival| arrival.0 == location).map(values).collect()
}

#[test]
fn the_quads_of_a_program_do_what_its_tree_does() {
    for tree in (0..PROGRAMS).map(Tree::random) {
        let imp = parse(&tree.to_string()).unwrap();
        let mut program = Program::default();
        let main = imp.load(&mut program, "random.imp");
        let (compact, spread) = (program.body(main).unwrap(), imp.lower(&program).body);
        verify(&program, compact).unwrap();
        assert_eq!(compact.quad_count(), spread.quad_count());
        let expected = tree.run();
        if expected.stop != Some(Stop::OutOfSteps) {
            assert_eq!(run_quads(&imp), expected, "{imp}");
        }
    }
}

#[test]
fn a_slice_equals_weisers_and_gives_the_same_values() {
    let (mut ending, mut kept, mut dropped) = (0, 0, 0);
    for seed in 0..PROGRAMS {
        let tree = Tree::random(seed);
        let (imp, graph) = (parse(&tree.to_string()).unwrap(), FlowGraph::new(&tree));
        let (location, variables, request) = random_request(seed, &tree, &graph);
        let request = SliceRequest { lists_relevant: true, ..request };
        let slice = ImpSlice::new(&imp, &request).unwrap();
        let case = format!("{request:?}\n{imp}");
        let expected =
            graph.listed(graph.slice(location, &variables).into_iter().chain([location]));
        assert_eq!(labels(&slice.statements), expected, "{case}");
        (kept, dropped) = (kept + expected.len(), dropped + graph.0.len() - expected.len());

        let relevant = graph.relevant(&[(location, &variables)]).0;
        for (statement, found) in imp.statements().iter().zip(slice.relevant.unwrap()).skip(1) {
            let Some(label) = statement.label else { continue };
            assert_eq!(Variables::from_iter(found), relevant[label as usize], "at {label}: {case}");
        }

        let (original, sliced) = (tree.run(), run_quads(&slice.runnable));
        let [values, sliced_values] =
            [&original, &sliced].map(|it| values_at(it, location, &variables));
        if original.stop.is_none() {
            assert_eq!((sliced_values, sliced.stop), (values, None), "{case}");
            ending += 1;
        } else {
            assert!(sliced_values.starts_with(&values), "{case}");
        }
    }
    assert!(ending > 3000 && kept > 30_000 && dropped > 30_000, "{ending} {kept} {dropped}");
}

#[test]
fn a_forward_slice_is_the_statements_whose_backward_slices_hold_the_criterion() {
    for seed in 0..PROGRAMS / 10 {
        let tree = Tree::random(seed);
        let (imp, graph) = (parse(&tree.to_string()).unwrap(), FlowGraph::new(&tree));
        let location = Rng::with_seed(!seed).u32(1..=tree.end);
        let request = SliceRequest {
            location: Some(location.to_string()),
            is_forward: true,
            ..SliceRequest::default()
        };
        let slice = ImpSlice::new(&imp, &request).unwrap();
        let depends = |&it: &u32| {
            it == location || graph.slice(it, &graph.0[it as usize].reads).contains(&location)
        };
        let expected = graph.listed((0..=tree.end).filter(depends));
        assert_eq!(labels(&slice.statements), expected, "at {location}:\n{imp}");

        let (original, sliced) = (tree.run(), run_quads(&slice.runnable));
        for &label in expected.iter().filter(|_| original.stop.is_none()) {
            let [values, sliced] =
                [&original, &sliced].map(|it| values_at(it, label, &graph.0[label as usize].reads));
            assert_eq!(sliced, values, "{label} from {location}:\n{imp}");
        }
    }
}

#[test]
fn a_forward_slice_for_variables_starts_from_their_values() {
    let text = "PROGRAM p; VAR x, y, z : INT BEGIN \
                1: PRINT(x); 2: y := x + z; 3: PRINT(y); 4: PRINT(x); 5: x := 0; 6: PRINT(x) END";
    let forward = |variable: &str| {
        let (location, variables) = (Some("2".into()), vec![variable.into()]);
        let request = SliceRequest { location, variables, is_forward: true, lists_relevant: false };
        labels(&ImpSlice::new(&parse(text).unwrap(), &request).unwrap().statements)
    };
    assert_eq!(forward("x"), [0, 2, 3, 4, 7].into());
    assert_eq!(forward("y"), [0, 2, 3, 7].into());
}
