//! The shapes of expressions and statements, each with a weight.
//!
//! | In a shape | Stands for |
//! |---|---|
//! | `$i`, and the other letters of [`TYPES`] | An expression of that type |
//! | `$I`, in upper case | A variable of that type that may be assigned |
//! | `$x` | An index that is usually in bounds |
//! | `$c` | A call of an earlier method |
//! | `$k` | The statement's own loop counter |
//! | `$s`, `$m` | An array variable and a node variable, the same throughout the statement |
//! | `$_` | Statements |
//!
//! Programs end because nothing but its loop assigns a counter, no array is longer than eight, and
//! calls go only to earlier methods or to methods that make none.

pub(super) type Shapes = &'static [(u32, &'static str)];

/// A Java type. The skeleton has a static field of each, named `s` and its letter.
pub(super) struct Type {
    pub(super) letter: char,
    pub(super) name: &'static str,
    /// Expressions with no parts.
    pub(super) leaves: &'static [&'static str],
    pub(super) shapes: Shapes,
}

#[rustfmt::skip]
pub(super) const TYPES: [Type; 13] = [
    Type {
        letter: 'i',
        name: "int",
        leaves: &["0", "1", "(-1)", "2", "3", "5", "8", "31", "32", "127", "200", "65536",
            "Integer.MAX_VALUE", "Integer.MIN_VALUE"],
        shapes: &[
            (12, "($i + $i)"), (6, "($i - $i)"), (5, "($i * $i)"), (3, "($i & $i)"), (2, "($i | $i)"),
            (2, "($i ^ $i)"), (2, "($i << $i)"), (2, "($i >> $i)"), (2, "($i >>> $i)"), (1, "(-$i)"),
            (1, "($i / $i)"), (1, "($i % $i)"), (2, "($i / ($i | 1))"), (2, "($i % 4)"), (2, "($i / 8)"),
            (2, "($I++)"), (1, "(--$I)"), (1, "($I = $i)"), (4, "($z ? $i : $i)"),
            (2, "((int) $l)"), (1, "((int) $d)"), (1, "((int) $f)"), (1, "((int) (byte) $i)"),
            (1, "((int) (char) $i)"), (1, "((int) (short) $i)"),
            (10, "$a[$x]"), (4, "$a.length"), (12, "$n.a"), (2, "((int) $n.c)"), (1, "((Sub) $n).extra"),
            (4, "$p.x"), (4, "$p.y"), (4, "((int) $w)"), (1, "shared"),
            (1, "Lazy.value"), (1, "Lazy.twice($i)"), (4, "$n.size()"), (3, "$n.apply($i)"),
            (2, "$q.apply($i)"), (5, "$c"), (2, "mix($i)"),
            (2, "((int) $b.bytes[$x])"), (2, "$b.grid[$x][$x]"), (3, "$b.key.compareTo($w)"),
            (2, "Table.VALUES[$x]"), (1, "Table.size()"),
            (1, "Math.abs($i)"), (1, "Math.min($i, $i)"), (1, "Math.max($i, $i)"),
            (1, "Long.compare($l, $l)"), (1, "((int) \"quadruple\".charAt($x))"),
        ],
    },
    Type {
        letter: 'l',
        name: "long",
        leaves: &["0L", "1L", "(-1L)", "64L", "4294967296L", "Long.MAX_VALUE", "Long.MIN_VALUE"],
        shapes: &[
            (4, "($l + $l)"), (2, "($l - $i)"), (3, "($l * $l)"), (2, "($l ^ $l)"), (1, "($l & $l)"),
            (1, "($l << $i)"), (1, "($l >> $i)"), (1, "($l >>> $l)"), (1, "($l / $l)"),
            (1, "($l % ($l | 1))"), (5, "((long) $i)"), (1, "((long) $d)"), (3, "$n.b"),
            (1, "Long.valueOf($l).longValue()"),
        ],
    },
    Type {
        letter: 'f',
        name: "float",
        leaves: &["0f", "(-0f)", "1f", "0.1f", "16777216f", "Float.NaN"],
        shapes: &[
            (2, "($f + $f)"), (2, "($f * $f)"), (1, "($f / $f)"), (2, "((float) $i)"),
            (1, "((float) $l)"), (1, "((float) $d)"),
        ],
    },
    Type {
        letter: 'd',
        name: "double",
        leaves: &["0.0", "(-0.0)", "1.0", "2.0", "0.1", "(-3.5)", "1e300", "Double.NaN",
            "Double.POSITIVE_INFINITY"],
        shapes: &[
            (3, "($d + $d)"), (3, "($d - $d)"), (3, "($d * $d)"), (2, "($d / $d)"), (1, "($d % $d)"),
            (1, "(-$d)"), (4, "((double) $i)"), (1, "((double) $l)"), (2, "((double) $f)"), (3, "$n.d"),
            (1, "Math.sqrt($d)"), (1, "Math.max($d, $d)"), (1, "Double.valueOf($d).doubleValue()"),
        ],
    },
    Type {
        letter: 'z',
        name: "boolean",
        leaves: &["true", "false", "(si > 0)"],
        shapes: &[
            (6, "($i < $i)"), (3, "($i <= $i)"), (3, "($i > $i)"), (3, "($i >= 0)"), (3, "($i == $i)"),
            (3, "($i != 0)"), (3, "(($i & 1) == 0)"), (2, "($l < $l)"), (1, "($l == $l)"),
            (1, "($d < $d)"), (1, "($d >= $d)"), (1, "($d == $d)"), (1, "($f > $f)"),
            (3, "($n == null)"), (3, "($n != null)"), (2, "($n == $n)"), (1, "($a == $a)"),
            (1, "($p == $p)"), (1, "($w == $w)"), (1, "$w.equals($o)"),
            (2, "($n instanceof Sub)"), (1, "($o instanceof Op)"), (1, "($r instanceof Node[])"),
            (3, "($z && $z)"), (3, "($z || $z)"), (3, "(!$z)"),
        ],
    },
    Type {
        letter: 'n',
        name: "Node",
        leaves: &["new Node(1)", "((Node) new Sub(4))", "((Node) new Leaf(-2))"],
        shapes: &[
            (5, "new Node($i)"), (3, "((Node) new Sub($i))"), (3, "((Node) new Leaf($i))"),
            (12, "$n.next"), (4, "($z ? $n : $n)"), (1, "($z ? (Node) null : $n)"), (1, "((Node) $o)"),
            (1, "($N = $n)"), (4, "$b.owner"),
        ],
    },
    Type {
        letter: 'a',
        name: "int[]",
        leaves: &["(new int[8])", "(new int[] {3, 1, 4, 1, 5})"],
        shapes: &[
            (10, "$n.items"), (3, "(new int[($i & 3) + 4])"), (1, "(new int[$i % 8])"),
            (3, "(new int[] {$i, $i, 2, $i})"), (2, "$a.clone()"), (3, "($z ? $a : $a)"),
            (1, "($z ? (int[]) null : $a)"), (6, "$b.cells"), (2, "$b.grid[$x]"),
        ],
    },
    Type {
        letter: 'o',
        name: "Object",
        leaves: &["((Object) \"text\")", "((Object) sn)"],
        shapes: &[
            (6, "((Object) $n)"), (2, "((Object) $w)"), (1, "((Object) $p)"), (1, "((Object) $a)"),
            (3, "$r[$x]"),
        ],
    },
    Type {
        letter: 'r',
        name: "Object[]",
        leaves: &["(new Object[4])", "((Object[]) new Node[4])", "((Object[]) new Sub[5])"],
        shapes: &[(2, "(new Object[] {$o, $n, $n, $o})"), (1, "($z ? $r : $r)")],
    },
    Type {
        letter: 'p',
        name: "Pair",
        leaves: &["new Pair(0, 1)"],
        shapes: &[(10, "new Pair($i, $i)"), (8, "$p.plus($p)"), (4, "($z ? $p : $p)"), (1, "($z ? (Pair) null : $p)")],
    },
    Type {
        letter: 'w',
        name: "Integer",
        leaves: &["Integer.valueOf(7)", "Integer.valueOf(128)"],
        shapes: &[(12, "Integer.valueOf($i)"), (3, "($z ? $w : $w)"), (1, "($z ? (Integer) null : $w)"), (1, "((Integer) $o)")],
    },
    Type {
        letter: 'q',
        name: "Op",
        leaves: &["adder(1)", "((Op) sn)"],
        shapes: &[(2, "adder($i)"), (2, "((Op) $n)"), (1, "($z ? $q : $q)")],
    },
    Type {
        letter: 'b',
        name: "Box",
        leaves: &["new Box(3, sn, 200)", "new Box(1, null, null)"],
        shapes: &[(6, "new Box($i & 3, $n, $w)"), (3, "($z ? $b : $b)"), (1, "Box.latest")],
    },
];

#[rustfmt::skip]
pub(super) const SIMPLE_STATEMENTS: Shapes = &[
    (10, "$I = $i;"), (8, "$I += $i;"), (4, "$L += $l;"), (3, "$D = $d;"), (1, "$F += $f;"), (2, "$Z = $z;"),
    (6, "$N = $n;"), (3, "$A = $a;"), (2, "$O = $o;"), (1, "$R = $r;"), (4, "$P = $p;"), (2, "$W = $w;"),
    (2, "$W += $i;"), (1, "$Q = $q;"),
    (6, "$n.a = $i;"), (3, "$n.a += $i;"), (2, "$n.c += $i;"), (2, "$n.b = $l;"), (2, "$n.d = $d;"),
    (3, "$n.next = $n;"), (1, "$n.link($n);"), (1, "$n.items = $a;"), (3, "$p.y = $i;"),
    (6, "$a[$x] = $i;"), (3, "$a[$x] += $i;"), (2, "$r[$x] = $o;"), (1, "shared = $i;"), (1, "Lazy.value += $i;"),
    (6, "mix($i);"), (1, "mixReal($d);"), (5, "$I += $c;"), (1, "System.arraycopy($a, $x, $a, 0, 2);"),
    (2, "$B = $b;"), (2, "$b.shake($i);"), (2, "$b.bytes[$x] += $i;"), (1, "$b.grid[$x] = $a;"),
    // A value is loaded twice, around something that may change it.
    (3, "$I += $m.a; $n.a = $i; mix($m.a);"),
    (2, "$I += $s[1]; $a[$x] = $i; mix($s[1]);"),
    (2, "$m.a = $i; $I += $n.apply($i); mix($m.a);"),
    (3, "{ Box $k = $b; mix($k.cells.length + $k.owner.a); $k.shake($i); mix($k.cells.length + $k.owner.a); }"),
    // A store is overwritten, but may be seen first.
    (2, "sn = $m; $m.a = $i; mix($m.apply(1)); $m.a = 2;"),
    (2, "sn = $m; $m.b = $l; $m.b = $s[$x];"),
    (1, "{ Box $k = $b; $k.bytes[1] = (byte) $i; mix($k.bytes[1]); }"),
    (1, "si = $i; $I += Lazy.value; mix(si);"),
    (1, "if ($z) $N = null;"), (1, "if ($z) $n.next = null;"),
    (2, "if ($z) return $i;"), (1, "if ($z && $z) throw new IllegalStateException();"),
];

pub(super) const JUMPS: Shapes = &[(1, "if ($z) break;"), (1, "if ($z) continue;")];

pub(super) const HANDLERS: Shapes = &[
    (10, "try {$_} catch (RuntimeException | LinkageError e$k) { caught(e$k); }"),
    (3, "try {$_} catch (RuntimeException e$k) {$_}"),
    (2, "try {$_} catch (NullPointerException e$k) {$_}"),
    (2, "try {$_} catch (IndexOutOfBoundsException | ArithmeticException e$k) {$_}"),
    (2, "try {$_} finally { mix($i); }"),
];

pub(super) const BRANCHES: Shapes = &[
    (6, "if ($z) {$_}"),
    (6, "if ($z) {$_} else {$_}"),
    (2, "if ($m != null) {$_ mix($m.a); }"),
    (2, "if ($m instanceof Sub) { mix(((Sub) $m).extra); } else {$_}"),
    (2, "{ int $k = $i; if ($k >= 0 && $k < $s.length) {$_ mix($s[$k]); } }"),
    (1, "{ int $k = $i; if ($k >= 0 && $k + 1 < $s.length) mix($s[$k]); }"),
    (1, "{ int $k = $i; if ($k < $s.length) mix($s[$k]); }"),
    (2, "switch ($i & 3) { case 0: $_ case 1: $_ break; case 3: break; default: $_}"),
    (1, "switch ($i) { case -1: case 200: $_ break; case 1: $_}"),
    (1, "synchronized ($n) {$_}"),
];

pub(super) const LOOPS: Shapes = &[
    (5, "for (int $k = 0; $k < 4; $k++) {$_}"),
    (3, "for (int $k = 0; $k < $i % 6; $k++) {$_}"),
    (6, "for (int $k = 0; $k < $s.length; $k++) { $I += $s[$k];$_}"),
    (3, "for (int $k = 0; $k < $s.length; $k++) {$_ $s[$k] = $i; }"),
    (2, "for (int $k = 1; $k < $s.length; $k += 2) { $s[$k - 1] += $a[$k];$_}"),
    (3, "for (int $k = $s.length - 1; $k >= 0; $k--) {$_ mix($s[$k]); }"),
    (1, "for (int $k = 0; $k <= $s.length; $k++) {$_ mix($s[$k]); }"),
    (1, "for (int $k = $i % 3; $k < $s.length - 1; $k++) { mix($s[$k + 1] - $s[$k]);$_}"),
    (1, "for (int $k = 1; $k < $s.length; $k += Integer.MAX_VALUE) {$_ mix($s[$k]); }"),
    (1, "for (int $k = Integer.MAX_VALUE - 2; $k > 0; $k++) {$_}"),
    (2, "for (int $k : $a) {$_}"),
    (3, "for (int $k = 0; $k < 3; $k++) { $I += $m.a;$_}"),
    (2, "for (int $k = 0; $m != null && $k < 5; $k++, $m = $m.next) {$_}"),
    (2, "{ int $k = 0; while ($k++ < 5 && $z) {$_} }"),
    // A cell, or an array with its index, changes its name on the way round.
    (2, "for (int $k = 1; $k < $s.length; $k++) { $s[$k] = $i; mix($s[$k - 1]); }"),
    (2, "for (int $k = 0; $k < 4; $k++) { $m.next.a = $i; mix($m.a); $m = $m.next; }"),
    (2, "for (int $k = $s.length - 1; $k >= 0; $k--) { mix($s[$k]); if ($z) $s = $a; }"),
    (
        1,
        "for (int $k = $s.length - 1; $k >= 0; $k--) { mix($s[$k]); if ($z) { $s = $a; mix($s[$k]); } }",
    ),
    // Only some iterations make the checks.
    (2, "for (int $k = 0; $k < 4; $k++) { if ($z) mix($m.a + $s.length); else $R[$k] = $o; }"),
    (2, "{ int $k = 0; do {$_} while (++$k < 3); }"),
];
