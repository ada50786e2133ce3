use quadra_ir::text::{self, Printer};
use quadra_ir::{LoaderId, Program, Provenance, verify};

const EVERY_FORM: &str = include_str!("../../../../testdata/quads/every_form.quads");

fn reprint(source: &str) -> String {
    let mut program = Program::default();
    let class = text::load(&mut program, source).unwrap()[0];
    let methods = program.methods(class).iter().map(|&method| match program.body(method) {
        Ok(body) => text::print_body(&program, body),
        Err(_) => format!("  {}\n", text::print_method_header(&program, method)),
    });
    text::print_class_header(&program, class) + &methods.collect::<String>() + "}\n"
}

#[test]
fn every_form_prints_as_it_was_written() {
    assert_eq!(reprint(EVERY_FORM), EVERY_FORM);
}

#[test]
fn line_ends_tabs_comments_and_a_byte_order_mark_change_nothing() {
    for end in ["\r\n", "\r"] {
        let saved = EVERY_FORM.replace("  ", "\t").replace('\n', &format!(" // note{end}{end}"));
        assert_eq!(reprint(&format!("\u{feff}{saved}")), EVERY_FORM);
        let error = text::load(&mut Program::default(), &format!("{end}{end}?")).unwrap_err();
        assert_eq!(error.line, 3);
    }
}

#[test]
fn origins_survive_inlined_frames() {
    let origin = "@1:30 in Leaf.get()I @7 in Mid.run()V @12:5";
    let source = format!("static method f()V {{\n x = 1 {origin}\n y = 2 {origin}\n return\n}}");
    let mut program = Program::default();
    let body = text::parse_body(&mut program, &source).unwrap();
    let first = body.quads().next().unwrap();
    assert_eq!(Printer::new(&program, &body).origin(first), origin);
    assert_eq!(body.frames().len(), 3);
    assert_eq!(program.show_method(body.origin_method(first)), "Leaf.get()I");
}

#[test]
fn a_lambda_class_is_a_companion_again() {
    let mut program = Program::default();
    let host = text::load(&mut program, "class A {}\nclass A$$Lambda$f$0 {}").unwrap()[0];
    let lambda = program.find_class(LoaderId::APP, "A$$Lambda$f$0").unwrap();
    assert_eq!(program.provenance(lambda), Provenance::Companion(host));
}

#[test]
fn errors_give_line_and_column() {
    let error = |body: &str| {
        let source = format!("static method f(I)V (n) {{\n{body}\n}}");
        text::load(&mut Program::default(), &source).unwrap_err().to_string()
    };
    assert_eq!(error("  goto nowhere"), "2:8: no block has this label");
    assert_eq!(error("  x = y\n  return"), "2:3: this register is never given a value");
    assert_eq!(error("  x = 99999999999"), "2:7: malformed number");
    assert_eq!(error("  x = \"open"), "2:7: unclosed string");
    assert_eq!(error("a:\na:\n  return"), "3:1: two blocks have this label");
    assert_eq!(error("  return n n"), "2:12: expected the end of the line");
    assert_eq!(
        error("  x = 1\n  check_null n\n  return"),
        "3:1: Main.f(I)V: quad 1 `check_null n`: its operands do not fit the operation"
    );
}

#[test]
fn damaged_text_is_refused_or_still_prints() {
    let chars: Vec<char> = EVERY_FORM.chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut damaged = chars.clone();
        let at = random.usize(..damaged.len());
        match random.u8(..3) {
            0 => _ = damaged.drain(at..(at + random.usize(1..9)).min(chars.len())),
            1 => damaged[at] = chars[random.usize(..chars.len())],
            _ => damaged.insert(at, chars[random.usize(..chars.len())]),
        }
        let mut program = Program::default();
        if let Ok(body) = text::parse_body(&mut program, &String::from_iter(damaged))
            && verify(&program, &body).is_ok()
        {
            let printed = text::print_body(&program, &body);
            let again = text::parse_body(&mut program, &printed).unwrap();
            assert_eq!(text::print_body(&program, &again), printed);
            accepted += 1;
        }
    }
    assert!((100..2900).contains(&accepted), "{accepted} of 3000 were accepted");
}
