//! Dominators, loops and layout edits on random graphs, against their definitions.

use std::collections::BTreeSet;

use quadra_ir::{BlockId, Body, Op, Program, text, verify};

fn random_body(program: &mut Program, seed: u64) -> Body {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(1..14);
    let mut source = String::from("static method f(I)V (n) {\n");
    for block in 0..count {
        let [a, b] = [(); 2].map(|()| random.usize(..count));
        let last = match random.u8(..7) {
            0 => "return".to_owned(),
            1 => format!("goto L{a}"),
            2 => format!("switch n [1: L{a}, 2: L{a}] default L{b}"),
            3 => format!("check_zero n on * goto L{a}"),
            4 => "n = n + 1".to_owned(),
            _ => format!("if n < {block} goto L{a}"),
        };
        source += &format!("L{block}:\n{last}\n");
    }
    text::parse_body(program, &(source + "return\n}")).unwrap()
}

/// The blocks on paths from `start` that do not enter `avoided`.
fn reached(body: &Body, start: BlockId, avoided: Option<BlockId>) -> BTreeSet<BlockId> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && seen.insert(block) {
            body.for_each_edge(block, |edge| pending.push(edge.to));
        }
    }
    seen
}

#[test]
fn a_dominator_is_a_block_that_no_path_avoids() {
    let mut program = Program::default();
    for seed in 0..1500 {
        let body = random_body(&mut program, seed);
        let reachable = reached(&body, body.entry(), None);
        assert_eq!(BTreeSet::from_iter(body.dominators().preorder().iter().copied()), reachable);
        for &dominator in body.layout() {
            let without = reached(&body, body.entry(), Some(dominator));
            for &block in body.layout() {
                let expected = reachable.contains(&block) && !without.contains(&block);
                assert_eq!(body.dominators().dominates(dominator, block), expected, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_loop_is_all_that_reaches_a_back_edge_inside_its_header() {
    let (mut program, mut nested, mut irreducible) = (Program::default(), 0, 0);
    for seed in 0..1500 {
        let body = random_body(&mut program, seed);
        let (cfg, loops) = (body.cfg(), body.loops());
        for &header in cfg.reverse_postorder() {
            let sources = cfg.predecessors(header).iter();
            let latches: Vec<_> =
                sources.filter(|&&it| body.dominators().dominates(header, it)).collect();
            let is_inside = |&block: &BlockId| {
                let onward = reached(&body, block, Some(header));
                block == header && !latches.is_empty()
                    || latches.iter().any(|it| onward.contains(it))
            };
            let expected: Vec<_> =
                cfg.reverse_postorder().iter().copied().filter(is_inside).collect();
            let found =
                loops.iter().find(|(_, it)| it.header == header).map(|(_, it)| it.blocks.clone());
            assert_eq!(found.unwrap_or_default(), expected, "seed {seed}");
            nested += usize::from(loops.depth(header) > 1);
        }
        irreducible += usize::from(!loops.is_reducible());
    }
    assert!(nested > 50 && irreducible > 50, "{nested} nested, {irreducible} irreducible");
}

/// For each quad other than a goto, the quads that can run right after it.
fn flow(body: &Body) -> BTreeSet<(quadra_ir::QuadId, Option<quadra_ir::QuadId>)> {
    let real = |block: BlockId| {
        body[block].quads.iter().copied().find(|&it| !matches!(body[it].op, Op::Goto { .. }))
    };
    let mut pairs = BTreeSet::new();
    for &block in body.cfg().reverse_postorder() {
        let Some(quad) = real(block) else { continue };
        body.for_each_edge(block, |edge| {
            let onward = std::iter::successors(Some(edge.to), |&it| {
                body.cfg().successors(it).first().copied()
            });
            pairs.insert((quad, onward.take(100).find_map(real)));
        });
    }
    pairs
}

#[test]
fn splitting_edges_and_shuffling_the_layout_keep_the_flow() {
    let mut program = Program::default();
    for seed in 0..1500 {
        let mut body = random_body(&mut program, seed);
        let before = flow(&body);
        let mut random = fastrand::Rng::with_seed(seed);
        if random.bool() {
            body.drop_jumps();
        }
        for block in body.layout().to_vec() {
            if let Some(&to) = random.choice(body.cfg().successors(block)).filter(|_| random.bool())
            {
                body.split_edge(block, to);
            }
        }
        body.remove_unreachable_blocks();
        random.shuffle(&mut body.layout_mut()[1..]);
        body.place_jumps();
        verify(&program, &body).unwrap();
        assert_eq!(flow(&body), before, "seed {seed}");
    }
}

#[test]
fn an_edit_drops_the_cached_graph() {
    let source = "static method f()V {\ngoto end\nend:\nreturn\n}";
    let mut body = text::parse_body(&mut Program::default(), source).unwrap();
    let (end, jump) = (body.layout()[1], body.last_quad(body.entry()).unwrap());
    assert!(body.cfg().is_reachable(end));
    body[jump].op = Op::Return { value: None };
    assert!(!body.cfg().is_reachable(end));
}
