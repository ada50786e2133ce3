//! Random methods in the text form.

use std::fmt::Write;

use fastrand::Rng;

/// Each capital letter is replaced at random: see [`method`].
const PLAIN: &[&str] = &[
    "I = V + V",
    "I = V * V",
    "I = V",
    "O = O",
    "A = A",
    "I = O->Node.F:I",
    "O->Node.F:I = V",
    "O = O->Node.next:LNode;",
    "O->Node.next:LNode; = O",
    "I = static Node.count:I",
    "static Node.count:I = V",
    "I = A[V]:int",
    "A[V]:int = V",
    "I = own[V]:int",
    "own[V]:int = V",
];

const LAST: &[&str] = &[
    "if V < V goto T",
    "if V < V goto T",
    "if V < V goto T",
    "switch I [0: T, 1: T] default T",
    "check_zero I  on * goto T",
    "O = check_cast Node, O  on * goto T",
    "goto T",
    "return",
];

pub(crate) fn method(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let blocks = random.usize(2..8);
    let mut out = String::from(
        "class Node {\nfield f:I\nfield g:I\nfield next:LNode;\nstatic field count:I\n\
         static method m(IIILNode;LNode;[I[I)V (i, j, k, o, p, a, b) {\nown = new_array [I, 3\n",
    );
    for block in 0..blocks {
        _ = writeln!(out, "to{block}:");
        let plain = Vec::from_iter((0..random.usize(1..6)).map(|_| random.choice(PLAIN).unwrap()));
        for form in plain.into_iter().chain(random.choice(LAST)) {
            for word in form.split_inclusive(|c: char| !c.is_alphanumeric() && c != ':') {
                let rest = &word[1..];
                let choices: &[&str] = match &word[..1] {
                    _ if rest.starts_with(char::is_alphabetic) => &[&word[..1]],
                    "I" => &["i", "j", "k"],
                    "V" => &["i", "j", "k", "0", "1"],
                    "O" => &["o", "p"],
                    "A" => &["a", "b"],
                    "F" => &["f", "g"],
                    "T" => &[&format!("to{}", random.usize(..blocks))],
                    other => &[other],
                };
                out.extend([*random.choice(choices).unwrap(), rest]);
            }
            out += "\n";
        }
    }
    out + "return\n}\n}\n"
}
